"""Saying whose grades have moved after a change of dates or settings."""

from collections.abc import Mapping, Sequence

from ..messages.staff import translate
from ..store.student_grades import StudentGrade
from ..text.names import plain

Grades = Mapping[str, Sequence[StudentGrade]]  # by assignment


def moved_grades(before: Grades, after: Grades) -> list[str]:
    """A line for each."""
    lines = []
    for name, student_grades in after.items():
        earlier = {each.student: _shown(each) for each in before.get(name, ())}
        for each in sorted(student_grades, key=lambda each: plain(each.name)):
            was, now = earlier.get(each.student, _shown(each)), _shown(each)
            if was != now:
                lines.append(translate("moved.grade", name=name, who=each.name, was=was, now=now))
    return lines


def _shown(student_grade: StudentGrade) -> str:
    if student_grade.so_far is None:
        return translate("moved.no_grade")
    points = f"{student_grade.so_far:g}/{student_grade.maximum:g}"
    if student_grade.review_reason:
        return translate("moved.in_review", points=points)
    return points
