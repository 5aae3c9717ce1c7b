"""Showing students their whole feedback, or hiding it again."""

from collections.abc import Sequence
from datetime import UTC, datetime

from ..messages.staff import translate
from ..store.facts import Publication
from ..store.records import AssignmentRecords
from ..store.schedule import class_due
from ..store.student_grades import StudentGrade
from ..term import Term
from .export import require_current


def publish(
    term: Term, records: AssignmentRecords, student_grades: Sequence[StudentGrade], author: str
) -> None:
    require_current(term, records, student_grades)
    if not records.published:
        records.add(Publication(author=author, shown=True))
    if waiting := sum(bool(each.waiting) for each in student_grades):
        term.tell(translate("publish.waiting", n=waiting), attention=True)
    due = class_due(records, term.policy(records))
    if due and datetime.now(UTC) < due:
        term.tell(translate("publish.early"))


def withhold(records: AssignmentRecords, author: str) -> None:
    if records.published:
        records.add(Publication(author=author, shown=False))
