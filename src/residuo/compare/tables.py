"""Laying an answer's table out as the expected one is: its key, and the order of its rows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from .labels import plain

ORDERED = "residuo-ordered"  # in a table's `attrs`: sorting it is part of the task


def is_keyed(labelled: pd.DataFrame | pd.Series) -> bool:
    """Whether its index says more than row numbers do."""
    return labelled.index.dtype.kind not in "iu" or labelled.index.name is not None


def with_key_as(got: Any, expected: pd.DataFrame | pd.Series) -> Any:
    """The answer with its key where the expected value has it: in the index, or in columns."""
    names = list(expected.columns) if isinstance(expected, pd.DataFrame) else []
    if isinstance(got, pd.Series) and is_keyed(got) and len(names) in (1, got.index.nlevels + 1):
        got = got.to_frame(names[-1])
    if not isinstance(got, pd.DataFrame) or not got.columns.is_unique:
        return got
    lacking = [name for name in names if plain(name) not in set(map(plain, got.columns))]
    if set(map(plain, got.index.names)) <= set(map(plain, lacking)):
        return got.reset_index()
    if is_keyed(got) and len(lacking) == got.index.nlevels:
        return got.rename_axis(lacking).reset_index()
    spare = [name for name in got.columns if plain(name) not in set(map(plain, names))]
    if is_keyed(expected) and len(spare) == expected.index.nlevels + (not names):
        keyed = got.set_index(spare[: expected.index.nlevels])
        if sorted(_labels(keyed)) == sorted(_labels(expected)):
            return keyed if names else keyed.iloc[:, 0]
    # A bare `reset_index()` leaves the rows' old numbers in a column.
    leftover = spare == ["index"] and names and got["index"].dtype.kind == "i"
    return got.drop(columns="index") if leftover else got


def by_label(got: Any, expected: pd.DataFrame | pd.Series) -> Any:
    """The rows in the order of the expected labels, or None unless it has just those."""
    if not isinstance(got, (pd.DataFrame, pd.Series)) or expected.attrs.get(ORDERED):
        return None
    places = {label: place for place, label in enumerate(_labels(got))}
    wanted = _labels(expected)
    if not len(places) == len(got) == len(wanted) or places.keys() != set(wanted):
        return None
    return got.iloc[[places[label] for label in wanted]]


def by_content(got: pd.DataFrame, expected: pd.DataFrame) -> pd.DataFrame | None:
    """Each row where its equal stands in the expected table, which has the same columns."""
    if is_keyed(expected) or expected.attrs.get(ORDERED) or expected.shape[1] < 2:
        return None
    # Fractions come last, because rounding may tie them.
    columns = sorted(range(expected.shape[1]), key=lambda i: expected.dtypes.iloc[i].kind == "f")

    def order(table: pd.DataFrame) -> pd.Index:
        keys = {i: _sortable(table.iloc[:, i], expected.dtypes.iloc[i].kind) for i in columns}
        return pd.DataFrame(keys).sort_values(columns).index

    return got.iloc[order(got)[order(expected).argsort()]]


def _sortable(column: pd.Series, kind: str) -> Any:
    if kind in "biuf":
        return pd.to_numeric(column.map(_scalar), errors="coerce").to_numpy()
    return [plain(value) for value in column]


def _scalar(value: Any) -> Any:
    return value if isinstance(value, (int, float)) else None


def _labels(labelled: pd.DataFrame | pd.Series) -> list[str]:
    numbers = labelled.index.dtype.kind in "iuf"
    return [repr(float(label)) if numbers else plain(label) for label in labelled.index]


def mark_sorted(results: Sequence[Any], cases: Sequence[Mapping[str, Any]], order: str) -> None:
    """Marks the tables that a solution sorts: always by one column, which came unsorted.

    An `order`, as `Manner` has it, says so outright.
    """
    if order:
        for table in (table for result in results for table in _tables(result)):
            table.attrs[ORDERED] = order != "free"
        return
    inputs = [table for case in cases for table in _tables(case)]
    for tables in zip(*map(_tables, results)):  # noqa: B905
        shuffled = any(not is_keyed(t) and not t.index.is_monotonic_increasing for t in tables)
        by = set.intersection(*(_sorted_by(table, inputs) for table in tables))
        for table in tables if shuffled or (by and max(map(len, tables)) > 2) else ():
            table.attrs[ORDERED] = True


def _tables(value: Any) -> Iterator[Any]:
    if isinstance(value, (pd.DataFrame, pd.Series)):
        yield value
    elif isinstance(value, (tuple, Mapping)):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _tables(part)


def _sorted_by(result: Any, inputs: Sequence[Any]) -> set[Any]:
    table, found = pd.DataFrame(result), set()
    if is_keyed(table) and table.index.is_monotonic_increasing:
        return set()  # grouping sorts its key, and nobody asked for that
    for place, (name, column) in enumerate(table.items()):
        sources = [t[name] for t in inputs if isinstance(t, pd.DataFrame) and name in t]
        rises, falls = column.is_monotonic_increasing, column.is_monotonic_decreasing
        same_rows = any(len(source) == len(column) for source in sources)
        if rises and not place and not is_keyed(table) and not same_rows:
            return set()  # the same, with the key in a column
        if falls or (rises and not (sources and all(s.is_monotonic_increasing for s in sources))):
            found.add(name)
    return found
