"""What judging produces. Results are stored, so a new field needs a default."""

import logging
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from ..course.variant_numbers import Variant as Variant  # stored results hold one
from ..messages.phrases import Message, say


class Status(StrEnum):
    PASSED = "passed"
    PARTIAL = "partial"
    WRONG = "wrong"
    NOT_ATTEMPTED = "not_attempted"
    ERROR = "error"
    TIMEOUT = "timeout"
    MANUAL = "manual"
    GRADER_ERROR = "grader_error"
    WITHHELD = "withheld"  # only as a student sees it before publication


class State(StrEnum):
    GRADED = "graded"
    NEEDS_REVIEW = "needs_review"
    UNREADABLE = "unreadable"
    # Of a standing only.
    DRAFT = "draft"
    EXCUSED = "excused"
    NOT_SUBMITTED = "not_submitted"


class OutputKind(StrEnum):
    TEXT = "text"
    WARNING = "warning"
    ERROR = "error"
    PICTURE = "picture"
    TABLE = "table"
    PROSE = "prose"
    INTERACTIVE = "interactive"  # it needs a script, so it is not shown
    CUT = "cut"  # it stands for those that there was no room for


class TableCell(NamedTuple):
    text: str
    is_heading: bool
    columns: int  # that it spans
    rows: int


@dataclass(frozen=True)
class ProjectOutput:
    """One of the outputs that a student's file has saved for a cell."""

    kind: OutputKind
    text: str = ""  # its plain form, which is compared with our run's
    shown: str = ""  # a picture's data URL, or the Markdown of prose
    rows: tuple[tuple[TableCell, ...], ...] = ()


@dataclass(frozen=True)
class Cell:
    """A cell of the student's notebook, with what it printed and drew when we ran it."""

    kind: str  # "code" or "markdown"
    source: str
    own: bool = True  # False for a cell that is still as it was released
    output: str = ""
    errors: tuple[Message, ...] = ()
    images: tuple[str, ...] = ()  # PNG files in base64
    comment: str = ""  # a person's. It is a fact of its own, and is put here only to be shown
    # In a project:
    pictures: tuple[str, ...] = ()  # of a text cell, as data URLs
    saved: tuple[ProjectOutput, ...] = ()
    differs: bool = False  # our run gave something else than `saved`
    # In an assignment written for nbgrader:
    notebook: str = ""
    metadata: dict[str, Any] | None = None  # nbgrader's own
    hidden: str = field(default="", repr=False)  # the source with its hidden tests, for staff only
    hidden_output: str = field(default="", repr=False)  # what such a cell printed, likewise
    hidden_images: tuple[str, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Example:
    """One small call on which a function is wrong."""

    inputs: tuple[tuple[str, str], ...]  # each parameter's name and value
    got: str
    expected: str


@dataclass(frozen=True)
class Public:
    """What a student may be told of a verdict while they can still hand in again."""

    message: Message = ()
    example: Example | None = None
    withheld: bool = False  # even whether it is right
    # Shown in place of the verdict's own, where those come from a process that held a secret.
    status: Status | None = None
    score: float | None = None


@dataclass(frozen=True)
class Verdict:
    """The automatic judgement of one exercise."""

    id: str
    title: str
    status: Status
    score: float | None
    max_score: float
    message: Message = ()  # `backticks` in its text mark code
    mistake: str | None = None
    example: Example | None = None
    written: bool = False  # a person grades it
    answer: str = ""  # the student's code or text
    cell: int | None = None  # where in `Result.cells` the answer stands
    signature: str | None = None  # equal for wrong answers that give equal values
    line: str | None = None  # the student's own, to which the evidence points
    follows_from: tuple[str, ...] = ()  # the earlier exercises whose mistake was not charged again
    pictures: tuple[str, ...] = ()  # of a written answer, as data URLs
    public: Public | None = field(default=None, compare=False)  # with none, it is withheld
    is_code: bool = False  # though a person grades it
    code_cells: tuple[int, ...] = ()  # then, all those of `Result.cells` that hold the answer
    is_project: bool = False  # the answer is the whole notebook, and `signature` is of its files
    bonus: bool = False  # its points count for the score, and not for the maximum
    variant: int | None = None  # the student's number, if the right answer may depend on it

    @property
    def is_prose(self) -> bool:
        return self.written and not self.is_code

    def ran_in(self, cells: Sequence[Cell]) -> list[Cell]:
        """Those of its result's cells whose outputs and figures are part of the answer."""
        if self.is_prose or self.cell is None:
            return []
        return [cells[at] for at in self.code_cells or [self.cell] if at < len(cells)]

    @property
    def crash(self) -> str:
        """Where and how the grader failed. It may give a solution away, so only staff see it."""
        codes = "grader-error", "per-student.no-key"
        details = (dict(phrase.details) for phrase in self.message if phrase.code in codes)
        return next((each.get("cause", "") for each in details), "")


@dataclass(frozen=True)
class Guide:
    """What a person has beside an answer when they mark it. It is for staff only."""

    question: str = ""
    model: str = ""  # prose for a written exercise, and otherwise code
    rubric: tuple[tuple[float, str], ...] = ()  # the first one: points and text
    plots: tuple[str, ...] | None = None  # the exercises whose figures it is about, if it says


@dataclass(frozen=True)
class Result:
    """The automatic judgement of one submission."""

    assignment: str
    title: str
    state: State
    exercises: tuple[Verdict, ...]
    notes: tuple[Message, ...] = ()
    confinement: str = "none"
    imports: tuple[str, ...] = ()  # the top-level modules that the notebook asked for
    doubtful: bool = False  # the whole notebook is in doubt, and not only some exercises
    retry: bool = False  # we failed, perhaps only this time
    cells: tuple[Cell, ...] = ()
    variant: Variant | None = None  # None if everyone has the same data

    def held(self, state: State, status: Status, note: Message) -> "Result":
        """Of a blank result: with every exercise left to a person, for this reason."""
        held = tuple(
            replace(verdict, status=status, score=None, message=note, public=Public(note))
            for verdict in self.exercises
        )
        retry = status is Status.GRADER_ERROR
        return replace(self, state=state, exercises=held, notes=(note,), retry=retry)

    def failed(self, error: BaseException) -> "Result":
        """Of a blank result: after a fault of ours, which is logged with its traceback."""
        logging.getLogger(__name__).error("Grading %s failed.", self.assignment, exc_info=error)
        frames = traceback.extract_tb(error.__traceback__)
        place = "".join(f"{Path(last.filename).name}:{last.lineno}: " for last in frames[-1:])
        note = say("grader-error", cause=place + repr(error)[:200])
        return self.held(State.NEEDS_REVIEW, Status.GRADER_ERROR, note)

    @property
    def score(self) -> float | None:
        if self.state is State.UNREADABLE:
            return None
        return round(sum(verdict.score or 0 for verdict in self.exercises), 4)

    @property
    def max_score(self) -> float:
        return round(sum(verdict.max_score for verdict in self.exercises if not verdict.bonus), 4)
