"""Comparing an answer with the expected value: kind, names, shape, then values.

The expected value's type says what is meant; the answer may come in any ordinary container.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .fits import how_it_differs, same_fit
from .labels import plain, quoted
from .phrases import Message, say
from .problems import Problem
from .projections import Model, Named, Opaque
from .tables import by_content, by_label, is_keyed, with_key_as

# Rounding to four significant digits moves a value by at most 5e-4 of itself.
RTOL = 5.1e-4
# What counts as zero, next to the largest value of the same array or to 1.
NOISE = 1e-9
_fewest_decimals = ContextVar("fewest_decimals", default=4)


@contextmanager
def rounding_to(decimals: int) -> Iterator[None]:
    """Makes every comparison, those of an author's check too, accept so few decimals."""
    token = _fewest_decimals.set(decimals)
    try:
        yield
    finally:
        _fewest_decimals.reset(token)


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
    elif isinstance(expected, pd.Series):
        _compare_series(got, expected, rtol, where)
    else:
        _compare_arrays(got, expected, rtol, where)


def paired(got: Any, expected: Any, where: str = "") -> list[tuple[str, Any, Any]]:
    """The label, the answer's value and the expected value of each part of a tuple or mapping."""
    if isinstance(expected, Mapping):
        found = as_mapping(got, expected, where)
        return [(f"[{key!r}]", found[key], expected[key]) for key in expected]
    labels = getattr(expected, "fields", ()) or [f"[{i}]" for i in range(len(expected))]
    return list(zip(labels, as_parts(got, labels, where), expected))  # noqa: B905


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
        raise Problem("keys", where, missing=quoted(missing))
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
            for decimals in range(_fewest_decimals.get(), 9):
                # Python and NumPy may round a half to different sides.
                exact = np.abs(got - np.round(got, decimals)) < 1e-14
                near |= exact & (np.abs(got - expected) < 0.500001 * 10.0**-decimals)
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
        code = "shape" if wanted.ndim else "not-one-number"
        code = "broadcast" if wanted.ndim == 1 and numbers.shape == wanted.shape * 2 else code
    elif close(np.atleast_1d(numbers), np.atleast_1d(wanted), rtol).all():
        return
    else:
        lost = (np.isnan(numbers) & ~np.isnan(wanted)).any()
        cut = (np.isclose(numbers, wanted.round(places), rtol=0) for places in (1, 2, 3))
        rounded = numbers.any() and any(equal.all() for equal in cut)
        code = "nan" if lost else "rounded" if rounded else "values"
    sizes = {"got": numbers.shape, "expected": wanted.shape, "n": wanted.size}
    problem = Problem(code, where, **(sizes if numbers.shape != wanted.shape else {}))
    problem.numbers = numbers, wanted
    raise problem


def _cell(value: Any) -> str:
    return "" if value is None or value != value else plain(value)


def _compare_series(got: Any, expected: pd.Series, rtol: float, where: str) -> None:
    got = with_key_as(got, expected)
    got = got.iloc[:, 0] if isinstance(got, pd.DataFrame) and got.shape[1] == 1 < len(got) else got
    moved = by_label(got, expected) if isinstance(got, pd.Series) else None
    if moved is not None and (is_keyed(expected) or not same(got, expected.to_numpy(), rtol)):
        got = moved
    _compare_arrays(_in_order_of(got, expected.index), expected, rtol, where)


def _compare_tables(got: Any, expected: pd.DataFrame, rtol: float, where: str) -> None:
    if isinstance(got, (np.ndarray, list)):
        _compare_arrays(got, expected.to_numpy(), rtol, where)
        return
    got = with_key_as(got, expected)
    if not isinstance(got, (pd.DataFrame, Mapping)):
        raise _kind("table", got, where)
    places = {plain(name): place for place, name in enumerate(got)}
    wanted = {plain(name) for name in expected}
    if missing := [name for name in expected if plain(name) not in places]:
        raise Problem("columns", where, missing=quoted(missing))
    if extra := [name for name in got if plain(name) not in wanted]:
        raise Problem("extra-columns", where, extra=quoted(extra))
    order = [places[plain(name)] for name in expected]
    if isinstance(got, Mapping):
        for place, (name, column) in zip(order, expected.items()):  # noqa: B905
            compare(list(got.values())[place], column, rtol, f"{where}[{name!r}]")
    elif len(got) != len(expected):
        problem = Problem("rows", where, got=len(got), expected=len(expected))
        raise problem.but(_which_rows(got, expected))
    else:
        _compare_rows(got.iloc[:, order], expected, rtol, where)


def _compare_rows(got: pd.DataFrame, expected: pd.DataFrame, rtol: float, where: str) -> None:
    """Rows are paired by their key; or by position, by their numbers or by what they hold."""

    def layouts() -> Iterator[pd.DataFrame | None]:
        keyed = by_label(got, expected) if is_keyed(expected) else None
        yield got if keyed is None else keyed
        if not is_keyed(expected):
            yield by_label(got, expected)
            yield by_content(got, expected)

    closest: dict[int, Problem] = {}
    for table in (table for table in layouts() if table is not None):
        problems = {}
        for place, (name, column) in enumerate(expected.items()):
            try:
                _compare_arrays(table.iloc[:, place], column, rtol, f"{where}[{name!r}]")
            except Problem as problem:
                problems[place] = problem
        if not problems:
            return
        closest = problems if not closest or len(problems) < len(closest) else closest
    (_, first), *others = closest.items()
    if first.numbers is not None and first.code == "values":
        mine, wanted = map(np.atleast_1d, first.numbers)
        rows = expected.index[~close(mine, wanted, rtol)]
        first.more += say("in-rows", rows=quoted(rows)) if len(rows) < len(expected) else ()
    names = quoted(expected.columns[place] for place, _ in others)
    raise first.but(first.more + (say("other-columns", names=names) if others else ()))


def _which_rows(got: pd.DataFrame, expected: pd.DataFrame) -> Message:
    """Labels tell only if they are keys, or if both tables kept the numbers of their rows."""
    fewer, more = sorted((got, expected), key=len)
    renumbered = not is_keyed(fewer) and list(fewer.index) == list(range(len(fewer)))
    kept, every = (list(map(str, table.index)) for table in (fewer, more))
    if renumbered or not set(kept) < set(every):
        return ()
    rows = quoted(sorted(set(every) - set(kept), key=lambda label: (len(label), label)))
    return say("rows-missing" if fewer is got else "rows-extra", rows=rows)


def _compare_models(got: Any, expected: Model, rtol: float, where: str) -> None:
    if not isinstance(got, Model):
        raise _kind("model", got, where)
    if not got.fitted:
        raise Problem("not-fitted", where)
    # statsmodels reaches one fit through several classes (OLS and a Gaussian GLM; Logit and GLM).
    other_class = got.library == "scikit-learn" and got.kind != expected.kind
    if got.library != expected.library or other_class:
        raise Problem(
            "other-model", where,
            got=f"{got.kind} ({got.library})", expected=f"{expected.kind} ({expected.library})",
        )  # fmt: skip
    if not same_fit(got, expected, partial(same, rtol=rtol)):
        raise Problem("other-fit", where).but(how_it_differs(got, expected))


def _kind(wanted: str, value: Any, where: str) -> Problem:
    kind = value.kind if isinstance(value, (Model, Opaque)) else type(value).__name__
    return Problem(f"kind-{wanted}", where, got={"NoneType": "None"}.get(kind, kind))
