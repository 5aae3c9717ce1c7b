"""Recognising a column's distribution in a histogram or a box plot."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from ...protocol.projections import Panel
from .plotted import Box, boxes, finite, sorted_values
from .scatters import ENOUGH_ROWS
from .units import POWERS, TELLING, Columns, readings, stretched, with_logarithms

FEWEST = 10  # values, in one colour of a histogram or one box of several


class _Bars(NamedTuple):
    """Where each starts and ends along the axis of the values, and how high it is."""

    starts: np.ndarray
    ends: np.ndarray
    heights: np.ndarray


class _Bins(NamedTuple):
    edges: np.ndarray
    heights: np.ndarray


def _samples(panel: Panel, columns: Columns) -> list[np.ndarray]:
    """The sorted values that its cell binned or boxed, where they are some of a column's."""
    columns = with_logarithms(columns)
    return [
        values
        for values in map(sorted_values, panel.samples)
        if any(_come_from(values, column) for _, column in columns)
    ]


def _come_from(values: np.ndarray, column: np.ndarray) -> bool:
    if len(values) <= 3:
        return False
    found = readings(values, column)
    if len(values) >= ENOUGH_ROWS:
        return bool(found) or is_rounded(values, column, share=0.02)
    if len(values) >= FEWEST and len(set(values)) >= TELLING:
        return bool(found)
    return any(reading.scale == 1 for reading in found)  # so few could fit other units by chance


def is_rounded(values: np.ndarray, column: np.ndarray, share: float) -> bool:
    """Whether sorted values are the whole column, give or take that share of its range."""
    column = sorted_values(column)
    if len(values) != len(column) or not np.ptp(values):
        return False
    return bool(np.abs(stretched(values, column) - column).max() < share * np.ptp(column))


def shows_histogram(panel: Panel, columns: Columns) -> bool:
    """Whether it is a histogram of any of the columns, for all the rows or some of them."""
    binnings = list(_binnings(panel))
    if not binnings:
        return False
    samples = _samples(panel, columns)
    if samples and len(panel.samples) > 1:  # layers that are stacked, or drawn side by side
        samples.append(np.sort(np.concatenate(samples)))
    if any(_share_counted(bins, sample) for bins, sample in product(binnings, samples)):
        return True
    whole = [sorted_values(column) for _, column in columns]
    return any(_counts_some_of(bins, column) for bins, column in product(binnings, whole))


def share_binned(panel: Panel, sample: np.ndarray) -> float:
    """How much of a sorted sample lies within its histogram's bins; 0 if there is no such one."""
    return max((_share_counted(bins, sample) for bins in _binnings(panel)), default=0.0)


def _share_counted(bins: _Bins, sample: np.ndarray) -> float:
    """How much of the sample the bins hold; 0 unless it is most, and their heights fit it."""
    half_bin = (bins.edges[1] - bins.edges[0]) / 2  # bars may be centred on the starts of bins
    scales = [bins.edges, bins.edges + half_bin]
    if bins.edges[0] > 0:
        scales.append(np.log10(bins.edges))
    # Where bins differ in width, a density shows each share as an area.
    sizes = [bins.heights, bins.heights * np.diff(bins.edges)]
    for edges, size in product(scales, sizes):
        least, most = _counts_below(sample, edges)
        inside = most[-1] - least[0]
        below = least[0] + inside * size.cumsum() / size.sum()
        fits = (least[1:] - 1e-3 <= below) & (below <= most[1:] + 1e-3)
        if fits.all() and 2 * inside > len(sample):
            return float(inside / len(sample))
    return 0.0


