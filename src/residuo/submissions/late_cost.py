"""What a student is told that lateness costs, in slip days and in points."""

from ..messages.phrases import say
from ..messages.staff import worded
from ..term import Term
from .on_site import SubmissionWindow


def slip_days_left(term: Term, state: SubmissionWindow) -> int | None:
    """Their balance for the term. None if this assignment could use none."""
    policy = state.policy
    if not (policy.slip_days_left and policy.per_day and state.student_grade.due):
        return None
    return term.slip_days(for_student=True).left(state.work.person)


def late_cost(term: Term, name: str, state: SubmissionWindow, days_late: int) -> str:
    """What an attempt costs that is this late. It replaces what an earlier one has cost."""
    slip_days, share = state.penalty(days_late)
    percent = f"{float(share) * 100:g}"
    if not slip_days:
        return worded(
            say("hand-in.loses", share=percent) if share else say("hand-in.loses-nothing")
        )
    used = term.slip_days(for_student=True).used_by(state.work.person)
    used_elsewhere = sum(days for other, days in used.items() if other != name)
    left = term.course.settings.slip_days - used_elsewhere - slip_days
    message = say("late_cost.slip_days", n=slip_days, left=max(left, 0))
    if share:
        message += say("late_cost.rest", share=percent)
    if left < 0:  # they go in order of due date, and work that was due later has had them
        message += say("late_cost.taken_back", n=-left)
    elif not share:
        message += say("late_cost.covered")
    return worded(message)
