"""What a suite may know of per-student data while it is being loaded."""

from contextvars import ContextVar

PER_STUDENT = ContextVar("per_student", default=False)


def is_per_student() -> bool:
    """Whether each student has her own data, so that no rubric or hint may state their figures.

    Call it at the top level of a grader, not in a solution or a check.
    """
    return PER_STUDENT.get()
