"""Other arguments like a call's own, which stay within what its task may assume."""

import re
import string
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

SAMPLES = (pd.DataFrame, pd.Series, np.ndarray, list)
LONG = 12  # rows. Of so many, some are taken; fewer get other numbers
FEW_LEVELS = 10
MOST_DECIMALS = 8


def varied(
    arguments: Sequence[Any], rng: np.random.Generator, small: bool, constants: Collection[Any]
) -> tuple[Any, ...] | None:
    """One variation of a call, or None if this draw has lost a group or made a tie.

    `small` asks for few rows. `constants` are those in the function's code.
    """
    samples = [value for value in arguments if _is_long(value)]
    # Samples of one length are paired, so they keep the same rows.
    rows = {len(sample): _rows(len(sample), samples, rng, small) for sample in samples}
    if not all(_keeps_groups(sample, rows[len(sample)]) for sample in samples):
        return None
    numbers = _other_lone_numbers(arguments, rng, beside_data=bool(samples))
    only_texts = all(isinstance(value, str) for value in arguments)

    def other(value: Any) -> Any:
        if _is_long(value):
            return _taken(value, rows[len(value)])
        if isinstance(value, str) and only_texts:
            return _other_text(value, rng, constants)
        if isinstance(value, str):
            return _other_column(value, arguments, rng)
        if np.isscalar(value):
            return numbers.get((type(value), value), value)
        return _with_other_numbers(value, rng)

    return tuple(map(other, arguments))


def _is_long(value: Any) -> bool:
    """Whether it is a sample, of which some rows can be taken."""
    if not isinstance(value, SAMPLES) or getattr(value, "ndim", 1) == 0:
        return False
    is_one_row = isinstance(value, pd.Series) and len(set(map(type, value.dropna()))) > 1
    return len(value) >= LONG and not is_one_row


