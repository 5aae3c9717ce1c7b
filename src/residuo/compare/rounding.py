"""What the numbers of a whole result say about how it was rounded."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..protocol.projections import Model
from .formatted import readings
from .labels import is_number

# For each number of decimals, the size that a typical result needs in order to survive it.
SMALLEST_TYPICAL = {3: 0.01, 2: 0.1, 1: 10}


def harmless_roundings(outcomes: Sequence[Any], expected: Sequence[Any]) -> list[int]:
    """The decimals, fewer than the usual four, that the answer seems rounded to and that may do."""
    got = _fractions([*outcomes, *readings(outcomes)])
    seen = [n for n in SMALLEST_TYPICAL if not got.size or (got == got.round(n)).any()]
    if not seen:
        return []
    wanted = _fractions([*expected, *readings(expected)])
    typical = np.median(np.abs(wanted)) if wanted.size else 0
    return [decimals for decimals in seen if typical >= SMALLEST_TYPICAL[decimals]]


def all_numbers(values: Sequence[Any]) -> np.ndarray:
    """Every number in these values, as one flat array."""
    return np.concatenate([[], *_numbers(values)])


def _numbers(value: Any) -> Iterator[Any]:
    if isinstance(value, Model):
        value = value.coefficients
    if isinstance(value, (Mapping, pd.DataFrame)):
        value = [part for _, part in value.items()]
    if isinstance(value, (list, tuple)):
        for part in value:
            yield from _numbers(part)
    elif is_number(value):
        yield [float(value)]
    elif isinstance(value, (np.ndarray, pd.Series)) and value.dtype.kind in "biuf":
        yield np.asarray(value, dtype=float).ravel()


def _fractions(values: Sequence[Any]) -> np.ndarray:
    numbers = all_numbers(values)
    numbers = numbers[np.abs(numbers) < 1e15]
    return numbers[numbers != numbers.round()]
