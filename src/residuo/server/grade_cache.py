"""One assignment's grades and answers, computed again only where a new fact bears on them."""

from ..marking.answers import Answer, answer_of, in_order
from ..store.facts import Fact, ManualScore, Publication, RegradeRequest, Run, Timing
from ..store.groups import Work
from ..store.records import AssignmentRecords
from ..store.student_grades import StudentGrade, student_grade
from ..term import Term


class GradeCache:
    def __init__(self, term: Term, name: str) -> None:
        self.term, self.name, self.records = term, name, AssignmentRecords(term.store, name)
        self._student_grades: dict[str, StudentGrade] = {}
        self._works: dict[str, Work] = {}
        self._answers: dict[tuple[str, str], Answer | None] = {}  # by student and exercise
        self._ordered: dict[str, dict[str, Answer]] = {}
        self._heard, self._has_groups = 0, False
        self._under: tuple[object, object] = None, None  # the course and the roster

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
        term, news = self.term, self.records.news[self._heard :]
        same = self._under[0] is term.course and self._under[1] is term.roster
        if same and not news:
            return
        touched = {self._whose(fact) for fact in news if not isinstance(fact, Publication)}
        known = self._student_grades if same and None not in touched else {}
        before = self._works
        # A run bears on whose work is whose only where that is inferred from groups.
        idle = (
            (ManualScore, RegradeRequest)
            if self._has_groups
            else (ManualScore, RegradeRequest, Run)
        )
        if not known or not all(isinstance(fact, idle) for fact in news):
            allotment = term.allotment(self.records)
            self._works = {work.student: work for work in allotment.works()}
            self._has_groups = bool(allotment.groups.names)
        policy, fresh = term.policy(self.records), {}
        for student, work in self._works.items():
            if student in known and before[student] == work and touched.isdisjoint(work.owners):
                fresh[student] = known[student]
            else:
                fresh[student] = student_grade(self.records, policy, work)
        self._student_grades, self._ordered = fresh, {}
        self._heard, self._under = self._heard + len(news), (term.course, term.roster)

    def _whose(self, fact: Fact) -> str | None:
        """None if it bears on everyone."""
        if isinstance(fact, Run | Timing):
            return self.records.attempts[fact.attempt].owner
        return getattr(fact, "owner", None) or getattr(fact, "person", None) or None
