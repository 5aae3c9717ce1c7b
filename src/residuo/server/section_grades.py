"""An assignment's grades and answers, for the students of some sections only."""

from collections.abc import Collection

from ..errors import UsageError
from ..marking.answers import Answer
from ..messages.staff import translate
from ..store.student_grades import StudentGrade
from .grade_cache import GradeCache


class SectionGrades(GradeCache):
    """Stands in for a `GradeCache`, and holds nothing of its own. A group is in each member's."""

    def __init__(self, wider: GradeCache, sections: Collection[str]) -> None:
        self.term, self.name, self.records = wider.term, wider.name, wider.records
        self.wider, self.sections = wider, sections

    @property
    def student_grades(self) -> list[StudentGrade]:
        grades = self.wider.student_grades
        return [each for each in grades if each.work and each.work.person.is_in(self.sections)]

    def grade_of(self, student: str) -> StudentGrade | None:
        found = self.wider.grade_of(student)
        return found if found and self.has_work_of(found) else None

    def own(self, student: str) -> StudentGrade:
        found = self.wider.own(student)
        if not self.has_work_of(found):
            raise UsageError(translate("sections.not_yours"))
        return found

    def answers(self, exercise: str) -> dict[str, Answer]:
        every = self.wider.answers(exercise).items()
        return {token: each for token, each in every if self.has_work_of(each.student_grade)}

    def has_work_of(self, grade: StudentGrade) -> bool:
        """Whether the student is in one of the sections, or works in a group with one who is."""
        return bool(grade.work and any(each.is_in(self.sections) for each in grade.work.members))

    def grades_outside(self) -> list[StudentGrade]:
        return [each for each in self.wider.student_grades if not self.has_work_of(each)]


def whole_class(grade_cache: GradeCache) -> GradeCache:
    """For what is computed from everyone's work, and shows none of it."""
    return whole_class(grade_cache.wider) if isinstance(grade_cache, SectionGrades) else grade_cache


def is_within(grade_cache: GradeCache, student: str) -> bool:
    """Whether what this student did or asked belongs to it, even if they have left the class."""
    if not isinstance(grade_cache, SectionGrades):
        return True
    wider = grade_cache.wider
    return is_within(wider, student) and grade_cache.has_work_of(wider.own(student))
