"""Whether a plot shows the solution's data, in whatever style: the check of a plot with none."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from ...compare.problems import Problem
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
    is_binned_in,
    outlines,
)
from .grids import distinct_cells, named_grids
from .plotted import finite, sorted_values, turned, upper_edge
from .series import is_shifted

MANY_LINES = 12  # more than these are one drawing, such as a dendrogram
MOST_CREDIT = 0.5  # for a plot that lacks something
FEWEST_ON_AN_EDGE = 10  # points of an area that is drawn up from a level base


def shows_as(panels: Sequence[Panel], expected: Sequence[Panel]) -> None:
    """Raises a `Problem` unless the panels show all that the expected ones do."""
    by_reference = [features(reference) for reference in expected]
    wanted = [feature for each in by_reference for feature in each]
    if not wanted:
        raise TypeError("the solution draws no data that a plot could be compared with")
    missing = [feature for feature in wanted if not any(map(feature.is_in, panels))]
    if missing:
        problem = Problem(_fault(missing, wanted, panels))
        problem.credit = min(1 - len(missing) / len(wanted), MOST_CREDIT)
        raise problem
    if any(_has_shifted_series(panels, each) for each in by_reference):
        problem = Problem("plot-shifted")
        problem.credit = MOST_CREDIT
        raise problem


def features(panel: Panel) -> list[Feature]:
    """What a panel of the solution shows that another plot must show too."""
    if panel.grids:
        return [Grid(grid) for grid in named_grids(panel) if distinct_cells(grid.values).size]
    if boxes := list(plotted.boxes(panel)):
        return [OneBox(box, panel) for box in boxes]
    if binned := [sample for sample in panel.samples if is_binned_in(panel, [sample])]:
        return [Histogram(sorted_values(sample), panel) for sample in binned]
    found: list[Feature] = []
    if plotted.bars(panel):
        found.append(Bars(panel))
    lines = data_lines(panel)
    if len(lines) > MANY_LINES:
        found.append(ManyLines(panel))
    else:
        found += [Series(xy, panel) for xy in lines]
    found += _point_features(panel, lines)
    return found or _shape_features(panel)


def _point_features(panel: Panel, lines: Sequence[np.ndarray]) -> list[Feature]:
    """The markers of a line are its style."""
    sets = [xy for xy in map(finite, panel.points) if len(xy) > 2]
    sets = [xy for xy in sets if not any(np.array_equal(xy, line) for line in lines)]
    if not sets:
        return []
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


def _fault(missing: Sequence[Feature], wanted: Sequence[Feature], panels: Sequence[Panel]) -> str:
    """The key of the message that says as much as the panels show about what went wrong."""
    sideways = [turned(panel) for panel in panels]
    if all(isinstance(each, Series | Points | Groups) for each in missing) and all(
        any(map(each.is_in, sideways)) for each in missing
    ):
        return "plot-swapped"
    first = missing[0]
    # What answers for another feature of this kind is no failed attempt at this one.
    present = [each for each in wanted if each.kind == first.kind and each not in missing]
    for panel in panels:
        fault = first.fault_in(panel)
        is_taken = any(each.is_in(panel) for each in present)
        if fault and (fault == "plot-mislabelled" or not is_taken):
            return fault
    return f"plot-{first.kind}"


def _has_shifted_series(panels: Sequence[Panel], wanted: Sequence[Feature]) -> bool:
    """Whether two series of one of the solution's panels are only ever drawn out of step."""
    series = [each for each in wanted if isinstance(each, Series)]
    rows_of_points = [each.as_series() for each in wanted if isinstance(each, Points)]
    series += [each for each in rows_of_points if each]
    if len(series) < 2:
        return False
    placings = [[list(each.placings_in(panel)) for panel in panels] for each in series]
    for one, other in combinations(placings, 2):
        pairs = [pair for in_panel in zip(one, other, strict=True) for pair in product(*in_panel)]
        if pairs and all(is_shifted(*pair) for pair in pairs):
            return True
    return False
