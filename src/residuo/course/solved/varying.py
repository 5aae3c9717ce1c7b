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


def varied(
    arguments: Sequence[Any], rng: np.random.Generator, small: bool, constants: Collection[Any]
) -> tuple[Any, ...] | None:
    """None if the draw has lost a level or made a tie. `constants` are the function's own."""
    samples = [each for each in arguments if _is_long(each)]
    rows = {len(each): _rows(len(each), samples, rng, small) for each in samples}
    if not all(_is_like(each, rows[len(each)]) for each in samples):
        return None
    figures = _figures(arguments, rng, counts=bool(samples))
    alone = all(isinstance(each, str) for each in arguments)

    def other(value: Any) -> Any:
        if _is_long(value):
            return _taken(value, rows[len(value)])
        if isinstance(value, str):
            return _text(value, rng, constants) if alone else _column(value, arguments, rng)
        return (
            figures.get((type(value), value), value) if np.isscalar(value) else _moved(value, rng)
        )

    return tuple(map(other, arguments))


def _is_long(value: Any) -> bool:
    is_row = isinstance(value, pd.Series) and len(set(map(type, value.dropna()))) > 1
    return (
        isinstance(value, SAMPLES)
        and getattr(value, "ndim", 1) > 0
        and len(value) >= LONG
        and not is_row
    )


def _rows(n: int, samples: Sequence[Any], rng: np.random.Generator, small: bool) -> np.ndarray:
    """In their order. A series in time keeps a stretch with no gaps."""
    tables = [pd.DataFrame(each) for each in samples if len(each) == n and np.ndim(each) < 3]
    least = max(20, 5 * sum(table.shape[1] for table in tables))
    size = int(n * rng.uniform(0.5 if n > 2 * least else 0.75, 0.9))
    size = min(size, least + int(rng.integers(least // 2))) if small else size
    axes = (axis for table in tables for axis in (table.index, *(v for _, v in table.items())))
    if any(axis.dtype.kind == "M" or isinstance(axis.dtype, pd.PeriodDtype) for axis in axes):
        return np.arange(size) + rng.integers(n - size + 1)
    return np.sort(rng.choice(n, size, replace=False))


def _taken(value: Any, rows: np.ndarray) -> Any:
    if isinstance(value, list | np.ndarray):
        return [value[at] for at in rows] if isinstance(value, list) else value[rows]
    numbered = value.index.equals(pd.RangeIndex(len(value)))
    return value.iloc[rows].reset_index(drop=True) if numbered else value.iloc[rows]


def _is_like(value: Any, rows: np.ndarray) -> bool:
    """Right answers part ways on a group that is gone, or on a tie for the commonest value."""
    for _, column in pd.DataFrame(value).items() if np.ndim(np.array(value, object)) < 3 else ():
        whole, part = (each.astype(str).value_counts() for each in (column, column.iloc[rows]))
        if 1 < len(whole) <= FEW_LEVELS:
            thinned = (part.reindex(whole.index, fill_value=0) < whole.clip(upper=3))[whole > 5]
            tied = len(part) > 1 and part.iloc[0] == part.iloc[1] and whole.iloc[0] > whole.iloc[1]
            if thinned.any() or tied:
                return False
    return True


def _figures(
    arguments: Sequence[Any], rng: np.random.Generator, counts: bool
) -> dict[tuple[type, Any], Any]:
    """Lone numbers keep their order. Beside data, a whole one is a count and keeps its parity."""
    found: dict[tuple[type, Any], Any] = {}
    for kind in int, float:
        old = np.array(
            [each for each in arguments if type(each) is kind and np.isfinite(each)], kind
        )
        new = _spaced(old, rng)
        if kind is int and counts:
            new = np.where(
                old > 0, old + rng.choice([0, 2] if old.min(initial=9) < 5 else [-2, 2]), old
            )
        found |= {(kind, a): b for a, b in zip(old.tolist(), new.tolist(), strict=True)}
    return found


def _spaced(values: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """With other gaps. Zeros, signs, ties and order stay, and so does being a share."""
    known = np.isfinite(values) & (values != 0)
    levels, places = np.unique(np.abs(values[known]), return_inverse=True)
    if not len(levels):
        return values
    decimals = next((d for d in range(8) if np.allclose(levels, levels.round(d), 1e-9, 0)), 8)
    decimals += bool(levels[-1] < 1)
    gaps = np.diff(levels, prepend=0) * rng.uniform(0.6, 1.5, len(levels))
    if levels[-1] <= 1 and values.dtype.kind == "f":
        gaps *= levels[-1] * (1 if levels[-1] == 1 else rng.uniform(0.8, 1)) / gaps.sum()
    elif not decimals:
        gaps += rng.integers(0, 3, len(levels))
    new = np.maximum(gaps, 10.0**-decimals).cumsum().round(decimals)
    moved = values.copy()
    moved[known] = (
        np.sign(values[known])
        * (np.minimum(new, 1) if levels[-1] <= 1 and decimals else new)[places]
    )
    return moved


def _moved(value: Any, rng: np.random.Generator) -> Any:
    """A short collection, with other numbers."""
    if isinstance(value, pd.DataFrame):
        return value.apply(_moved, args=(rng,))
    if isinstance(value, dict):
        return dict(zip(value, _moved(list(value.values()), rng), strict=True))
    if not isinstance(value, (*SAMPLES, tuple)):
        return value
    members = np.array(value, object)
    if not members.size or not set(map(type, members.ravel())) <= {int, float}:
        return value
    old = np.array(members.tolist())
    levels = np.unique(old)
    if (
        old.ndim == 1
        and len(levels) < len(old)
        and np.isin(levels, range(-1, len(levels) + 1)).all()
    ):
        new = rng.permutation(old)  # they are labels
    else:
        new = _spaced(old, rng)
        for axis in (
            axis for axis in (None, -1) if np.allclose(old.sum(axis), 1) and old.min() >= 0
        ):
            new = new / new.sum(axis, keepdims=True)
    if isinstance(value, pd.Series):
        return pd.Series(new, value.index, name=value.name)
    return new if isinstance(value, np.ndarray) else type(value)(new.tolist())


def _column(name: str, arguments: Sequence[Any], rng: np.random.Generator) -> str:
    """If it names a column of a table among the arguments: one of the same kind."""
    for table in (each for each in arguments if isinstance(each, pd.DataFrame) and name in each):
        kinds = {
            other: (
                column.dtype,
                column.isna().any(),
                column.nunique() <= FEW_LEVELS,
                column.is_unique,
            )
            for other, column in table.items()
            if other == name
            or not any(other == each for each in arguments if isinstance(each, str))
        }
        alike = [other for other, kind in kinds.items() if kind == kinds[name]]
        return alike[rng.integers(len(alike))]
    return name


def _text(text: str, rng: np.random.Generator, constants: Collection[Any]) -> str:
    """Other digits or, with none and no word that the function looks for, other letters."""
    if re.search("[1-9]", text):
        return re.sub(
            "[1-9]", lambda digit: str(rng.integers(1, int(digit[0]) + 2).clip(max=9)), text
        )
    words = (each for each in constants if isinstance(each, str) and each.strip().isalpha())
    if any(word.strip().lower() in text.lower() for word in words):
        return text
    shuffled = "".join(rng.permutation(list(string.ascii_lowercase)))
    return text.translate(str.maketrans(string.ascii_letters, shuffled + shuffled.upper()))
