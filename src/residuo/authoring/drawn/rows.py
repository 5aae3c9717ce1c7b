"""Whether a plot shows only a part of the rows that it should."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .plotted import sorted_values
from .units import TELLING, stretched

FEWEST_ROWS = 5  # fewer values could be among any others by chance
FEWEST_SLICED = 10
NEARLY_ALL = 0.9  # of the rows
MOST_WINDOWS = 2_000_000  # numbers; in a longer column only its head and its tail are tried


def is_part(rows: np.ndarray, whole: np.ndarray) -> bool:
    """Whether the values, or the rows of an (n, 2) array, are some but not all of `whole`'s."""
    if not FEWEST_ROWS <= len(rows) < len(whole):
        return False
    both = np.concatenate([rows, whole]).reshape(len(rows) + len(whole), -1)
    ranges = np.ptp(both, axis=0)
    rounded = (both / np.where(ranges > 0, ranges, 1)).round(9)
    distinct, kinds = np.unique(rounded, axis=0, return_inverse=True)
    in_part, in_whole = (
        np.bincount(each, minlength=len(distinct)) for each in np.split(kinds.ravel(), [len(rows)])
    )
    # Any small counts or ratings are among any others.
    return bool((in_part <= in_whole).all() and np.count_nonzero(in_part) >= FEWEST_ROWS)


def is_slice(values: Any, column: Any) -> bool:
    """Whether the values are rows of the column that were picked by position, in any units.

    That is what `head(50)`, `tail(20)`, `[10:60]` and `[::2]` leave, unlike a filter.
    """
    values, column = np.asarray(values, float), np.asarray(column, float)
    column = column[np.isfinite(column)]
    if np.isfinite(values).sum() >= NEARLY_ALL * len(column):  # as nearly every right plot is
        return False
    values = sorted_values(values)
    if len(values) < FEWEST_SLICED or len(np.unique(values)) < TELLING:
        return False
    shape = stretched(values, np.array([0.0, 1.0]))
    for rows in _slices(column, len(values)):
        # Few slices have their mean in the right place, which is quicker to see than to sort.
        lowest, spread = rows.min(axis=1), np.ptp(rows, axis=1)
        is_likely = np.abs(rows.mean(axis=1) - lowest - shape.mean() * spread) < 1e-6 * spread
        rows = np.sort(rows[is_likely], axis=1)
        expected = rows[:, :1] + shape * np.ptp(rows, axis=1, keepdims=True)
        fits = np.abs(rows - expected).max(axis=1) < 1e-6 * np.ptp(rows, axis=1)
        if fits.any():
            return True
    return False


def _slices(column: np.ndarray, length: int) -> Iterator[np.ndarray]:
    """Arrays in which each row is one slice of that length."""
    windows = sliding_window_view(column, length)
    yield windows if windows.size <= MOST_WINDOWS else windows[[0, -1]]
    for step in range(2, 6):
        for start in range(step):
            if len(column[start::step]) == length:
                yield column[np.newaxis, start::step]
