"""Comparing an answer with the expected value: kind, names, shape, then values.

The expected value's type says what is meant; the answer may come in any ordinary container.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..protocol.projections import Model, Opaque
from .arrays import compare_arrays, compare_sets
from .containers import as_mapping, as_parts, items, wrong_kind
from .fits import compare_models
from .formulas import compare_formulas, holds_formulas
from .labels import Spelling
from .problems import Problem
from .rows import compare_series, compare_tables
from .tolerance import RTOL, Tolerance


def same(got: Any, expected: Any, rtol: float = RTOL) -> bool:
    """Whether the answer is the expected value, in any of its forms."""
    try:
        compare(got, expected, rtol)
    except Problem:
        return False
    return True


def compare(got: Any, expected: Any, rtol: float = RTOL, where: str = "") -> None:
    """Raises the first difference. `where` names the part of a result that is being compared."""
    compare_within(Tolerance(rtol), got, expected, where)


def compare_within(tolerance: Tolerance, got: Any, expected: Any, where: str) -> None:
    if isinstance(expected, (tuple, Mapping)):
        for label, mine, wanted in paired(got, expected, where):
            compare_within(tolerance, mine, wanted, path_to(label, where))
    elif isinstance(expected, Model):
        compare_models(got, expected, tolerance.rtol, where)
    elif holds_formulas(expected):
        compare_formulas(got, expected, tolerance, where)
    elif isinstance(expected, pd.DataFrame):
        compare_tables(got, expected, tolerance, where)
    elif isinstance(expected, pd.Series):
        compare_series(got, expected, tolerance, where)
    elif isinstance(expected, (set, frozenset)):
        compare_sets(got, expected, tolerance, where)
    elif isinstance(expected, str):
        _compare_text(got, expected, where)
    elif isinstance(expected, bool) and isinstance(got, str):
        raise wrong_kind("truth", got, where)
    elif isinstance(expected, Opaque):
        raise TypeError(f"a solution gave a {expected.kind}, which cannot be compared")
    elif expected is not None:
        compare_arrays(got, expected, tolerance, where)
    elif got is not None:
        raise Problem("values", where)


def paired(got: Any, expected: Any, where: str = "") -> list[tuple[str, Any, Any]]:
    """The label, the answer's value and the expected value of each part of a tuple or mapping."""
    if isinstance(expected, Mapping):
        found = as_mapping(got, expected, where)
        return [(f"[{key!r}]", found[key], expected[key]) for key in expected]
    labels = getattr(expected, "fields", ()) or [f"[{i}]" for i in range(len(expected))]
    return list(zip(labels, as_parts(got, labels, where), expected))  # noqa: B905


def path_to(label: str, where: str) -> str:
    """How messages name a part: by its own name, or by its subscript after what holds it."""
    return where + label if label.startswith("[") else label


def _compare_text(got: Any, expected: str, where: str) -> None:
    spell = Spelling([expected])
    members = items(got, where)
    if len(members) != 1 or spell(members[0]) != spell(expected):
        raise Problem("values", where)
