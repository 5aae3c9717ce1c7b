"""Every student's grade in every assignment that has begun, with their grade for the term."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import select

from ..course.folder import CONFIG
from ..errors import UsageError
from ..messages.staff import translate
from ..store.facts import Choice
from ..store.groups import Work
from ..store.policy import Policy
from ..store.records import AssignmentRecords
from ..store.schedule import schedule_of
from ..store.student_grades import StudentGrade, student_grade
from ..store.term_grades import TermGrade, has_time_left, lacking_weight, term_grade
from ..term import Term
from ..text.names import plain

Begun = Mapping[AssignmentRecords, Sequence[StudentGrade]]


class Row(NamedTuple):
    who: StudentGrade  # the first of theirs, which names them
    own: Mapping[str, StudentGrade]
    grade: TermGrade


def has_begun(records: AssignmentRecords, student_grades: Sequence[StudentGrade]) -> bool:
    return bool(records.current) or any(each.total is not None for each in student_grades)


def _require_every_assignment(term: Term) -> None:
    """An assignment whose files have gone must not drop out of the term's grade in silence."""
    with_work = term.store.session.scalars(select(Choice.assignment).distinct())
    for name in sorted(set(with_work).difference(term.course.every_assignment)):
        if AssignmentRecords(term.store, name).current:
            raise UsageError(translate("export.vanished", name=name))


def term_table(term: Term, begun: Begun) -> list[Row]:
    """For an export. It needs every weight, since an empty column could go unnoticed there."""
    if lacking := lacking_weight(term.course.settings, [records.name for records in begun]):
        raise UsageError(translate("export.no_weight", file=CONFIG, names=", ".join(lacking)))
    return rows_so_far(term, begun)


def rows_so_far(term: Term, begun: Begun) -> list[Row]:
    """In alphabetical order."""
    _require_every_assignment(term)
    settings, rows, now = term.course.settings, [], datetime.now(UTC)
    found = {x: {s.work.person.id: s for s in begun[x] if s.work} for x in begun}
    policies = {records: term.policy(records) for records in begun}
    for id, who in {id: s for x in reversed(found) for id, s in found[x].items()}.items():
        person = term.roster.person(id)
        absent = Work(who.student, person, (person,), ())
        own = {x.name: found[x].get(id) or student_grade(x, policies[x], absent) for x in begun}
        not_due = [x.name for x in begun if _may_still_come(x, policies[x], own[x.name], now)]
        rows.append(Row(who, own, term_grade(own, settings, not_due)))
    return sorted(rows, key=lambda row: (plain(row.who.name), row.who.student))


def _may_still_come(
    records: AssignmentRecords, policy: Policy, grade: StudentGrade, now: datetime
) -> bool:
    if not grade.work or grade.work.attempts:
        return False
    return has_time_left(schedule_of(records, policy, grade.work.members), policy, now)
