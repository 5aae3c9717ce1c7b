"""The ways of pandas 0, 1 and 2 that take more than a name or an argument to bring back."""

import functools
import re
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import DataFrameGroupBy

from .meaning import WHOLE_TABLE_STATISTICS

FREQUENCIES = {"M": "ME", "Q": "QE", "Y": "YE", "A": "YE", "H": "h", "T": "min", "S": "s"}
# pandas 1 left out the columns for which these could not be computed.
STATISTICS = "corr cov max mean median min prod quantile sem skew std sum var"
# Since pandas 2, `value_counts` gives its result one of these names.
NAMES_OF_COUNTS = re.compile(r"""['"](count|proportion)['"]""")


def imitate_older_pandas(code: str) -> None:
    """`code` is the whole notebook's."""
    pd.set_option("future.infer_string", False)
    pd.Series.__getitem__ = _also_by_position(pd.Series.__getitem__)
    for table in pd.Series, pd.DataFrame:
        table.resample = _with_old_frequencies(table.resample)
        table.fillna = _with_fill_method(table.fillna)
        table.replace = _with_types_inferred(table.replace)
    pd.DataFrame.drop = _ignoring_axis(pd.DataFrame.drop)
    for name in WHOLE_TABLE_STATISTICS:
        setattr(pd.DataFrame, name, _by_column(getattr(pd.DataFrame, name)))
    pd.get_dummies = functools.partial(pd.get_dummies, dtype=np.uint8)
    if not NAMES_OF_COUNTS.search(code):
        pd.Series.value_counts = _named_as_its_column(pd.Series.value_counts)
    _imitate_pandas_1()


def _imitate_pandas_1() -> None:
    """Each of these takes effect only where today's pandas would raise."""
    for table in pd.DataFrame, DataFrameGroupBy:
        for name in STATISTICS.split():
            setattr(table, name, _skipping_text(getattr(table, name)))
    for table in pd.Series, pd.DataFrame:
        table.append = _append
        table.ix = property(LabelsOrPositions)
    pd.Series.__float__ = lambda column: float(column.item())
    pd.Series.__int__ = lambda column: int(column.item())
    DataFrameGroupBy.get_group = _also_by_bare_key(DataFrameGroupBy.get_group)
    DataFrameGroupBy.__getitem__ = _also_by_tuple(DataFrameGroupBy.__getitem__)
    pd.Index.name = pd.Index.name.deleter(lambda index: setattr(index, "name", None))


