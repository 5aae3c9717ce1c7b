"""Telling a small value from the noise that floating-point arithmetic leaves of a true zero.

Size alone cannot tell: a sum of residuals may be 3.4e-12, and so may a p-value. But noise is what
remains when nearly equal numbers cancel, so it has few binary digits, and a real result has all 53.
"""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

NOISE = 1e-9  # how far from zero any honest computation of a zero is expected to stay
LOUDEST_NOISE = 1e-6  # what a long sum of large numbers may leave
DOUBTFUL_NOISE = 1e-5
# Noise that was divided by something loses its few digits, but mostly has a size in this range.
# What is smaller still is a real result again: a p-value or a likelihood.
USUAL_NOISE = 1e-20, 1e-13
UNDERFLOW = 1e-15  # `1 - cdf` is no more precise than this
LARGEST_DIVISOR = 2**18  # a mean is a sum, divided by the number of observations
MOST_EXAMINED = 1000  # values of one array


def both_mean_zero(got: float, expected: float, scale: float) -> bool:
    """Whether the expected number is noise around zero, and the answer is no more than that.

    `scale` is the size of the values that stand beside the expected one, and at least 1.
    """
    size = abs(expected)
    if size < NOISE and is_remainder(expected):
        return abs(got) <= max(NOISE, 100 * size)
    if USUAL_NOISE[0] <= size < USUAL_NOISE[1] * scale:
        return abs(got) <= 100 * USUAL_NOISE[1] * scale
    if size < NOISE and -NOISE < got < 0 and is_remainder(got):
        return True
    # An exact probability, such as 13 / 2**30, has few digits too. It is never negative, though.
    may_be_probabilities = got > 0 and expected > 0
    is_one_chance = expected > 0 and math.isclose(1 / expected, round(1 / max(expected, NOISE)))
    if may_be_probabilities or is_one_chance:
        return False
    return max(size, abs(got)) < LOUDEST_NOISE and is_remainder(expected)


def may_both_mean_zero(got: float, expected: float, is_p_value: bool) -> bool:
    """Whether two numbers that differ may yet be noise, which only a person can tell."""
    if math.isnan(got) or math.isnan(expected):
        return False
    size = max(abs(got), abs(expected))
    if size >= DOUBTFUL_NOISE or abs(expected) < USUAL_NOISE[0] or _is_typed(expected):
        return False
    if is_remainder(expected):
        return True
    if is_p_value:
        return got < 0 and size < NOISE
    have_opposite_signs = got * expected < 0
    return size < (LOUDEST_NOISE if have_opposite_signs else 10 * NOISE)


def differ_by_underflow(got: float, expected: float) -> bool:
    """Whether one of two tiny probabilities is what `1 - cdf` makes of the other."""
    if not abs(got - expected) < UNDERFLOW:
        return False
    return any((value * 2.0**53).is_integer() for value in (got, expected))


def is_all_noise(expected: np.ndarray) -> bool:
    """Whether an array holds nothing but noise, as the residuals of a perfect fit do."""
    values = expected[np.isfinite(expected) & (expected != 0)]
    if not values.size or np.abs(values).max() >= NOISE:
        return False
    has_both_signs = values.min() < 0 < values.max()
    return bool(has_both_signs) or any(map(is_remainder, values[:10].tolist()))


def is_remainder(value: float) -> bool:
    """Whether it is zero, or has as few binary digits as a cancelled sum or its mean."""
    if value == 0:
        return True
    if _is_typed(value):
        return False
    digits = abs(math.frexp(value)[0])
    simple = Fraction(digits).limit_denominator(LARGEST_DIVISOR)
    return abs(float(simple) - digits) <= 2 * math.ulp(digits)


def _is_typed(value: float) -> bool:
    """Whether it has so few decimal digits that somebody must have written it."""
    return float(f"{value:.3g}") == value
