"""Making up numbers that have the form of a real argument, and none of its values.

The form is the container, the width, and broad kinds such as "whole" or "between 0 and 1". It keeps
a made-up argument within what the task may assume.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

FIXED_LENGTH = 4  # a vector so short is a point or a set of coefficients, and not a sample
MOST_LABELS = 12  # as the months are


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def can_make_up(value: Any) -> bool:
    """Whether it is a number, or a vector or matrix of numbers that no label gives a meaning."""
    if is_number(value):
        return True
    if not isinstance(value, list | tuple | np.ndarray | pd.Series):
        return False
    if isinstance(value, pd.Series) and not _is_dated(value) and value.index.dtype.kind != "i":
        return False
    members = np.array(value, object)
    if members.ndim not in (1, 2) or not members.size:
        return False
    is_square = members.ndim == 2 and members.shape[0] == members.shape[1]  # as a covariance is
    return not is_square and set(map(type, members.ravel())) <= {int, float, bool}


def made_up(values: Sequence[Any], rng: np.random.Generator, rows: int) -> list[Any]:
    """A stand-in for each of the values. Samples get `rows` rows, so that they still pair up."""
    collections = [value for value in values if not is_number(value)]
    widths = {np.shape(value)[1] for value in collections if np.ndim(value) == 2}
    rows = max(rows, 5 * max(widths, default=0))
    counts = _counts([value for value in values if type(value) is int], rng)
    steps = iter(np.sort(rng.uniform(0.1, 0.9, len(values))).round(2).tolist())
    stand_ins: list[Any] = []
    for value in values:
        if type(value) is int:
            stand_ins.append(counts[value])
        elif type(value) is float:
            step = next(steps)  # they ascend, as the ends of an interval do
            stand_ins.append(step if abs(value) <= 1 else round(1 + 20 * step, 1))
        else:
            is_fixed = len(value) <= FIXED_LENGTH or len(value) in widths
            stand_ins.append(_collection(value, len(value) if is_fixed else rows, rng))
    return stand_ins


def _counts(numbers: Sequence[int], rng: np.random.Generator) -> dict[int, int]:
    """Small whole numbers in the same order, since a part may not exceed its total."""
    levels = sorted(set(numbers))
    small = rng.choice(np.arange(2, 6 + len(levels)), len(levels), replace=False)
    return dict(zip(levels, sorted(small.tolist()), strict=True))


def _collection(value: Any, length: int, rng: np.random.Generator) -> Any:
    real = np.asarray(value)
    if real.dtype == object:
        real = np.array(real.tolist())
    columns = [_column(column, length, rng) for column in real.reshape(len(real), -1).T]
    numbers = np.column_stack(columns) if real.ndim == 2 else columns[0]
    numbers = numbers.astype(real.dtype)
    if real.dtype.kind == "f" and real.min() >= 0 and np.allclose(real.sum(axis=-1), 1):
        numbers = numbers / numbers.sum(axis=-1, keepdims=True)
    if isinstance(value, pd.Series):
        return pd.Series(numbers, _dates(value.index, length) if _is_dated(value) else None)
    if isinstance(value, np.ndarray):
        return numbers
    return type(value)(numbers.tolist())


def _column(real: np.ndarray, length: int, rng: np.random.Generator) -> np.ndarray:
    known = real[np.isfinite(real)].astype(float)
    levels = np.unique(known)
    is_whole = bool((known % 1 == 0).all())
    if _are_labels(levels, len(known)):
        return rng.permutation(np.resize(levels, length))
    if is_whole and (known <= MOST_LABELS).all():
        numbers = rng.integers(1, 6, length).astype(float)
    elif is_whole:
        numbers = rng.choice(np.arange(1.0, 4 * length), length, replace=False)
    elif known.min() < 0:
        numbers = rng.normal(0, 3, length).round(2)
    elif known.max() <= 1:
        numbers = rng.uniform(0.05, 0.95, length).round(3)
    else:
        numbers = rng.uniform(1, 20, length).round(2)
    if len(known) > FIXED_LENGTH and (np.diff(known) >= 0).all():
        numbers.sort()
    if len(known) < len(real):
        numbers[length // 2] = np.nan
    return numbers


def _are_labels(levels: np.ndarray, count: int) -> bool:
    """Whether they repeat and only number some groups, so that the levels themselves may stay."""
    if not 0 < len(levels) <= min(count // 2, MOST_LABELS):
        return False
    numberings = [-1, 1], range(len(levels)), range(1, len(levels) + 1)
    return any(levels.tolist() == list(numbering) for numbering in numberings)


def _is_dated(series: pd.Series) -> bool:
    return isinstance(series.index, pd.DatetimeIndex | pd.PeriodIndex)


def _dates(real: Any, length: int) -> pd.Index:
    span = pd.period_range if isinstance(real, pd.PeriodIndex) else pd.date_range
    return span("2001-01-01", periods=length, freq=real.freq or "D")