class LabelsOrPositions:
    """The `.ix` indexer. It took whole numbers for positions on an axis that had other labels."""

    def __init__(self, table: Any) -> None:
        self.table = table

    def __getitem__(self, key: Any) -> Any:
        return self.table.loc[self._labels(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.table.loc[self._labels(key)] = value

    def _labels(self, key: Any) -> Any:
        if isinstance(key, tuple):
            return tuple(map(_as_labels, key, self.table.axes))
        return _as_labels(key, self.table.index)


def _as_labels(key: Any, axis: pd.Index) -> Any:
    ends = [key.start, key.stop] if isinstance(key, slice) else key
    are_whole = pd.api.types.infer_dtype(np.ravel(ends), skipna=True) == "integer"
    return axis[key] if are_whole and axis.dtype.kind not in "iuf" else key


def _named_as_its_column(value_counts: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(value_counts)
    def counted(column: pd.Series, *args: Any, **options: Any) -> Any:
        counts = value_counts(column, *args, **options)
        is_students = sys._getframe(1).f_code.co_filename.startswith("<cell")
        return counts.rename(column.name).rename_axis(None) if is_students else counts

    return counted


def _by_column(statistic: Callable[..., Any]) -> Callable[..., Any]:
    """NumPy's functions ask with `axis=None`, which pandas 1 took for each column."""

    @functools.wraps(statistic)
    def computed(table: pd.DataFrame, *args: Any, **options: Any) -> Any:
        if "out" in options and options.get("axis") is None:
            options["axis"] = 0
        return statistic(table, *args, **options)

    return computed


def _also_by_tuple(select: Callable[..., Any]) -> Callable[..., Any]:
    """`groups["a", "b"]` meant `groups[["a", "b"]]`."""

    def selected(groups: Any, key: Any) -> Any:
        is_several = isinstance(key, tuple) and key not in groups.obj.columns
        return select(groups, list(key) if is_several else key)

    return selected


def _also_by_position(get: Callable[..., Any]) -> Callable[..., Any]:
    def get_item(series: pd.Series, key: Any) -> Any:
        if isinstance(key, tuple) and any(part is None for part in key):
            return series.to_numpy()[key]  # as in `series[:, np.newaxis]`
        try:
            return get(series, key)
        except KeyError:
            if series.index.dtype.kind in "iuf" or np.asarray(key).dtype.kind not in "iu":
                raise
            return series.iloc[key]

    return get_item


def _skipping_text(statistic: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(statistic)
    def computed(table: Any, *args: Any, **options: Any) -> Any:
        try:
            return statistic(table, *args, **options)
        except (TypeError, ValueError):
            return statistic(table, *args, **{"numeric_only": True, **options})

    return computed


def _append(table: Any, other: Any, ignore_index: bool = False, sort: bool = False) -> Any:
    """A table takes rows, as dicts or Series, or other tables. A Series takes other Series."""
    parts = other if isinstance(other, list) else [other]
    if isinstance(table, pd.DataFrame):
        parts = [part if isinstance(part, pd.DataFrame) else pd.DataFrame([part]) for part in parts]
    if not len(table):  # its columns have no type yet, and must not decide that of the others
        table = table.astype(parts[0].dtypes if table.ndim == 1 else _shared_types(table, parts[0]))
    return pd.concat([table, *parts], ignore_index=ignore_index, sort=sort)


def _shared_types(table: pd.DataFrame, other: pd.DataFrame) -> dict[Any, Any]:
    return {name: dtype for name, dtype in other.dtypes.items() if name in table}


def _also_by_bare_key(get_group: Callable[..., Any]) -> Callable[..., Any]:
    """After `groupby(["sex"])`, a group's key was "F", and is now `("F",)`."""

    @functools.wraps(get_group)
    def group(groups: Any, key: Any) -> Any:
        try:
            return get_group(groups, key)
        except KeyError:
            return get_group(groups, (key,))

    return group


def _with_old_frequencies(resample: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(resample)
    def resampled(table: Any, rule: Any, *args: Any, **options: Any) -> Any:
        if isinstance(rule, str):
            rule = re.sub(r"^(\d*)([MQYAHTS])$", lambda m: m[1] + FREQUENCIES[m[2]], rule)
        return resample(table, rule, *args, **options)

    return resampled


def _with_types_inferred(replace: Callable[..., Any]) -> Callable[..., Any]:
    """A column of text became one of numbers once all its values were replaced with numbers."""

    @functools.wraps(replace)
    def replaced(table: Any, *args: Any, **options: Any) -> Any:
        result = replace(table, *args, **options)
        if not options.get("inplace"):
            return result.infer_objects()
        if isinstance(table, pd.DataFrame):
            for place, (_, column) in enumerate(table.infer_objects().items()):
                table.isetitem(place, column)
        return result

    return replaced


def _ignoring_axis(drop: Callable[..., Any]) -> Callable[..., Any]:
    """`drop(columns="x", axis=1)` says the same thing twice, which was allowed."""

    @functools.wraps(drop)
    def dropped(table: pd.DataFrame, *args: Any, **options: Any) -> Any:
        if options.keys() & {"columns", "index"}:
            options.pop("axis", None)
        return drop(table, *args, **options)

    return dropped


def _with_fill_method(fillna: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(fillna)
    def filled(table: Any, *args: Any, method: str | None = None, **options: Any) -> Any:
        if method is None:
            return fillna(table, *args, **options)
        return (table.ffill if method in ("ffill", "pad") else table.bfill)(**options)

    return filled
