"""The series, bars and boxes that a panel shows, whichever artists hold them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ...compare.labels import plain
from ...protocol.projections import Panel

LEGIBLE = 0.04  # of an axis' range
MOST_POINT_SETS = 200  # that are read one by one; the rest still count among all the points
FEWEST_SEGMENTS = 5  # that may be the pieces of one curve

_point_sets: WeakKeyDictionary[Panel, Sequence[np.ndarray]] = WeakKeyDictionary()


class Bar(NamedTuple):
    place: float  # of its middle, along the axis of the categories
    length: float


class Box(NamedTuple):
    place: float  # along the axis of the categories
    lies_down: bool
    whiskers: np.ndarray  # where the lower and the upper one end
    quartiles: np.ndarray


def finite(xy: np.ndarray) -> np.ndarray:
    """The rows with no missing or infinite coordinate, which are those that a plot shows."""
    return xy[np.isfinite(xy).all(axis=1)]


def sorted_values(values: np.ndarray) -> np.ndarray:
    """The finite ones, flat and in order."""
    return np.sort(values[np.isfinite(values)])


def point_sets(panel: Panel) -> Sequence[np.ndarray]:
    """Each set of points, each colour of one, and all of them together."""
    if panel not in _point_sets:  # a matrix of scatters asks for them many times over
        _point_sets[panel] = tuple(_find_point_sets(panel))
    return _point_sets[panel]


def _find_point_sets(panel: Panel) -> Iterator[np.ndarray]:
    sets = [*panel.points[:MOST_POINT_SETS], *panel.groups]
    if len(panel.points) > 1:
        sets.append(np.vstack(panel.points))
    for xy in map(finite, sets):
        if len(xy):
            yield xy
            yield from _at_their_ticks(xy, panel)


def _at_their_ticks(xy: np.ndarray, panel: Panel) -> Iterator[np.ndarray]:
    """Numbers that were taken for categories stand at 0, 1, 2 and so on, over their own ticks."""
    for axis, ticks in enumerate((panel.xticks, panel.yticks)):
        positions = np.abs(xy[:, axis]).round()
        if positions.max() >= len(ticks):
            continue
        try:
            levels = np.array(ticks, float)
        except ValueError:
            continue
        if np.isfinite(levels).all():
            moved = xy.copy()
            moved[:, axis] = levels[positions.astype(int)]
            yield moved


def traces(panel: Panel, factors: Sequence[float] = (1,)) -> Iterator[np.ndarray]:
    """Each series as an (n, 2) array: points, lines, the tops of bars and the edges of areas.

    Each axis is also divided by each of `factors`, so `(1, 100)` reads percentages as shares.
    """
    found = [*point_sets(panel), *panel.lines]
    segments = [line for line in panel.lines if len(line) == 2]
    if len(segments) >= FEWEST_SEGMENTS:
        found.append(np.vstack(segments))  # a curve that was drawn piece by piece
        found.append(np.array([tip for _, tip in segments]))  # stems
    for x, y, width, height in (rectangles.T for rectangles in panel.bars):
        found.append(np.column_stack([x + width / 2, y + height]))
        found.append(np.column_stack([x + width, y + height / 2]))
    found += map(upper_edge, panel.shapes)
    for xy, x_factor, y_factor in product(map(finite, found), factors, factors):
        if len(xy):
            yield xy / [x_factor, y_factor]


def upper_edge(outline: np.ndarray) -> np.ndarray:
    """The outline of an area without its base."""
    outline = finite(outline)
    base = outline[:, 1].min(initial=np.inf)
    return np.unique(outline[outline[:, 1] > base], axis=0)


def bars(panel: Panel) -> list[Bar]:
    """Those that have a length, upright or lying down."""
    rectangles = _rectangles(panel)
    if bars_lie_down(panel):
        rectangles = rectangles[:, [1, 0, 3, 2]]
    return [Bar(place=x + width / 2, length=height) for x, _, width, height in rectangles]


def _rectangles(panel: Panel) -> np.ndarray:
    rectangles = finite(np.vstack([np.empty((0, 4)), *panel.bars]))
    return rectangles[rectangles[:, 2:].all(axis=1)]


def bars_lie_down(panel: Panel) -> bool:
    """Bars are all equally thick and differ in length. If that is a tie, the ticks decide."""
    rectangles = finite(np.vstack([np.empty((0, 4)), *panel.bars]))
    sizes = np.abs(rectangles[:, 2:])
    widths, heights = (len(np.unique(side[side > 0].round(9))) for side in sizes.T)
    if widths == heights:
        return bool(panel.yticks) and not panel.xticks
    return heights < widths


def boxes(panel: Panel) -> Iterator[Box]:
    """Those of a box plot. Matplotlib draws two whiskers, then their caps and the median."""
    upright = [line for line in panel.lines if len(line) == 2]
    lying = [line[:, ::-1] for line in upright]
    for lies_down, segments in ((False, upright), (True, lying)):
        for first in range(len(segments) - 2):
            lower, upper, *following = segments[first : first + 5]
            (place, q1), (_, low) = lower
            (_, q3), (_, high) = upper
            if not (lower[:, 0] == place).all() or not (upper[:, 0] == place).all():
                continue
            for (_, median), (_, other_end) in following:
                if median == other_end and low <= q1 <= median <= q3 <= high:
                    yield Box(
                        place=place,
                        lies_down=lies_down,
                        whiskers=np.array([low, high]),
                        quartiles=np.array([q1, median, q3]),
                    )


def category_at(panel: Panel, place: float, lies_down: bool) -> str:
    """The plain name on the tick that a bar or a box stands at, or "" if there is none."""
    ticks, places = (panel.yticks, panel.yplaces) if lies_down else (panel.xticks, panel.xplaces)
    if not ticks or len(ticks) != len(places):
        return ""
    distances = np.abs(np.array(places) - place)
    # Categories are a unit apart. Between sparser ticks stand others, which have no name.
    return plain(ticks[distances.argmin()]) if distances.min() < 0.49 else ""


def turned(panel: Panel) -> Panel:
    """The panel with the axes of its points and lines swapped."""
    return replace(
        panel,
        points=tuple(xy[:, ::-1] for xy in panel.points),
        lines=tuple(xy[:, ::-1] for xy in panel.lines),
        groups=tuple(xy[:, ::-1] for xy in panel.groups),
        counted_pairs=tuple(xy[:, ::-1] for xy in panel.counted_pairs),
        smoothed_pairs=tuple(xy[:, ::-1] for xy in panel.smoothed_pairs),
        xticks=panel.yticks,
        yticks=panel.xticks,
        xplaces=panel.yplaces,
        yplaces=panel.xplaces,
    )


def is_legible(panel: Panel, xy: np.ndarray) -> bool:
    """Whether the points spread on both axes, and are not squashed by other things on them."""
    bar_ends = [rectangles[:, :2] + rectangles[:, 2:] for rectangles in panel.bars]
    everything = finite(np.vstack([xy, *panel.points, *bar_ends]))
    has_room = np.ptp(xy, axis=0) >= LEGIBLE * np.ptp(everything, axis=0)
    is_linear = [panel.xscale == "linear", panel.yscale == "linear"]
    return bool(has_room[is_linear].all())
