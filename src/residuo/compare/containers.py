"""Unpacking an answer from whichever ordinary container holds it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..protocol.projections import Model, Named, Opaque
from .dates import TIMES
from .labels import places_of, quoted
from .problems import Problem

ARRAYS = (np.ndarray, pd.Series, pd.DataFrame)


def items(value: Any, where: str = "") -> list[Any]:
    """The members of a collection; a lone text or number is its only member."""
    if isinstance(value, (str, int, float, np.generic, *TIMES)):
        return [value]
    is_one_column = isinstance(value, pd.DataFrame) and value.shape[1] == 1
    if is_one_column or isinstance(value, (np.ndarray, pd.Series)):
        return np.ravel(value).tolist()
    if isinstance(value, (list, tuple, set, frozenset)):
        return list(value)
    raise wrong_kind("text", value, where)


def leaves(value: Any) -> Iterator[Any]:
    """The single values in nested sequences, arrays and tables, row by row and unconverted."""
    if isinstance(value, (pd.Series, pd.DataFrame)):
        value = value.to_numpy(dtype=object)
    if isinstance(value, np.ndarray):
        value = value.ravel().tolist()
    if not isinstance(value, (list, tuple)):
        yield value
        return
    for member in value:
        yield from leaves(member)


def as_array(value: Any, where: str = "") -> np.ndarray:
    """The numbers in any ordinary container, as floats, without axes of length one."""
    if value is None or isinstance(value, (str, Mapping, Model, Opaque)):
        raise wrong_kind("numbers", value, where)
    if isinstance(value, (list, tuple)):
        if _holds_text(value):  # NumPy would make every member as wide as the longest text
            raise wrong_kind("numbers", value, where)
        if any(getattr(member, "ndim", 0) for member in value):
            value = [as_array(member, where) for member in value]
    try:
        array = np.asarray(value)
        if array.dtype.kind in "UScMm":
            raise wrong_kind("numbers", value, where)
        return array.astype(float).squeeze()
    except (TypeError, ValueError, OverflowError):
        raise wrong_kind("numbers", value, where) from None


def _holds_text(members: Sequence[Any]) -> bool:
    return any(
        _holds_text(member) if isinstance(member, (list, tuple)) else isinstance(member, str)
        for member in members
    )


def as_mapping(value: Any, keys: Iterable[Any], where: str = "") -> dict[Any, Any]:
    """The values under `keys`, in any letter case. Other keys are left out."""
    if labelled(value) is None:
        raise wrong_kind("mapping", value, where)
    keys = list(keys)
    found = looked_up(value, keys)
    missing = [key for key in keys if key not in found]
    if missing:
        raise Problem("keys", where, missing=quoted(missing))
    return found


def as_parts(value: Any, names: Sequence[str], where: str = "") -> list[Any]:
    """The parts of a tuple-like answer: by name where it has these names, else in order."""
    found = looked_up(value, names)
    if all(name in found for name in names):
        return [found[name] for name in names]
    if isinstance(value, Mapping):
        parts: Any = value.values()
    elif isinstance(value, ARRAYS):
        parts = np.atleast_1d(np.asarray(value).squeeze())
    elif isinstance(value, (list, tuple)):
        parts = value
    elif isinstance(value, (int, float)):
        parts = [value]
    else:
        raise wrong_kind("parts", value, where)
    if len(parts) != len(names):
        raise Problem("count", where, got=len(parts), expected=len(names))
    return list(parts)


def labelled(value: Any) -> Mapping[Any, Any] | pd.Series | pd.DataFrame | None:
    """The value as something that has `keys()` and `items()`, or None if it has no labels."""
    if isinstance(value, pd.DataFrame) and 1 in value.shape:
        return value.iloc[0] if len(value) == 1 else value.iloc[:, 0]
    if isinstance(value, Named):
        return dict(zip(value.fields, value))  # noqa: B905
    return value if isinstance(value, (Mapping, pd.Series, pd.DataFrame)) else None


def looked_up(value: Any, keys: Sequence[Any]) -> dict[Any, Any]:
    """What a value holds under those of the keys that it has."""
    container = labelled(value)
    if container is None:
        return {}
    pairs = list(container.items())
    places = places_of(keys, (label for label, _ in pairs))
    return {keys[n]: pairs[place][1] for n, place in enumerate(places) if place is not None}


def wrong_kind(wanted: str, value: Any, where: str) -> Problem:
    return Problem(f"kind-{wanted}", where, got=kind_of(value))


def kind_of(value: Any) -> str:
    """The name of a value's type, with its library if we could not read it."""
    if value is None:
        return "None"
    if isinstance(value, Opaque) and value.library not in ("", "builtins"):
        return f"{value.library[:60]}.{value.kind[:60]}"
    return value.kind[:60] if isinstance(value, (Model, Opaque)) else type(value).__name__
