"""Recognising a column's distribution in a histogram, a box plot or a normal Q-Q plot."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy import special

from ...protocol.projections import Panel
from .marks import boxes, traces
from .scatters import ENOUGH_ROWS
from .units import POWERS, TELLING, Columns, readings, stretched, with_logarithms

FEWEST = 10  # values, in one colour of a histogram or one box of several


def _samples(panel: Panel, columns: Columns) -> Iterator[np.ndarray]:
    """The sorted values that its cell binned or boxed, where they are some of a column's."""
    columns = with_logarithms(columns)
    for values in (np.sort(sample[np.isfinite(sample)]) for sample in panel.samples):
        fitting = (a for _, column in columns for a, _, _ in readings(values, column))
        few = len(values) < FEWEST or (len(values) < ENOUGH_ROWS and len(set(values)) < TELLING)
        if (len(values) > 3 and any(a == 1 or not few for a in fitting)) or (
            len(values) >= ENOUGH_ROWS and any(_is_rounded(values, c) for _, c in columns)
        ):
            yield values


def _is_rounded(values: np.ndarray, column: np.ndarray, share: float = 0.02) -> bool:
    """Whether they are nearly the whole column, give or take their last digit."""
    column = np.sort(column[np.isfinite(column)])
    if len(values) != len(column) or not np.ptp(values):
        return False
    return bool(np.abs(stretched(values, column) - column).max() < share * np.ptp(column))


def shows_histogram(panel: Panel, columns: Columns) -> bool:
    if not (binnings := list(_binnings(panel))):
        return False
    samples = list(_samples(panel, columns))
    if samples and len(panel.samples) > 1:  # layers that are stacked, or drawn side by side
        samples.append(np.sort(np.concatenate(samples)))
    whole = [np.sort(column[np.isfinite(column)]) for _, column in columns]
    for edges, heights in binnings:
        # Where bins differ in width, a density shows each share as an area.
        weights = np.array([heights, heights * np.diff(edges)])
        shares = weights.cumsum(axis=1) / weights.sum(axis=1, keepdims=True)
        scales = np.array([edges, *([np.log10(edges)] if edges[0] > 0 else [])])
        for sample in samples:
            low, high = _counts_below(sample, scales)
            inside = high[:, -1:] - low[:, :1]
            counts = low[:, :1] + inside * shares[:, None]
            fits = (low[:, 1:] - 1e-3 <= counts) & (counts <= high[:, 1:] + 1e-3)
            if (fits.all(axis=2) & (2 * inside[:, 0] > len(sample))).any():
                return True
        if any(_counts_some_of(column, edges, heights) for column in whole):
            return True
    return False


def _counts_below(sample: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The least and the most values below each edge: one right on it may fall to either side."""
    slack = 1e-9 * np.abs(sample).max()
    return np.searchsorted(sample, [edges - slack, edges + slack])


def _counts_some_of(column: np.ndarray, edges: np.ndarray, heights: np.ndarray) -> bool:
    """For bars that were counted by other means. In other units, most rows must be there."""
    low, high = _counts_below(column, POWERS[:, None] * edges)
    fits = (heights.round() <= high[:, 1:] - low[:, :-1]).all(axis=1)
    enough = fits[0] or (fits.any() and heights.sum() > 0.9 * len(column) > heights.max())
    return bool(enough and heights.sum() >= ENOUGH_ROWS and np.allclose(heights, heights.round()))


def _binnings(panel: Panel) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Edges and heights of whatever may be a histogram, upright or lying down."""
    sets = [bars for bars in panel.bars if len(bars) > 1]
    spans = [_steps(xy[:, ::way]) for xy in panel.shapes for way in (1, -1)]
    # A line drawn in steps holds one point for each edge, and repeats the last height.
    stairs = [xy.T for xy in panel.lines if len(xy) > 3 and xy[-1, 1] == xy[-2, 1]]
    spans += [(x[:-1], x[1:], y[:-1]) for x, y in stairs]
    for start, width, height in ((0, 2, 3), (1, 3, 2)):
        layers = [(b[:, start], b[:, start] + b[:, width], b[:, height]) for b in sets]
        spans += layers
        if len(layers) > 1 and len({len(bars) for bars in sets}) == 1:
            lefts, rights, tops = np.stack(layers, axis=1)
            spans.append((lefts.min(axis=0), rights.max(axis=0), tops.sum(axis=0)))
    for left, right, heights in spans:
        if len(heights) > 1 and (heights >= 0).all() and heights.any():
            # Bars may be drawn narrower than their bins.
            gaps = (left[1:] - right[:-1]) / 2
            edges = np.r_[left[0] - gaps[0], right[:-1] + gaps, right[-1] + gaps[-1]]
            if np.isfinite(edges).all() and (np.diff(edges) > 0).all():
                yield edges, heights


def _steps(outline: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The bars under an outline. Of a curve or a box, there are none."""
    x, y = outline.T
    edges = np.unique(x)
    flat = (np.diff(y) == 0) & (np.diff(x) != 0)
    if np.count_nonzero(flat) < max(len(edges) - 1, 3):
        return np.empty(0), np.empty(0), np.empty(0)
    starts = np.minimum(x[:-1], x[1:])[flat]
    heights = [y[:-1][flat][starts == edge].max(initial=0) for edge in edges[:-1]]
    return edges[:-1], edges[1:], np.array(heights)


def shows_box(panel: Panel, columns: Columns) -> bool:
    drawn = list(boxes(panel))
    for (low, _, median, _, high), (_, column) in product(drawn, columns):
        # Whiskers end on values, and a median is a value or lies midway between two.
        if np.isin([low, high], column).all() and np.isin(2 * median - column, column).any():
            return True
    quartiles = [box[1:4] for box in drawn] + [np.log10(box[1:4]) for box in drawn if box[0] > 0]
    return bool(drawn) and any(
        np.allclose(three, np.percentile(sample, [25, 50, 75]))
        for sample in _samples(panel, columns)
        for three in quartiles
    )


def qq_pairs(panel: Panel) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Each series with normal quantiles on an axis; those in order; and the values against them."""
    for xy in (xy for xy in traces(panel) if len(xy) >= FEWEST and np.ptp(xy, axis=0).all()):
        if abs(np.corrcoef(xy.T)[0, 1]) > 1 - 1e-9:
            continue  # the reference line
        normal = special.ndtri((np.arange(len(xy)) + 0.5) / len(xy))
        for z, values in (xy[xy[:, way].argsort()].T[:: 1 - 2 * way] for way in (0, 1)):
            # Libraries place the quantiles a little differently; evenly spaced ones reach 0.98.
            if (np.diff(z) > 0).all() and np.corrcoef(z, normal)[0, 1] > 0.988:
                yield xy, z, values


def are_quantiles(z: np.ndarray, values: np.ndarray, sample: np.ndarray) -> bool:
    """Whether `values`, once sorted, are a good part of the sample or its percentiles at `z`."""
    values, sample = np.sort(values), np.sort(sample[np.isfinite(sample)])
    enough = len(values) >= min(ENOUGH_ROWS, len(sample))
    if enough and any(a > 0 for a, _, _ in readings(values, sample)):
        return True
    if len(values) == len(sample) and _is_rounded(values, sample, 0.003):
        return True
    levels = (special.ndtr(v) for v in (z, (z - sample.mean()) / sample.std()))
    wanted = (np.quantile(sample, level) for level in levels)
    return any(np.abs(stretched(values, w) - w).max() < 0.005 * np.ptp(w) for w in wanted)
