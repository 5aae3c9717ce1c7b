"""Deciding whether the order of a table's rows is part of the task."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from .tables import LABELLED, ORDERED, is_keyed


def mark_sorted(results: Sequence[Any], cases: Sequence[Mapping[str, Any]], order: str) -> None:
    """Marks the tables that a solution sorts. It has one result for each case.

    An `order`, as `CompareOptions` has it, settles the matter. Otherwise the results must show it.
    """
    if order:
        for result in results:
            for table in _tables(result):
                table.attrs[ORDERED] = order != "free"
        return
    inputs = [table for case in cases for table in _tables(case)]
    for versions in zip(*map(_tables, results)):  # noqa: B905
        if _were_sorted(versions, inputs):
            for table in versions:
                table.attrs[ORDERED] = True


def _tables(value: Any) -> Iterator[Any]:
    if isinstance(value, LABELLED):
        yield value
    elif isinstance(value, (tuple, Mapping)):
        parts = value.values() if isinstance(value, Mapping) else value
        for part in parts:
            yield from _tables(part)


def _were_sorted(versions: Sequence[Any], inputs: Sequence[Any]) -> bool:
    """Whether a table has its row numbers shuffled, or is sorted by one column in every case."""
    if any(not is_keyed(each) and not each.index.is_monotonic_increasing for each in versions):
        return True
    common = set.intersection(*(_sorted_by(pd.DataFrame(each), inputs) for each in versions))
    return bool(common) and max(map(len, versions)) > 2


def _sorted_by(table: pd.DataFrame, inputs: Sequence[Any]) -> set[Any]:
    """The columns that are in order, and did not come so."""
    if _is_in_order_of_groups(table, inputs):
        return set()
    found = set()
    for name, column in table.items():
        sources = _columns_called(name, inputs)
        came_sorted = bool(sources) and all(each.is_monotonic_increasing for each in sources)
        if column.is_monotonic_decreasing or (column.is_monotonic_increasing and not came_sorted):
            found.add(name)
    return found


def _is_in_order_of_groups(table: pd.DataFrame, inputs: Sequence[Any]) -> bool:
    """Grouping sorts its key, in the index or in the first column, and nobody asked for that."""
    if is_keyed(table):
        return bool(table.index.is_monotonic_increasing)
    if table.columns.empty:
        return False
    sources = _columns_called(table.columns[0], inputs)
    has_same_rows = any(len(source) == len(table) for source in sources)
    return bool(table.iloc[:, 0].is_monotonic_increasing) and not has_same_rows


def _columns_called(name: Any, inputs: Sequence[Any]) -> list[pd.Series]:
    return [table[name] for table in inputs if isinstance(table, pd.DataFrame) and name in table]
