"""Whether an answer whose values are right also has them under the right labels.

Row numbers mean nothing, and labels of another kind are a renaming ("no" and "yes" for 0 and 1).
Other years, dates or categories are another answer.
"""

from __future__ import annotations

import re
from collections import Counter
from enum import Enum, auto
from typing import Any

import pandas as pd

from ..messages.phrases import say
from .dates import TIMES, same_times
from .labels import Spelling, as_figure, plain, quoted
from .problems import Problem
from .tolerance import close

YEARS = 1800, 2200
INTERVAL = re.compile(r"[(\[][^,]+, [^,]+[)\]]")
MODEL_TERM = re.compile(r"const(ante?)?|intercepto?|(x|b|beta)[0-9]+")


class LabelKind(Enum):
    ROW_NUMBERS = auto()
    NUMBERS = auto()
    DATES = auto()
    INTERVALS = auto()
    TERMS = auto()  # of a model; each library has its own names for them
    NAMES = auto()


def are_years(index: pd.Index) -> bool:
    if index.dtype.kind not in "iuf" or not len(index):
        return False
    return bool(YEARS[0] <= index.min() and index.max() <= YEARS[1])


def compare_labels(got: pd.Index, expected: pd.Series | pd.DataFrame, where: str) -> None:
    """Raises if the rows, which hold the expected values in this order, are labelled otherwise."""
    wanted = expected.index
    if len(got) != len(wanted) or got.nlevels != wanted.nlevels or got.equals(wanted):
        return
    for level in range(wanted.nlevels):
        mine, right = got.get_level_values(level), wanted.get_level_values(level)
        if not mine.equals(right):
            _compare_level(mine, right, expected, where)


def _compare_level(
    got: pd.Index, wanted: pd.Index, expected: pd.Series | pd.DataFrame, where: str
) -> None:
    got, wanted = _as_years_beside(got, wanted), _as_years_beside(wanted, got)
    kind = _kind(wanted)
    if kind is LabelKind.ROW_NUMBERS or _kind(got) is not kind:
        return
    if _same_in_another_form(got, wanted, kind):
        return
    mine, right = _keys(got, wanted, kind)
    known = set(right)
    foreign = [got[place] for place, key in enumerate(mine) if key not in known]
    if kind is LabelKind.TERMS and foreign:
        return
    # Rows that hold the same values may stand in either order.
    rows = [str(row) for row in expected.to_numpy().tolist()]
    if Counter(zip(mine, rows)) == Counter(zip(right, rows)):  # noqa: B905
        return
    if not foreign:
        raise Problem("labels-moved", where)
    problem = Problem("labels", where, got=quoted(dict.fromkeys(map(str, foreign))))
    if _may_be_renamed(mine, right, kind):
        problem.doubt = say("doubt-labels")
    raise problem


def _same_in_another_form(got: pd.Index, wanted: pd.Index, kind: LabelKind) -> bool:
    """Whether they name the same periods, or are the same numbers but for rounding."""
    if kind is LabelKind.DATES:
        return same_times(_days(got), _days(wanted), units="WMQY")
    if got.dtype.kind == wanted.dtype.kind == "f":
        return bool(close(got.to_numpy(), wanted.to_numpy()).all())
    return False


def _kind(index: pd.Index) -> LabelKind:
    if index.dtype.kind in "iu" and index.name is None and not are_years(index):
        return LabelKind.ROW_NUMBERS
    labels = index.dropna().tolist()
    if all(as_figure(label) is not None for label in labels):
        return LabelKind.NUMBERS
    if all(isinstance(label, TIMES) for label in labels):
        return LabelKind.DATES
    if all(INTERVAL.fullmatch(str(label)[:100]) for label in labels):
        return LabelKind.INTERVALS
    if index.name is None and any(MODEL_TERM.fullmatch(plain(label)) for label in labels):
        return LabelKind.TERMS
    return LabelKind.NAMES


def _as_years_beside(index: pd.Index, other: pd.Index) -> pd.Index:
    """A yearly series may be labelled by dates or by the years' numbers."""
    if isinstance(index, (pd.DatetimeIndex, pd.PeriodIndex)) and are_years(other):
        return index.year.rename("year")
    return index


def _days(index: pd.Index) -> list[Any]:
    """By the local clock, since dropping a time zone does not relabel anything."""
    if isinstance(index, pd.DatetimeIndex):
        index = index.tz_localize(None)
    return index.tolist()


def _keys(got: pd.Index, wanted: pd.Index, kind: LabelKind) -> tuple[list[str], list[str]]:
    """The labels of both as texts, which are equal if the labels mean the same."""
    if kind is LabelKind.NUMBERS:
        return list(map(_number_key, got)), list(map(_number_key, wanted))
    spell = Spelling(wanted)
    return list(map(spell, got)), list(map(spell, wanted))


def _number_key(label: Any) -> str:
    number = as_figure(label)
    if number is None or number != number:
        return ""
    return plain(int(number) if isinstance(number, bool) else number)


def _may_be_renamed(got: list[str], wanted: list[str], kind: LabelKind) -> bool:
    """Whether these may be the student's own names for the same groups: "M" for "male"."""
    if kind is LabelKind.NUMBERS:  # quartiles or weekdays are counted from 0 or from 1
        from_zero = [str(number) for number in range(len(got))]
        from_one = [str(number + 1) for number in range(len(got))]
        return (got, wanted) in ((from_zero, from_one), (from_one, from_zero))
    if kind is LabelKind.DATES:
        return False
    pairs = set(zip(got, wanted))  # noqa: B905
    known = set(wanted)
    is_one_to_one = len(pairs) == len(known) == len(set(got))
    return is_one_to_one and all(mine == right or mine not in known for mine, right in pairs)
