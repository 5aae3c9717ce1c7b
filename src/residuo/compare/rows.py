"""Comparing a Series or a table, and saying in which rows and columns it differs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..messages.phrases import Message, say
from .arrays import compare_arrays
from .containers import labelled, looked_up, wrong_kind
from .indexes import are_years, compare_labels
from .labels import Spelling, not_among, places_of, quoted
from .problems import Problem
from .tables import by_content, by_label, is_keyed, with_key_as
from .tolerance import RTOL, Tolerance


def compare_series(got: Any, expected: pd.Series, tolerance: Tolerance, where: str) -> None:
    """Raises the first difference. Values are paired by their labels, or else by position."""
    got = with_key_as(got, expected)
    if isinstance(got, pd.DataFrame) and got.shape[1] == 1 and len(got) > 1:
        got = got.iloc[:, 0]
    if isinstance(got, pd.DataFrame) and got.shape[1] == 2 and len(got) not in (1, len(expected)):
        raise Problem("rows", where, got=len(got), expected=len(expected))
    by_name = _values_by_name(got, expected.index)
    if by_name is not None:
        compare_arrays(by_name, expected, tolerance, where)
    elif isinstance(got, Mapping):
        compare_arrays(list(got.values()), expected, tolerance, where)
        compare_labels(_keys_as_index(got, expected.index), expected, where)
    elif isinstance(got, pd.Series):
        got = _lined_up(got, expected, tolerance)
        compare_arrays(got, expected, tolerance, where)
        compare_labels(got.index, expected, where)
    else:
        compare_arrays(got, expected, tolerance, where)
        if isinstance(got, pd.DataFrame):
            compare_labels(got.index, expected, where)


def _values_by_name(got: Any, index: pd.Index) -> list[Any] | None:
    """In the expected order, if the answer has just the expected keys or names."""
    container = labelled(got)
    if container is None or len(container.keys()) != len(index):
        return None
    labels = index.tolist()
    if not isinstance(got, Mapping) and not all(isinstance(label, str) for label in labels):
        return None
    found = looked_up(got, labels)
    return list(found.values()) if found and len(found) == len(labels) else None


def _keys_as_index(got: Mapping[Any, Any], expected: pd.Index) -> pd.Index:
    """Keys are labels, unless they just count the values."""
    keys = list(got)
    are_counted = keys == list(range(len(keys)))
    return pd.Index(keys, name=None if are_counted else expected.name, tupleize_cols=False)


def _lined_up(got: pd.Series, expected: pd.Series, tolerance: Tolerance) -> pd.Series:
    """In the order of the expected labels. Row numbers are followed only if that helps."""
    moved = by_label(got, expected)
    if moved is None:
        return got
    if moved is got or _has_meaningful_labels(expected):
        return moved
    try:
        compare_arrays(got, expected, tolerance, "")
    except Problem:
        return moved
    return got


def _has_meaningful_labels(expected: pd.Series | pd.DataFrame) -> bool:
    return is_keyed(expected) or are_years(expected.index)


def compare_tables(got: Any, expected: pd.DataFrame, tolerance: Tolerance, where: str) -> None:
    """Raises the first difference: in the columns, the number of rows, the values or the labels."""
    if isinstance(got, (np.ndarray, list)):
        compare_arrays(got, expected.to_numpy(), tolerance, where)
        return
    got = with_key_as(got, expected)
    if not isinstance(got, (pd.DataFrame, Mapping)):
        raise wrong_kind("table", got, where)
    places = _places_of_columns(list(got), list(expected), where)
    if isinstance(got, Mapping):
        columns = list(got.values())
        for place, (name, column) in zip(places, expected.items()):  # noqa: B905
            compare_series(columns[place], column, tolerance, f"{where}[{name!r}]")
    elif len(got) != len(expected):
        problem = Problem("rows", where, got=len(got), expected=len(expected))
        raise problem.but(_which_rows(got, expected))
    else:
        _compare_rows(got.iloc[:, places], expected, tolerance, where)


def _places_of_columns(got: list[Any], expected: list[Any], where: str) -> list[int]:
    """Where the answer has each expected column. It must have those and no others."""
    if len(got) == len(expected) and list(map(str, got)) == list(map(str, expected)):
        return list(range(len(got)))
    spell = Spelling(expected)
    if missing := not_among(expected, got, spell):
        raise Problem("columns", where, missing=quoted(missing))
    if extra := not_among(got, expected, spell):
        raise Problem("extra-columns", where, extra=quoted(extra))
    return [place for place in places_of(expected, got) if place is not None]


def _compare_rows(
    got: pd.DataFrame, expected: pd.DataFrame, tolerance: Tolerance, where: str
) -> None:
    attempts = []
    for table in _row_orders(got, expected):
        problems = _wrong_columns(table, expected, tolerance, where)
        if not problems:
            compare_labels(table.index, expected, where)
            return
        attempts.append(problems)
    (_, first), *others = min(attempts, key=len)
    if not all(problem.doubt for _, problem in others):
        first.doubt = ()
    details = first.more
    if first.code == "values" and first.wrong_at is not None and not first.wrong_at.all():
        details += say("in-rows", rows=quoted(expected.index[first.wrong_at]))
    if others:
        details += say("other-columns", names=quoted(name for name, _ in others))
    raise first.but(details)


def _row_orders(got: pd.DataFrame, expected: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Rows are paired by their key; or by position, by their numbers or by what they hold."""
    if _has_meaningful_labels(expected) and (keyed := by_label(got, expected)) is not None:
        yield keyed
        return
    yield got
    if not is_keyed(expected):
        for line_up in by_label, by_content:
            moved = line_up(got, expected)
            if moved is not None and moved is not got:
                yield moved


def _wrong_columns(
    got: pd.DataFrame, expected: pd.DataFrame, tolerance: Tolerance, where: str
) -> list[tuple[Any, Problem]]:
    # An author's wider tolerance is for what was estimated, and not for the years beside it.
    has_fractions = any(dtype.kind == "f" for dtype in expected.dtypes)
    exact = tolerance._replace(rtol=min(tolerance.rtol, RTOL)) if has_fractions else tolerance
    problems = []
    for place, (name, column) in enumerate(expected.items()):
        allowed = exact if column.dtype.kind in "biu" else tolerance
        try:
            compare_arrays(got.iloc[:, place], column, allowed, f"{where}[{name!r}]")
        except Problem as problem:
            problems.append((name, problem))
    return problems


def _which_rows(got: pd.DataFrame, expected: pd.DataFrame) -> Message:
    """The rows that are missing or extra, if the labels tell.

    They do if they are keys, or if both tables kept the numbers of their rows.
    """
    fewer, more = sorted((got, expected), key=len)
    is_renumbered = not is_keyed(fewer) and list(fewer.index) == list(range(len(fewer)))
    kept, every = set(map(str, fewer.index)), set(map(str, more.index))
    if is_renumbered or not kept < every:
        return ()
    rows = quoted(sorted(every - kept, key=lambda label: (len(label), label)))
    return say("rows-missing" if fewer is got else "rows-extra", rows=rows)
