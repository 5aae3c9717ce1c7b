"""Putting a value together from the tag and the parts that `parts` made of it.

The parts come from the student's process, so each builder raises on any that pandas, NumPy or the
comparison would later choke on.
"""

from __future__ import annotations

import base64
import datetime
import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from . import limits
from .parts import DTYPES
from .projections import Named

FIRST_DAY, LAST_DAY = np.datetime64("0001-01-01", "us"), np.datetime64("9999-12-31", "us")


def _require(condition: Any) -> None:
    if not condition:
        raise ValueError


def _integer(digits: str) -> int:
    number = int(digits, 16)
    _require(number.bit_length() <= limits.MAX_INTEGER_BITS)
    return number


def _as_keys(keys: Sequence[Any]) -> Sequence[Any]:
    """The same keys, if they are hashable and were not chosen to collide."""
    counts = Counter(map(hash, keys))
    _require(max(counts.values(), default=0) <= limits.MAX_SAME_HASH)
    return keys


def _dict(*parts: Any) -> dict[Any, Any]:
    keys, values = parts[::2], parts[1::2]
    _require(len(keys) == len(values))
    return dict(zip(_as_keys(keys), values))  # noqa: B905


def _named(fields: tuple[str, ...], *parts: Any) -> Named:
    _require(isinstance(fields, tuple) and all(isinstance(name, str) for name in fields))
    return Named.of(fields, parts)


def _array(shape: tuple[int, ...], kind: str, content: str) -> np.ndarray:
    flat = np.frombuffer(base64.b64decode(content), DTYPES[kind])
    if kind == "M":
        _require(not ((flat < FIRST_DAY) | (flat > LAST_DAY)).any())
    if kind == "b":
        flat = flat.view(np.uint8) != 0
    return _shaped(flat.copy(), shape)


def _objects(shape: tuple[int, ...], *parts: Any) -> np.ndarray:
    return _shaped(np.fromiter(parts, object, len(parts)), shape)


def _shaped(flat: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    _require(isinstance(shape, tuple) and len(shape) <= limits.MAX_AXES)
    _require(all(isinstance(length, int) and length >= 0 for length in shape))
    # An empty array costs no bytes, whatever its other axes claim.
    _require(math.prod(max(length, 1) for length in shape) <= limits.MAX_NUMBERS)
    return flat.reshape(shape)


def _period(ordinal: int, unit: str) -> pd.Period:
    period = pd.Period(ordinal=int(ordinal), freq=unit[:12])
    _require(abs(ordinal) < 2**62 and 1 <= period.year <= 9999)
    return period


def _index(labels: np.ndarray, *names: Any) -> pd.Index:
    _require(isinstance(labels, np.ndarray) and labels.ndim == 1)
    _require(1 <= len(names) <= limits.MAX_LEVELS)
    if labels.dtype == object:
        hash(tuple(labels))  # raises for a list or a table, which cannot be a label
    if len(names) > 1:
        _require(all(isinstance(label, tuple) and len(label) == len(names) for label in labels))
        return pd.MultiIndex.from_tuples(list(labels), names=names)
    if labels.dtype.kind == "M":
        return pd.DatetimeIndex(labels, freq="infer", name=names[0])
    are_times = len(labels) and isinstance(labels[0], (pd.Period, pd.Timestamp))
    return pd.Index(list(labels) if are_times else labels, name=names[0], tupleize_cols=False)


def _column(values: Any, length: int) -> Any:
    is_flat_array = isinstance(values, np.ndarray) and values.ndim == 1
    _require((is_flat_array or isinstance(values, list)) and len(values) == length)
    return values


def _series(labels: tuple[Any, ...], name: Any, values: Any) -> pd.Series:
    index = _index(*labels)
    return pd.Series(_column(values, len(index)), index, name=name)


def _table(labels: tuple[Any, ...], names: tuple[Any, ...], *columns: Any) -> pd.DataFrame:
    index = _index(*labels)
    _require(len(columns) <= limits.MAX_COLUMNS and len(columns) * len(index) <= limits.MAX_NUMBERS)
    by_place = {place: _column(column, len(index)) for place, column in enumerate(columns)}
    table = pd.DataFrame(by_place, index=pd.RangeIndex(len(index)))
    table.index, table.columns = index, _index(*names)
    return table


BUILDERS: dict[str, Callable[..., Any]] = {
    "list": lambda *parts: list(parts),
    "tuple": lambda *parts: parts,
    "set": lambda *parts: set(_as_keys(parts)),
    "dict": _dict,
    "named": _named,
    "integer": _integer,
    "array": _array,
    "objects": _objects,
    "moment": pd.Timestamp.fromisoformat,
    "day": datetime.date.fromisoformat,
    "duration": lambda microseconds: pd.Timedelta(microseconds=float(microseconds)),
    "period": _period,
    "series": _series,
    "table": _table,
}
