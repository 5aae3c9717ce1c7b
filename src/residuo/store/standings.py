"""A student's grade for one assignment, computed from the facts whenever it is shown."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property
from typing import Self

from ..judge.results import Result, State
from ..messages.phrases import Message, say
from ..text.numbers import cents, exact
from .best import counted
from .facts import Flag, Ruling, Timing
from .groups import Allotment, Work
from .lateness import days_late, due_for, when
from .ledger import Ledger
from .marks import Score, automatic_score, latest_marks, marked_score
from .policy import Policy
from .roster import Roster


class Hold(StrEnum):
    """Why a whole grade waits, whatever its exercises have."""

    UNGRADED = "ungraded"
    SEVERAL = "several_hand_ins"
    GROUP = "group_unclear"
    DRAFT = "draft"
    NEWER = "newer_work"
    TIME = "time_unknown"
    TOTAL = "total_outdated"


UNSCORED = Hold.UNGRADED, Hold.SEVERAL, Hold.GROUP, Hold.DRAFT


@dataclass(frozen=True)
class Standing:
    """What the screen, the pages, the exports and the mirror all show. It rounds once for them."""

    student: str
    name: str
    result: Result  # the assignment's blank one, if no run says otherwise
    scores: tuple[Score, ...]  # none without a run
    hold: Hold | None = None
    submitted_at: datetime | None = None
    due: datetime | None = None
    days_late: int = 0
    late_share: float = 0.0  # of the points, taken off
    group: str = ""
    excused: bool = False
    total: float | None = None  # given by hand, in place of the points and any penalty
    reason: str = ""  # for either of those
    run: int | None = None
    work: Work | None = field(default=None, repr=False, compare=False)

    @classmethod
    def unrecorded(cls, student: str, result: Result) -> Self:
        scores = (automatic_score(replace(result, doubtful=False), v) for v in result.exercises)
        return cls(student, student, result, tuple(scores))

    @cached_property
    def state(self) -> State:
        if self.excused or self.total is not None:
            return State.EXCUSED if self.excused else State.GRADED
        if self.hold is Hold.DRAFT:
            return State.DRAFT
        if self.hold not in UNSCORED and self.result.state is State.UNREADABLE and self.unmarked:
            return State.UNREADABLE
        if self.hold or any(score.reopened for score in self.scores):
            return State.NEEDS_REVIEW
        if self.run is None and not self.scores:
            return State.NOT_SUBMITTED
        recorded = self.work is not None
        return State.GRADED if recorded and not self.unmarked else self.result.state

    @cached_property
    def unmarked(self) -> tuple[str, ...]:
        """The exercises that wait for a person: all of them if the notebook is unreadable."""
        return tuple(score.verdict.id for score in self.scores if score.points is None)

    @cached_property
    def waiting(self) -> tuple[str, ...]:
        """All that keeps it from a final grade."""
        if self.excused or self.total is not None:
            return ()
        return (*filter(None, [self.hold]), *(() if self.hold in UNSCORED else self.unmarked))

    @property
    def notes(self) -> tuple[Message, ...]:
        reopened = ", ".join(score.verdict.title for score in self.scores if score.reopened)
        own = [say(f"hold.{self.hold}")] * bool(self.hold)
        own += [say("feedback.reopened", exercises=reopened)] * bool(reopened)
        unreadable = self.state is State.UNREADABLE
        return (*self.result.notes, *own) if unreadable else (*own, *self.result.notes)

    @cached_property
    def maximum(self) -> float:
        return cents(sum(cents(verdict.max_score) for verdict in self.result.exercises))

    @cached_property
    def points(self) -> float:
        """What the exercises have earned so far, before the late penalty."""
        return cents(sum(score.points or 0 for score in self.scores))

    @property
    def earned(self) -> float:
        """Those points, or the total given by hand in their place."""
        return self.points if self.total is None else self.total

    @cached_property
    def so_far(self) -> float | None:
        """The grade without what still waits; None if nothing could be scored."""
        if self.excused or self.total is not None:
            return self.total
        unread = self.result.state is State.UNREADABLE and not any(s.by_hand for s in self.scores)
        if unread or self.hold in UNSCORED or self.state is State.NOT_SUBMITTED:
            return None
        return cents(exact(self.points) * (1 - exact(self.late_share)))

    @property
    def penalty(self) -> float:
        """The difference, so that the sum shown is true."""
        unpenalised = self.so_far is None or self.total is not None
        return 0.0 if unpenalised else cents(self.points - (self.so_far or 0))

    @property
    def begun(self) -> bool:
        """Whether any points stand."""
        scored = self.total is not None or any(score.points is not None for score in self.scores)
        return self.so_far is not None and scored

    @property
    def grade(self) -> float | None:
        """The final one, once nothing waits."""
        return None if self.waiting else self.so_far


def standings(ledger: Ledger, roster: Roster, policy: Policy) -> list[Standing]:
    return [standing(ledger, policy, work) for work in Allotment(ledger, roster, policy).works()]


def standing(ledger: Ledger, policy: Policy, work: Work, personal: bool = True) -> Standing:
    """Without `personal` it is the group's, with nothing that was given to one member alone."""
    work = counted(ledger, policy, work)
    blank = (
        ledger.grader.blank if ledger.grader else Result(ledger.name, ledger.name, State.GRADED, ())
    )
    hold = Hold.GROUP if work.unsure else Hold.SEVERAL if work.attempts[1:] else None
    name = (work.person.name or work.student) if personal else work.group
    due = due_for(ledger, policy, work.members)
    found = Standing(work.student, name, blank, (), hold, due=due, group=work.group, work=work)
    if work.attempt:
        found = _attempted(found, ledger, policy, work, personal)
    rulings = ledger.of(Ruling, *work.person.ids)
    return _ruled(found, rulings[-1], work) if rulings and personal else found


