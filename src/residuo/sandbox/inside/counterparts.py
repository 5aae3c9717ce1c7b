"""Telling which of the solution's values a student's variable of another name was meant to hold."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

LEAST_LIKENESS = 0.7


def counterparts(own: Mapping[str, Any], solution: Mapping[str, Any]) -> dict[str, Any]:
    """For each of the student's names, the solution's value that is plainly the most like it."""
    pairs = {}
    for name, value in own.items():
        likeness = {other: _likeness(value, right) for other, right in solution.items()}
        best = max(likeness.values(), default=0)
        likest = [other for other in likeness if likeness[other] == best]
        if best >= LEAST_LIKENESS and len(likest) == 1:
            pairs[name] = likest[0], best
    return {
        name: solution[other]
        for name, (other, likeness) in pairs.items()
        if likeness == max(each for rival, each in pairs.values() if rival == other)
    }


def _likeness(own: Any, right: Any) -> float:
    """From 0 to 1. Tables go by their columns and their length, and numbers by their size."""
    if isinstance(own, pd.DataFrame) and isinstance(right, pd.DataFrame):
        mine, wanted = set(own.columns), set(right.columns)
        shared = len(mine & wanted) / max(len(mine | wanted), 1)
        return shared * _ratio(len(own), len(right)) ** 0.5
    if isinstance(own, pd.Series) and isinstance(right, pd.Series):
        has_same_rows = set(own.index) == set(right.index)
        is_of_same_kind = (own.dtype.kind in "biuf") == (right.dtype.kind in "biuf")
        if is_of_same_kind and has_same_rows and own.dtype.kind in "biuf":
            return _ratio(abs(own.mean()), abs(right.mean())) ** 0.5
        return _ratio(len(own), len(right)) ** 0.5 if own.name == right.name else 0
    if isinstance(own, np.ndarray) and isinstance(right, np.ndarray):
        return _ratio(len(own), len(right)) if own.shape[1:] == right.shape[1:] else 0
    if isinstance(own, Real) and isinstance(right, Real):
        return _ratio(abs(float(own)), abs(float(right))) ** 0.5
    return 0


def _ratio(one: float, other: float) -> float:
    return min(one, other) / max(one, other) if max(one, other) > 0 else 0
