"""Whether drawn numbers are some of a column's values, in whatever units."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

Columns = list[tuple[str, np.ndarray]]  # several may have one name

POWERS = 10.0 ** np.array(sorted(range(-9, 10), key=abs))
TELLING = 6  # with fewer distinct values, made-up numbers could fit some units by chance
ENDS = 40  # how many of the lowest and highest values a filter may have removed
PROBES = 8  # drawn values on which all units are tried, before a few are tried on every value
MOST_TRIED = 50
MOST_CACHED = 1000  # numbers


class Reading(NamedTuple):
    """Units in which `scale * drawn + shift` are values of a column, give or take `slack`."""

    scale: float
    shift: float
    slack: float

    @property
    def is_identity(self) -> bool:
        return self.scale == 1 and self.shift == 0


def columns_of(table: pd.DataFrame, tables: Iterable[Any] = ()) -> Columns:
    """The numeric columns by name, with those of the `tables` that were made from this one."""
    original = _numeric(table)
    found = list(original)
    for other in tables:
        if not isinstance(other, pd.DataFrame) or other.equals(table):
            continue
        columns = _numeric(other)
        if _count_inherited(columns, original) > 1:
            found += [(name, values) for name, values in columns if not _counts_rows(values)]
    return found


def _numeric(table: pd.DataFrame) -> Columns:
    """The columns of numbers that have more than two distinct values."""
    found = []
    for name, column in table.items():
        if column.dtype.kind in "iuf":
            values = column.to_numpy(float, na_value=np.nan)
            if len(np.unique(values[np.isfinite(values)])) > 2:
                found.append((str(name), values))
    return found


def _count_inherited(columns: Columns, original: Columns) -> int:
    """How many have the name of an original column, and some of its values."""
    by_name = dict(original)
    return sum(
        name in by_name and bool(readings(values[np.isfinite(values)], by_name[name]))
        for name, values in columns
    )


def _counts_rows(values: np.ndarray) -> bool:
    steps = np.diff(np.sort(values))
    return bool((values == values.round()).all() and steps.all() and np.median(steps) <= 2)


def with_logarithms(columns: Columns) -> Columns:
    return columns + [(name, np.log(values)) for name, values in columns if np.nanmin(values) > 0]


def readings(drawn: np.ndarray, column: np.ndarray) -> tuple[Reading, ...]:
    """The units in which each drawn value is that of a row of its own."""
    drawn, column = np.asarray(drawn, float), np.asarray(column, float)
    if drawn.size + column.size > MOST_CACHED:
        return _readings(drawn.ravel(), column.ravel())
    return _cached_readings(drawn.tobytes(), column.tobytes())


@lru_cache(maxsize=4096)  # a class draws the same few columns
def _cached_readings(drawn: bytes, column: bytes) -> tuple[Reading, ...]:
    return _readings(np.frombuffer(drawn), np.frombuffer(column))


def _readings(drawn: np.ndarray, column: np.ndarray) -> tuple[Reading, ...]:
    levels, rows_at_level = np.unique(column[np.isfinite(column)], return_counts=True)
    distinct, times_drawn = np.unique(drawn, return_counts=True)
    if not 1 < len(distinct) <= len(levels) or len(drawn) > rows_at_level.sum():
        return ()
    slack = float(min(2e-4 * np.ptp(levels), 0.05 * np.median(np.diff(levels))))
    is_whole = len(drawn) > 0.8 * rows_at_level.sum()
    scales, shifts = _candidate_units(distinct, levels, is_whole)
    for probe in distinct[np.linspace(0, len(distinct) - 1, PROBES).astype(int)]:
        converted = scales * probe + shifts
        near = np.abs(levels[_nearest(converted, levels)] - converted) <= slack
        scales, shifts = scales[near], shifts[near]
    found = []
    for scale, shift in zip(scales[:MOST_TRIED], shifts[:MOST_TRIED], strict=True):
        converted = scale * distinct + shift
        nearest = _nearest(converted, levels)
        are_near = (np.abs(levels[nearest] - converted) <= slack).all()
        if are_near and (np.bincount(nearest, times_drawn, len(levels)) <= rows_at_level).all():
            found.append(Reading(scale=float(scale), shift=float(shift), slack=slack))
    return tuple(found)


def _candidate_units(
    distinct: np.ndarray, levels: np.ndarray, is_whole: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Scales and shifts: plain factors, and those that put the drawn ends on two of the levels."""
    factors = POWERS
    ends = 1 if is_whole else 0
    if len(distinct) >= TELLING:
        largest = distinct[np.abs(distinct).argmax()]
        factors = np.r_[POWERS, levels[-2000:] / largest]
        ends = ENDS
    lows, highs = (each.ravel() for each in np.meshgrid(levels[:ends], levels[::-1][:ends]))
    lows, highs = lows[lows < highs], highs[lows < highs]
    slopes = (highs - lows) / np.ptp(distinct)
    # A negative slope mirrors the values, as an age does the year of birth.
    scales = np.r_[factors, slopes, -slopes]
    shifts = np.r_[0 * factors, lows - slopes * distinct[0], highs + slopes * distinct[0]]
    return scales[scales != 0], shifts[scales != 0]


def _nearest(values: np.ndarray, levels: np.ndarray) -> np.ndarray:
    return np.searchsorted((levels[1:] + levels[:-1]) / 2, values)


def stretched(values: np.ndarray, onto: np.ndarray) -> np.ndarray:
    """The values, in the units that give them the range of `onto`."""
    return np.interp(values, (values.min(), values.max()), (onto.min(), onto.max()))
