"""Numbers that are near the expected ones, and yet are not those numbers rounded.

The tolerance is there for rounding. In a large sample another method comes as near, as when a
standard deviation divides by n.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .noise import LOUDEST_NOISE
from .rounding import all_numbers

SAME_METHOD = 1e-6  # the relative gap that another order of the same operations may leave
ROUNDED_DIGITS = 8  # a number with no more significant digits than this was rounded


def unrounded_gap(got: Any, expected: Any) -> float:
    """The largest relative gap among the numbers that have all their digits.

    It is infinite if the two values do not hold equally many numbers.
    """
    ratios = _unrounded_ratios(got, expected)
    return np.inf if ratios is None else float(np.abs(ratios - 1).max(initial=0))


def has_other_divisor(got: Any, expected: Any, case: Mapping[str, Any]) -> bool:
    """Whether they differ exactly as dividing by n and by n - 1 do, for the n of some input."""
    ratios = _unrounded_ratios(got, expected)
    if ratios is None:
        return False
    ratios = ratios[np.abs(ratios - 1) > SAME_METHOD]
    if not ratios.size:
        return False
    return any(
        np.allclose(ratios, ((size - 1) / size) ** power, rtol=1e-11, atol=0)
        for size in _sample_sizes(list(case.values()))
        for power in (-1, -0.5, 0.5, 1)
    )


def _unrounded_ratios(got: Any, expected: Any) -> np.ndarray | None:
    """The numbers are paired by size, since rows and columns may be in any order."""
    mine, wanted = np.sort(all_numbers([got])), np.sort(all_numbers([expected]))
    if mine.shape != wanted.shape:
        return None
    is_finite = np.isfinite(mine) & np.isfinite(wanted)
    mine, wanted = mine[is_finite], wanted[is_finite]
    is_noise = np.abs(wanted) <= LOUDEST_NOISE * np.abs(wanted).max(initial=0)
    is_telling = ~is_noise & ~_is_rounded(mine) & ~_is_rounded(wanted)
    return mine[is_telling] / wanted[is_telling]


def _is_rounded(numbers: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        magnitude = np.floor(np.log10(np.abs(numbers)))
        digits = numbers * 10.0 ** (ROUNDED_DIGITS - 1 - magnitude)
        return (numbers == 0) | (np.abs(digits - digits.round()) < 1e-6)


def _sample_sizes(inputs: Sequence[Any]) -> set[int]:
    """How many rows each input has, and how many values each of its columns has."""
    sizes = set()
    for value in inputs:
        if isinstance(value, list) or getattr(value, "ndim", 0) > 0:
            sizes.add(len(value))
        if isinstance(value, (pd.Series, pd.DataFrame)):
            sizes.update(np.ravel(value.count()).tolist())
    return {size for size in sizes if size > 1}
