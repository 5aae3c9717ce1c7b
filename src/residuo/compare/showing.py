"""Values as a student reads them, and inputs as code that they can paste."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd

from ..protocol.projections import Model, Opaque
from ..protocol.records import Raised

MOST_PASTED = 400  # numbers


def pasteable(value: Any) -> str:
    """Code for the value, with `np` and `pd` as usual. One that is too long is only shown."""
    code = _code(value) if getattr(value, "size", 0) <= MOST_PASTED else ""
    return code if 0 < len(code) <= 6000 else shown(value)


def _code(value: Any) -> str:
    if isinstance(value, (pd.DataFrame, pd.Series)):
        numbered = list(value.index) == list(range(len(value)))
        index = "" if numbered else f", index={_code(list(value.index))}"
        if isinstance(value, pd.Series):
            name = "" if value.name is None else f", name={_code(value.name)}"
            return f"pd.Series({_code(value.tolist())}{index}{name})"
        lines = "".join(f"    {_code(k)}: {_code(v.tolist())},\n" for k, v in value.items())
        return f"pd.DataFrame({{\n{lines}}}{index})"
    if isinstance(value, np.ndarray):
        rows = "".join(f"    {_code(row)},\n" for row in value.tolist()) if value.ndim > 1 else ""
        return f"np.array([\n{rows}])" if rows else f"np.array({_code(value.tolist())})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_code(k)}: {_code(v)}" for k, v in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        members = ", ".join(map(_code, value))
        return (
            f"[{members}]" if isinstance(value, list) else f"({members}{',' * (len(value) == 1)})"
        )
    if isinstance(value, (float, np.floating)):
        number = float(f"{value:.10g}")
        return repr(number) if math.isfinite(number) else f"float('{number}')"
    if isinstance(value, (pd.Timestamp, pd.Timedelta, pd.Period)) or value is pd.NaT:
        return f"pd.{value!r}"
    return repr(value.item() if isinstance(value, np.generic) else value)


def shown(value: Any, depth: int = 0) -> str:
    """A value as a student would want to see it: short, and to six significant digits."""
    if isinstance(value, Raised):
        return "—" if value.kind.startswith("limit-") else value.kind
    if isinstance(value, Opaque):
        return f"<{value.kind[:60]}>"
    if isinstance(value, Model):
        return f"{value.kind[:60]}({shown(value.coefficients)})"
    if isinstance(value, (pd.DataFrame, pd.Series)) and not depth:
        return pd.DataFrame(value).to_string(
            max_rows=8, max_cols=14, max_colwidth=24, float_format="{:.6g}".format
        )[:2000]
    if isinstance(value, (np.ndarray, pd.DataFrame, pd.Series)):
        array = np.asarray(value)
        value = array[(slice(13),) * min(array.ndim, 2)].tolist() if array.ndim < 3 else "…"
    if isinstance(value, (float, np.floating)):
        return f"{value:.6g}"
    if isinstance(value, (list, tuple, set, dict)):
        if depth > 2:
            return "…"
        members = sorted(value, key=str) if isinstance(value, set) else list(value)
        texts = [shown(member, depth + 1) for member in members[:12]]
        if isinstance(value, dict):
            texts = [f"{text}: {shown(value[key], depth + 1)}" for text, key in zip(texts, members)]  # noqa: B905
        brackets = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
        return (brackets[0] + ", ".join(texts + ["…"] * (len(members) > 12)) + brackets[1])[:2000]
    return repr(value)[:200]
