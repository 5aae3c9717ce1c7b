"""Unpacking an answer from whichever ordinary container holds it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..protocol.projections import Model, Named, Opaque
from .dates import TIMES
from .labels import plain, quoted
from .problems import Problem


def items(value: Any, where: str = "") -> list[Any]:
    """The members of a collection; a lone text or number is its only member."""
    if isinstance(value, (str, int, float, *TIMES)):
        return [value]
    if isinstance(value, (np.ndarray, pd.Series)):
        return np.ravel(value).tolist()
    if isinstance(value, (list, tuple, set, frozenset)):
        return list(value)
    raise wrong_kind("text", value, where)


def as_array(value: Any, where: str = "") -> np.ndarray:
    """The numbers in any ordinary container, as floats, without axes of length one."""
    if value is None or isinstance(value, (str, Mapping, Model, Opaque)):
        raise wrong_kind("numbers", value, where)
    if isinstance(value, (list, tuple)) and any(np.ndim(v) for v in value if hasattr(v, "ndim")):
        value = [as_array(item, where) for item in value]
    try:
        array = np.asarray(value)
        if array.dtype.kind in "UScMm":
            raise wrong_kind("numbers", value, where)
        return array.astype(float).squeeze()
    except (TypeError, ValueError, OverflowError):
        raise wrong_kind("numbers", value, where) from None


def as_mapping(value: Any, keys: Iterable[Any], where: str = "") -> dict[Any, Any]:
    """The values under `keys`, in any letter case. Other keys are left out."""
    found = labelled(value)
    if found is None:
        raise wrong_kind("mapping", value, where)
    keys = list(keys)
    missing = [key for key in keys if plain(key) not in found]
    if missing:
        raise Problem("keys", where, missing=quoted(missing))
    return {key: found[plain(key)] for key in keys}


def as_parts(value: Any, names: Sequence[str], where: str = "") -> list[Any]:
    """The parts of a tuple-like answer: by name where it has these names, else in order."""
    found = labelled(value) or {}
    if all(plain(name) in found for name in names):
        return [found[plain(name)] for name in names]
    if isinstance(value, Mapping):
        value = list(value.values())
    elif isinstance(value, (np.ndarray, pd.Series, pd.DataFrame)):
        value = np.atleast_1d(np.asarray(value).squeeze())
    elif not isinstance(value, (list, tuple)):
        if not isinstance(value, (int, float)):
            raise wrong_kind("parts", value, where)
        value = [value]
    if len(value) != len(names):
        raise Problem("count", where, got=len(value), expected=len(names))
    return list(value)


def labelled(value: Any) -> dict[str, Any] | None:
    if isinstance(value, pd.DataFrame) and 1 in value.shape:
        value = value.iloc[0] if len(value) == 1 else value.iloc[:, 0]
    if isinstance(value, Named):
        value = dict(zip(value.fields, value))  # noqa: B905
    if isinstance(value, (Mapping, pd.Series, pd.DataFrame)):
        return {plain(key): item for key, item in value.items()}
    return None


def wrong_kind(wanted: str, value: Any, where: str) -> Problem:
    kind = value.kind if isinstance(value, (Model, Opaque)) else type(value).__name__
    return Problem(f"kind-{wanted}", where, got={"NoneType": "None"}.get(kind, kind))
