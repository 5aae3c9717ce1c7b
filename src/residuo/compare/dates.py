"""Comparing dates and durations, whichever type or text holds them."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

TIMES = (datetime.date, datetime.timedelta, pd.Period)


def same_times(got: Sequence[Any], expected: Sequence[Any], units: str = "MQY") -> bool:
    """Whether two sequences name the same dates or durations.

    A period of one of the `units` (a month, a quarter, a year) may be named
    by its first day or by its last.
    """
    if not all(map(_may_be_time, got)):
        return False
    try:
        if any(isinstance(value, datetime.timedelta) for value in expected):
            return bool(pd.to_timedelta(list(got)).equals(pd.to_timedelta(list(expected))))
        mine, wanted = _moments(got), _moments(expected)
    except (TypeError, ValueError, OverflowError):
        return False
    return mine.equals(wanted) or any(_same_periods(mine, wanted, unit) for unit in units)


def _may_be_time(value: Any) -> bool:
    """pandas would read a number as nanoseconds."""
    is_missing = value is None or (isinstance(value, float) and value != value)
    return is_missing or isinstance(value, (str, np.datetime64, np.timedelta64, *TIMES))


def _same_periods(got: pd.DatetimeIndex, expected: pd.DatetimeIndex, unit: str) -> bool:
    try:
        if not _are_ends(expected, unit) or not _are_ends(got, unit):
            return False
    except (ValueError, OverflowError):  # a period that ends after the last date that pandas holds
        return False
    return bool(got.to_period(unit).equals(expected.to_period(unit)))


def _moments(values: Sequence[Any]) -> pd.DatetimeIndex:
    starts = [value.start_time if isinstance(value, pd.Period) else value for value in values]
    return pd.to_datetime(starts, utc=True, format="ISO8601").tz_localize(None).as_unit("us")


def _are_ends(moments: pd.DatetimeIndex, unit: str) -> bool:
    """Whether they are all the first day of their period, or all its last day."""
    periods = moments.to_period(unit)
    are_first = (moments == periods.start_time).all()
    return bool(are_first or (moments == periods.end_time.normalize()).all())
