"""Telling the teacher why a grade is empty, and what to do about it."""

from ..judge.results import State
from ..messages.staff import translate, worded
from ..store.damage import damage_note
from ..store.student_grades import ReviewReason, StudentGrade


def advice(student_grade: StudentGrade) -> str:
    """For one that is on hold."""
    assert student_grade.review_reason and student_grade.work
    owners = ", ".join(attempt.owner for attempt in student_grade.work.attempts)
    return translate(
        f"advice.{student_grade.review_reason}",
        name=student_grade.result.assignment,
        owners=owners,
        whose=worded(student_grade.whose_data),
    )


def why_empty(student_grade: StudentGrade) -> str:
    """Empty if it has a grade."""
    if student_grade.grade is not None:
        return ""
    if student_grade.excused:
        return translate("empty.excused", reason=student_grade.reason)
    if student_grade.state is State.NOT_SUBMITTED:
        return translate("empty.no_work")
    causes = [advice(student_grade)] if student_grade.review_reason else []
    if student_grade.state is State.UNREADABLE and student_grade.so_far is None:
        causes.insert(0, translate("empty.unreadable", note=worded(student_grade.notes[0])[:-1]))
    elif unmarked := [id for id in student_grade.waiting if id != student_grade.review_reason]:
        causes.append(translate("empty.unmarked", exercises=", ".join(unmarked)))
    return translate("empty.and").join(causes)


def beside_the_grade(student_grade: StudentGrade) -> list[str]:
    """What needs the teacher even though it leaves the student's grade as it is."""
    found = []
    is_the_reason = student_grade.review_reason is ReviewReason.AFTER_PUBLICATION
    if student_grade.to_accept and not is_the_reason:
        found.append(translate("after_publication.grade_stands"))
    lost = damage_note(student_grade.result)
    if lost and student_grade.state is not State.UNREADABLE and not student_grade.is_overridden:
        found.append(f"{worded(lost)} {translate('stored.grade_stands')}")
    return found
