"""Checking a histogram of random draws, such as a bootstrap's replicates."""

from collections.abc import Callable, Sequence

import numpy as np

from ....authoring.drawn.features import Histogram
from ....authoring.drawn.likeness import features
from ....compare.problems import Problem
from ....compare.spreads import is_within
from ....protocol.projections import Panel
from ....protocol.spreads import Draws
from .spreads import Describer, TooWide


def binned_draws(runs: Sequence[Sequence[Panel]], describer: Describer) -> Draws:
    """Raises `TooWide` unless each run's figure is one histogram, and all are alike."""
    samples = []
    for panels in runs:
        shown = [feature for panel in panels for feature in features(panel)]
        if len(shown) != 1 or not isinstance(shown[0], Histogram):
            raise TooWide
        samples.append(shown[0].values)
    spread = describer.spread_of(samples)
    if not isinstance(spread, Draws):
        raise TooWide
    return spread


def histogram_check(draws: Draws) -> Callable[[Sequence[Panel]], None]:
    """The check of a plot that must bin other values from the same distribution."""

    def shows_draws(panels: Sequence[Panel]) -> None:
        samples = [np.ravel(sample) for panel in panels for sample in panel.samples]
        if not any(is_within(sample, draws) for sample in samples):
            raise Problem("chance.distribution" if samples else "plot-histogram")

    return shows_draws
