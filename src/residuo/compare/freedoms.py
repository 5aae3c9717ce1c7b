"""Other forms of an answer, for tasks that leave something free: an order, a numbering, a sign.

Each function yields pairs of an answer and an expected value, to be compared in place of the
originals. On a value of another kind it yields nothing, or raises one of `NOT_THAT_KIND`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from .containers import as_array
from .problems import Problem
from .tables import LABELLED, ORDERED, with_key_as

Forms = Iterator[tuple[Any, Any]]
NOT_THAT_KIND = (Problem, TypeError, ValueError, KeyError)
AGREEMENT = 0.99  # of two clusterings: another start may place a point on a border otherwise
MOST_CLUSTERS = 20


def unordered(table: Any) -> Any:
    """A copy whose rows may come in any order."""
    free = table.copy()
    free.attrs.pop(ORDERED, None)
    return free


def without_edges(got: Any, expected: Any) -> tuple[Any, Any]:
    """Both without the gaps that a window or a lag leaves, if only one of them kept those."""
    if isinstance(got, (*LABELLED, np.ndarray, list, tuple)):
        with suppress(*NOT_THAT_KIND):
            if len(got) != len(expected):
                return _trimmed(got), _trimmed(expected)
    return got, expected


def _trimmed(value: Any) -> Any:
    missing = np.asarray(pd.isna(value if isinstance(value, LABELLED) else as_array(value)))
    whole = np.flatnonzero(~missing.reshape(len(value), -1).any(axis=1))
    rows = slice(whole.min(), whole.max() + 1)
    return value.iloc[rows] if isinstance(value, LABELLED) else value[rows]


def ties_in_any_order(got: Any, expected: Any) -> Forms:
    """A table that is sorted by the right column may have equal rows in any order."""
    if not isinstance(got, LABELLED) or not isinstance(expected, LABELLED):
        return
    mine, wanted = pd.DataFrame(with_key_as(got, expected)), pd.DataFrame(expected)
    if isinstance(expected, pd.Series):
        mine.columns = wanted.columns
    keys = [name for name, column in wanted.items() if direction(column)]
    if any(direction(mine[name]) == direction(wanted[name]) for name in keys):
        yield got, unordered(expected)


def direction(column: pd.Series) -> int:
    """1 if it rises, -1 if it falls, and 0 if it does neither or is constant."""
    if not isinstance(column, pd.Series):  # a name that two columns have
        return 0
    return int(column.is_monotonic_increasing) - int(column.is_monotonic_decreasing)


def in_any_order(got: Any, expected: Any) -> Forms:
    """Bare values may follow the order of a Series' labels, and names may come in any order."""
    if isinstance(expected, pd.Series) and not isinstance(got, (*LABELLED, Mapping)):
        yield got, expected.sort_index()
    elif isinstance(expected, (list, np.ndarray)):
        names = {member for member in expected if isinstance(member, str)}
        if len(names) == len(expected) == len(got):
            yield got, names


def renumbered(got: Any, expected: Any) -> Forms:
    """The same clusters under other numbers, alone or as a column of a table."""
    if isinstance(expected, pd.DataFrame) and isinstance(got, pd.DataFrame):
        table = got.copy()
        for name in expected.select_dtypes("integer"):
            if _same_groups(got[name], expected[name]):
                table[name] = expected[name].to_numpy()
        yield table, expected
    elif _same_groups(got, expected):
        yield expected, expected


def _same_groups(got: Any, expected: Any) -> bool:
    mine, wanted = as_array(got), as_array(expected)
    if mine.shape != wanted.shape or wanted.ndim != 1:
        return False
    groups = len(set(wanted))
    if len(set(mine)) != groups or groups >= len(wanted) / 2:
        return False
    counts = pd.crosstab(mine, wanted)
    agreeing = min(counts.max(axis=0).sum(), counts.max(axis=1).sum())
    return bool(agreeing >= AGREEMENT * len(wanted))


def clusters_relabelled(got: Any, expected: Any) -> Forms:
    """What has a row for each cluster may label those rows with any numbers."""
    is_labelled = isinstance(got, LABELLED) and isinstance(expected, LABELLED)
    if is_labelled and expected.index.dtype.kind in "iu":
        yield got.set_axis(expected.index), expected


def clusters_in_any_order(got: Any, expected: Any) -> Forms:
    """For what has a row for each cluster: its centre, its size or its profile."""
    if isinstance(expected, pd.DataFrame) and isinstance(got, pd.DataFrame):
        got = with_key_as(got, expected)[list(expected)]
    mine, wanted = as_array(got), as_array(expected)
    if mine.shape != wanted.shape or len(wanted) > MOST_CLUSTERS:
        return
    if wanted.ndim == 2:
        distances = np.abs(mine[:, None, :] - wanted[None, :, :]).sum(axis=2)
        yield mine[distances.argmin(axis=0)], wanted
    elif wanted.ndim == 1 and _are_sizes(wanted):
        yield np.sort(mine), np.sort(wanted)


def _are_sizes(numbers: np.ndarray) -> bool:
    """Whole and mostly different, unlike the clusters' numbers."""
    return bool((numbers == numbers.round()).all()) and 2 * len(set(numbers)) > len(numbers)


def signs_flipped(got: Any, expected: Any) -> Forms:
    """Each component, be it a row or a column, may point the other way."""
    mine, wanted = as_array(got), as_array(expected)
    if mine.shape == wanted.shape and wanted.ndim and wanted.min() < 0 < wanted.max():
        for axis in range(wanted.ndim):
            signs = np.sign((mine * wanted).sum(axis=axis, keepdims=True))
            yield mine * signs, wanted
