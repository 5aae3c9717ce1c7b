"""What one task leaves free or insists on, beyond what the type of its result says."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .arrays import RTOL
from .comparison import compare, paired, same
from .containers import as_array
from .dates import same_times
from .labels import as_code, plain
from .problems import Problem
from .tables import ORDERED, is_keyed, with_key_as

LABELLED = (pd.DataFrame, pd.Series)
AGREEMENT = 0.99  # of two clusterings: another start may place a point on a border otherwise


class CompareOptions(NamedTuple):
    rtol: float = RTOL
    order: str = ""  # of rows: "kept", "ties" (kept but among equals) or "free"; or as results show
    spelling: bool = False  # the task is to clean or convert text, so its case and spaces count
    clusters: bool = False  # their numbers are arbitrary
    signs: bool = False  # so is each component's
    edges: bool = False  # a window or a lag leaves gaps at the ends, which may be kept or cut
    tails: bool = False  # a tiny number is a p-value, and no rounding error
    own_columns: bool = False  # the table grows through the notebook, and may have more columns
    unnamed: tuple[str, ...] = ()  # columns whose names the statement does not give


def compare_with(options: CompareOptions, got: Any, expected: Any, where: str = "") -> None:
    """Raises the first difference of the answer as it came, unless some form of it is right."""
    if isinstance(expected, (tuple, Mapping)):
        for label, mine, wanted in paired(got, expected, where):
            compare_with(options, mine, wanted, where + label if label.startswith("[") else label)
        return
    got, problems = _with_columns(options, got, expected), []
    for mine, wanted in _forms(options, got, expected):
        try:
            compare(mine, wanted, options.rtol, where)
            if (options.edges and _is_shifted(mine, wanted)) or (
                options.tails and _is_other_tail(mine, wanted)
            ):
                raise Problem("values", where)
        except Problem as problem:
            problems.append(problem)
        else:
            if options.spelling:
                _compare_spelling(got, expected, where)
            return
    is_sorted = isinstance(expected, LABELLED) and expected.attrs.get(ORDERED)
    if is_sorted and same(got, _unordered(expected), options.rtol):
        raise Problem("row-order", where)
    raise problems[0]


def _unordered(table: Any) -> Any:
    free = table.copy()
    free.attrs.pop(ORDERED, None)
    return free


def _with_columns(options: CompareOptions, got: Any, expected: Any) -> Any:
    if not isinstance(got, pd.DataFrame) or not isinstance(expected, pd.DataFrame):
        return got
    if not options.own_columns and not options.unnamed:
        return got
    got = with_key_as(got, expected)
    extra = [name for name in got if plain(name) not in set(map(plain, expected))]
    lacking = [name for name in expected if plain(name) not in set(map(plain, got))]
    if len(extra) == len(lacking) and set(map(str, lacking)) <= set(options.unnamed):
        return got.rename(columns=dict(zip(extra, lacking)))  # noqa: B905
    return got.drop(columns=extra) if options.own_columns else got


def _forms(options: CompareOptions, got: Any, expected: Any) -> Iterator[tuple[Any, Any]]:
    if options.edges and not isinstance(got, Mapping):
        with suppress(Problem, TypeError, ValueError):
            if np.shape(got)[:1] != np.shape(expected)[:1]:
                got, expected = _trimmed(got), _trimmed(expected)
    yield got, expected
    steps: list[Any] = [_reordered] * (options.order in ("free", "ties"))
    steps += [_renumbered, _rows_matched][: 1 + (options.order == "free")] * options.clusters + [
        _flipped
    ] * options.signs
    for step in steps:
        with suppress(Problem, TypeError, ValueError, KeyError):  # it is not that kind of value
            yield from step(options, got, expected)


def _trimmed(value: Any) -> Any:
    """Without the rows at either end that have a gap."""
    whole = np.flatnonzero(pd.DataFrame(value).notna().all(axis=1))
    rows = slice(whole.min(), whole.max() + 1)
    return value.iloc[rows] if isinstance(value, LABELLED) else value[rows]


def _is_shifted(got: Any, expected: Any) -> bool:
    """Whether the same values stand at other dates."""
    dates = [getattr(each, "index", None) for each in (got, expected)]
    are_dates = all(isinstance(each, (pd.DatetimeIndex, pd.PeriodIndex)) for each in dates)
    return are_dates and not same_times(got.index.sort_values(), expected.index.sort_values())


def _is_other_tail(got: Any, expected: Any) -> bool:
    if not isinstance(expected, float) or not 0 < expected < 1e-4:
        return False
    mine = float(as_array(got))
    is_rounded = mine in [round(expected, decimals) for decimals in range(4, 17)]
    return not is_rounded and abs(mine - expected) > 0.05 * expected + 1e-15


def _reordered(options: CompareOptions, got: Any, expected: Any) -> Iterator[tuple[Any, Any]]:
    if options.order == "ties" and isinstance(expected, LABELLED):
        mine, wanted = pd.DataFrame(with_key_as(got, expected)), pd.DataFrame(expected)
        mine.columns = mine.columns if isinstance(expected, pd.DataFrame) else wanted.columns
        keys = [name for name, column in wanted.items() if _direction(column)]
        if any(_direction(mine[name]) == _direction(wanted[name]) for name in keys):
            yield got, _unordered(expected)
    elif options.order == "free" and isinstance(expected, pd.Series):
        if not isinstance(got, (*LABELLED, Mapping)):
            yield got, expected.sort_index()
    elif options.order == "free" and isinstance(expected, (list, np.ndarray)):
        names = {value for value in np.ravel(np.array(expected, object)) if isinstance(value, str)}
        if np.ndim(expected) == 1 and len(names) == len(expected) == len(got):
            yield got, names


def _direction(column: pd.Series) -> int:
    return int(column.is_monotonic_increasing) - int(column.is_monotonic_decreasing)


def _renumbered(_: CompareOptions, got: Any, expected: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(expected, pd.DataFrame) and isinstance(got, pd.DataFrame):
        renumbered = got.copy()
        for name in expected.select_dtypes("integer"):
            with suppress(ValueError):
                renumbered[name] = _as_numbered(got[name], expected[name])
        yield renumbered, expected
    else:
        yield _as_numbered(got, expected), expected


def _as_numbered(got: Any, expected: Any) -> np.ndarray:
    """The expected labels, if these make the same groups."""
    mine, wanted = as_array(got), as_array(expected)
    if mine.shape != wanted.shape or not len(set(mine)) == len(set(wanted)) < len(wanted) / 2:
        raise ValueError
    counts = pd.crosstab(mine, wanted)
    if min(counts.max(axis=axis).sum() for axis in (0, 1)) < AGREEMENT * len(wanted):
        raise ValueError
    return wanted


def _rows_matched(_: CompareOptions, got: Any, expected: Any) -> Iterator[tuple[Any, Any]]:
    """For what has a row for each cluster: its centre, its size or its profile."""
    if isinstance(expected, pd.DataFrame) and isinstance(got, pd.DataFrame):
        got = with_key_as(got, expected)[list(expected)]
    mine, wanted = as_array(got), as_array(expected)
    is_size = (
        wanted.ndim == 1 and (wanted == wanted.round()).all() and 2 * len(set(wanted)) > len(wanted)
    )
    if mine.shape == wanted.shape and (wanted.ndim == 2 or is_size) and len(wanted) <= 20:
        first, second = (rows.reshape(len(rows), 1, -1) for rows in (mine, wanted))
        nearest = np.abs(first - second.swapaxes(0, 1)).sum(axis=2).argmin(axis=0)
        yield (np.sort(mine), np.sort(wanted)) if is_size else (mine[nearest], wanted)


def _flipped(_: CompareOptions, got: Any, expected: Any) -> Iterator[tuple[Any, Any]]:
    mine, wanted = as_array(got), as_array(expected)
    if mine.shape == wanted.shape and wanted.ndim and wanted.min() < 0 < wanted.max():
        for axis in range(wanted.ndim):
            yield mine * np.sign((mine * wanted).sum(axis=axis, keepdims=True)), wanted


def _compare_spelling(got: Any, expected: Any, where: str) -> None:
    """Of values that are equal but for that. A figure or a date that is still text differs too."""
    if isinstance(expected, pd.DataFrame) and isinstance(got, pd.DataFrame):
        theirs = {plain(name): column for name, column in with_key_as(got, expected).items()}
        for name, column in expected.items():
            _compare_spelling(theirs[plain(name)], column, f"{where}[{name!r}]")
        return
    if isinstance(expected, pd.Series) and is_keyed(expected):
        got = with_key_as(got, expected)
    is_figure = not np.ndim(np.array(expected, object)) and not isinstance(expected, (str, set))
    if not is_figure and (odd := _texts(got) - _texts(expected)):
        code = "spelling" if _texts(expected) else "still-text"
        raise Problem(code, where, got=as_code(repr(min(odd))[:60]))


def _texts(value: Any) -> Counter[str]:
    value = list(value.values()) if isinstance(value, Mapping) else value
    members = value if isinstance(value, set) else np.ravel(np.array(value, object))
    return Counter(member for member in members if isinstance(member, str))
