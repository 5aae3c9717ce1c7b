"""Listing extensions, and taking one back. `decisions.extend` gives one."""

from collections.abc import Iterable
from datetime import UTC, datetime

from ..errors import UsageError
from ..messages.staff import translate
from ..store.extensions import standing_dates
from ..store.facts import DueDate, Source
from ..store.records import AssignmentRecords
from ..store.schedule import deadline_of, schedule_of, section_dates
from ..store.student_grades import StudentGrade
from ..term import Term
from .decisions import named


def extensions_of(
    term: Term, records: AssignmentRecords, student_grades: Iterable[StudentGrade]
) -> dict[str, datetime]:
    """Until when each student's own extension runs, if that is after their section's deadline."""
    policy, found = term.policy(records), {}
    for work in filter(None, (each.work for each in student_grades)):
        standing = standing_dates(records.of(DueDate, *work.person.ids))
        until = max(filter(None, (deadline_of(records, policy, d) for d in standing)), default=None)
        if until and until > (
            section_dates(records, policy, work.person.section).deadline or until
        ):
            found[work.student] = until.astimezone(policy.zone or UTC)
    return found


def take_back_extension(term: Term, records: AssignmentRecords, who: str) -> str:
    """Whether it came from here, Moodle or nbgrader. Returns a line with the deadline now."""
    works, whole_group = named(term, records, who)
    name = who if whole_group else term.roster.name_of(works[0].person.id)
    extended = [work for work in works if standing_dates(records.of(DueDate, *work.person.ids))]
    if not extended:
        raise UsageError(translate("extension.none", who=name, name=records.name))
    for work in extended:
        records.add(DueDate(person=work.person.id, source=Source.TEACHER, until=None))
    policy = term.policy(records)
    line = translate("extension.taken_back", who=name, name=records.name)
    if deadline := schedule_of(records, policy, works[0].members).dates.deadline:
        shown = f"{deadline.astimezone(policy.zone or UTC):%Y-%m-%d %H:%M %Z}"
        line += " " + translate("extension.deadline", when=shown)
    return line
