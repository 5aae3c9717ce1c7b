"""Which attempt counts where the best one does."""

from dataclasses import replace
from decimal import Decimal

from ..text.numbers import exact
from .facts import Attempt
from .groups import Work
from .lateness import days_late, due_for
from .ledger import Ledger
from .policy import Policy


def counted(ledger: Ledger, policy: Policy, work: Work) -> Work:
    """The highest after its penalty, and of equals the last.

    What waits for a person is reckoned at full marks, so the choice never changes as staff mark.
    """
    if not policy.best or not work.attempt:
        return work
    due = due_for(ledger, policy, work.members)

    def worth(attempt: Attempt) -> Decimal:
        run = ledger.done(attempt)
        if (
            not run
            or not ledger.grader
            or run.grader != ledger.grader.digest
            or ledger.queued(attempt)
        ):
            return Decimal("Infinity")  # so that the grade waits for it
        days = days_late(ledger, attempt, policy, due) or 0
        return exact(ledger.at_most(run)) * (1 - policy.share_off(days))

    return replace(work, attempts=(max(ledger.succession(work.attempt.owner)[::-1], key=worth),))
