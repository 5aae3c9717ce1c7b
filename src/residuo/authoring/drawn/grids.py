"""Recognising a matrix of pairs of variables in a heat map or a coloured table."""

from typing import Any

import numpy as np

from ...protocol.projections import Panel


def shows_matrix(panel: Panel, matrix: Any) -> bool:
    """Goes by the values alone, so a grid may be masked, reordered, cut, rounded or in percent."""
    grids = [grid for grid in panel.grids if min(grid.shape) > 2]
    return any(_pictures(grid / factor, matrix) for grid in grids for factor in (1, 100))


def _pictures(grid: np.ndarray, matrix: Any) -> bool:
    cells = np.unique(grid[np.isfinite(grid) & ~np.isclose(grid, 1)])
    if not 2 <= len(cells) <= 20_000 or np.abs(cells).max() < 0.05:
        return False
    decimals = next((d for d in range(1, 6) if np.allclose(cells, cells.round(d), 0, 1e-7)), 6)
    values = np.array(matrix, float)
    np.fill_diagonal(values, np.nan)

    def holds(drawn: np.ndarray) -> np.ndarray:
        """For each drawn value, the entries of the matrix that it may be."""
        return np.isclose(drawn[:, None, None], values, 1e-6, 0.501 * 10.0**-decimals)

    if holds(cells).any(axis=(1, 2)).all():
        return True
    # Among dummies, a variable is known by the correlations along its row and its column.
    crosses = [np.r_[grid[i], grid[:, i]] for i in range(min(*grid.shape, 100))]
    known = np.any([holds(cross).any(axis=0).sum(axis=1) >= 5 for cross in crosses], axis=0)
    return bool(known.sum() >= 6)
