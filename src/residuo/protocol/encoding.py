"""Python values as tagged JSON, and back. Decoding builds plain data only, within fixed limits."""

from __future__ import annotations

import base64
import dataclasses
import datetime
import itertools
import json
import math
import numbers
from collections.abc import Callable, Iterator, Mapping, MappingView
from decimal import Decimal
from functools import cache
from types import SimpleNamespace
from typing import Any, get_args, get_type_hints

import numpy as np
import pandas as pd

from . import records
from .models import project_model
from .projections import Model, Named, Opaque, Panel

MAX_BYTES = 16_000_000
MAX_DEPTH = 20
MAX_ITEMS = 250_000  # Python objects; the numbers of an array count as one
MAX_COLUMNS = 2_000
MAX_NUMBERS = 1_000_000  # in one array
RECORDS = {
    record.__name__: record
    for record in (Model, Opaque, Panel, *vars(records).values())
    if dataclasses.is_dataclass(record)
}
COMPOUND = {list, dict, np.ndarray, pd.Series, pd.DataFrame, *RECORDS.values()}  # the commonest
DTYPES = {"b": "?", "i": "<i8", "u": "<u8", "f": "<f8", "M": "<M8[us]", "m": "<m8[us]"}


class TooBig(Exception):
    """The value is past the limits of size or nesting."""


class Malformed(Exception):
    """The bytes are not something that `encode` writes."""


def encode(value: Any, features: Callable[[], Any] = lambda: None) -> str:
    """`features` gives what a scikit-learn model inside `value` was fitted on, if that is known."""
    text = json.dumps(_Encoder(features).tree(value, 0), separators=(",", ":"))
    if len(text) > MAX_BYTES:
        raise TooBig
    return text


def decode(text: str | bytes) -> Any:
    try:
        if len(text) > MAX_BYTES:
            raise TooBig
        return _Decoder().value(json.loads(text), 0)
    except Exception as error:
        raise Malformed(type(error).__name__) from error


def as_text(value: Any, limit: int = MAX_BYTES) -> str:
    """Bounded text that any file can hold: lone surrogates and NULs are replaced."""
    return str(value)[:limit].encode(errors="replace").decode().replace("\0", "?")


class _Budget:
    left = MAX_ITEMS

    def spend(self, depth: int) -> None:
        self.left -= 1
        if self.left < 0 or depth > MAX_DEPTH:
            raise TooBig


class _Encoder(_Budget):
    def __init__(self, features: Callable[[], Any]) -> None:
        self.features = features

    def tree(self, value: Any, depth: int) -> Any:
        self.spend(depth)
        if type(value) in (float, bool) or (type(value) is str and len(value) <= MAX_BYTES):
            return value
        if type(value) is tuple:
            return ["tuple", *[self.tree(part, depth + 1) for part in value]]
        if type(value) is int and abs(value) < 2**64:
            return value
        if type(value) in COMPOUND:
            return self.tagged(value, depth)
        if value is None or value is pd.NA or value is pd.NaT:
            return None
        if isinstance(value, (np.datetime64, np.timedelta64)):
            return self.tree(pd.Series([value])[0], depth)
        if isinstance(value, pd.Interval):
            return str(value)
        if isinstance(value, (bool, np.bool_)):
            return bool(value)
        if isinstance(value, str):
            if len(value) > MAX_BYTES:
                raise TooBig
            return str(value)
        if isinstance(value, numbers.Integral) and abs(int(value)) < 2**64:
            return int(value)
        if isinstance(value, (numbers.Real, Decimal)):
            return float(value)
        return self.tagged(value, depth)

    def tagged(self, value: Any, depth: int) -> list[Any]:
        tag, parts = self.parts(value)
        return [tag, *[self.tree(part, depth + 1) for part in parts]]

    def parts(self, value: Any) -> tuple[str, Any]:
        if type(value) in RECORDS.values():
            return type(value).__name__, vars(value).values()
        if type(value) is np.ndarray:
            return _array(value)
        if isinstance(value, datetime.date):
            return "moment" if isinstance(value, datetime.datetime) else "day", [value.isoformat()]
        if isinstance(value, datetime.timedelta):
            return "duration", [value / datetime.timedelta(microseconds=1)]
        if isinstance(value, pd.Period):
            return "period", (value.ordinal, value.freqstr)
        if isinstance(value, pd.DataFrame):
            if value.shape[1] > MAX_COLUMNS or value.size > MAX_NUMBERS:
                raise TooBig
            columns = (_column(column) for _, column in value.items())
            return "table", (_labels(value.index), _labels(value.columns), *columns)
        if isinstance(value, pd.Series):
            return "series", (_labels(value.index), value.name, _column(value))
        if isinstance(value, (pd.Index, pd.api.extensions.ExtensionArray)):
            value = value.to_numpy()
        elif hasattr(value, "toarray") and math.prod(value.shape) <= MAX_NUMBERS:
            value = value.toarray()
        if isinstance(value, np.ndarray):
            return _array(value)
        if isinstance(value, tuple):
            fields = value.fields if isinstance(value, Named) else getattr(value, "_fields", ())
            return ("named", (tuple(fields), *value)) if fields else ("tuple", value)
        if isinstance(value, (list, range, Iterator, MappingView)):
            return "list", value
        if isinstance(value, (set, frozenset)):
            return "set", value
        if isinstance(value, SimpleNamespace) or dataclasses.is_dataclass(type(value)):
            value = getattr(value, "__dict__", value)
        if type(value).__name__ == "DecomposeResult":  # of a series, by statsmodels
            value = {part: getattr(value, part) for part in ("trend", "seasonal", "resid")}
        if isinstance(value, Mapping):
            return "dict", itertools.chain.from_iterable(value.items())
        return self.parts(project_model(value, self.features) or Opaque.of(value))


