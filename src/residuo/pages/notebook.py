"""A submitted notebook's cells, numbered as every page shows them."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ..judge.results import Cell


class ShownCell(NamedTuple):
    place: int  # in the notebook, by which a comment names it
    number: int  # among the code cells; of a text cell, that of the last one above it
    cell: Cell


def shown_cells(cells: Sequence[Cell]) -> list[ShownCell]:
    """All but the handout's own text, and text cells that are empty."""
    numbers = accumulate(int(cell.kind == "code") for cell in cells)
    return [
        ShownCell(place, number, cell)
        for place, (number, cell) in enumerate(zip(numbers, cells, strict=True))
        if cell.kind == "code" or cell.comment or (cell.own and cell.source.strip())
    ]
