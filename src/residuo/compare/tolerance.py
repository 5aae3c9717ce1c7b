"""When two numbers count as the same: within a tolerance, honestly rounded, or both zero."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np

from . import noise

RTOL = 5.1e-4  # rounding to four significant digits moves a value by at most 5e-4 of itself
FEWEST_DECIMALS = 4
MOST_LOST = 0.34  # of a value, by rounding: 0.014 may become 0.01, but 0.006 may not
TINY_P_VALUE = 1e-4
TINY_P_VALUE_RTOL = 0.05  # so far out in a tail, a rounded statistic moves it this much
LOST_IN_COMPLEMENT = 1e-15  # by computing a tail as `1 - cdf`
LARGEST_WHOLE_FLOAT = 1e15  # larger floats are whole because they have no digits to spare
FEW_VALUES = 4  # so few are each a result of its own, and not a sample
FEW_PROBABILITIES = 30
LARGEST_SCALE = 1e4  # in an array that spans many magnitudes, the small values still matter

_fewest_decimals = ContextVar("fewest_decimals", default=FEWEST_DECIMALS)


class Tolerance(NamedTuple):
    """How near the numbers of an answer must be to the expected ones."""

    rtol: float = RTOL
    p_values: bool = False  # a tiny probability is a result, and never noise

    @property
    def is_widened(self) -> bool:
        """Whether the author allowed a larger error. That holds for whole numbers too."""
        return self.rtol > RTOL


@contextmanager
def rounding_to(decimals: int) -> Iterator[None]:
    """Makes every comparison, those of an author's check too, accept so few decimals."""
    token = _fewest_decimals.set(decimals)
    try:
        yield
    finally:
        _fewest_decimals.reset(token)


