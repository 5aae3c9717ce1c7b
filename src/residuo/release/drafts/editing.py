"""Making a teacher's edits in her notebook, of which she may since have sent a new version."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ...course.solved.notebook import SolutionCell, SolutionNotebook
from ...course.solved.retagging import as_exercise, as_given, free_id, ids_in, retagged
from .edits import ANSWER_WORDS, CODE_KINDS, PER_STUDENT, TAG_FIELDS, Edit
from .per_student_cells import with_per_student, with_tag_for


@dataclass(frozen=True)
class Edited:
    """A tagged notebook with the edits made. Cells go by their numbers before that."""

    document: dict[str, Any]
    edits: dict[int, Edit]
    ids: dict[int, str]  # of the cells that the edits made exercises
    unplaced: list[Edit]  # their cells are gone
    faults: list[str]  # of those that no tag can state


def unedited(notebook: SolutionNotebook, cell: SolutionCell) -> Edit:
    """An edit of that cell that changes nothing yet."""
    task = notebook.task(cell) if cell.tag else ""
    return Edit(number=cell.number, source=with_tag_for("", cell.source), task=task)


def _placed(
    notebook: SolutionNotebook, edits: Iterable[Edit]
) -> tuple[dict[int, Edit], list[Edit]]:
    """The edits by the numbers of their cells in this version, and those that fit no cell."""
    by_number: dict[int, Edit] = {}
    unplaced = []
    for edit in edits:
        cell = _cell_of(notebook, edit)
        if cell and cell.number not in by_number:
            moved = unedited(notebook, cell)
            by_number[cell.number] = moved.model_copy(update={"changes": edit.changes})
        else:
            unplaced.append(edit)
    return by_number, unplaced


def _cell_of(notebook: SolutionNotebook, edit: Edit) -> SolutionCell | None:
    """The one cell that still has the edit's code, or else its task."""
    editable = [cell for cell in notebook.cells if cell.tag or cell.is_given]
    same_source = [cell for cell in editable if with_tag_for("", cell.source) == edit.source]
    same_task = [cell for cell in editable if cell.tag and notebook.task(cell) == edit.task]
    clues = (
        [cell for cell in same_source if cell.number == edit.number],
        same_source,
        same_task if edit.task else [],
    )
    return next((cells[0] for cells in clues if len(cells) == 1), None)


def edited(document: dict[str, Any], notebook: SolutionNotebook, edits: Iterable[Edit]) -> Edited:
    """Makes the edits in `document`, of which `notebook` is the reading."""
    by_number, unplaced = _placed(notebook, edits)
    ids: dict[int, str] = {}
    given, faults = [], []
    for cell in (cell for cell in notebook.cells if cell.number in by_number):
        changes = by_number[cell.number].changes
        if by_number[cell.number].gives:
            given.append(cell)
            continue
        try:
            if not cell.tag:
                ids[cell.number] = free_id(ids_in(document))
                document = as_exercise(document, cell.number, ids[cell.number])
            id = cell.tag.id if cell.tag else ids[cell.number]
            document = retagged(document, id, **_tag_entries(changes))
        except ValueError as error:
            faults.append(f"{notebook.at(cell)}: {error}")
    for cell in reversed(given):  # last and upwards, because it may remove the cells below
        if cell.tag:
            document = as_given(document, cell.tag.id)
        if (name := by_number[cell.number].changes.get(PER_STUDENT)) is not None:
            document = with_per_student(document, cell.number, name)
    return Edited(document=document, edits=by_number, ids=ids, unplaced=unplaced, faults=faults)


def _tag_entries(changes: Mapping[str, str]) -> dict[str, Any]:
    """What the changed fields mean for a tag. An entry that is None is removed from it."""
    entries: dict[str, Any] = {name: changes[name] or None for name in changes.keys() & TAG_FIELDS}
    kind = changes.get("kind")
    if kind == "manual":
        entries |= {"manual": True, "options": None}
    elif kind in CODE_KINDS:
        entries["manual"] = entries["rubric"] = None
        entries["answer"] = ANSWER_WORDS.get(kind, changes["names"]) or None
        entries["options"] = changes["options"] if kind == "choice" else None
    return dict(sorted(entries.items()))
