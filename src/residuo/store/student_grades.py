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
from .facts import Flag, GradeOverride, Timing
from .groups import Allotment, Work
from .lateness import days_late, due_for, when
from .policy import Policy
from .records import AssignmentRecords
from .roster import Roster
from .scores import Score, automatic_score, latest_marks, marked_score


class ReviewReason(StrEnum):
    """Why a whole grade waits, whatever its exercises have."""

    UNGRADED = "ungraded"
    SEVERAL = "several_hand_ins"
    GROUP = "group_unclear"
    DRAFT = "draft"
    NEWER = "newer_work"
    TIME = "time_unknown"
    TOTAL = "total_outdated"


UNSCORED = ReviewReason.UNGRADED, ReviewReason.SEVERAL, ReviewReason.GROUP, ReviewReason.DRAFT


@dataclass(frozen=True)
class StudentGrade:
    """What the screen, the pages, the exports and the mirror all show. It rounds once for them."""

    student: str
    name: str
    result: Result  # the assignment's blank one, if no run says otherwise
    scores: tuple[Score, ...]  # none without a run
    review_reason: ReviewReason | None = None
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
        if self.review_reason is ReviewReason.DRAFT:
            return State.DRAFT
        if (
            self.review_reason not in UNSCORED
            and self.result.state is State.UNREADABLE
            and self.unmarked
        ):
            return State.UNREADABLE
        if self.review_reason or any(score.reopened for score in self.scores):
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
        return (
            *filter(None, [self.review_reason]),
            *(() if self.review_reason in UNSCORED else self.unmarked),
        )

    @property
    def notes(self) -> tuple[Message, ...]:
        reopened = ", ".join(score.verdict.title for score in self.scores if score.reopened)
        own = [say(f"hold.{self.review_reason}")] * bool(self.review_reason)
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
        if unread or self.review_reason in UNSCORED or self.state is State.NOT_SUBMITTED:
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


def student_grades(
    records: AssignmentRecords, roster: Roster, policy: Policy
) -> list[StudentGrade]:
    return [
        student_grade(records, policy, work) for work in Allotment(records, roster, policy).works()
    ]


def student_grade(
    records: AssignmentRecords, policy: Policy, work: Work, personal: bool = True
) -> StudentGrade:
    """Without `personal` it is the group's, with nothing that was given to one member alone."""
    work = counted(records, policy, work)
    blank = (
        records.grader.blank
        if records.grader
        else Result(records.name, records.name, State.GRADED, ())
    )
    review_reason = (
        ReviewReason.GROUP if work.unsure else ReviewReason.SEVERAL if work.attempts[1:] else None
    )
    name = (work.person.name or work.student) if personal else work.group
    due = due_for(records, policy, work.members)
    found = StudentGrade(
        work.student, name, blank, (), review_reason, due=due, group=work.group, work=work
    )
    if work.attempt:
        found = _attempted(found, records, policy, work, personal)
    overrides = records.of(GradeOverride, *work.person.ids)
    return _overridden(found, overrides[-1], work) if overrides and personal else found


def _attempted(
    found: StudentGrade, records: AssignmentRecords, policy: Policy, work: Work, personal: bool
) -> StudentGrade:
    attempt = work.attempt
    assert attempt
    known, run = when(records.of(Timing, attempt.id), policy), records.done(attempt)
    days = days_late(records, attempt, policy, found.due)
    current = run and records.grader and run.grader == records.grader.digest
    holds = {
        ReviewReason.UNGRADED: not current or records.queued(attempt),
        ReviewReason.DRAFT: known.obstacle is Flag.DRAFT,
        ReviewReason.NEWER: known.obstacle is Flag.NEWER,
        ReviewReason.TIME: days is None,
    }
    found = replace(
        found,
        review_reason=next(
            (review_reason for review_reason, applies in holds.items() if applies), None
        ),
        submitted_at=known.at and known.at.astimezone(policy.zone or UTC),
        days_late=days or 0,
        late_share=float(policy.share_off(days or 0)),
    )
    if not run or not run.result:
        return found
    shared, alone = latest_marks(records, work)
    scores = tuple(
        marked_score(
            records,
            attempt,
            automatic_score(run.result, verdict),
            alone.get(verdict.id) if personal else None,
            shared.get(verdict.id),
        )
        for verdict in run.result.exercises
    )
    return replace(found, result=run.result, scores=scores, run=run.id)


def _overridden(found: StudentGrade, override: GradeOverride, work: Work) -> StudentGrade:
    if override.excused:
        return replace(found, excused=True, reason=override.reason)
    if override.total is None:
        return found
    same_work = not work.attempts or override.files in [attempt.digest for attempt in work.attempts]
    if found.review_reason is ReviewReason.UNGRADED:
        return found
    if not same_work or (override.total and override.maximum != found.maximum):
        return replace(
            found,
            review_reason=found.review_reason
            if found.review_reason in UNSCORED
            else ReviewReason.TOTAL,
        )
    return replace(found, review_reason=None, total=override.total, reason=override.reason)
