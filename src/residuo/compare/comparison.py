"""Comparing an answer with the expected value: kind, names, shape, then values.

The expected value's type says what is meant; the answer may come in any ordinary container.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from .problems import Problem
from .projections import Model, Named, Opaque

# Rounding to four significant digits moves a value by at most 5e-4 of itself.
RTOL = 5.1e-4
# What counts as zero, next to the largest value of the same array or to 1.
NOISE = 1e-9
DECIMALS = range(4, 9)


def same(got: Any, expected: Any, rtol: float = RTOL) -> bool:
    try:
        compare(got, expected, rtol)
    except Problem:
        return False
    return True


def compare(got: Any, expected: Any, rtol: float = RTOL, where: str = "") -> None:
    """Raises the first difference."""
    if isinstance(expected, (tuple, Mapping)):
        for label, mine, wanted in paired(got, expected, where):
            compare(mine, wanted, rtol, where + label if label.startswith("[") else label)
    elif isinstance(expected, Model):
        _compare_models(got, expected, rtol, where)
    elif isinstance(expected, pd.DataFrame):
        _compare_tables(got, expected, rtol, where)
    elif isinstance(expected, (set, frozenset)):
        if {plain(item) for item in items(got, where)} != {plain(item) for item in expected}:
            raise Problem("values", where)
    elif expected is None:
        if got is not None:
            raise Problem("values", where)
    elif isinstance(expected, str):
        if [plain(item) for item in items(got, where)] != [plain(expected)]:
            raise Problem("values", where)
    elif isinstance(expected, Opaque):
        raise TypeError(f"a solution gave a {expected.kind}, which cannot be compared")
    else:
        if isinstance(expected, pd.Series):
            got = _in_order_of(got, expected.index)
        _compare_arrays(got, expected, rtol, where)


def paired(got: Any, expected: Any, where: str = "") -> list[tuple[str, Any, Any]]:
    """The label, the answer's value and the expected value of each part of a tuple or mapping."""
    if isinstance(expected, Mapping):
        found = as_mapping(got, expected, where)
        return [(f"[{key!r}]", found[key], expected[key]) for key in expected]
    labels = getattr(expected, "fields", ()) or [f"[{i}]" for i in range(len(expected))]
    return list(zip(labels, as_parts(got, labels, where), expected))  # noqa: B905


def plain(label: Any) -> str:
    """A label without letter case, accents, separators or the bracket of "b)"."""
    text = str(label)
    return (_plain if len(text) < 100 else _plain.__wrapped__)(text)


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().strip().rstrip("."))
    return "".join(c for c in letters if c not in " _-()" and not unicodedata.combining(c))


def items(value: Any, where: str = "") -> list[Any]:
    """The members of a collection; a lone text or number is its only member."""
    if isinstance(value, (str, int, float)):
        return [value]
    if isinstance(value, (np.ndarray, pd.Series)):
        return np.ravel(value).tolist()
    if isinstance(value, (list, tuple, set, frozenset)):
        return list(value)
    raise _kind("text", value, where)


def as_array(value: Any, where: str = "") -> np.ndarray:
    """The numbers in any ordinary container, as floats, without axes of length one."""
    if value is None or isinstance(value, (str, Mapping, Model, Opaque)):
        raise _kind("numbers", value, where)
    if isinstance(value, (list, tuple)) and any(np.ndim(v) for v in value if hasattr(v, "ndim")):
        value = [as_array(item, where) for item in value]
    try:
        array = np.asarray(value)
        if array.dtype.kind in "USc":
            raise _kind("numbers", value, where)
        return array.astype(float).squeeze()
    except (TypeError, ValueError, OverflowError):
        raise _kind("numbers", value, where) from None


def as_mapping(value: Any, keys: Iterable[Any], where: str = "") -> dict[Any, Any]:
    """The values under `keys`, in any letter case. Other keys are left out."""
    found = _labelled(value)
    if found is None:
        raise _kind("mapping", value, where)
    keys = list(keys)
    missing = [key for key in keys if plain(key) not in found]
    if missing:
        raise Problem("keys", where, missing=_listed(missing))
    return {key: found[plain(key)] for key in keys}


def as_parts(value: Any, names: Sequence[str], where: str = "") -> list[Any]:
    """The parts of a tuple-like answer: by name where it has these names, else in order."""
    found = _labelled(value) or {}
    if all(plain(name) in found for name in names):
        return [found[plain(name)] for name in names]
    if isinstance(value, Mapping):
        value = list(value.values())
    elif isinstance(value, (np.ndarray, pd.Series, pd.DataFrame)):
        value = np.atleast_1d(np.asarray(value).squeeze())
    elif not isinstance(value, (list, tuple)):
        if not isinstance(value, (int, float)):
            raise _kind("parts", value, where)
        value = [value]
    if len(value) != len(names):
        raise Problem("count", where, got=len(value), expected=len(names))
    return list(value)


