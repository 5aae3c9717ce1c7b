"""Comparing the points that a notebook drew with the expected ones."""

from __future__ import annotations

from typing import Any

import numpy as np


def same_points(drawn: np.ndarray, x: Any, y: Any, tolerance: float = 1e-3) -> bool:
    """Whether the (n, 2) array holds the points (x, y) and no others, in any order.

    Points with a missing coordinate are left out, as plots leave them out. `tolerance` is a share
    of each axis' range.
    """
    wanted = np.column_stack([np.ravel(x), np.ravel(y)]).astype(float)
    wanted = wanted[np.isfinite(wanted).all(axis=1)]
    drawn = drawn[np.isfinite(drawn).all(axis=1)]
    if drawn.shape != wanted.shape or not len(wanted):
        return False
    slack = tolerance * np.ptp(wanted, axis=0) + 1e-9
    if (np.abs(np.sort(drawn, axis=0) - np.sort(wanted, axis=0)) > slack).any():
        return False
    # Equal margins do not prove equal pairs. Sorted sums and differences do, short of coincidence.
    diagonals = np.array([[1.0, 1.0], [1.0, -1.0]]) / slack[:, None]
    gap = np.sort(drawn @ diagonals, axis=0) - np.sort(wanted @ diagonals, axis=0)
    return bool((np.abs(gap) <= 2).all())
