"""Values as a student reads them, and inputs as code that they can paste."""

from __future__ import annotations

import math
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..protocol.projections import Model, Opaque
from ..protocol.records import Raised
from ..protocol.spreads import Spread
from .containers import kind_of

MOST_PASTED = 400  # numbers
LONGEST_PASTED = 6000  # characters
MOST_SHOWN = 12  # members of one collection
LONGEST_SHOWN = 2000  # characters


def pasteable(value: Any) -> str:
    """Code for the value, with `np` and `pd` as usual. One that is too long is only shown."""
    if getattr(value, "size", 0) > MOST_PASTED:
        return shown(value)
    code = _code(value)
    return code if len(code) <= LONGEST_PASTED else shown(value)


def _code(value: Any) -> str:
    if isinstance(value, (pd.DataFrame, pd.Series)):
        return _table_code(value)
    if isinstance(value, np.ndarray):
        return _array_code(value)
    if isinstance(value, dict):
        entries = (f"{_code(key)}: {_code(member)}" for key, member in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_code, value)) + "]"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(_code, value)) + (",)" if len(value) == 1 else ")")
    return _scalar_code(value)


def _table_code(value: pd.DataFrame | pd.Series) -> str:
    labels = list(value.index)
    index = "" if labels == list(range(len(value))) else f", index={_code(labels)}"
    if isinstance(value, pd.Series):
        name = "" if value.name is None else f", name={_code(value.name)}"
        return f"pd.Series({_code(value.tolist())}{index}{name})"
    lines = [f"    {_code(name)}: {_code(column.tolist())},\n" for name, column in value.items()]
    return "pd.DataFrame({\n" + "".join(lines) + "}" + index + ")"


def _array_code(array: np.ndarray) -> str:
    if array.ndim < 2 or not array.size:
        return f"np.array({_code(array.tolist())})"
    lines = [f"    {_code(row)},\n" for row in array.tolist()]
    return "np.array([\n" + "".join(lines) + "])"


def _scalar_code(value: Any) -> str:
    if isinstance(value, (float, np.floating)):
        number = float(value) if _is_whole(value) else float(f"{value:.10g}")
        return repr(number) if math.isfinite(number) else f"float('{number}')"
    if isinstance(value, (pd.Timestamp, pd.Timedelta, pd.Period)) or value is pd.NaT:
        return f"pd.{value!r}"
    return repr(value.item() if isinstance(value, np.generic) else value)


def shown(value: Any, depth: int = 0) -> str:
    """A value as a student would want to see it: short, and to six significant digits."""
    if isinstance(value, Raised):
        return "—" if value.kind.startswith("limit-") else value.kind[:60]
    if isinstance(value, Spread):
        return f"≈ {shown(value.example, depth)}"
    if isinstance(value, Opaque):
        return f"<{kind_of(value)}>"
    if isinstance(value, Model):
        return f"{kind_of(value)}({shown(value.coefficients)})"
    if isinstance(value, (pd.DataFrame, pd.Series)) and not depth:
        return _table_shown(pd.DataFrame(value))
    if isinstance(value, (np.ndarray, pd.DataFrame, pd.Series)):
        value = _first_members(value)
    if isinstance(value, (float, np.floating)):
        return _number_shown(value)
    if isinstance(value, (list, tuple, set, dict)):
        return _collection_shown(value, depth) if depth <= 2 else "…"
    return repr(value)[:200]


def _number_shown(number: Any) -> str:
    """A whole number keeps every digit, because every digit of it counts."""
    return f"{number:.0f}" if _is_whole(number) else f"{number:.6g}"


def _is_whole(number: Any) -> bool:
    return float(number).is_integer() and abs(number) < 1e15


def _table_shown(table: pd.DataFrame) -> str:
    text = table.to_string(max_rows=8, max_cols=14, max_colwidth=24, float_format=_number_shown)
    return text[:LONGEST_SHOWN]


def _first_members(value: Any) -> Any:
    """Those of an array that will be shown, and one more to tell that it goes on."""
    if value.ndim > 2:
        return "…"
    corner = (slice(MOST_SHOWN + 1),) * value.ndim
    if isinstance(value, np.ndarray):
        return value[(*corner, ...)].tolist()
    return value.iloc[corner].to_numpy().tolist()


def _collection_shown(value: Any, depth: int) -> str:
    members = sorted(value, key=str) if isinstance(value, set) else value
    texts = []
    for member in islice(members, MOST_SHOWN):
        text = shown(member, depth + 1)
        if isinstance(value, dict):
            text += f": {shown(value[member], depth + 1)}"
        texts.append(text)
    if len(value) > MOST_SHOWN:
        texts.append("…")
    if isinstance(value, list):
        opening, closing = "[", "]"
    elif isinstance(value, tuple):
        opening, closing = "(", ")"
    else:
        opening, closing = "{", "}"
    return (opening + ", ".join(texts) + closing)[:LONGEST_SHOWN]
