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
    works = [each.work for each in student_grades if each.work]
    held_back = _still_at_work(term, records, works)
    if not records.published:
        records.add(Publication(author=author, shown=True, held_back=held_back))
    if waiting := sum(bool(each.waiting) for each in student_grades):
        term.tell(translate("publish.waiting", n=waiting), attention=True)
    if held_back:
        term.tell(_of_held_back(term, records, held_back))
    _tell_if_early(term, records, [work for work in works if work.person.id not in held_back])


def who_still_has_time(
    term: Term, records: AssignmentRecords, student_grades: Sequence[StudentGrade]
) -> str:
    """What to tell the teacher before she publishes. Empty if nobody has."""
    held_back = _still_at_work(term, records, [each.work for each in student_grades if each.work])
    return _of_held_back(term, records, held_back) if held_back else ""


def _of_held_back(term: Term, records: AssignmentRecords, held_back: dict[str, datetime]) -> str:
    names = ", ".join(map(term.roster.name_of, list(held_back)[:NAMED]))
    names += ", …" if len(held_back) > NAMED else ""
    until = clock_time(max(held_back.values()), term.policy(records))
    return translate("publish.held_back", n=len(held_back), names=names, until=until)


def _still_at_work(
    term: Term, records: AssignmentRecords, works: Sequence[Work]
) -> dict[str, datetime]:
    """By id, those who will see the feedback only later, and when."""
    policy, now = term.policy(records), datetime.now(UTC).replace(microsecond=0)
    ends = {work.person.id: extension_end(records, policy, work.members) for work in works}
    return {id: end for id, end in ends.items() if end and now <= end}


def _tell_if_early(term: Term, records: AssignmentRecords, seeing: Sequence[Work]) -> None:
    """Says whether any of those who see the feedback at once could still submit in time."""
    policy, now = term.policy(records), datetime.now(UTC)
    schedules = [schedule_of(records, policy, work.members) for work in seeing]
    if policy.time_limit:
        if unstarted := sum(not each.last_moment for each in schedules):
            term.tell(translate("publish.unstarted", n=unstarted))
    elif any(each.dates.due and now < each.dates.due for each in schedules):
        term.tell(translate("publish.early"))


def withhold(records: AssignmentRecords, author: str) -> None:
    if records.published:
        records.add(Publication(author=author, shown=False))
