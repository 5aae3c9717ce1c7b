"""Python values as tagged JSON, and back. Decoding builds plain data only, within fixed limits.

A number, a text, a bool or None stands for itself. Anything else is a list of a tag and its parts:
`{"a": (1, 2)}` is `["dict", "a", ["tuple", 1, 2]]`.
"""

from __future__ import annotations

import dataclasses
import json
import numbers
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any, get_args, get_type_hints

import numpy as np
import pandas as pd

from . import projections, records, spreads
from .builders import BUILDERS
from .formulas import from_sympy
from .limits import MAX_BYTES, Budget, TooBig
from .models import libraries_of, project_model
from .parts import Tagged, taken_apart
from .projections import Opaque

# Every dataclass of these modules may cross, under its own name as the tag.
RECORDS: dict[str, Any] = {
    name: member
    for module in (projections, records, spreads)
    for name, member in vars(module).items()
    if dataclasses.is_dataclass(member)
}
JSON_INTEGERS = 2**64  # larger ones get a tag, because reading many digits takes quadratic time


class Malformed(Exception):
    """The bytes are not something that `encode` writes."""


def encode(value: Any, features: Callable[[], Any] = lambda: None) -> str:
    """Writes any value as text, or raises `TooBig`. What cannot be read becomes `Opaque`.

    `features` gives what a scikit-learn model inside `value` was fitted on, if that is known.
    """
    text = json.dumps(_Encoder(features).tree(value, 0), separators=(",", ":"))
    if len(text) > MAX_BYTES:
        raise TooBig
    return text


def decode(text: str | bytes) -> Any:
    """Reads what `encode` wrote. Whatever else it is given, it raises only `Malformed`."""
    try:
        if len(text) > MAX_BYTES:
            raise TooBig
        return _built(json.loads(text), 0, Budget())
    except Exception as error:
        raise Malformed(type(error).__name__) from error


def as_text(value: Any, limit: int = MAX_BYTES) -> str:
    """Bounded text that any file can hold: lone surrogates and NULs are replaced."""
    return str(value)[:limit].encode(errors="replace").decode().replace("\0", "?")


class _Encoder:
    def __init__(self, features: Callable[[], Any]) -> None:
        self.features = features
        self.budget = Budget()

    def tree(self, value: Any, depth: int) -> Any:
        """The value as what `json` can write."""
        self.budget.spend(depth)
        if type(value) not in (float, int, str, bool, tuple, list, dict, np.ndarray):
            value = _as_builtin(value)
        kind = type(value)
        if kind is str and len(value) > MAX_BYTES:
            raise TooBig
        is_small_integer = kind is int and abs(value) < JSON_INTEGERS
        if value is None or kind in (float, str, bool) or is_small_integer:
            return value
        tag, parts = self.tagged(value)
        trees = [self.tree(part, depth + 1) for part in parts]
        self.budget.spend_on_building(tag, trees)
        return [tag, *trees]

    def tagged(self, value: Any) -> Tagged:
        if type(value) is tuple:
            return "tuple", value
        if RECORDS.get(type(value).__name__) is type(value):
            return type(value).__name__, vars(value).values()
        if tagged := taken_apart(value):
            return tagged
        return self.tagged(project_model(value, self.features) or Opaque.of(value))


def _as_builtin(value: Any) -> Any:
    """A library's number, text, formula or missing value as plain data. All else is left alone."""
    if isinstance(value, (np.datetime64, np.timedelta64)):
        value = pd.Series([value])[0]
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    if isinstance(value, (str, pd.Interval)):
        return str(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, (numbers.Real, Decimal)):
        return float(value)
    return from_sympy(value) if "sympy" in libraries_of(value) else value


def _built(tree: Any, depth: int, budget: Budget) -> Any:
    """The value that a piece of parsed JSON stands for."""
    budget.spend(depth)
    if isinstance(tree, str):
        return tree if tree.isascii() and "\0" not in tree else as_text(tree)
    if isinstance(tree, dict) or (isinstance(tree, int) and abs(tree) >= JSON_INTEGERS):
        raise TypeError
    if not isinstance(tree, list):
        return tree
    tag = tree[0]
    budget.spend_on_building(tag, tree[1:])
    parts = [_built(part, depth + 1, budget) for part in tree[1:]]
    if tag not in RECORDS:
        return BUILDERS[tag](*parts)
    if not all(map(_has_type, parts, _field_types(tag))):
        raise TypeError
    return RECORDS[tag](*parts)


@cache
def _field_types(record: str) -> list[tuple[Any, bool]]:
    """Each field's type, and whether it is a tuple of such."""
    hints = get_type_hints(RECORDS[record]).values()
    return [(get_args(hint)[0], True) if get_args(hint) else (hint, False) for hint in hints]


def _has_type(value: Any, field_type: tuple[Any, bool]) -> bool:
    kind, is_tuple = field_type
    if is_tuple:
        return isinstance(value, tuple) and all(_has_type(each, (kind, False)) for each in value)
    return isinstance(value, kind) and (kind is not np.ndarray or value.dtype == float)
