"""Comparing dates and durations, whichever type or text holds them."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from typing import Any

import pandas as pd

TIMES = (datetime.date, datetime.timedelta, pd.Period)


def same_times(got: Sequence[Any], expected: Sequence[Any]) -> bool:
    """A month, a quarter or a year may be named by its first day or by its last."""
    if any(isinstance(value, (int, float)) and value == value for value in got):
        return False
    try:
        if any(isinstance(value, datetime.timedelta) for value in expected):
            return bool(pd.to_timedelta(list(got)).equals(pd.to_timedelta(list(expected))))
        mine, wanted = _moments(got), _moments(expected)
    except (TypeError, ValueError, OverflowError):
        return False
    return mine.equals(wanted) or any(
        _are_ends(mine, unit)
        and _are_ends(wanted, unit)
        and mine.to_period(unit).equals(wanted.to_period(unit))
        for unit in "MQY"
    )


def _moments(values: Sequence[Any]) -> pd.DatetimeIndex:
    starts = [value.start_time if isinstance(value, pd.Period) else value for value in values]
    return pd.to_datetime(starts, utc=True, format="ISO8601").tz_localize(None).as_unit("us")


def _are_ends(moments: pd.DatetimeIndex, unit: str) -> bool:
    periods = moments.to_period(unit)
    return bool(
        (moments == periods.start_time).all() or (moments == periods.end_time.normalize()).all()
    )