def _counts_below(sample: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The least and the most values below each edge: one right on it may fall to either side."""
    slack = 1e-9 * np.abs(sample).max(initial=0)
    return np.searchsorted(sample, [edges - slack, edges + slack])


def _counts_some_of(bins: _Bins, column: np.ndarray) -> bool:
    """For bars that were counted by other means. In other units, most rows must be there."""
    counts = bins.heights.round()
    if bins.heights.sum() < ENOUGH_ROWS or not np.allclose(bins.heights, counts):
        return False
    least, most = _counts_below(column, POWERS[:, None] * bins.edges)
    fits_by_power = (counts <= most[:, 1:] - least[:, :-1]).all(axis=1)
    spreads_most_rows = counts.sum() > 0.9 * len(column) > counts.max()
    return bool(fits_by_power[0] or (fits_by_power.any() and spreads_most_rows))


def _binnings(panel: Panel) -> Iterator[_Bins]:
    """Whatever may be a histogram, upright or lying down."""
    for starts, ends, heights in (*_filled_steps(panel), *_line_steps(panel), *_layers(panel)):
        if len(heights) > 1 and (heights >= 0).all() and heights.any():
            # Bars may be drawn narrower than their bins.
            gaps = (starts[1:] - ends[:-1]) / 2
            edges = np.r_[starts[0] - gaps[0], ends[:-1] + gaps, ends[-1] + gaps[-1]]
            if np.isfinite(edges).all() and (np.diff(edges) > 0).all():
                yield _Bins(edges, heights)


def _layers(panel: Panel) -> Iterator[_Bars]:
    """Each set of bars, and all of them added up."""
    upright = [rectangles for rectangles in panel.bars if len(rectangles) > 1]
    lying = [rectangles[:, [1, 0, 3, 2]] for rectangles in upright]
    for sets in upright, lying:
        layers = [_Bars(x, x + width, height) for x, _, width, height in map(np.transpose, sets)]
        yield from layers
        if len(layers) > 1 and len({len(rectangles) for rectangles in sets}) == 1:
            starts, ends, heights = np.stack(layers, axis=1)
            for each in (heights.sum(axis=0), *heights):  # which may share each bin side by side
                yield _Bars(starts.min(axis=0), ends.max(axis=0), each)


def _line_steps(panel: Panel) -> Iterator[_Bars]:
    """A line drawn in steps holds one point for each edge, and repeats the last height."""
    for x, y in map(np.transpose, panel.lines):
        if len(x) > 3 and y[-1] == y[-2]:
            yield _Bars(x[:-1], x[1:], y[:-1])


def _filled_steps(panel: Panel) -> Iterator[_Bars]:
    """The bars under each outline. Under that of a curve or a box there are none."""
    for outline in map(finite, panel.shapes):
        for x, y in outline.T, outline.T[::-1]:
            edges = np.unique(x)
            is_flat = (np.diff(y) == 0) & (np.diff(x) != 0)
            if np.count_nonzero(is_flat) >= max(len(edges) - 1, 3):
                starts, levels = np.minimum(x[:-1], x[1:])[is_flat], y[:-1][is_flat]
                heights = [levels[starts == edge].max(initial=0) for edge in edges[:-1]]
                yield _Bars(edges[:-1], edges[1:], np.array(heights))


def shows_box(panel: Panel, columns: Columns) -> bool:
    """Whether it has a box of any of the columns, for all the rows or some of them."""
    drawn = list(boxes(panel))
    if not drawn:
        return False
    if any(_stands_on(box, column) for box, (_, column) in product(drawn, columns)):
        return True
    quartiles = [box.quartiles for box in drawn]
    quartiles += [np.log10(box.quartiles) for box in drawn if box.whiskers[0] > 0]
    wanted = [np.percentile(sample, [25, 50, 75]) for sample in _samples(panel, columns)]
    return any(np.allclose(*pair) for pair in product(quartiles, wanted))


def _stands_on(box: Box, column: np.ndarray) -> bool:
    """Whiskers end on values, and a median is a value or lies midway between two."""
    mirrored = 2 * box.quartiles[1] - column
    return bool(np.isin(box.whiskers, column).all() and np.isin(mirrored, column).any())
