"""Simple relations between wrong numbers and the expected ones, which hint at the mistake."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..messages.phrases import Message, say

# From the expected numbers, and how many observations the input has, to the answer's.
RELATIONS: dict[str, Callable[[np.ndarray, int], Any]] = {
    "transposed": lambda v, n: v.T,
    "reversed": lambda v, n: v[::-1] if v.ndim else v,
    "sign": lambda v, n: -v,
    "percent": lambda v, n: 100 * v,
    "hundredth": lambda v, n: v / 100,
    "square": lambda v, n: v**2,
    "root": lambda v, n: np.sqrt(v),
    "exp": lambda v, n: np.exp(v),
    "log": lambda v, n: np.log(v),
    "times-n": lambda v, n: v * n,
    "over-n": lambda v, n: v / n,
    "n-minus-one": lambda v, n: v * n / (n - 1),
    "n-for-n-minus-one": lambda v, n: v * (n - 1) / n,
    "complement": lambda v, n: 1 - v,
    "reciprocal": lambda v, n: 1 / v,
    "double": lambda v, n: 2 * v,
    "half": lambda v, n: v / 2,
}
NEED_A_SAMPLE = ("times-n", "over-n", "n-minus-one", "n-for-n-minus-one")
# These take every small number to about 1, so they are tested the other way round too.
INVERSES: dict[str, Callable[[np.ndarray], Any]] = {"complement": lambda v: 1 - v, "exp": np.log}
FOUR_DIGITS = 5.1e-4


def relation(pairs: Sequence[tuple[Any, Any]], cases: Sequence[Mapping[str, Any]]) -> Message:
    """The one relation, if there is just one, that holds on every input.

    Each pair has the answer's numbers and the expected ones, for the case in the same place.
    """
    if not _is_telling([got for got, _ in pairs]):
        return ()
    sizes = [_sample_size(case) for case in cases]
    with np.errstate(all="ignore"):
        found = [
            name
            for name in RELATIONS
            if all(_holds(name, *pair, size) for pair, size in zip(pairs, sizes))  # noqa: B905
        ]
    return say(f"relation-{found[0]}") if len(found) == 1 else ()


def _is_telling(answers: Sequence[Any]) -> bool:
    """A single whole number stands in such relations by chance."""
    numbers = np.concatenate([np.ravel(answer) for answer in answers])
    numbers = np.unique(numbers[np.isfinite(numbers)])
    return len(numbers) > 1 or bool((numbers != numbers.round()).any())


def _sample_size(case: Mapping[str, Any]) -> int:
    for value in case.values():
        if isinstance(value, list) or getattr(value, "ndim", 0) > 0:
            return len(value)
    return 0


def _holds(name: str, got: np.ndarray, expected: np.ndarray, size: int) -> bool:
    if name in NEED_A_SAMPLE and size < 2:
        return False
    related = RELATIONS[name](expected, size)
    if not _equal(got, related):
        return False
    if name in INVERSES and not _equal(INVERSES[name](got), expected, 10 * FOUR_DIGITS):
        return False
    # n / (n - 1) is nearly 1 in a large sample, where any small error would pass for it.
    is_reshaped = np.shape(related) != np.shape(expected)
    return is_reshaped or _largest(got - related) <= _largest(related - expected) / 5


def _equal(got: np.ndarray, other: Any, tolerance: float = FOUR_DIGITS) -> bool:
    """Only what is tiny beside the other numbers counts as zero."""
    if np.shape(got) != np.shape(other):
        return False
    noise = 1e-12 * _largest(other)
    return bool(np.allclose(got, other, rtol=tolerance, atol=noise, equal_nan=True))


def _largest(numbers: Any) -> float:
    sizes = np.abs(np.ravel(numbers))
    return float(sizes[np.isfinite(sizes)].max(initial=0))
