"""Whether drawn numbers are some of a column's values, in whatever units."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

Columns = list[tuple[str, np.ndarray]]

POWERS = 10.0 ** np.array(sorted(range(-9, 10), key=abs))
TELLING = 6  # with fewer distinct values, made-up numbers could fit some units by chance
ENDS = 40  # how many of the lowest and highest values a filter may have removed
PROBES = 8
MOST_KEPT = 1000  # numbers


def columns_of(table: pd.DataFrame, tables: Iterable[Any] = ()) -> Columns:
    """The numeric columns by name, with those of the `tables` that were made from this one."""
    known = _numeric(table)
    found = list(known)
    for other in tables:
        if isinstance(other, pd.DataFrame):
            theirs = _numeric(other)
            kept = [name for name, values in theirs for own, column in known
                    if name == own and _is_part(values, column)]  # fmt: skip
            if len(kept) > 1 and not other.equals(table):
                found += [(n, v) for n, v in theirs if not _counts_rows(v)]
    return found


def _numeric(table: pd.DataFrame) -> Columns:
    columns = ((name, column) for name, column in table.items() if column.dtype.kind in "iuf")
    found = ((str(name), column.to_numpy(float, na_value=np.nan)) for name, column in columns)
    return [
        (name, values) for name, values in found if len(np.unique(values[np.isfinite(values)])) > 2
    ]


def _is_part(values: np.ndarray, column: np.ndarray) -> bool:
    return next(readings(values[np.isfinite(values)], column), None) is not None


def _counts_rows(values: np.ndarray) -> bool:
    steps = np.diff(np.sort(values))
    return bool((values == values.round()).all() and steps.all() and np.median(steps) <= 2)


def with_logarithms(columns: Columns) -> Columns:
    return columns + [(name, np.log(v)) for name, v in columns if np.nanmin(v) > 0]


def readings(drawn: np.ndarray, column: np.ndarray) -> Iterator[tuple[float, float, float]]:
    """Each `a` and `b` with which `a * drawn + b` are values of the column, and how nearly."""
    both = (np.asarray(values, float).tobytes() for values in (drawn, column))
    return iter(
        (_known if np.size(drawn) + np.size(column) <= MOST_KEPT else _known.__wrapped__)(*both)
    )


@lru_cache(maxsize=4096)  # a class draws the same few columns
def _known(drawn: bytes, column: bytes) -> tuple[tuple[float, float, float], ...]:
    return tuple(_readings(np.frombuffer(drawn), np.frombuffer(column)))


def _readings(drawn: np.ndarray, column: np.ndarray) -> Iterator[tuple[float, float, float]]:
    levels, counts = np.unique(column[np.isfinite(column)], return_counts=True)
    distinct, times = np.unique(drawn, return_counts=True)
    if not 1 < len(distinct) <= len(levels) or len(drawn) > counts.sum():
        return
    slack = min(2e-4 * np.ptp(levels), 0.05 * np.median(np.diff(levels)))
    a, b = _units(distinct, levels, whole=len(drawn) > 0.8 * counts.sum())
    for probe in distinct[np.linspace(0, len(distinct) - 1, PROBES).astype(int)]:
        near = np.abs(levels[_nearest(a * probe + b, levels)] - a * probe - b) <= slack
        a, b = a[near], b[near]
    for scale, shift in zip(a[:50], b[:50], strict=True):
        at = _nearest(scale * distinct + shift, levels)
        near = np.abs(levels[at] - scale * distinct - shift) <= slack
        if near.all() and (np.bincount(at, times, len(levels)) <= counts).all():
            yield float(scale), float(shift), float(slack)


def _units(distinct: np.ndarray, levels: np.ndarray, whole: bool) -> tuple[np.ndarray, np.ndarray]:
    """Powers of ten; and those that put the drawn ends on two values, upright or mirrored."""
    ends = ENDS if len(distinct) >= TELLING else int(whole)
    low, high = (v.ravel() for v in np.meshgrid(levels[:ends], levels[::-1][:ends]))
    low, high = low[low < high], high[low < high]
    slopes = (high - low) / np.ptp(distinct)
    largest = distinct[np.abs(distinct).argmax()]
    factors = np.r_[POWERS, levels[-2000:] / largest if ends > 1 else []]
    a = np.r_[factors, slopes, -slopes]
    b = np.r_[0 * factors, low - slopes * distinct[0], high + slopes * distinct[0]]
    return a[a != 0], b[a != 0]


def _nearest(values: np.ndarray, levels: np.ndarray) -> np.ndarray:
    return np.searchsorted((levels[1:] + levels[:-1]) / 2, values)


def stretched(values: np.ndarray, onto: np.ndarray) -> np.ndarray:
    """The values, in the units that give them the range of `onto`."""
    return np.interp(values, (values.min(), values.max()), (onto.min(), onto.max()))