def close(got: np.ndarray, expected: np.ndarray, rtol: float = RTOL) -> np.ndarray:
    """Element by element: equal within `rtol`, or rounded to four or more decimals."""
    with np.errstate(all="ignore"):
        if (np.abs(got - expected) < rtol * np.abs(expected) + NOISE).all():  # the usual case
            return np.ones(np.broadcast_shapes(got.shape, expected.shape), bool)
        scale = np.abs(expected[np.isfinite(expected)]).max(initial=1.0)
        # In an array that spans many magnitudes, such as a diverging loss, small values matter.
        near = np.isclose(got, expected, rtol, NOISE * min(scale, 1e4), equal_nan=True)
        if not near.all():
            for decimals in DECIMALS:
                near |= np.abs(got - np.round(expected, decimals)) < 1e-15
    return near


def _labelled(value: Any) -> dict[str, Any] | None:
    if isinstance(value, pd.DataFrame) and 1 in value.shape:
        value = value.iloc[0] if len(value) == 1 else value.iloc[:, 0]
    if isinstance(value, Named):
        value = dict(zip(value.fields, value))  # noqa: B905
    if isinstance(value, (Mapping, pd.Series, pd.DataFrame)):
        return {plain(key): item for key, item in value.items()}
    return None


def _in_order_of(got: Any, index: pd.Index) -> Any:
    """Matches by label where both sides have the same text labels; else position decides."""
    labels = index.tolist()
    found = _labelled(got) if all(isinstance(label, str) for label in labels) else None
    if found and set(found) == set(map(plain, labels)) and len(found) == len(labels):
        return [found[plain(label)] for label in labels]
    return list(got.values()) if isinstance(got, Mapping) else got


def _compare_arrays(got: Any, expected: Any, rtol: float, where: str) -> None:
    try:
        wanted = as_array(expected)
    except Problem:
        mine, texts = items(got, where), items(expected)
        if len(mine) != len(texts):
            raise Problem("count", where, got=len(mine), expected=len(texts)) from None
        if any(_cell(a) != _cell(b) for a, b in zip(mine, texts)):  # noqa: B905
            raise Problem("values", where) from None
        return
    numbers = as_array(got, where)
    if numbers.shape != wanted.shape:
        if wanted.ndim == 1 and numbers.shape == wanted.shape * 2:
            raise Problem("broadcast", where, n=len(wanted))
        code = "shape" if wanted.ndim else "not-one-number"
        raise Problem(code, where, got=numbers.shape, expected=wanted.shape)
    near = close(np.atleast_1d(numbers), np.atleast_1d(wanted), rtol)
    if not near.all():
        lost = (np.isnan(numbers) & ~np.isnan(wanted)).any()
        cut = (np.isclose(numbers, wanted.round(places), rtol=0) for places in (1, 2, 3))
        rounded = numbers.any() and any(equal.all() for equal in cut)
        raise Problem("nan" if lost else "rounded" if rounded else "values", where)


def _cell(value: Any) -> str:
    return "" if value is None or value != value else plain(value)


def _compare_tables(got: Any, expected: pd.DataFrame, rtol: float, where: str) -> None:
    if isinstance(got, (np.ndarray, list)):
        _compare_arrays(got, expected.to_numpy(), rtol, where)
        return
    if not isinstance(got, (pd.DataFrame, Mapping)):
        raise _kind("table", got, where)
    columns = {plain(name): column for name, column in got.items()}
    wanted = {plain(name) for name in expected}
    if missing := [name for name in expected if plain(name) not in columns]:
        raise Problem("columns", where, missing=_listed(missing))
    if extra := [name for name in got if plain(name) not in wanted]:
        raise Problem("extra-columns", where, extra=_listed(extra))
    if isinstance(got, pd.DataFrame) and len(got) != len(expected):
        raise Problem("rows", where, got=len(got), expected=len(expected))
    for name, column in expected.items():
        compare(columns[plain(name)], column, rtol, f"{where}[{name!r}]")


def _compare_models(got: Any, expected: Model, rtol: float, where: str) -> None:
    if not isinstance(got, Model):
        raise _kind("model", got, where)
    # statsmodels reaches one fit through several classes (OLS and a Gaussian GLM; Logit and GLM).
    other_class = got.library == "scikit-learn" and got.kind != expected.kind
    if got.library != expected.library or other_class:
        raise Problem(
            "other-model", where,
            got=f"{got.kind} ({got.library})", expected=f"{expected.kind} ({expected.library})",
        )  # fmt: skip
    if not got.fitted:
        raise Problem("not-fitted", where)
    # Predictions are unique even where collinear columns leave the coefficients free.
    if got.predictions.size and expected.predictions.size:
        agree = same(got.predictions, expected.predictions, rtol)
    else:
        mine = got.coefficients
        # Given a column of ones, scikit-learn leaves either its slope or the intercept at zero.
        padded = got.library == "scikit-learn" and mine.size == expected.coefficients.size + 1
        if padded and np.abs(mine[:2]).min() < NOISE:
            mine = np.append(mine[:2].sum(), mine[2:])
        agree = same(mine, expected.coefficients, rtol)
    if not agree:
        raise Problem("other-fit", where)


def _kind(wanted: str, value: Any, where: str) -> Problem:
    kind = value.kind if isinstance(value, (Model, Opaque)) else type(value).__name__
    return Problem(f"kind-{wanted}", where, got={"NoneType": "None"}.get(kind, kind))


def _listed(names: Sequence[Any]) -> str:
    return ", ".join(f"`{str(name)[:40]}`" for name in names[:8])
