"""Comparing a Series or a table, and saying in which rows and columns it differs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..messages.phrases import Message, say
from .arrays import close, compare_arrays
from .containers import labelled, wrong_kind
from .labels import plain, quoted
from .problems import Problem
from .tables import by_content, by_label, is_keyed, with_key_as


def compare_series(got: Any, expected: pd.Series, rtol: float, where: str) -> None:
    got = with_key_as(got, expected)
    got = got.iloc[:, 0] if isinstance(got, pd.DataFrame) and got.shape[1] == 1 < len(got) else got
    if isinstance(got, pd.DataFrame) and got.shape[1] == 2 and len(got) not in (1, len(expected)):
        raise Problem("rows", where, got=len(got), expected=len(expected))
    moved = by_label(got, expected) if isinstance(got, pd.Series) else None
    if moved is not None and (is_keyed(expected) or not _in_place(got, expected, rtol)):
        got = moved
    compare_arrays(_in_order_of(got, expected.index), expected, rtol, where)


def _in_place(got: pd.Series, expected: pd.Series, rtol: float) -> bool:
    try:
        compare_arrays(got, expected, rtol, "")
    except Problem:
        return False
    return True


def _in_order_of(got: Any, index: pd.Index) -> Any:
    """Matches by label where both sides have the same keys or texts; else position decides."""
    labels = index.tolist()
    are_keys = isinstance(got, Mapping) or all(isinstance(label, str) for label in labels)
    found = labelled(got) if are_keys else None
    if found and set(found) == set(map(plain, labels)) and len(found) == len(labels):
        return [found[plain(label)] for label in labels]
    return list(got.values()) if isinstance(got, Mapping) else got


def compare_tables(got: Any, expected: pd.DataFrame, rtol: float, where: str) -> None:
    if isinstance(got, (np.ndarray, list)):
        compare_arrays(got, expected.to_numpy(), rtol, where)
        return
    got = with_key_as(got, expected)
    if not isinstance(got, (pd.DataFrame, Mapping)):
        raise wrong_kind("table", got, where)
    places = {plain(name): place for place, name in enumerate(got)}
    wanted = {plain(name) for name in expected}
    if missing := [name for name in expected if plain(name) not in places]:
        raise Problem("columns", where, missing=quoted(missing))
    if extra := [name for name in got if plain(name) not in wanted]:
        raise Problem("extra-columns", where, extra=quoted(extra))
    order = [places[plain(name)] for name in expected]
    if isinstance(got, Mapping):
        for place, (name, column) in zip(order, expected.items()):  # noqa: B905
            compare_series(list(got.values())[place], column, rtol, f"{where}[{name!r}]")
    elif len(got) != len(expected):
        problem = Problem("rows", where, got=len(got), expected=len(expected))
        raise problem.but(_which_rows(got, expected))
    else:
        _compare_rows(got.iloc[:, order], expected, rtol, where)


def _compare_rows(got: pd.DataFrame, expected: pd.DataFrame, rtol: float, where: str) -> None:
    """Rows are paired by their key; or by position, by their numbers or by what they hold."""

    def layouts() -> Iterator[pd.DataFrame | None]:
        keyed = by_label(got, expected) if is_keyed(expected) else None
        yield got if keyed is None else keyed
        if not is_keyed(expected):
            yield by_label(got, expected)
            yield by_content(got, expected)

    closest: dict[int, Problem] = {}
    for table in (table for table in layouts() if table is not None):
        problems = {}
        for place, (name, column) in enumerate(expected.items()):
            try:
                compare_arrays(table.iloc[:, place], column, rtol, f"{where}[{name!r}]")
            except Problem as problem:
                problems[place] = problem
        if not problems:
            return
        closest = problems if not closest or len(problems) < len(closest) else closest
    (_, first), *others = closest.items()
    if first.numbers is not None and first.code == "values":
        mine, wanted = map(np.atleast_1d, first.numbers)
        rows = expected.index[~close(mine, wanted, rtol)]
        first.more += say("in-rows", rows=quoted(rows)) if len(rows) < len(expected) else ()
    names = quoted(expected.columns[place] for place, _ in others)
    raise first.but(first.more + (say("other-columns", names=names) if others else ()))


def _which_rows(got: pd.DataFrame, expected: pd.DataFrame) -> Message:
    """Labels tell only if they are keys, or if both tables kept the numbers of their rows."""
    fewer, more = sorted((got, expected), key=len)
    renumbered = not is_keyed(fewer) and list(fewer.index) == list(range(len(fewer)))
    kept, every = (list(map(str, table.index)) for table in (fewer, more))
    if renumbered or not set(kept) < set(every):
        return ()
    rows = quoted(sorted(set(every) - set(kept), key=lambda label: (len(label), label)))
    return say("rows-missing" if fewer is got else "rows-extra", rows=rows)