def _labels(index: pd.Index) -> tuple[Any, ...]:
    return index, *index.names


def _column(column: pd.Series) -> Any:
    """Nullable numbers become floats with NaN; what is not a number becomes a list."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in DTYPES:
        return column.to_numpy()
    if column.dtype.kind in "biuf":
        return column.to_numpy(dtype=float, na_value=np.nan)
    return column.tolist()


def _array(array: np.ndarray) -> tuple[str, Any]:
    if array.size > MAX_NUMBERS:
        raise TooBig
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array.astype(float), np.nan)
    array, kind = np.asarray(array), array.dtype.kind
    if kind not in DTYPES:
        return "objects", (array.shape, *array.ravel().tolist())
    return "array", (
        array.shape,
        kind,
        base64.b64encode(array.astype(DTYPES[kind]).tobytes()).decode(),
    )


class _Decoder(_Budget):
    def value(self, tree: Any, depth: int) -> Any:
        self.spend(depth)
        if isinstance(tree, str):
            return tree if tree.isascii() and "\0" not in tree else as_text(tree)
        if isinstance(tree, dict) or (isinstance(tree, int) and abs(tree) >= 2**64):
            raise TypeError
        if not isinstance(tree, list):
            return tree
        tag, parts = tree[0], [self.value(part, depth + 1) for part in tree[1:]]
        if tag in RECORDS:
            if not all(map(_fits, parts, _hints(tag))):
                raise TypeError
            return RECORDS[tag](*parts)
        return _BUILDERS[tag](*parts)


@cache
def _hints(record: str) -> list[tuple[Any, bool]]:
    """Each field's type, and whether it is a tuple of such."""
    hints = get_type_hints(RECORDS[record]).values()
    return [(get_args(hint)[0], True) if get_args(hint) else (hint, False) for hint in hints]


def _fits(value: Any, hint: tuple[Any, bool]) -> bool:
    kind, several = hint
    if several:
        return isinstance(value, tuple) and all(_fits(member, (kind, False)) for member in value)
    return isinstance(value, kind) and (kind is not np.ndarray or value.dtype == float)


def _shaped(flat: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    # An empty array costs no bytes, whatever its other axes claim.
    if len(shape) > 8 or math.prod(max(int(length), 1) for length in shape) > MAX_NUMBERS:
        raise TooBig
    return flat.reshape(shape)


def _index(labels: np.ndarray, *names: Any) -> pd.Index:
    if len(names) > 1:
        return pd.MultiIndex.from_tuples(list(labels), names=names)
    if labels.dtype.kind == "M":
        return pd.DatetimeIndex(labels, freq="infer", name=names[0])
    timed = len(labels) and isinstance(labels[0], (pd.Period, pd.Timestamp))
    return pd.Index(list(labels) if timed else labels, name=names[0], tupleize_cols=False)


def _series(index: tuple[Any, ...], name: Any, values: Any) -> pd.Series:
    if len(values) != len(index[0]):
        raise ValueError
    return pd.Series(values, _index(*index), name=name)


def _table(index: tuple[Any, ...], names: tuple[Any, ...], *columns: Any) -> pd.DataFrame:
    if len(columns) > MAX_COLUMNS or any(len(column) != len(index[0]) for column in columns):
        raise ValueError
    table = pd.DataFrame(dict(enumerate(columns)), index=pd.RangeIndex(len(index[0])))
    table.index, table.columns = _index(*index), _index(*names)
    return table


_BUILDERS: dict[str, Any] = {
    "list": lambda *parts: list(parts),
    "tuple": lambda *parts: parts,
    "set": lambda *parts: set(parts),
    "dict": lambda *parts: {parts[i]: parts[i + 1] for i in range(0, len(parts), 2)},
    "named": lambda fields, *parts: Named.of(fields, parts),
    "array": lambda shape, kind, data: _shaped(
        np.frombuffer(base64.b64decode(data), DTYPES[kind]).copy(), shape
    ),
    "objects": lambda shape, *parts: _shaped(np.fromiter(parts, object, len(parts)), shape),
    "moment": pd.Timestamp.fromisoformat,
    "day": datetime.date.fromisoformat,
    "duration": lambda microseconds: pd.Timedelta(microseconds=float(microseconds)),
    "period": lambda ordinal, unit: pd.Period(ordinal=int(ordinal), freq=unit[:12]),
    "series": _series,
    "table": _table,
}
