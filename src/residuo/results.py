"""What grading produces: the data that passes from judging to recording, feedback and export."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Self


class Status(StrEnum):
    PASSED = "passed"
    PARTIAL = "partial"
    WRONG = "wrong"
    NOT_ATTEMPTED = "not_attempted"
    ERROR = "error"
    TIMEOUT = "timeout"
    MANUAL = "manual"
    GRADER_ERROR = "grader_error"


class State(StrEnum):
    GRADED = "graded"
    NEEDS_REVIEW = "needs_review"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Cell:
    """A cell of the student's notebook, with what it printed and drew when we ran it."""

    kind: str  # "code" or "markdown"
    source: str
    own: bool = True  # False for a cell that is still as it was released
    output: str = ""
    error: str = ""
    images: tuple[str, ...] = ()  # PNG files in base64


@dataclass(frozen=True)
class Example:
    """One small call on which a function is wrong."""

    inputs: tuple[tuple[str, str], ...]  # each parameter's name and value
    got: str
    expected: str


@dataclass(frozen=True)
class Verdict:
    """The automatic judgement of one exercise."""

    id: str
    title: str
    status: Status
    score: float | None
    max_score: float
    message: str = ""  # plain text in the course's language; `backticks` mark code
    mistake: str | None = None
    example: Example | None = None
    written: bool = False  # a person grades it, and `answer` is prose
    answer: str = ""  # the student's code or text
    cell: int | None = None  # where in `Result.cells` the answer stands
    signature: str | None = None  # equal for wrong answers that give equal values


@dataclass(frozen=True)
class Result:
    """The automatic judgement of one submission."""

    student: str
    assignment: str
    title: str
    status: State
    exercises: tuple[Verdict, ...]
    notes: tuple[str, ...] = ()
    confinement: str = "none"
    fingerprint: str = ""  # of the notebook and of everything that it was judged with
    cells: tuple[Cell, ...] = ()

    @property
    def score(self) -> float | None:
        if self.status is State.UNREADABLE:
            return None
        return round(sum(verdict.score or 0 for verdict in self.exercises), 4)

    @property
    def max_score(self) -> float:
        return round(sum(verdict.max_score for verdict in self.exercises), 4)


@dataclass(frozen=True)
class Mark:
    """An exercise as the gradebook has it, after any score or comment given by a person."""

    verdict: Verdict
    score: float | None  # None while it waits for a person
    by_hand: bool = False
    comment: str = ""
    reopened: bool = False  # a person scored it, and the answer or its points changed afterwards

    @property
    def status(self) -> Status:
        """The automatic status, unless a person has given a score or has yet to."""
        if self.score is None:
            return self.verdict.status if self.verdict.score is None else Status.MANUAL
        if self.score == self.verdict.score:
            return self.verdict.status
        full = self.score >= self.verdict.max_score
        return Status.PASSED if full else Status.PARTIAL if self.score else Status.WRONG


@dataclass(frozen=True)
class Standing:
    """A student's grade for one assignment: what feedback, export and the report show."""

    name: str
    result: Result
    marks: tuple[Mark, ...]
    submitted_at: datetime | None = None
    days_late: int = 0
    late_share: float = 0.0  # of the whole score, taken off

    @classmethod
    def unrecorded(cls, result: Result) -> Self:
        return cls(result.student, result, tuple(Mark(v, v.score) for v in result.exercises))

    @property
    def waiting(self) -> tuple[str, ...]:
        """The exercises that wait for a person: all of them if the notebook is unreadable."""
        return tuple(mark.verdict.id for mark in self.marks if mark.score is None)

    @property
    def points(self) -> float:
        """What has been earned so far, before the late penalty."""
        return round(sum(mark.score or 0 for mark in self.marks), 4)

    @property
    def penalty(self) -> float:
        return round(self.points * self.late_share, 4)

    @property
    def so_far(self) -> float | None:
        """The grade without what still waits; None for unreadable work that nobody has scored."""
        if self.result.status is State.UNREADABLE and not any(m.by_hand for m in self.marks):
            return None
        return round(self.points - self.penalty, 4)

    @property
    def begun(self) -> bool:
        """Whether any exercise has a score that stands."""
        return self.so_far is not None and any(mark.score is not None for mark in self.marks)

    @property
    def score(self) -> float | None:
        """The final grade, once nothing waits."""
        return self.so_far if self.marks and not self.waiting else None

    @property
    def provisional(self) -> bool:
        return bool(self.waiting) or self.result.status is State.NEEDS_REVIEW
