"""An exercise made of parts: several answers that share one cell, its id and its points."""

from collections.abc import Sequence
from dataclasses import replace

from ...authoring.exercises import Exercise, Kind
from .tags import Tag

SEPARATOR = "."  # no tag's id may hold it


def part_tag(tag: Tag, label: str) -> Tag:
    """The tag from which one part is built. Its one point is its weight among the parts."""
    return tag.model_copy(update={"id": f"{tag.id}{SEPARATOR}{label}", "points": 1})


def whole_id(id: str) -> str:
    """The id that students see: that of a part's whole, or any other exercise's own."""
    return id.partition(SEPARATOR)[0]


def whole_of(tag: Tag, parts: Sequence[Exercise]) -> Exercise:
    """The exercise that students see. Its parts are judged in this order."""
    cells = [part.cell for part in parts if part.cell]
    held = tuple(name for cell in cells for name in cell.held)
    return Exercise(
        kind=Kind.PARTS,
        id=tag.id,
        points=tag.points,
        names=tuple(name for part in parts for name in part.names),
        solutions=parts[0].solutions[:1],  # any part's first stands for the whole cell
        parts=tuple(parts),
        cell=replace(cells[0], results=(), held=held),
    )
