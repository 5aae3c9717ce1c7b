"""Reading and changing the cells of a notebook's JSON."""

from collections.abc import Mapping
from typing import Any

WrittenCell = Mapping[str, Any]


def kind_of(cell: WrittenCell) -> str:
    """Either "code" or "markdown". A raw cell counts as text."""
    return "code" if cell["cell_type"] == "code" else "markdown"


def source_of(cell: WrittenCell) -> str:
    return "".join(cell["source"]).replace("\r\n", "\n")


def starter_of(cell: WrittenCell) -> str | None:
    """What students get in the cell's place, if the course's copy says so."""
    starter = notes_of(cell).get("starter")
    return starter if isinstance(starter, str) else None


def unmended_of(cell: WrittenCell) -> str:
    """A given cell as the class has it, if the teacher has since mended it so that it runs."""
    return str(notes_of(cell).get("unmended", ""))


def is_withheld(cell: WrittenCell) -> bool:
    """Whether students get nothing in its place, as for a hidden test or a teacher's remark."""
    return bool(notes_of(cell).get("withheld"))


def notes_of(cell: WrittenCell) -> dict[str, Any]:
    """What Residuo keeps in the cell's metadata."""
    notes = cell.get("metadata", {}).get("residuo")
    return dict(notes) if isinstance(notes, Mapping) else {}


def rewritten(cell: WrittenCell, source: str, **notes: Any) -> dict[str, Any]:
    """A copy with another source and these notes. A note that is None is removed."""
    metadata = {key: value for key, value in cell.get("metadata", {}).items() if key != "residuo"}
    kept = {key: value for key, value in (notes_of(cell) | notes).items() if value is not None}
    if kept:
        metadata["residuo"] = kept
    return {**cell, "source": source, "metadata": metadata}
