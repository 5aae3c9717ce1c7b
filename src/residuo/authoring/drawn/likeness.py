"""Whether a plot shows the reference's data, in whatever style: the check of a plot with none."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ...compare.drawn import same_points
from ...compare.labels import plain
from ...compare.problems import Problem
from ...protocol.projections import Panel
from .distributions import shows_histogram
from .marks import boxes, finite, point_sets, traces, turned
from .series import is_scaled, same_series

MANY_LINES = 12  # more than these are one drawing, such as a dendrogram
MOST_CREDIT = 0.5  # for a plot that lacks something


class Feature(NamedTuple):
    """One thing that the reference's plot shows. Guide lines, bands and styles are none."""

    kind: str
    is_in: Callable[[Panel], bool]


def shows_as(panels: Sequence[Panel], expected: Sequence[Panel]) -> None:
    wanted = [feature for panel in expected for feature in features(panel)]
    if not wanted:
        raise TypeError("the solution draws no data that a plot could be compared with")
    missing = [feature for feature in wanted if not any(map(feature.is_in, panels))]
    if not missing:
        return
    others = list(map(turned, panels))
    swapped = all(f.kind != "bars" and any(map(f.is_in, others)) for f in missing)
    problem = Problem("plot-swapped" if swapped else f"plot-{missing[0].kind}")
    problem.credit = min(1 - len(missing) / len(wanted), MOST_CREDIT)
    raise problem


def features(panel: Panel) -> list[Feature]:
    if panel.grids:
        return [Feature("grid", partial(_has_grid, grid)) for grid in panel.grids]
    if quartiles := [box[1:4] for box in boxes(panel)]:
        return [Feature("box", partial(_has_box, three)) for three in quartiles]
    if binned := [sample for sample in panel.samples if _bins(panel, [sample])]:
        return [Feature("histogram", partial(_has_histogram, each, panel)) for each in binned]
    found = [Feature("bars", partial(_has_bars, panel))] if len(_lengths(panel)) else []
    lines = [xy for xy in map(finite, panel.lines) if not _is_guide(xy)]
    if len(lines) > MANY_LINES:
        found.append(Feature("line", partial(_has_tops, _tops(panel))))
    else:
        found += [Feature("line", partial(_has_series, xy, panel)) for xy in lines]
    found += _point_features(panel, lines)
    return found or [Feature("shapes", partial(_has_shapes, panel))] * bool(panel.shapes)


def _is_guide(xy: np.ndarray) -> bool:
    """Level, upright, or the diagonal."""
    return len(xy) < 2 or not np.ptp(xy, axis=0).all() or np.allclose(xy[:, 0], xy[:, 1])


def _point_features(panel: Panel, lines: Sequence[np.ndarray]) -> Iterator[Feature]:
    sets = [xy for xy in map(finite, panel.points) if len(xy) > 2]
    sets = [xy for xy in sets if not any(np.array_equal(xy, line) for line in lines)]
    if not sets:
        return
    every = np.vstack(sets)
    yield Feature("points", partial(_has_points, [every], every, panel))
    if groups := list(panel.groups) or (sets if sets[1:] else []):
        yield Feature("groups", partial(_has_points, groups, every, panel))


def _has_points(
    wanted: Sequence[np.ndarray], every: np.ndarray, reference: Panel, panel: Panel
) -> bool:
    """In any units. A few points in a row are a series, which a line or bars show too."""
    drawn = list(point_sets(panel))
    large = [xy for xy in map(finite, panel.points) if len(xy) > 2]
    for whole in (
        xy for xy in (*drawn, *[np.vstack(large)] * bool(large[1:])) if len(xy) == len(every)
    ):
        spread = np.ptp(whole, axis=0)
        scale = np.divide(np.ptp(every, axis=0), spread, np.ones(2), where=spread > 0)
        moved = [(xy - whole.min(axis=0)) * scale + every.min(axis=0) for xy in (whole, *drawn)]
        if all(any(same_points(xy, *part.T) for xy in moved) for part in wanted):
            return True
    in_a_row = len(wanted) == 1 and len(every) <= 60 and np.ptp(np.diff(every[:, 0])) < 1e-9
    return in_a_row and _has_series(every, reference, panel)


def _has_series(wanted: np.ndarray, reference: Panel, panel: Panel) -> bool:
    # Dates and categories stand wherever each library puts them.
    placed = not reference.xticks and not panel.xticks
    return any(same_series(xy, wanted, placed) for xy in traces(panel))


