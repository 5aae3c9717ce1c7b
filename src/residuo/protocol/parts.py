"""Taking a container, a date or a library's object apart, into a tag and its parts.

`builders` puts them together again. This side runs in the student's process.
"""

from __future__ import annotations

import base64
import dataclasses
import datetime
import itertools
import math
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from .limits import MAX_AXES, MAX_COLUMNS, MAX_INTEGER_BITS, MAX_NUMBERS, TooBig
from .models import libraries_of
from .projections import Named

Tagged = tuple[str, Iterable[Any]]
DTYPES = {"b": "?", "i": "<i8", "u": "<u8", "f": "<f8", "M": "<M8[us]", "m": "<m8[us]"}


def taken_apart(value: Any) -> Tagged | None:
    """None for an object that is not plain data, and does not convert to it."""
    if type(value) not in (list, dict, np.ndarray, pd.Series, pd.DataFrame):
        value = _converted(value)
    if isinstance(value, np.ndarray):
        return _array(value)
    if isinstance(value, pd.DataFrame):
        return _table(value)
    if isinstance(value, pd.Series):
        return "series", (_labels(value.index), value.name, _column(value))
    return _collection(value) or _single(value)


def _converted(value: Any) -> Any:
    """The ordinary container that holds the same data, or the value itself."""
    if isinstance(value, (pd.Index, pd.api.extensions.ExtensionArray)):
        return value.to_numpy()
    if "polars" in libraries_of(value):
        return from_polars(value)
    if type(value).__name__ == "Styler" and "pandas" in libraries_of(value):
        return _styled_table(value)
    if hasattr(type(value), "toarray"):  # a sparse matrix
        _check_size(value.shape)
        return value.toarray()
    if isinstance(value, SimpleNamespace) or dataclasses.is_dataclass(type(value)):
        return getattr(value, "__dict__", value)
    if type(value).__name__ == "DecomposeResult":  # of a series, by statsmodels
        return {part: getattr(value, part) for part in ("trend", "seasonal", "resid")}
    return value


def _styled_table(styler: Any) -> pd.DataFrame:
    """The table behind `df.style`. Percentages are taken as shown, since 0.84 may show as 84%."""
    table = styler.data.copy()
    formats = getattr(styler, "_display_funcs", {})  # pandas has no public way to ask for them
    for place, (_, column) in enumerate(styler.data.items()):
        shown = [str(formats.get((row, place), str)(cell)) for row, cell in enumerate(column)]
        if column.dtype.kind == "f" and any(text.endswith("%") for text in shown):
            table.isetitem(place, shown)
    return table


def from_polars(value: Any) -> Any:
    """A table or a column of polars as one of pandas. Anything else is left alone.

    It goes by way of lists, because polars' own `to_pandas` needs pyarrow.
    """
    if "polars" not in libraries_of(value):
        return value
    classes = {base.__name__ for base in type(value).__mro__}
    if "LazyFrame" in classes:
        return from_polars(value.head(MAX_NUMBERS + 1).collect())
    if "DataFrame" in classes:
        _check_size(value.shape)
        return pd.DataFrame(value.to_dict(as_series=False))
    if "Series" in classes:
        _check_size(value.shape)
        return pd.Series(value.to_list(), name=value.name or None)
    return value


def _check_size(shape: tuple[int, ...]) -> None:
    if math.prod(shape) > MAX_NUMBERS or len(shape) > MAX_AXES:
        raise TooBig


def _collection(value: Any) -> Tagged | None:
    if isinstance(value, tuple):
        fields = value.fields if isinstance(value, Named) else getattr(value, "_fields", ())
        return ("named", (tuple(fields), *value)) if fields else ("tuple", value)
    if isinstance(value, (list, range, Iterator, KeysView, ValuesView, ItemsView)):
        return "list", value
    if isinstance(value, (set, frozenset)):
        return "set", value
    if isinstance(value, Mapping):
        entries = ((_key(key), member) for key, member in value.items())
        return "dict", itertools.chain.from_iterable(entries)
    return None


def _key(key: Any) -> Any:
    """Sympy gives a solution by symbol, which is as good as by name."""
    return key if type(key) is str or "sympy" not in libraries_of(key) else str(key)


def _single(value: Any) -> Tagged | None:
    """One value of a kind that JSON lacks."""
    if isinstance(value, int):
        if value.bit_length() > MAX_INTEGER_BITS:
            raise TooBig
        return "integer", [hex(value)]
    if isinstance(value, datetime.datetime):
        return "moment", [value.isoformat()]
    if isinstance(value, datetime.date):
        return "day", [value.isoformat()]
    if isinstance(value, datetime.timedelta):
        return "duration", [value / datetime.timedelta(microseconds=1)]
    if isinstance(value, pd.Period):
        return "period", (value.ordinal, value.freqstr)
    return None


def _table(table: pd.DataFrame) -> Tagged:
    _check_size(table.shape)
    if table.shape[1] > MAX_COLUMNS:
        raise TooBig
    columns = [_column(column) for _, column in table.items()]
    return "table", (_labels(table.index), _labels(table.columns), *columns)


def _labels(index: pd.Index) -> tuple[Any, ...]:
    return index, *index.names


def _column(column: pd.Series) -> Any:
    """Nullable numbers become floats with NaN; what is not a number becomes a list."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in DTYPES:
        return column.to_numpy()
    if column.dtype.kind not in "biuf":
        return column.tolist()
    numbers = column.to_numpy(dtype=float, na_value=np.nan)
    loses_digits = column.dtype.kind in "iu" and (np.abs(numbers) >= 2**53).any()
    return column.to_numpy(dtype=object, na_value=None) if loses_digits else numbers


def _array(array: np.ndarray) -> Tagged:
    _check_size(array.shape)
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array.astype(float), np.nan)
    array = np.asarray(array)
    kind = array.dtype.kind
    if kind not in DTYPES:
        return "objects", (array.shape, *array.ravel().tolist())
    content = base64.b64encode(array.astype(DTYPES[kind]).tobytes()).decode()
    return "array", (array.shape, kind, content)
