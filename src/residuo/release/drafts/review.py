"""What checking a draft found, as the page shows it."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from ...atomic import write_atomically
from ...messages.phrases import Message
from .draft import DraftFolder
from .edits import Edit

STEPS = "waiting", "finding", "running", "verifying", "showing"  # of a check


class Note(BaseModel):
    """A fault or a remark, and the number of the cell that it is about, if any."""

    text: str
    cell: int | None = None


class HandoutCell(BaseModel):
    """A cell that students get before an exercise's last one."""

    kind: str
    source: str
    edit: Edit | None = None  # the one that would make it an exercise, unless it is part of one
    whole_numbers: list[str] = []  # the names in it that could differ for each student
    per_student: str = ""  # the one that does
    made: Edit | None = None  # the edit that has changed that, if one has


class Row(BaseModel):
    """An exercise, after the cells of the handout that lead to it."""

    before: list[HandoutCell]
    id: str
    is_text: bool
    solution: str
    edit: Edit
    is_edited: bool
    fields: dict[str, str]  # what its form shows
    whole_numbers: list[str]  # the names in it that could differ for each student, if given
    stub: str = ""  # what students get in its place
    answer: Message = ()
    values: tuple[Message, ...] = ()
    manual: Message = ()
    points: float = 0
    output: str = ""
    images: list[str] = []  # PNG files in base64


class Review(BaseModel):
    """A draft at one revision. It may be released if there are no faults."""

    revision: int
    faults: list[Note] = []
    remarks: list[Note] = []
    rows: list[Row] = []
    closing: list[HandoutCell] = []  # those after the last exercise
    unplaced: list[Edit] = []
    given: list[str] = []  # the files that students get
    files: list[str] = []  # those that releasing it brings into the course

    @property
    def handout(self) -> list[HandoutCell]:
        return [*(cell for row in self.rows for cell in row.before), *self.closing]

    @property
    def edits(self) -> list[Edit]:
        """Those that it shows as made: of the exercises, and then of the given cells."""
        of_exercises = [row.edit for row in self.rows if row.is_edited]
        return of_exercises + [cell.made for cell in self.handout if cell.made]


def review_of(draft: DraftFolder) -> Review | None:
    """That of the draft as it is now, if it has been checked."""
    try:
        review = Review.model_validate_json((draft.cache / "review.json").read_bytes())
    except (OSError, ValidationError):
        return None
    return review if review.revision == draft.read().revision else None


def keep_review(draft: DraftFolder, review: Review) -> None:
    write_atomically(draft.cache / "review.json", review.model_dump_json())


def forget_review(draft: DraftFolder) -> None:
    for name in "review.json", "step":
        (draft.cache / name).unlink(missing_ok=True)


def handout_file(draft: DraftFolder) -> Path:
    """The notebook that students would get."""
    return draft.cache / "handout.ipynb"


def note_step(draft: DraftFolder, step: str) -> None:
    """Tells the site's own process how far a check has come."""
    write_atomically(draft.cache / "step", step)


def step_of(draft: DraftFolder) -> int:
    """The place in `STEPS` of the check that is running."""
    try:
        return STEPS.index((draft.cache / "step").read_text())
    except (OSError, ValueError):
        return 0
