"""The features that a panel of the solution has."""

from collections.abc import Sequence

import numpy as np

from ...protocol.projections import Panel
from . import plotted
from .features import (
    Bars,
    Feature,
    Grid,
    Groups,
    Histogram,
    ManyLines,
    OneBox,
    Points,
    Series,
    Shapes,
    data_lines,
    outlines,
)
from .freedoms import Freedom
from .grids import distinct_cells, named_grids
from .plotted import finite, upper_edge
from .spreads import spreads
from .summaries import Distribution, Pairs, Shares, parts_of

MANY_LINES = 12  # more than these are one drawing, such as a dendrogram
FEWEST_ON_AN_EDGE = 10  # points of an area that is drawn up from a level base
SUMMARISING = Freedom.DENSITY, Freedom.VIOLIN, Freedom.CUMULATIVE, Freedom.QUANTILES


def features(panel: Panel) -> list[Feature]:
    """What a panel of the solution shows that another plot must show too."""
    if found := _summaries(panel):
        return found
    if panel.grids:
        return [Grid(grid) for grid in named_grids(panel) if distinct_cells(grid.values).size]
    if plotted.bars(panel):
        found.append(Bars(panel))
    lines = data_lines(panel)
    if len(lines) > MANY_LINES:
        found.append(ManyLines(panel))
    else:
        found += [Series(xy, panel) for xy in lines]
    found += _point_features(panel, lines)
    return found or _shape_features(panel)


def _summaries(panel: Panel) -> list[Feature]:
    """Of a plot that sums its data up. Whatever else it has, such as a fitted curve, is style."""
    if panel.slices and (parts := parts_of(panel)):
        return [Shares(parts, kinds={Freedom.PIE})]
    by_kind = {Freedom.CELLS: panel.counted_pairs, Freedom.CONTOURS: panel.smoothed_pairs}
    pairs = [(kind, finite(xy)) for kind, sets in by_kind.items() for xy in sets]
    if pairs and not panel.points:
        return [Pairs(xy, panel, kinds={kind}) for kind, xy in pairs if len(xy)]
    if panel.grids:
        return []
    if boxes := list(plotted.boxes(panel)):
        return [OneBox(box, panel) for box in boxes]
    return _distributions(panel)


def _distributions(panel: Panel) -> list[Feature]:
    binned = [each.values for each in spreads(panel) if each.kind is Freedom.HISTOGRAM]
    if binned and not _counts_categories(panel, binned):
        return [Histogram(values, panel) for values in binned]
    drawn = [each for each in spreads(panel) if each.kind in SUMMARISING]
    if panel.points:  # a curve through a scatter only looks like a density
        drawn = [each for each in drawn if each.kind is not Freedom.DENSITY]
    return [Distribution(each, panel, kinds={each.kind}) for each in drawn]


def _counts_categories(panel: Panel, samples: Sequence[np.ndarray]) -> bool:
    """A histogram of names is a bar chart: it bins the places of their ticks."""
    places = panel.yplaces if plotted.bars_lie_down(panel) else panel.xplaces
    return bool(panel.bars) and all(np.isin(values, places).all() for values in samples)


def _point_features(panel: Panel, lines: Sequence[np.ndarray]) -> list[Feature]:
    """The markers of a line are its style, and so is the jitter of dots over categories."""
    sets = [xy for xy in map(finite, panel.points) if len(xy) > 2]
    sets = [xy for xy in sets if not any(np.array_equal(xy, line) for line in lines)]
    if not sets:
        return []
    strips = [each for each in spreads(panel) if each.kind is Freedom.STRIP]
    if strips and not lines and (panel.yticks, panel.xticks)[strips[0].axis]:
        return [Distribution(each, panel, kinds={Freedom.STRIP}) for each in strips]
    every_point = np.vstack(sets)
    groups = [xy for xy in map(finite, panel.groups) if len(xy)] or sets
    if len(groups) == 1:
        return [Points(every_point, panel)]
    return [Points(every_point, panel), Groups(every_point, groups)]


def _shape_features(panel: Panel) -> list[Feature]:
    """The area under a curve shows that curve. Anything else is known by its outlines."""
    shapes = outlines(panel)
    if not shapes:
        return []
    if len(shapes) <= MANY_LINES and all(map(_is_area_under_curve, shapes)):
        return [Series(upper_edge(outline), panel) for outline in shapes]
    return [Shapes(panel)]


def _is_area_under_curve(outline: np.ndarray) -> bool:
    edge = upper_edge(outline)
    one_height_at_each_place = len(np.unique(edge[:, 0])) == len(edge)
    on_the_base = int((outline[:, 1] == outline[:, 1].min()).sum())
    return FEWEST_ON_AN_EDGE <= len(edge) <= on_the_base and one_height_at_each_place
