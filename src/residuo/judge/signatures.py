"""Telling whether two wrong answers gave the same values. Rules give credit by this."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..compare.showing import shown
from ..protocol.projections import Model, opaque_parts


def signature_of(outcomes: Sequence[Any]) -> str | None:
    """None where the values tell nothing: nothing was returned, or we cannot read what was."""
    if all(each is None for each in outcomes) or any(opaque_parts(list(outcomes))):
        return None
    return hashlib.sha256(ascii([*map(_whole, outcomes)]).encode()).hexdigest()[:16]


def _whole(value: Any) -> str:
    """To the digits that are shown, but with no row or member left out."""
    if isinstance(value, pd.DataFrame | pd.Series):
        return str(value.to_csv(float_format=_figure))
    if isinstance(value, Model):
        return f"{value.kind}({_whole(value.coefficients)})"
    if isinstance(value, np.ndarray):
        return _whole(value.tolist())
    if isinstance(value, dict):
        return _whole(list(value.items()))
    if isinstance(value, list | tuple | set):
        members = [_whole(member) for member in value]
        return f"[{', '.join(sorted(members) if isinstance(value, set) else members)}]"
    if isinstance(value, float | np.floating):
        return _figure(value)
    return repr(value) if isinstance(value, str) else shown(value)


def _figure(value: float | np.floating) -> str:
    """Rounded twice, or the arithmetic's last bit would decide a tie such as 4.183655."""
    return shown(float(f"{value:.11g}"))