def _attempted(
    found: Standing, ledger: Ledger, policy: Policy, work: Work, personal: bool
) -> Standing:
    attempt = work.attempt
    assert attempt
    known, run = when(ledger.of(Timing, attempt.id), policy), ledger.done(attempt)
    days = days_late(ledger, attempt, policy, found.due)
    current = run and ledger.grader and run.grader == ledger.grader.digest
    holds = {
        Hold.UNGRADED: not current or ledger.queued(attempt),
        Hold.DRAFT: known.obstacle is Flag.DRAFT,
        Hold.NEWER: known.obstacle is Flag.NEWER,
        Hold.TIME: days is None,
    }
    found = replace(
        found,
        hold=next((hold for hold, applies in holds.items() if applies), None),
        submitted_at=known.at and known.at.astimezone(policy.zone or UTC),
        days_late=days or 0,
        late_share=float(policy.share_off(days or 0)),
    )
    if not run or not run.result:
        return found
    shared, alone = latest_marks(ledger, work)
    scores = tuple(
        marked_score(
            ledger,
            attempt,
            automatic_score(run.result, verdict),
            alone.get(verdict.id) if personal else None,
            shared.get(verdict.id),
        )
        for verdict in run.result.exercises
    )
    return replace(found, result=run.result, scores=scores, run=run.id)


def _ruled(found: Standing, ruling: Ruling, work: Work) -> Standing:
    if ruling.excused:
        return replace(found, excused=True, reason=ruling.reason)
    if ruling.total is None:
        return found
    same_work = not work.attempts or ruling.files in [attempt.digest for attempt in work.attempts]
    if found.hold is Hold.UNGRADED:
        return found
    if not same_work or (ruling.total and ruling.maximum != found.maximum):
        return replace(found, hold=found.hold if found.hold in UNSCORED else Hold.TOTAL)
    return replace(found, hold=None, total=ruling.total, reason=ruling.reason)
