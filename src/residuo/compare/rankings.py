"""Tables that are sorted by one of their columns, and perhaps cut to their first rows."""

from __future__ import annotations

from typing import Any

import pandas as pd

from .comparison import same
from .freedoms import direction, unordered
from .tables import LABELLED, is_keyed, with_key_as


def unsorted_column(got: Any, expected: Any) -> Any:
    """The column by which the expected table is sorted, if the answer is not sorted by it."""
    if not isinstance(got, pd.DataFrame) or not isinstance(expected, pd.DataFrame):
        return None
    name = _sorting_column(expected)
    if name is None or name not in got or got[name].ndim != 1:
        return None
    is_comparable = got[name].dtype.kind in "iuf" and got[name].nunique() > 1
    return name if is_comparable and direction(got[name]) != direction(expected[name]) else None


def breaks_tie_otherwise(got: Any, expected: Any, rtol: float) -> bool:
    """Whether it differs only in which of the rows that tie for the last place it has kept."""
    if not isinstance(got, LABELLED) or not isinstance(expected, LABELLED):
        return False
    mine, wanted = pd.DataFrame(with_key_as(got, expected)), pd.DataFrame(unordered(expected))
    if mine.shape != wanted.shape:
        return False
    if isinstance(expected, pd.Series):
        mine.columns = wanted.columns
    if is_keyed(wanted) and set(mine.index) == set(wanted.index):
        return False
    for name, column in wanted.select_dtypes("number").items():
        if direction(column) and name in mine and same(mine[name].tolist(), column.tolist(), rtol):
            is_above = (column != column.iloc[-1]).to_numpy()
            if same(mine[is_above], wanted[is_above], rtol):
                return True
    return False


def _sorting_column(table: pd.DataFrame) -> Any:
    """Of the columns that are in order, the one that is least likely to be so by chance."""
    in_order = [name for name, column in table.select_dtypes("number").items() if direction(column)]
    if not in_order or not table.columns.is_unique:
        return None
    return max(in_order, key=lambda name: table[name].nunique())
