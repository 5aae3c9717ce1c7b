"""Recognising a table of numbers in a heat map or a coloured table, and checking its ticks."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...compare.labels import plain
from ...protocol.projections import Panel

MOST_CELLS = 20_000
MOST_VARIABLES = 100
FEWEST_VARIABLES = 6  # of the matrix, that must be recognised among others
FEWEST_SHARED = 3  # rows and columns


class NamedGrid(NamedTuple):
    """A table of numbers. A row or a column with no name has "", or there are no names at all."""

    values: np.ndarray
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()

    def transposed(self) -> "NamedGrid":
        return NamedGrid(self.values.T, rows=self.columns, columns=self.rows)


def named_grids(panel: Panel) -> list[NamedGrid]:
    """A panel knows the names of its first grid only."""
    first = [NamedGrid(grid, panel.row_names, panel.column_names) for grid in panel.grids[:1]]
    return first + [NamedGrid(grid) for grid in panel.grids[1:]]


def distinct_cells(grid: np.ndarray) -> np.ndarray:
    """Its distinct values, but for the ones of a correlation matrix, which a mask may hide."""
    return np.unique(grid[np.isfinite(grid) & ~np.isclose(grid, 1)].round(9))


def shows_matrix(panel: Panel, matrix: Any) -> bool:
    """Whether a heat map holds the matrix: masked, reordered, cut, rounded or in percent.

    If the matrix is a DataFrame, ticks that bear its names must stand by their own values.
    """
    wanted = NamedGrid(np.array(matrix, float))
    if isinstance(matrix, pd.DataFrame):
        wanted = NamedGrid(wanted.values, [*map(str, matrix.index)], [*map(str, matrix.columns)])
    for grid, factor in product(named_grids(panel), (1, 100)):
        values = grid.values / factor
        if min(values.shape) < 3:
            continue
        slack = _rounding_error(values)
        holds_it = _holds(values, wanted.values, slack)
        if holds_it and not is_mislabelled(grid._replace(values=values), wanted, slack):
            return True
    return False


def _rounding_error(grid: np.ndarray) -> float:
    cells = distinct_cells(grid)
    for decimals in range(1, 6):
        if np.allclose(cells, cells.round(decimals), rtol=0, atol=1e-7):
            return 0.501 * 10.0**-decimals
    return 0.501e-6


def _holds(grid: np.ndarray, matrix: np.ndarray, slack: float) -> bool:
    """By the values alone."""
    cells = distinct_cells(grid)
    if not 2 <= len(cells) <= MOST_CELLS or np.abs(cells).max() < 0.05:
        return False
    pairs = matrix.copy()
    np.fill_diagonal(pairs, np.nan)

    def entries_for(drawn: np.ndarray) -> np.ndarray:
        """For each drawn value, which entries of the matrix it may be."""
        return np.isclose(drawn[:, None, None], pairs, rtol=1e-6, atol=slack)

    if entries_for(cells).any(axis=(1, 2)).all():
        return True
    # Among dummies, a variable is known by the correlations along its row and its column.
    recognised = np.zeros(len(matrix), bool)
    for place in range(min(*grid.shape, MOST_VARIABLES)):
        found = entries_for(np.concatenate([grid[place], grid[:, place]])).any(axis=0)
        recognised |= found.sum(axis=1) >= FEWEST_VARIABLES - 1
    return bool(recognised.sum() >= FEWEST_VARIABLES)


def is_mislabelled(drawn: NamedGrid, wanted: NamedGrid, slack: float) -> bool:
    """Whether ticks with the table's own names stand by other values than the table gives them.

    The table may have been drawn either way round. Names that it does not have prove nothing.
    """
    outcomes = [_names_agree(drawn, table, slack) for table in (wanted, wanted.transposed())]
    return False in outcomes and True not in outcomes


def overlap_agrees(drawn: NamedGrid, wanted: NamedGrid) -> bool:
    """Whether both name several of the same rows and columns, and have the same values there."""
    rows = _shared(drawn.rows, wanted.rows, len(drawn.rows), len(wanted.rows))
    columns = _shared(drawn.columns, wanted.columns, len(drawn.columns), len(wanted.columns))
    if min(len(rows), len(columns)) < FEWEST_SHARED:
        return False
    return bool(_names_agree(drawn, wanted, _rounding_error(drawn.values)))


def _names_agree(drawn: NamedGrid, wanted: NamedGrid, slack: float) -> bool | None:
    """None if no name is shared."""
    rows = _shared(drawn.rows, wanted.rows, drawn.values.shape[0], wanted.values.shape[0])
    columns = _shared(drawn.columns, wanted.columns, drawn.values.shape[1], wanted.values.shape[1])
    if rows and columns:
        cells = drawn.values[np.ix_(list(rows), list(columns))]
        expected = wanted.values[np.ix_(list(rows.values()), list(columns.values()))]
        return not (np.abs(cells - expected) > slack + 1e-6 * np.abs(expected)).any()
    if columns:
        return _names_agree(drawn.transposed(), wanted.transposed(), slack)
    if not rows or drawn.values.shape[1] > wanted.values.shape[1]:
        return None
    return all(_are_among(drawn.values[at], wanted.values[row], slack) for at, row in rows.items())


def _are_among(values: np.ndarray, others: np.ndarray, slack: float) -> bool:
    if np.isnan(others).any():  # the table itself is masked, so any value may be its own
        return True
    values, others = np.unique(values[np.isfinite(values)]), np.unique(others)
    return bool(np.isclose(values[:, None], others, rtol=1e-6, atol=slack).any(axis=1).all())


def _shared(
    names: Sequence[str], known: Sequence[str], size: int, known_size: int
) -> dict[int, int]:
    """From the place of each name to its place among the known ones."""
    if len(names) != size or len(known) != known_size:
        return {}
    if are_positions(names):
        return {}
    mine, theirs = [*map(plain, names)], [*map(plain, known)]
    if are_positions(known) and sorted(mine) != sorted(theirs):
        return {}
    return {
        place: theirs.index(name)
        for place, name in enumerate(mine)
        if name and theirs.count(name) == 1
    }


def are_positions(names: Sequence[str]) -> bool:
    """Whether they only count from 0, as the ticks of an array with no names do."""
    return all(name in ("", str(place)) for place, name in enumerate(names))
