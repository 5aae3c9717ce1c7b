"""Describing a random result that is shown under any name, part by part."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ....authoring.shown.parts import Need, Part
from ....authoring.shown.words import is_p_value
from ....protocol.spreads import Estimate, Spread
from .spreads import DEVIATIONS, Describer, TooWide

REQUIRED = Need.ASKED, Need.SHOWN
MOST_LACKING = 3  # runs, as those in which two parts are equal by chance and count as one
EXTREMES = slice(-2, None)  # a long column's figures end with its min and max: one row decides each


def parts_with_spreads(runs: Sequence[Sequence[Part]], describer: Describer) -> tuple[Part, ...]:
    """The parts of the first run, each with the values that it may take. Raises `TooWide`."""
    parts = []
    for at, part in enumerate(runs[0]):
        try:
            parts.append(_with_spread([counterpart(run, runs[0], at) for run in runs], describer))
        except TooWide:
            if part.need in REQUIRED or (part.need == Need.SPARE and is_p_value(part.name)):
                raise
    if not has_a_result(parts):
        raise TooWide
    return tuple(parts)


def has_a_result(parts: Sequence[Part]) -> bool:
    return any(part.need in (*REQUIRED, Need.SPARE) for part in parts)


def counterpart(run: Sequence[Part], first_run: Sequence[Part], at: int) -> Part | None:
    """The part of another run that stands for one of the first run's."""

    def place(part: Part) -> tuple[str, int, bool]:
        return part.name, part.source, part.is_column

    earlier = sum(place(each) == place(first_run[at]) for each in first_run[:at])
    alike = [each for each in run if place(each) == place(first_run[at])]
    return alike[earlier] if earlier < len(alike) else None


def _with_spread(found: Sequence[Part | None], describer: Describer) -> Part:
    runs = [part for part in found if part]
    if len(runs) < len(found) - MOST_LACKING:
        raise TooWide
    part = runs[0]
    if part.rows:
        return _summary_with_spread(runs, describer)
    describer = replace(describer, may_be_p_value=is_p_value(part.name))
    spread = describer.spread_of([_value(each) for each in runs])
    if isinstance(spread, Estimate):
        return part._replace(
            values=tuple(spread.centre.tolist()), spread=tuple(spread.slack.tolist()), ordered=False
        )
    return part._replace(random=spread) if isinstance(spread, Spread) else part


def _summary_with_spread(runs: Sequence[Part], describer: Describer) -> Part:
    """A long column is known by its length and a few statistics, which together say enough."""
    part = runs[0]
    if any(each.rows != part.rows or None in each.values for each in runs):
        raise TooWide
    numbers = np.array([each.values for each in runs], float)
    slack = DEVIATIONS * describer.widening * numbers.std(axis=0, ddof=1)
    if not slack.any():
        return part
    slack[EXTREMES] = np.inf
    return part._replace(values=tuple(numbers.mean(axis=0).tolist()), spread=tuple(slack.tolist()))


def _value(part: Part) -> object:
    if not part.is_column:
        return part.values[0]
    return pd.Series(part.values, part.labels or None)
