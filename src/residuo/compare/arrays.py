"""Comparing numbers and lists of text, and the rounding that is accepted."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

from .containers import as_array, items
from .dates import TIMES, same_times
from .labels import plain
from .problems import Problem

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


def compare_arrays(got: Any, expected: Any, rtol: float, where: str) -> None:
    try:
        wanted = as_array(expected)
    except Problem:
        mine, texts = items(got, where), items(expected)
        if len(mine) != len(texts):
            raise Problem("count", where, got=len(mine), expected=len(texts)) from None
        differ = any(_cell(a) != _cell(b) for a, b in zip(mine, texts))  # noqa: B905
        if differ and not (any(isinstance(b, TIMES) for b in texts) and same_times(mine, texts)):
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
