"""Simple relations between wrong numbers and the expected ones, which hint at the slip."""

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


def relation(pairs: Sequence[tuple[Any, Any]], cases: Sequence[Mapping[str, Any]]) -> Message:
    """The one relation, if there is just one, that holds on every input."""
    sizes = [next((len(v) for v in case.values() if _is_sample(v)), 0) for case in cases]
    with np.errstate(all="ignore"):
        found = [
            name
            for name, change in RELATIONS.items()
            if all(_equal(got, change(v, n)) for (got, v), n in zip(pairs, sizes))  # noqa: B905
        ]
    # Zeros and whole numbers stand in such relations by chance.
    numbers = np.concatenate([np.ravel(got) for got, _ in pairs])
    numbers = np.unique(numbers[np.isfinite(numbers)])
    telling = len(numbers) > 1 or (numbers != numbers.round()).any()
    return say(f"relation-{found[0]}") if telling and len(found) == 1 else ()


def _is_sample(value: Any) -> bool:
    return isinstance(value, list) or getattr(value, "ndim", 0) > 0


def _equal(got: np.ndarray, other: Any) -> bool:
    alike = got.shape == np.shape(other)
    return alike and bool(np.allclose(got, other, rtol=5.1e-4, atol=1e-12, equal_nan=True))
