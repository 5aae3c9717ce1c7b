"""Laying an answer's table out as the expected one is: its key, and the order of its rows."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from .labels import Spelling, is_number, not_among, places_of, plain

LABELLED = (pd.DataFrame, pd.Series)
ORDERED = "residuo-ordered"  # in a table's `attrs`: sorting it is part of the task


def is_keyed(labelled: pd.DataFrame | pd.Series) -> bool:
    """Whether its index says more than row numbers do."""
    return labelled.index.dtype.kind not in "iu" or labelled.index.name is not None


def with_key_as(got: Any, expected: pd.DataFrame | pd.Series) -> Any:
    """The answer with its key where the expected value has it: in the index, or in columns."""
    names = list(expected.columns) if isinstance(expected, pd.DataFrame) else []
    if isinstance(got, pd.Series) and is_keyed(got) and names:
        got = _as_table(got, expected)
    if not isinstance(got, pd.DataFrame) or not got.columns.is_unique:
        return got
    spell = Spelling(names)
    try:
        if _has_part_of_key_in_columns(got, expected):
            got = got.reset_index()
        moved = _key_into_columns(got, expected, not_among(names, got.columns, spell))
        if moved is None:
            moved = _key_out_of_columns(got, expected, not_among(got.columns, names, spell))
    except (KeyError, TypeError, ValueError):  # its labels are such that pandas cannot move them
        return got
    return got if moved is None else moved


def _as_table(got: pd.Series, expected: Any) -> pd.DataFrame | pd.Series:
    """A Series as the expected table, or as one of its columns, where it can be either."""
    names = list(expected.columns)
    has_key_in_columns = not is_keyed(expected) and len(names) == got.index.nlevels + 1
    if len(names) == 1 or has_key_in_columns:
        return got.to_frame(names[-1])
    return got.to_frame() if set(got.index) <= set(expected.index) else got


def _has_part_of_key_in_columns(got: pd.DataFrame, expected: pd.DataFrame | pd.Series) -> bool:
    lacking_levels = expected.index.nlevels - got.index.nlevels
    spare_columns = got.shape[1] - pd.DataFrame(expected).shape[1]
    return is_keyed(got) and 0 < lacking_levels == spare_columns


def _key_into_columns(
    got: pd.DataFrame, expected: pd.DataFrame | pd.Series, lacking: list[Any]
) -> pd.DataFrame | None:
    """With its index as the columns that it lacks, or None if that is not what it is."""
    if set(map(plain, got.index.names)) <= set(map(plain, lacking)):
        return got.reset_index()
    if is_keyed(got) and not is_keyed(expected) and len(lacking) == got.index.nlevels:
        return got.rename_axis(lacking).reset_index()
    return None


def _key_out_of_columns(
    got: pd.DataFrame, expected: pd.DataFrame | pd.Series, spare: list[Any]
) -> pd.DataFrame | pd.Series | None:
    """With its spare columns as the index, or None if they are not the expected key."""
    levels = expected.index.nlevels
    is_series = isinstance(expected, pd.Series)
    # The key comes first, unless it is named. Columns under other names may follow it.
    has_room = len(spare) == levels + 1 if is_series else len(spare) >= levels
    if is_keyed(expected) and has_room:
        places = places_of(expected.index.names, spare)
        by_name = [spare[place] for place in places if place is not None]
        keyed = got.set_index(by_name if len(set(by_name)) == levels else spare[:levels])
        # If only the key is left over, its labels may be the student's own words for the groups.
        is_left_over = keyed.shape == expected.shape and not is_keyed(got)
        if is_left_over or _has_same_labels(keyed, expected):
            return keyed.iloc[:, 0] if is_series else keyed
    # A bare `reset_index()` leaves the rows' old numbers in a column.
    if spare == ["index"] and not is_series and got["index"].dtype.kind == "i":
        return got.drop(columns="index")
    return None


def _has_same_labels(got: pd.DataFrame, expected: pd.DataFrame | pd.Series) -> bool:
    spell = Spelling(expected.index)
    return sorted(map(spell, got.index)) == sorted(map(spell, expected.index))


def by_label(got: Any, expected: pd.DataFrame | pd.Series) -> Any:
    """The rows in the order of the expected labels, or None unless it has just those."""
    if not isinstance(got, LABELLED) or len(got) != len(expected) or expected.attrs.get(ORDERED):
        return None
    if got.index.equals(expected.index):
        return got
    spell = Spelling(expected.index)
    places = {spell(label): place for place, label in enumerate(got.index)}
    wanted = list(map(spell, expected.index))
    if len(places) != len(got) or places.keys() != set(wanted):
        return None
    return got.iloc[[places[label] for label in wanted]]


def by_content(got: pd.DataFrame, expected: pd.DataFrame) -> pd.DataFrame | None:
    """Each row where its equal stands in the expected table, which has the same columns."""
    if is_keyed(expected) or expected.attrs.get(ORDERED) or expected.shape[1] < 2:
        return None
    places = range(expected.shape[1])
    # Fractions come last, because rounding may tie them.
    columns = sorted(places, key=lambda place: expected.dtypes.iloc[place].kind == "f")

    def sorted_rows(table: pd.DataFrame) -> pd.Index:
        keys = {n: _sortable(table.iloc[:, n], expected.iloc[:, n]) for n in columns}
        return pd.DataFrame(keys).sort_values(columns).index

    return got.iloc[sorted_rows(got)[sorted_rows(expected).argsort()]]


def _sortable(column: pd.Series, expected: pd.Series) -> Any:
    """A column's values as numbers or as texts, whichever the expected column holds."""
    if expected.dtype.kind not in "biuf":
        return list(map(Spelling(expected), column))
    if column.dtype.kind in "biuf":
        return column.to_numpy()
    return np.array([value if is_number(value) else np.nan for value in column], dtype=float)
