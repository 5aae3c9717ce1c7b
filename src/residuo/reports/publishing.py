"""Showing students their whole feedback, or hiding it again."""

from collections.abc import Sequence
from datetime import UTC, datetime

from ..messages.staff import translate
from ..store.facts import Publication
from ..store.groups import Work
from ..store.records import AssignmentRecords
from ..store.schedule import extension_end, schedule_of
from ..store.student_grades import StudentGrade
from ..submissions.on_site import clock_time
from ..term import Term
from .export import require_current

NAMED = 5  # of the students who will see it later


def publish(
    term: Term, records: AssignmentRecords, student_grades: Sequence[StudentGrade], author: str
) -> None:
    require_current(term, records, student_grades)
    if not records.published:
        records.add(Publication(author=author, shown=True))
    if waiting := sum(bool(each.waiting) for each in student_grades):
        term.tell(translate("publish.waiting", n=waiting), attention=True)
    _tell_of_unfinished(term, records, [each.work for each in student_grades if each.work])


def _tell_of_unfinished(term: Term, records: AssignmentRecords, works: Sequence[Work]) -> None:
    """Says who will see the feedback only later, and whether any who see it could still submit."""
    policy, now = term.policy(records), datetime.now(UTC).replace(microsecond=0)
    held_back, is_early, unstarted = [], False, 0
    for work in works:
        schedule = schedule_of(records, policy, work.members)
        end = extension_end(records, policy, work.members)
        if end and now <= end:
            held_back.append((end, work.person.name or work.student))
        elif schedule.time_limit:
            unstarted += not schedule.last_moment
        elif schedule.dates.due and now < schedule.dates.due:
            is_early = True
    if held_back:
        names = ", ".join(name for _, name in held_back[:NAMED])
        names += ", …" if len(held_back) > NAMED else ""
        until = clock_time(max(held_back)[0], policy)
        term.tell(translate("publish.held_back", n=len(held_back), names=names, until=until))
    if unstarted:
        term.tell(translate("publish.unstarted", n=unstarted))
    if is_early:
        term.tell(translate("publish.early"))


def withhold(records: AssignmentRecords, author: str) -> None:
    if records.published:
        records.add(Publication(author=author, shown=False))
