"""One assignment's grades and answers, computed again only where a new fact bears on them."""

from collections.abc import Sequence

from ..marking.answers import Answer, answer_of, in_order
from ..store.facts import (
    CellComment,
    ExamStart,
    ExtraTime,
    Fact,
    ManualScore,
    Publication,
    RegradeRequest,
    Run,
)
from ..store.groups import Work
from ..store.policy import Policy
from ..store.student_grades import StudentGrade, student_grade
from ..term import Term


class GradeCache:
    """An assignment's grades as the site shows them. Use it only while holding `CourseState`."""

    def __init__(self, term: Term, name: str) -> None:
        self.term, self.name, self.records = term, name, term.records(name)
        self._student_grades: dict[str, StudentGrade] = {}
        self._works: dict[str, Work] = {}
        self._answers: dict[tuple[str, str], Answer | None] = {}  # by student and exercise
        self._ordered: dict[str, dict[str, Answer]] = {}
        self._facts_seen = 0
        self._has_groups = False
        self._course: object = None  # those that the grades were computed with
        self._roster: object = None
        self._slip_days_version: object = None
        self._balances: dict[str, list[int]] = {}

    @property
    def title(self) -> str:
        return self.records.grader.blank.title if self.records.grader else self.name

    @property
    def student_grades(self) -> list[StudentGrade]:
        self._update()
        return list(self._student_grades.values())

    def grade_of(self, student: str) -> StudentGrade | None:
        """By any of their ids."""
        self._update()
        ids = self.term.roster.person(student).ids
        return next(filter(None, map(self._student_grades.get, ids)), None)

    def own(self, student: str) -> StudentGrade:
        """Even of someone who has a link, and is not in the roster."""
        person, records = self.term.roster.person(student), self.records
        absent = Work(person.id, person, (person,), ())
        return self.grade_of(student) or student_grade(records, self.term.policy(records), absent)

    def answers(self, exercise: str) -> dict[str, Answer]:
        self._update()
        if exercise not in self._ordered:
            found = (self._answer(each, exercise) for each in self._student_grades.values())
            self._ordered[exercise] = in_order(filter(None, found))
        return self._ordered[exercise]

    def _answer(self, found: StudentGrade, exercise: str) -> Answer | None:
        known = self._answers.get((found.student, exercise))
        if not known or known.student_grade is not found:
            known = self._answers[found.student, exercise] = answer_of(
                self.records, found, exercise
            )
        return known

    def _update(self) -> None:
        """Brings the grades up to date with the facts, the settings and the roster."""
        term, news = self.term, self.records.news[self._facts_seen :]
        is_same_course = self._course is term.course and self._roster is term.roster
        slip_days_version = term.slip_days().version if term.course.settings.slip_days else None
        if is_same_course and not news and slip_days_version is self._slip_days_version:
            return
        unchanged = self._untouched_by(news) if is_same_course else {}
        works = self._works
        if not unchanged or any(map(self._may_move_work, news)):
            allotment = term.allotment(self.records)
            works = {work.student: work for work in allotment.works()}
            self._has_groups = bool(allotment.groups.names)
        policy, grades = term.policy(self.records), {}
        for student, work in works.items():
            kept = unchanged.get(student) if self._works.get(student) == work else None
            if kept and _balances(kept, policy) == self._balances[student]:
                grades[student] = kept
            else:
                grades[student] = student_grade(self.records, policy, work)
                self._balances[student] = _balances(grades[student], policy)
        self._works, self._student_grades, self._ordered = works, grades, {}
        self._facts_seen += len(news)
        self._course, self._roster = term.course, term.roster
        self._slip_days_version = slip_days_version

    def _untouched_by(self, news: Sequence[Fact]) -> dict[str, StudentGrade]:
        """The grades that none of these facts is about."""
        owners = {self.records.whose(fact) for fact in news if not isinstance(fact, Publication)}
        if None in owners:
            return {}
        return {
            student: grade
            for student, grade in self._student_grades.items()
            if owners.isdisjoint(self._works[student].owners)
        }

    def _may_move_work(self, fact: Fact) -> bool:
        """Whether a fact can change whose work an attempt is. A run can only among groups."""
        if isinstance(fact, Run):
            return self._has_groups
        return not isinstance(
            fact, ManualScore | RegradeRequest | CellComment | ExamStart | ExtraTime
        )


def _balances(grade: StudentGrade, policy: Policy) -> list[int]:
    """The slip days that it rests on: none unless it is late, or another attempt may be."""
    work, left = grade.work, policy.slip_days_left
    if not (work and left and grade.due and (grade.days_late or work.chosen)):
        return []
    return [left(member, grade.due) for member in work.members]
