"""Which attempt counts where the best one does."""

from dataclasses import replace
from decimal import Decimal

from ..judge.results import State
from ..text.numbers import exact
from .facts import Run
from .groups import Work
from .lateness import days_late, due_for
from .ledger import Ledger
from .marks import automatic_score, latest_marks, marked_score
from .policy import Policy


def counted(ledger: Ledger, policy: Policy, work: Work) -> Work:
    """The highest after its penalty; of equals, one with nothing left to mark, and then the last.

    An answer that waits is reckoned at full marks. So an attempt is put before staff for as long as
    it could be the best, and once nothing waits, it is.
    """
    if not policy.best or not work.attempt:
        return work
    due, digest = due_for(ledger, policy, work.members), ledger.grader and ledger.grader.digest

    def worth(rival: Work) -> tuple[Decimal, bool]:
        assert rival.attempt
        run = ledger.done(rival.attempt)
        if not run or run.grader != digest or ledger.queued(rival.attempt):
            return Decimal("Infinity"), False  # so that the grade waits for it
        points, is_final = _at_most(ledger, rival, run)
        days = days_late(ledger, rival.attempt, policy, due) or 0
        return exact(points) * (1 - policy.share_off(days)), is_final

    attempts = ledger.succession(work.attempt.owner)[::-1]
    return max(
        (replace(work, attempts=(a,), chosen=len(attempts) > 1) for a in attempts), key=worth
    )


def _at_most(ledger: Ledger, work: Work, run: Run) -> tuple[float, bool]:
    """By the marks that the whole group has, so that one attempt counts for all of it."""
    assert work.attempt
    shared = latest_marks(ledger, work)[0]
    if not shared and run.id in ledger.ceilings:
        return ledger.ceilings[run.id]
    result, points, is_final = ledger.result_of(run), 0.0, True
    for verdict in result.exercises:
        score = marked_score(
            ledger, work.attempt, automatic_score(result, verdict), shared.get(verdict.id)
        )
        unread = score.maximum * (result.state is not State.UNREADABLE)
        likely = unread if score.automatic is None or score.reopened else score.automatic
        points += likely if score.points is None else score.points
        is_final &= score.points is not None
    if not shared:
        ledger.ceilings[run.id] = points, is_final
    return points, is_final
