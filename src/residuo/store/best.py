"""Which attempt counts where the best one does."""

from dataclasses import replace
from decimal import Decimal

from ..judge.results import State
from ..text.numbers import exact
from .damage import damage_note
from .facts import Run
from .groups import Work
from .lateness import days_late
from .policy import Policy
from .records import AssignmentRecords
from .schedule import due_for
from .scores import latest_marks, marked_score, ruled_score
from .variants import other_data


def counted(records: AssignmentRecords, policy: Policy, work: Work) -> Work:
    """The highest after its penalty.

    Of equals it is one with nothing left to mark, then the one that uses fewest slip days, and
    then the last. An answer that waits is reckoned at full marks. So an attempt is put before
    staff for as long as it could be the best, and once nothing waits, it is.
    """
    if not policy.best or not work.attempt:
        return work
    due, digest = due_for(records, policy, work.members), records.grader and records.grader.digest

    def worth(rival: Work) -> tuple[Decimal, bool, int]:
        assert rival.attempt
        run = records.done(rival.attempt)
        if not run or run.grader != digest or records.queued(rival.attempt):
            return Decimal("Infinity"), False, 0  # so that the grade waits for it
        points, is_final = _at_most(records, rival, run)
        if (data := other_data(records, policy, rival, rival.attempt)) and not data.accepted:
            if data.accepted is not None:  # a teacher has declined it
                return Decimal("-Infinity"), False, 0
            is_final = False
        days = days_late(records, rival.attempt, policy, due) or 0
        penalty = policy.penalty(days, due, work.members)
        return exact(points) * (1 - penalty.share), is_final, -penalty.slip_days

    attempts = records.succession(work.attempt.owner)[::-1]
    return max(
        (replace(work, attempts=(a,), chosen=len(attempts) > 1) for a in attempts), key=worth
    )


def _at_most(records: AssignmentRecords, work: Work, run: Run) -> tuple[float, bool]:
    """By the marks that the whole group has, so that one attempt counts for all of it."""
    assert work.attempt
    shared = latest_marks(records, work)[0]
    if not shared and run.id in records.ceilings:
        return records.ceilings[run.id]
    result, points, is_final = records.result_of(run), 0.0, True
    for verdict in result.exercises:
        automatic = ruled_score(records, work.attempt, result, verdict)
        score = marked_score(records, work.attempt, automatic, shared.get(verdict.id))
        if score.points is not None:
            points += score.points
            continue
        is_final = False
        if score.automatic is not None and not score.reopened:
            points += score.automatic
        elif result.state is not State.UNREADABLE or damage_note(result):
            points += score.maximum
    if not shared:
        records.ceilings[run.id] = points, is_final
    return points, is_final
