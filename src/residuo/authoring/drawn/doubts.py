"""Why a plot that lacks something of the solution's may be right all the same."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from ...messages.phrases import Message, say
from ...protocol.projections import Panel
from .features import Feature, Grid, Groups, Histogram, OneBox, Points, Shapes, clouds, data_lines
from .freedoms import Freedom
from .grids import named_grids, overlap_agrees
from .plotted import turned
from .reading import features
from .rows import NEARLY_ALL, is_part
from .spreads import box_spread, may_show_density, spreads
from .summaries import Distribution
from .variants import Variants


def doubt_about(variants: Variants, missing: Sequence[Feature], panels: Sequence[Panel]) -> Message:
    """The reason for a review, or nothing if the plot is plainly wrong."""
    freedoms = variants.freedoms
    if Freedom.UNCLEAR_AXES in freedoms:
        either_way = replace(variants, freedoms={*freedoms, Freedom.AXES})
        if not any(either_way.missing_from(panels)):
            return say("doubt-plot-axes")
    if Freedom.DATA in freedoms and any(map(features, panels)):
        return say("doubt-plot-data")
    if all(any(_may_be_unread(each, panel) for panel in panels) for each in missing):
        return say("doubt-plot-unread")
    data = [each for each in missing if not isinstance(each, Groups)]
    if freedoms and data and all(_has_nearly(each, panels, variants) for each in data):
        return say("doubt-plot-part")
    return ()


def _may_be_unread(feature: Feature, panel: Panel) -> bool:
    """Whether the panel may show it in a way that we cannot compare."""
    if isinstance(feature, Shapes):
        return bool(panel.shapes)
    if _may_be_smoothed_otherwise(feature, panel):
        return True
    is_known = panel.samples or panel.smoothed or panel.slices or data_lines(panel)
    if _sample_of(feature) is not None and panel.shapes and not is_known:
        return True
    return any(isinstance(each, Shapes) for each in features(panel))


def _may_be_smoothed_otherwise(feature: Feature, panel: Panel) -> bool:
    """Of a density that was computed by other means, we see only the curve."""
    if not isinstance(feature, Distribution) or panel.smoothed or panel.samples:
        return False
    kind, values, axis, _ = feature.spread
    return kind is Freedom.DENSITY and may_show_density(panel, values, axis)


def _has_nearly(feature: Feature, panels: Sequence[Panel], variants: Variants) -> bool:
    """Whether they differ from it only by a few rows, such as outliers, or by some columns."""
    if isinstance(feature, Grid):
        grids = chain.from_iterable(map(named_grids, panels))
        return any(overlap_agrees(grid, feature.grid) for grid in grids)
    if isinstance(feature, Points):
        if Freedom.AXES in variants.freedoms:
            panels = [*panels, *map(turned, panels)]
        return _has_nearly_the_rows(chain.from_iterable(map(clouds, panels)), feature.xy)
    sample = _sample_of(feature)
    drawn = (each.values for panel in panels for each in spreads(panel))
    return sample is not None and _has_nearly_the_rows(drawn, sample)


def _has_nearly_the_rows(drawn: Iterable[np.ndarray], wanted: np.ndarray) -> bool:
    for rows in drawn:
        fewer, more = sorted((rows, wanted), key=len)
        if len(fewer) >= NEARLY_ALL * len(more) and is_part(fewer, more):
            return True
    return False


def _sample_of(feature: Feature) -> np.ndarray | None:
    """The values of a feature that shows a distribution."""
    match feature:
        case Histogram():
            return feature.values
        case Distribution():
            return feature.spread.values
        case OneBox() if boxed := box_spread(feature.box, feature.reference):
            return boxed.values
    return None