def close_to_integers(got: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Which elements equal the expected integers, but for the noise of computing with floats."""
    size = np.abs(expected)
    slack = np.clip(1e-5 * size, noise.NOISE, 0.01) + np.minimum(1e-14 * size, 0.4)
    is_beyond_floats = size >= 2**53  # which cannot hold every integer from there on
    return np.abs(got - expected) <= np.where(is_beyond_floats, 1e-13 * size, slack)


def close(
    got: np.ndarray, expected: np.ndarray, rtol: float = RTOL, p_values: Any = False
) -> np.ndarray:
    """Which elements of two arrays of floats, of one shape, count as the same.

    `p_values` says which of them are known to be p-values: a bool, or one for each element.
    """
    with np.errstate(all="ignore"):
        gap = np.abs(got - expected)
        near = (gap <= rtol * np.abs(expected)) & np.isfinite(expected)
        near |= (got == expected) | (np.isnan(got) & np.isnan(expected))
        if rtol <= RTOL and (gap >= 0.5).any():
            near &= ~_is_other_whole_number(got, expected)
        could_be_rounded = gap < 10.0 ** -_fewest_decimals.get()
        if not (could_be_rounded & ~near).any():  # all that follows forgives less than that
            return near

        is_p_value = p_values & (expected > 0) & (expected <= 1)
        near |= is_p_value & (gap <= LOST_IN_COMPLEMENT) & is_near_in_tail(got, expected)
        may_vanish = ~is_p_value & _is_sample(expected)
        near |= _is_honest_rounding(got, expected, may_vanish)
        near |= may_vanish & (gap <= noise.NOISE * _scale(expected))
        return near | _is_noise(got, expected, is_p_value, among=~near)


def is_near_in_tail(got: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Which tiny p-values are as near as a rounded statistic leaves them, or a similar test."""
    return (expected < TINY_P_VALUE) & (np.abs(got - expected) <= TINY_P_VALUE_RTOL * expected)


def is_rounding(got: np.ndarray, expected: np.ndarray, decimals: Any) -> np.ndarray:
    """Which elements are the expected ones rounded to so many decimals, a half going either way."""
    with np.errstate(all="ignore"):
        unit = 10.0**-decimals
        steps = got / unit
        has_no_more_digits = np.abs(steps - np.round(steps)) <= 1e-14 * np.abs(steps)
        return has_no_more_digits & (np.abs(got - expected) < 0.500001 * unit)


def _is_other_whole_number(got: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Which elements miss a whole number that is held as a float, as 2019 misses 2020.0."""
    is_whole = _is_whole(expected)
    misses = is_whole & (np.abs(got - expected) >= 0.5)
    known = np.isfinite(expected)
    are_counts = expected.size > 1 and is_whole[known].all()  # or years or ids, perhaps with gaps
    if are_counts or not misses.any():
        return misses
    # A computed value may be whole by chance, so four significant digits are enough.
    decimals = 3 - _magnitude(expected)
    is_rounded = np.any([is_rounding(got, expected, decimals + n) for n in range(12)], axis=0)
    is_computed = ~_is_whole(got) & (np.abs(got - expected) < 0.5 * 10.0**-decimals)
    return misses & ~is_rounded & ~is_computed


def _is_whole(values: np.ndarray) -> np.ndarray:
    size = np.abs(values)
    slack = np.minimum(1e-12 * size, 1e-6)
    return (np.abs(values - np.round(values)) <= slack) & (size < LARGEST_WHOLE_FLOAT)


def _magnitude(values: np.ndarray) -> np.ndarray:
    return np.floor(np.log10(np.abs(values)))


def _scale(values: np.ndarray) -> float:
    largest = np.abs(values[np.isfinite(values)]).max(initial=0.0)
    return min(float(largest), LARGEST_SCALE)


def _is_sample(expected: np.ndarray) -> bool:
    """Whether these are values of one quantity, among which a tiny one is as good as zero.

    Residuals, correlations and shares of a whole are. A few coefficients or p-values are not.
    """
    values = expected[np.isfinite(expected)]
    if values.size < 3:
        return False
    if values.max() == 1 or abs(values.sum() - 1) < noise.NOISE:
        return True
    are_probabilities = values.min() >= 0 and values.max() < 1
    return values.size > (FEW_PROBABILITIES if are_probabilities else FEW_VALUES)


def _is_honest_rounding(
    got: np.ndarray, expected: np.ndarray, may_vanish: np.ndarray
) -> np.ndarray:
    """Which elements are rounded, and still say what the value is."""
    keeps_value = np.abs(got - expected) <= MOST_LOST * np.abs(expected)
    honest = np.zeros(expected.shape, bool)
    scale = _scale(expected)
    for decimals in range(_fewest_decimals.get(), 9):
        sample_survives = scale >= 10.0 ** (1 - decimals)
        allowed = keeps_value | (may_vanish & sample_survives)
        honest |= allowed & is_rounding(got, expected, decimals)
    for digits in 1, 2, 3:  # a tiny value is written with an exponent: 3.2e-12
        places = digits - 1 - _magnitude(expected)
        honest |= keeps_value & (places >= FEWEST_DECIMALS) & is_rounding(got, expected, places)
    return honest


def _is_noise(
    got: np.ndarray, expected: np.ndarray, is_p_value: np.ndarray, among: np.ndarray
) -> np.ndarray:
    """Which elements differ only by the limits of floating-point arithmetic near zero."""
    found = np.zeros(expected.shape, bool)
    if noise.is_all_noise(expected):
        limit = max(noise.NOISE, 100 * _scale(expected))
        found = ~is_p_value & np.isfinite(expected) & (np.abs(got) <= limit)
    are_tiny = np.maximum(np.abs(got), np.abs(expected)) < noise.LOUDEST_NOISE
    found |= (expected == 0) & (np.abs(got) <= noise.NOISE)
    scale = max(_scale(expected), 1.0)
    for place in np.flatnonzero(among & are_tiny & ~found)[: noise.MOST_EXAMINED]:
        mine, wanted = float(got.flat[place]), float(expected.flat[place])
        is_zero = not is_p_value.flat[place] and noise.both_mean_zero(mine, wanted, scale)
        found.flat[place] = is_zero or noise.differ_by_underflow(mine, wanted)
    return found
