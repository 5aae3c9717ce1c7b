"""How a grade is shown, once a person's scores have been laid over the automatic ones."""

from ..results import Mark, Standing, State, Status


def outcome(mark: Mark) -> Status:
    """The automatic status, unless a person has given a score or has yet to."""
    if mark.score is None:
        return Status.GRADER_ERROR if mark.verdict.status is Status.GRADER_ERROR else Status.MANUAL
    if mark.score == mark.verdict.score:
        return mark.verdict.status
    if mark.score >= mark.verdict.max_score:
        return Status.PASSED
    return Status.PARTIAL if mark.score > 0 else Status.WRONG


def has_score(standing: Standing) -> bool:
    """An unreadable notebook has no score, not even zero, until a person grades it."""
    readable = standing.result.status is not State.UNREADABLE
    return readable or any(mark.by_hand for mark in standing.marks)


def is_provisional(standing: Standing) -> bool:
    return bool(standing.waiting) or standing.result.status is State.NEEDS_REVIEW
