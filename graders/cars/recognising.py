"""Recognising the cars in a scatter plot, a histogram or a box plot.

Each has two tests. In a column's own units, any sizeable part of the cars will do. In other units
(millions, standard scores, logarithms) the drawing must have the exact shape of a known sample.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise, product

import numpy as np
import pandas as pd

from graders.cars.tables import ENOUGH_ROWS
from residuo.authoring import Panel

GROUPS = ["Brand", "Fuel_Type", "Transmission", "Owner_Type", "Year", "Seats"]
Known = Callable[[], list[np.ndarray]]  # finding the samples is slow, and seldom needed


def measurements(table: pd.DataFrame) -> Iterator[tuple[str, np.ndarray]]:
    """Each numeric column by name, as it is and in logarithms."""
    for name, column in table.select_dtypes("number").items():
        values = column.to_numpy(float, na_value=np.nan)
        if name != "Car_ID" and len(np.unique(values[~np.isnan(values)])) > 2:
            yield str(name), values
            if np.nanmin(values) > 0:
                yield str(name), np.log(values)


def samples(tables: list[pd.DataFrame]) -> list[np.ndarray]:
    """The sorted values of each measurement: whole, and group by group in the first two tables."""
    found = {}
    for position, table in enumerate(tables):
        splits = table.columns.intersection(GROUPS if position < 2 else [])
        groups = [rows for name in splits for rows in table.groupby(name).indices.values()]
        for (_, values), rows in product(measurements(table), [slice(None), *groups]):
            sample = np.sort(values[rows][np.isfinite(values[rows])])
            # With fewer values, a made-up list could have the same shape by chance.
            if len(np.unique(sample)) >= 6:
                found[sample.tobytes()] = sample
    return list(found.values())


def columns(cars: pd.DataFrame) -> list[np.ndarray]:
    numbers = cars.drop(columns="Car_ID").select_dtypes("number")
    return [np.sort(column.dropna().to_numpy(float)) for _, column in numbers.items()]


def stretched(values: np.ndarray, onto: np.ndarray) -> np.ndarray:
    """The values, in the units that give them the range of `onto`."""
    return np.interp(values, (values.min(), values.max()), (onto.min(), onto.max()))


def shows_scatter(panel: Panel, tables: list[pd.DataFrame]) -> bool:
    # One set of points for each colour is still one plot.
    pooled = [np.vstack(panel.points)] if len(panel.points) > 1 else []
    for points in [*panel.points, *pooled]:
        xy = points[np.isfinite(points).all(axis=1)]
        if len(xy) < ENOUGH_ROWS or not np.ptp(xy, axis=0).all():
            continue
        for table in tables:
            xs, ys = (list(_cars_at(axis, table)) for axis in xy.T)
            for (x_name, at_x), (y_name, at_y) in product(xs, ys):
                if x_name != y_name and (at_x & at_y).any(axis=1).all():
                    return True
    return False


def _cars_at(axis: np.ndarray, table: pd.DataFrame) -> Iterator[tuple[str, np.ndarray]]:
    """For each column that the axis may show, which cars (across) each point (down) may be."""
    for name, values in measurements(table):
        ordered = np.sort(values[~np.isnan(values)])
        slack = 1e-5 * ordered.std()
        # The mirror image is there for an age computed from the year.
        for drawn in (axis, stretched(axis, ordered), stretched(-axis, ordered)):
            if (ordered.searchsorted(drawn - slack) < ordered.searchsorted(drawn + slack)).all():
                yield name, np.abs(drawn[:, None] - values) <= slack


def shows_histogram(panel: Panel, cars: pd.DataFrame, known: Known) -> bool:
    for edges, heights in _binnings(panel):
        if any(_counts_some_of(column, edges, heights) for column in columns(cars)):
            return True
        if np.count_nonzero(heights) < 3:
            continue
        # Where bins differ in width, a density shows each share as an area.
        weights = np.array([heights, heights * np.diff(edges)])
        shares = weights.cumsum(axis=1) / weights.sum(axis=1, keepdims=True)
        for sample in known():
            units = [edges * factor for factor in (1, 1e3, 1e5, 1e6, 1 / np.log10(np.e))]
            low, high = _counts_below(sample, np.array([*units, stretched(edges, sample)])[:, 1:])
            counts = len(sample) * shares[:, None]
            if ((low - 1e-3 <= counts) & (counts <= high + 1e-3)).all(axis=2).any():
                return True
    return False


def _counts_below(sample: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The least and the most values below each edge: one right on it may fall to either side."""
    slack = 1e-9 * sample[-1]
    return np.searchsorted(sample, [edges - slack, edges + slack])


def _counts_some_of(column: np.ndarray, edges: np.ndarray, heights: np.ndarray) -> bool:
    low, high = _counts_below(column, edges)
    return bool(
        heights.sum() >= ENOUGH_ROWS
        and np.allclose(heights, heights.round())
        and (heights.round() <= high[1:] - low[:-1]).all()
    )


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


def shows_box(panel: Panel, cars: pd.DataFrame, known: Known) -> bool:
    boxes = list(_boxes(panel))
    for (low, _, median, _, high), column in product(boxes, columns(cars) if boxes else []):
        # Whiskers end on values, and a median is a value or lies midway between two.
        if np.isin([low, high], column).all() and np.isin(2 * median - column, column).any():
            return True
    boxes = [box for box in boxes if np.ptp(box)]
    boxes += [np.log(box) for box in boxes if box[0] > 0]  # on a logarithmic axis
    for sample in known() if boxes else []:
        q1, median, q3 = np.percentile(sample, [25, 50, 75])
        inside = sample[np.abs(sample - (q1 + q3) / 2) <= 2 * (q3 - q1)]
        for low, high in (inside[[0, -1]], sample[[0, -1]]):
            five = np.array([min(low, q1), q1, median, q3, max(high, q3)])
            slack = 1e-6 * np.ptp(five)
            if slack and any(np.abs(stretched(box, five) - five).max() < slack for box in boxes):
                return True
    return False


def _boxes(panel: Panel) -> Iterator[np.ndarray]:
    """Five-number summaries. Matplotlib draws two whiskers, then their caps and the median."""
    for way in (1, -1):
        segments = [line[:, ::way] for line in panel.lines if len(line) == 2]
        for position, (lower, upper) in enumerate(pairwise(segments)):
            (x, q1), (_, low) = lower
            (_, q3), (_, high) = upper
            if not ((lower[:, 0] == x) & (upper[:, 0] == x)).all():
                continue
            for (_, median), (_, level) in segments[position + 2 : position + 5]:
                if median == level and low <= q1 <= median <= q3 <= high:
                    yield np.array([low, q1, median, q3, high])
