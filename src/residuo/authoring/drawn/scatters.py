"""Recognising rows of data in a scatter plot: some or all, in any units, with jitter or without."""

from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from ...protocol.projections import Panel
from .marks import point_sets
from .units import POWERS, Columns, readings, with_logarithms

ENOUGH_ROWS = 20  # fewer do not show the data
JITTER = 0.03  # of a column's range
MOST_MATCHED = 400  # points; so many that fit leave no doubt about the rest


class Axis(NamedTuple):
    """A way to read one axis as a column: `scale * drawn + shift`, give or take `slack`."""

    name: str
    column: np.ndarray
    scale: float
    shift: float
    slack: float
    exact: bool


def shows_scatter(panel: Panel, columns: Columns, least: int = ENOUGH_ROWS) -> bool:
    """Whether it sets any two of the columns against each other, for at least so many rows."""
    columns = with_logarithms(columns)
    return next(_placings(panel, columns, columns, least), None) is not None


def scatter_units(
    panel: Panel, x: np.ndarray, y: np.ndarray, least: int = ENOUGH_ROWS
) -> Callable[[np.ndarray], np.ndarray] | None:
    """If it shows `y` against `x`, what turns anything drawn there into their units."""
    across, up = ([(name, np.ravel(v).astype(float))] for name, v in (("x", x), ("y", y)))
    for one, other in _placings(panel, across, up, min(least, np.size(x))):
        if one.scale > 0 < other.scale:
            return lambda xy: xy * [one.scale, other.scale] + [one.shift, other.shift]
    return None


def _placings(
    panel: Panel, across: Columns, up: Columns, least: int
) -> Iterator[tuple[Axis, Axis]]:
    for xy in (xy for xy in point_sets(panel) if len(xy) >= least):
        xs = list(_axes(xy[:, 0], across))
        for x, y in product(xs, _axes(xy[:, 1], up) if xs else ()):
            enough = x.exact or y.exact or 2 * len(xy) > len(x.column)
            if x.name != y.name and len(x.column) == len(y.column) and enough and _pairs(xy, x, y):
                yield x, y


def _axes(drawn: np.ndarray, columns: Columns) -> Iterator[Axis]:
    for name, column in (each for each in columns if len(each[1]) >= len(drawn)):
        exact = list(islice(readings(drawn, column), 4))
        yield from (Axis(name, column, *reading, True) for reading in exact)
        # Jittered or rounded values lie near their own, so the units have to be plain.
        levels = np.unique(column[np.isfinite(column)])
        slack = max(JITTER * np.ptp(levels), 0.75 * np.median(np.diff(levels)) * (len(levels) < 16))
        low, high = POWERS * drawn.min(), POWERS * drawn.max()
        within = (low >= levels[0] - slack) & (high <= levels[-1] + slack) & (high - low > slack)
        yield from (Axis(name, column, p, 0, slack, False) for p in POWERS[within][:1] if not exact)


def _pairs(xy: np.ndarray, x: Axis, y: Axis) -> bool:
    """Whether each point can be given a row of its own."""

    def rows(points: np.ndarray) -> np.ndarray:
        across, up = (
            np.abs(axis.scale * drawn[:, None] + axis.shift - axis.column) <= axis.slack
            for axis, drawn in zip((x, y), points.T, strict=True)
        )
        return across & up

    if not rows(xy[:10]).any(axis=1).all():
        return False
    possible = csr_array(rows(xy[:: 1 + len(xy) // MOST_MATCHED]))
    return bool((maximum_bipartite_matching(possible, "column") >= 0).all())
