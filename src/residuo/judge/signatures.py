"""Telling whether two wrong answers gave the same values. Rules give credit by this."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..compare.showing import shown
from ..protocol.projections import Model, opaque_parts

# About eight digits. Rounding to decimals would let the last bit decide a tie such as 4.183655.
BITS = 26
NUMPY_REAL = np.integer, np.floating


def signature_of(outcomes: Sequence[Any]) -> str | None:
    """None where the values tell nothing: nothing was returned, or we cannot read what was."""
    if all(each is None for each in outcomes) or any(opaque_parts(list(outcomes))):
        return None
    return hashlib.sha256(ascii(_whole(list(outcomes))).encode()).hexdigest()[:16]


def _whole(value: Any) -> Any:
    """As plain lists and texts, with no row or member left out."""
    if isinstance(value, pd.DataFrame | pd.Series):
        table = pd.DataFrame(value)
        columns = [(str(name), _whole(column.to_numpy())) for name, column in table.items()]
        return columns, _whole(table.index.to_numpy())
    if isinstance(value, Model):
        return value.kind, _whole(value.coefficients)
    if isinstance(value, dict):
        return _whole(list(value.items()))
    if isinstance(value, set):
        return sorted(map(_whole, value), key=ascii)
    if _is_numeric(value):
        return _digest_of_numbers(np.asarray(value))
    if isinstance(value, np.ndarray):
        return _whole(value.tolist())
    if isinstance(value, list | tuple):
        return [_whole(member) for member in value]
    return repr(value) if isinstance(value, str) else shown(value)


def _is_numeric(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "iuf"
    members = value if isinstance(value, list | tuple) else [value]
    return all(type(each) in (int, float) or isinstance(each, NUMPY_REAL) for each in members)


def _digest_of_numbers(numbers: np.ndarray) -> str:
    """Whatever their container or their type, and without the noise of their arithmetic."""
    floats = numbers.astype(float)
    fractions, exponents = np.frexp(floats)
    with np.errstate(over="ignore"):
        rounded = np.ldexp(np.round(fractions * 2**BITS), exponents - BITS)
    is_count = (floats == np.round(floats)) & (np.abs(floats) < 1e15)  # every digit of it matters
    rounded = np.where(is_count, floats, rounded)
    plain = np.where(np.isnan(rounded), np.nan, rounded + 0.0)  # one NaN, and no -0.0
    return f"{numbers.shape} {hashlib.sha256(plain.tobytes()).hexdigest()}"
