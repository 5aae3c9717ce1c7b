"""Comparing an answer with the expected value: kind, names, shape, then values.

The expected value's type says what is meant; the answer may come in any ordinary container.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from ..protocol.projections import Model, Opaque
from .arrays import RTOL, compare_arrays
from .containers import as_mapping, as_parts, items, wrong_kind
from .fits import how_it_differs, same_fit
from .labels import plain
from .problems import Problem
from .rows import compare_series, compare_tables


def same(got: Any, expected: Any, rtol: float = RTOL) -> bool:
    try:
        compare(got, expected, rtol)
    except Problem:
        return False
    return True


def compare(got: Any, expected: Any, rtol: float = RTOL, where: str = "") -> None:
    """Raises the first difference."""
    if isinstance(expected, (tuple, Mapping)):
        for label, mine, wanted in paired(got, expected, where):
            compare(mine, wanted, rtol, where + label if label.startswith("[") else label)
    elif isinstance(expected, Model):
        _compare_models(got, expected, rtol, where)
    elif isinstance(expected, pd.DataFrame):
        compare_tables(got, expected, rtol, where)
    elif isinstance(expected, (set, frozenset)):
        if {plain(item) for item in items(got, where)} != {plain(item) for item in expected}:
            raise Problem("values", where)
    elif isinstance(expected, bool) and isinstance(got, str):
        raise wrong_kind("truth", got, where)
    elif expected is None:
        if got is not None:
            raise Problem("values", where)
    elif isinstance(expected, str):
        if [plain(item) for item in items(got, where)] != [plain(expected)]:
            raise Problem("values", where)
    elif isinstance(expected, Opaque):
        raise TypeError(f"a solution gave a {expected.kind}, which cannot be compared")
    elif isinstance(expected, pd.Series):
        compare_series(got, expected, rtol, where)
    else:
        compare_arrays(got, expected, rtol, where)


def paired(got: Any, expected: Any, where: str = "") -> list[tuple[str, Any, Any]]:
    """The label, the answer's value and the expected value of each part of a tuple or mapping."""
    if isinstance(expected, Mapping):
        found = as_mapping(got, expected, where)
        return [(f"[{key!r}]", found[key], expected[key]) for key in expected]
    labels = getattr(expected, "fields", ()) or [f"[{i}]" for i in range(len(expected))]
    return list(zip(labels, as_parts(got, labels, where), expected))  # noqa: B905


def _compare_models(got: Any, expected: Model, rtol: float, where: str) -> None:
    if not isinstance(got, Model):
        raise wrong_kind("model", got, where)
    if not got.fitted:
        raise Problem("not-fitted", where)
    # statsmodels reaches one fit through several classes (OLS and a Gaussian GLM; Logit and GLM).
    other_class = got.library == "scikit-learn" and got.kind != expected.kind
    if got.library != expected.library or other_class:
        raise Problem(
            "other-model", where,
            got=f"{got.kind} ({got.library})", expected=f"{expected.kind} ({expected.library})",
        )  # fmt: skip
    if not same_fit(got, expected, partial(same, rtol=rtol)):
        raise Problem("other-fit", where).but(how_it_differs(got, expected))
