"""Every student's grade in every assignment that has begun, with their grade for the term."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import select

from ..errors import UsageError
from ..messages.staff import translate
from ..store.facts import Choice
from ..store.groups import Work
from ..store.records import AssignmentRecords
from ..store.student_grades import StudentGrade, student_grade
from ..store.term_grades import TermGrade, term_grade, weights
from ..term import Term
from ..text.names import plain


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


def term_table(term: Term, begun: Mapping[AssignmentRecords, Sequence[StudentGrade]]) -> list[Row]:
    """In alphabetical order."""
    _require_every_assignment(term)
    settings, rows, now = term.course.settings, [], datetime.now(UTC)
    found = {x: {s.work.person.id: s for s in begun[x] if s.work} for x in begun}
    policies = {records: term.policy(records) for records in begun}
    weight = weights(settings, {records.name: begun[records][0].maximum for records in begun})
    for id, who in {id: s for x in reversed(found) for id, s in found[x].items()}.items():
        person = term.roster.person(id)
        absent = Work(who.student, person, (person,), ())
        own = {x.name: found[x].get(id) or student_grade(x, policies[x], absent) for x in begun}
        rows.append(Row(who, own, term_grade(own, weight, settings, now)))
    return sorted(rows, key=lambda row: (plain(row.who.name), row.who.student))
