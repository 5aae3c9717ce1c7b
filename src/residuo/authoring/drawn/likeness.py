"""Whether a plot shows the solution's data, in whatever style: the check of a plot with none."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, product

import numpy as np

from ...compare.problems import Problem
from ...messages.phrases import Message, say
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
from .legends import has_false_legend
from .plotted import finite, turned, upper_edge
from .series import is_shifted
from .spreads import may_show_density, spreads
from .summaries import Distribution, Pairs, Shares, parts_of
from .variants import Variants

MANY_LINES = 12  # more than these are one drawing, such as a dendrogram
MOST_CREDIT = 0.5  # for a plot that lacks something
FEWEST_ON_AN_EDGE = 10  # points of an area that is drawn up from a level base
SUMMARISING = Freedom.DENSITY, Freedom.VIOLIN, Freedom.CUMULATIVE, Freedom.QUANTILES
# Faults of a plot that has the right data, and says something false with them.
MISREPRESENTATIONS = {
    "plot-legend",
    "plot-mislabelled",
    "plot-mislabelled-slices",
    "plot-paired",
    "plot-shifted",
}


def shows_as(panels: Sequence[Panel], expected: Sequence[Panel]) -> None:
    """Raises a `Problem` unless the panels show all that the expected ones do."""
    shows_with((), panels, expected)


def shows_with(
    freedoms: Collection[str], panels: Sequence[Panel], expected: Sequence[Panel]
) -> None:
    """As `shows_as`, but they may differ in the ways that the task leaves free."""
    by_reference = [features(reference) for reference in expected]
    if not any(by_reference):
        raise TypeError("the solution draws no data that a plot could be compared with")
    variants = Variants(by_reference, freedoms)
    wanted = [feature for each in by_reference for feature in each if variants.is_needed(feature)]
    if missing := list(_missing(variants, panels)):
        problem = Problem(_fault(missing, wanted, panels))
        problem.credit = min(1 - len(missing) / len(wanted), MOST_CREDIT)
        if problem.code not in MISREPRESENTATIONS:
            problem.doubt = _doubt(variants, missing, panels)
        raise problem
    if any(_has_shifted_series(panels, each) for each in by_reference):
        raise _half_right("plot-shifted")
    if any(has_false_legend(panels, reference) for reference in expected):
        raise _half_right("plot-legend")
    if _uses_library(expected, freedoms) and not _uses_library(panels, freedoms):
        problem = _half_right("plot-library")
        problem.doubt = problem.message
        raise problem


def _missing(variants: Variants, panels: Sequence[Panel]) -> Iterator[Feature]:
    """The needed features that no panel shows in any form."""
    candidates = list(panels)
    if variants.freedoms and sum(bool(panel.points) for panel in panels) > 1:
        # The colours of one scatter may be drawn side by side instead.
        points = tuple(xy for panel in panels for xy in panel.points)
        candidates.append(replace(panels[0], points=points, lines=(), groups=()))
    for place, beside in enumerate(variants.by_panel):
        likeliest_first = candidates[place:] + candidates[:place]
        for feature in filter(variants.is_needed, beside):
            forms = variants.of(feature, beside)
            if not any(form.is_in(panel) for form in forms for panel in likeliest_first):
                yield feature


def _half_right(code: str) -> Problem:
    problem = Problem(code)
    problem.credit = MOST_CREDIT
    return problem


def _uses_library(panels: Sequence[Panel], freedoms: Collection[str]) -> bool:
    """Whether a library that the task allows drew any of them."""
    return any(panel.library in freedoms for panel in panels)


def _doubt(variants: Variants, missing: Sequence[Feature], panels: Sequence[Panel]) -> Message:
    """Why panels that lack these features may be right all the same."""
    if Freedom.UNCLEAR_AXES in variants.freedoms:
        either_way = replace(variants, freedoms={*variants.freedoms, Freedom.AXES})
        if not any(_missing(either_way, panels)):
            return say("doubt-plot-axes")
    if Freedom.DATA in variants.freedoms and any(map(features, panels)):
        return say("doubt-plot-data")
    if all(any(_may_be_unread(each, panel) for panel in panels) for each in missing):
        return say("doubt-plot-unread")
    return ()


def _may_be_unread(feature: Feature, panel: Panel) -> bool:
    """Whether the panel may show it in a way that we cannot compare."""
    if isinstance(feature, Shapes):
        return bool(panel.shapes)
    if isinstance(feature, Distribution) and feature.spread.kind is Freedom.DENSITY:
        by_other_means = not panel.smoothed and not panel.samples
        if by_other_means and may_show_density(panel, feature.spread.values, feature.spread.axis):
            return True
    is_known = panel.samples or panel.smoothed or panel.slices or data_lines(panel)
    if isinstance(feature, Distribution | Histogram | OneBox) and panel.shapes and not is_known:
        return True
    return any(isinstance(each, Shapes) for each in features(panel))


@lru_cache(maxsize=128)  # each of a class's plots is compared with the same few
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


def _fault(missing: Sequence[Feature], wanted: Sequence[Feature], panels: Sequence[Panel]) -> str:
    """The key of the message that says as much as the panels show about what went wrong."""
    sideways = [turned(panel) for panel in panels]
    if all(isinstance(each, Series | Points | Pairs | Groups) for each in missing) and all(
        any(map(each.is_in, sideways)) for each in missing
    ):
        return "plot-swapped"
    first = missing[0]
    # What answers for another feature of this kind is no failed attempt at this one.
    present = [each for each in wanted if each.kind == first.kind and each not in missing]
    for panel in panels:
        fault = first.fault_in(panel)
        is_taken = any(each.is_in(panel) for each in present)
        if fault and (fault.startswith("plot-mislabelled") or not is_taken):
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