def _rows(length: int, samples: Sequence[Any], rng: np.random.Generator, small: bool) -> np.ndarray:
    """Some of the rows, in their order. A series in time keeps a stretch with no gaps."""
    tables = [pd.DataFrame(each) for each in samples if len(each) == length and np.ndim(each) < 3]
    enough = max(20, 5 * sum(table.shape[1] for table in tables))  # to fit a model to
    least_share = 0.5 if length > 2 * enough else 0.75
    size = int(length * rng.uniform(least_share, 0.9))
    if small:
        size = min(size, enough + int(rng.integers(enough // 2)))
    if any(map(_has_dates, tables)):
        return np.arange(size) + rng.integers(length - size + 1)
    return np.sort(rng.choice(length, size, replace=False))


def _has_dates(table: pd.DataFrame) -> bool:
    dtypes = table.index.dtype, *table.dtypes
    return any(dtype.kind == "M" or isinstance(dtype, pd.PeriodDtype) for dtype in dtypes)


def _taken(sample: Any, rows: np.ndarray) -> Any:
    if isinstance(sample, list):
        return [sample[at] for at in rows]
    if isinstance(sample, np.ndarray):
        return sample[rows]
    is_numbered = sample.index.equals(pd.RangeIndex(len(sample)))
    return sample.iloc[rows].reset_index(drop=True) if is_numbered else sample.iloc[rows]


def _keeps_groups(sample: Any, rows: np.ndarray) -> bool:
    """Right answers part ways on a group that is gone, or on a tie for the commonest value."""
    if np.array(sample, object).ndim > 2:
        return True
    for _, column in pd.DataFrame(sample).items():
        whole = column.astype(str).value_counts()
        if not 1 < len(whole) <= FEW_LEVELS:
            continue
        part = column.iloc[rows].astype(str).value_counts()
        is_thinned = (part.reindex(whole.index, fill_value=0) < 3) & (whole > 5)
        is_tied = len(part) > 1 and part.iloc[0] == part.iloc[1]
        if is_thinned.any() or (is_tied and whole.iloc[0] > whole.iloc[1]):
            return False
    return True


def _other_lone_numbers(
    arguments: Sequence[Any], rng: np.random.Generator, beside_data: bool
) -> dict[tuple[type, Any], Any]:
    """What takes the place of each, by its type and value. They keep their order."""
    others: dict[tuple[type, Any], Any] = {}
    for kind in int, float:
        old = np.array([v for v in arguments if type(v) is kind and np.isfinite(v)], kind)
        new = _respaced(old, rng)
        if kind is int and beside_data:  # a count, such as a window, which keeps its parity
            shifts = [0, 2] if (old < 5).any() else [-2, 2]
            new = np.where(old > 0, old + rng.choice(shifts), old)
        for before, after in zip(old.tolist(), new.tolist(), strict=True):
            others[kind, before] = after
    return others


def _respaced(values: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """With other gaps between them. Zeros, signs, ties and order stay, and so do shares."""
    movable = np.isfinite(values) & (values != 0)
    levels, level_of = np.unique(np.abs(values[movable]), return_inverse=True)
    if not len(levels):
        return values
    largest = levels[-1]
    decimals = _decimals(levels)
    if largest < 1:
        decimals += 1
    gaps = np.diff(levels, prepend=0) * rng.uniform(0.6, 1.5, len(levels))
    if largest <= 1 and values.dtype.kind == "f":
        new_largest = 1 if largest == 1 else largest * rng.uniform(0.8, 1)
        gaps *= new_largest / gaps.sum()
    elif not decimals:
        gaps += rng.integers(0, 3, len(levels))
    new_levels = np.maximum(gaps, 10.0**-decimals).cumsum().round(decimals)
    if largest <= 1 and decimals:
        new_levels = np.minimum(new_levels, 1)
    moved = values.copy()
    moved[movable] = np.sign(values[movable]) * new_levels[level_of]
    return moved


def _decimals(numbers: np.ndarray) -> int:
    """How many they are written with."""
    for decimals in range(MOST_DECIMALS):
        if np.allclose(numbers, numbers.round(decimals), rtol=1e-9, atol=0):
            return decimals
    return MOST_DECIMALS


def _with_other_numbers(value: Any, rng: np.random.Generator) -> Any:
    """A short collection in the same container. One that is not all numbers stays as it is."""
    if isinstance(value, pd.DataFrame):
        return value.apply(_with_other_numbers, args=(rng,))
    if isinstance(value, dict):
        return dict(zip(value, _with_other_numbers(list(value.values()), rng), strict=True))
    if not isinstance(value, (*SAMPLES, tuple)):
        return value
    members = np.array(value, object)
    if not members.size or not set(map(type, members.ravel())) <= {int, float}:
        return value
    new = _other_array(np.array(members.tolist()), rng)
    if isinstance(value, pd.Series):
        return pd.Series(new, value.index, name=value.name)
    return new if isinstance(value, np.ndarray) else type(value)(new.tolist())


def _other_array(old: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Labels are shuffled. Other numbers move, and shares still add up to one."""
    levels = np.unique(old)
    repeats = old.ndim == 1 and len(levels) < len(old)
    if repeats and np.isin(levels, range(-1, len(levels) + 1)).all():
        return rng.permutation(old)
    new = _respaced(old, rng)
    for axis in None, -1:
        if np.allclose(old.sum(axis), 1) and old.min() >= 0:
            new = new / new.sum(axis, keepdims=True)
    return new


def _other_column(name: str, arguments: Sequence[Any], rng: np.random.Generator) -> str:
    """If it names a column of a table among the arguments: a column of the same kind."""
    tables = [value for value in arguments if isinstance(value, pd.DataFrame) and name in value]
    if not tables:
        return name
    taken = {value for value in arguments if isinstance(value, str)} - {name}
    kinds = {other: _kind(column) for other, column in tables[0].items() if other not in taken}
    alike = [other for other, kind in kinds.items() if kind == kinds[name]]
    return alike[rng.integers(len(alike))]


def _kind(column: pd.Series) -> tuple[Any, ...]:
    return column.dtype, column.isna().any(), column.nunique() <= FEW_LEVELS, column.is_unique


def _other_text(text: str, rng: np.random.Generator, constants: Collection[Any]) -> str:
    """Other digits or, with none and no word that the function looks for, other letters."""

    def other_digit(digit: re.Match[str]) -> str:
        return str(min(rng.integers(1, int(digit[0]) + 2), 9))

    if re.search("[1-9]", text):
        return re.sub("[1-9]", other_digit, text)
    words = [constant.strip().lower() for constant in constants if isinstance(constant, str)]
    if any(word.isalpha() and word in text.lower() for word in words):
        return text
    shuffled = "".join(rng.permutation(list(string.ascii_lowercase)))
    return text.translate(str.maketrans(string.ascii_letters, shuffled + shuffled.upper()))