def _lengths(panel: Panel) -> np.ndarray:
    """Each bar's place and length, upright or lying down."""
    bars = np.vstack([np.empty((0, 4)), *panel.bars])
    bars = bars[np.isfinite(bars).all(axis=1) & bars[:, 2:].all(axis=1)]
    if len(bars) and _lies_down(panel):
        bars = bars[:, [1, 0, 3, 2]]
    return np.c_[bars[:, 0] + bars[:, 2] / 2, bars[:, 3]]


def _lies_down(panel: Panel) -> bool:
    sizes = np.abs(np.vstack(panel.bars)[:, 2:])
    widths, heights = (len(np.unique(each[each > 0].round(9))) for each in sizes.T)
    return heights < widths or (heights == widths and bool(panel.yticks) and not panel.xticks)


def _named(panel: Panel) -> dict[str, float]:
    bars = _lengths(panel)
    ticks = panel.yticks if len(bars) and _lies_down(panel) else panel.xticks
    lengths = bars[bars[:, 0].argsort(), 1]
    return dict(zip(map(plain, ticks), lengths, strict=True)) if len(ticks) == len(bars) else {}


def _has_bars(reference: Panel, panel: Panel) -> bool:
    mine, wanted = _named(panel), _named(reference)
    if wanted and mine.keys() == wanted.keys():
        return is_scaled(np.array([mine[name] for name in wanted]), np.array([*wanted.values()]))
    lengths = np.sort(_lengths(reference)[:, 1])
    others = () if panel.bars else (values for xy in traces(panel) for values in xy.T)
    return any(is_scaled(np.sort(v[v != 0]), lengths) for v in (_lengths(panel)[:, 1], *others))


def _bins(panel: Panel, samples: Sequence[np.ndarray]) -> bool:
    columns = [("", sample.ravel()) for sample in samples if np.isfinite(sample).any()]
    return shows_histogram(replace(panel, samples=tuple(samples)), columns)


def _has_histogram(sample: np.ndarray, reference: Panel, panel: Panel) -> bool:
    """With any bins, and split by colours or not."""
    wanted = np.sort(sample[np.isfinite(sample)])
    choices = [[each] for each in panel.samples] + [list(panel.samples)] * bool(panel.samples[1:])
    for samples in choices:
        values = np.concatenate(samples)
        if is_scaled(np.sort(values[np.isfinite(values)]), wanted) and _bins(panel, samples):
            return True
    return bool(reference.bars and panel.bars) and not panel.samples and _has_bars(reference, panel)


def _has_box(quartiles: np.ndarray, panel: Panel) -> bool:
    return any(is_scaled(box[1:4], quartiles) for box in boxes(panel))


def _has_grid(wanted: np.ndarray, panel: Panel) -> bool:
    """Goes by the values alone, so it may be reordered, turned or, if symmetric, half masked."""
    values = _cells(wanted)
    return any(
        is_scaled(_cells(grid), values) or _is_rounding(grid, wanted) for grid in panel.grids
    )


def _cells(grid: np.ndarray) -> np.ndarray:
    """Its distinct values, but for the ones of a correlation matrix, which a mask may hide."""
    return np.unique(grid[np.isfinite(grid) & ~np.isclose(grid, 1)].round(9))


def _is_rounding(one: np.ndarray, other: np.ndarray) -> bool:
    mine, wanted = (np.unique(_cells(grid).round(2)) for grid in (one, other))
    return len(wanted) > 2 and np.array_equal(mine, wanted)


def _tops(panel: Panel) -> np.ndarray:
    return np.sort([xy[:, 1].max() for xy in map(finite, panel.lines) if not _is_guide(xy)])


def _has_tops(wanted: np.ndarray, panel: Panel) -> bool:
    return is_scaled(_tops(panel), wanted)


def _has_shapes(reference: Panel, panel: Panel) -> bool:
    """By each one's share of the area, as in a pie, and by the heights that they span."""

    def measured(shapes: Sequence[np.ndarray]) -> np.ndarray:
        outlines = [finite(xy).T for xy in shapes]
        areas = np.array([abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) for x, y in outlines])
        return np.sort(areas / (areas.sum() or 1))

    if len(panel.shapes) != len(reference.shapes):
        return False
    spans = [np.ptp(finite(np.vstack(each.shapes))[:, 1]) for each in (panel, reference)]
    alike = np.allclose(measured(panel.shapes), measured(reference.shapes), atol=0.01)
    return alike and bool(np.isclose(spans[0], spans[1], 0.25))
