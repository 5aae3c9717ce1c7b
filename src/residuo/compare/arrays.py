"""Comparing a number, an array or a list, element by element."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..messages.phrases import as_code, say
from .containers import as_array, items, leaves
from .dates import TIMES, same_times
from .labels import Spelling, as_figure, is_number, names_p_value, places_of
from .noise import MOST_EXAMINED, may_both_mean_zero
from .problems import Problem
from .tolerance import (
    FEW_PROBABILITIES,
    LARGEST_WHOLE_FLOAT,
    Tolerance,
    close,
    close_to_integers,
    is_near_in_tail,
    is_rounding,
)

SEQUENCES = (list, tuple, np.ndarray)


def compare_arrays(got: Any, expected: Any, tolerance: Tolerance, where: str) -> None:
    """Raises the first difference between two sequences, of numbers or of anything else."""
    wanted = _numbers_in(expected)
    if wanted is None:
        _compare_members(items(got, where), items(expected), tolerance, where)
        return
    numbers = _as_numbers(got, where)
    if numbers.shape != wanted.shape:
        problem = _other_shape(numbers, wanted, where)
        problem.numbers = numbers, wanted
        raise problem

    mine, right = np.atleast_1d(numbers), np.atleast_1d(wanted)
    p_values = np.asarray(tolerance.p_values or names_p_value(where) or _p_value_rows(expected))
    if _are_integers(expected) and not tolerance.is_widened:
        near = close_to_integers(mine, right)
    else:
        near = close(mine, right, tolerance.rtol, p_values)
    if not tolerance.is_widened and (np.abs(right) >= LARGEST_WHOLE_FLOAT).any():
        near &= ~_are_other_integers(got, expected, near.shape)
    if not near.all():
        problem = _other_values(mine, right, ~near, bool(p_values.any()), where)
        problem.numbers = numbers, wanted
        raise problem


def compare_sets(got: Any, expected: Any, tolerance: Tolerance, where: str) -> None:
    """Raises unless any collection has the members of the expected set, and no others."""
    members = items(got, where)
    spell = Spelling(expected)
    wanted = set(map(spell, expected))
    has_no_others = all(spell(member) in wanted for member in members)
    if has_no_others and set(map(spell, members)) == wanted:
        return
    if all(map(is_number, [*members, *expected])):  # they may be rounded
        try:
            compare_arrays(sorted(set(members)), sorted(expected), tolerance, where)
        except Problem:
            raise Problem("values", where) from None
        return
    raise Problem("values", where)


def _as_numbers(got: Any, where: str) -> np.ndarray:
    """Where a column cannot be read, it is the text in it that is to blame, and not its type."""
    try:
        return as_array(got, where)
    except Problem:
        texts = (leaf for leaf in leaves(got) if isinstance(leaf, str) and as_figure(leaf) is None)
        if isinstance(got, pd.Series) and (text := next(texts, None)):
            raise Problem("still-text", where, got=as_code(repr(text[:60]))) from None
        raise


def _numbers_in(expected: Any) -> np.ndarray | None:
    """None unless it holds numbers only. Text is no number, even if it is all digits."""
    try:
        numbers = as_array(expected)
    except Problem:
        return None
    holds_objects = np.asarray(getattr(expected, "values", expected)).dtype.kind == "O"
    if holds_objects and any(isinstance(leaf, str) for leaf in leaves(expected)):
        return None
    return numbers


def _are_integers(expected: Any) -> bool:
    kind = getattr(getattr(expected, "dtype", None), "kind", "O")
    if kind != "O":
        return kind in "biu"
    return all(isinstance(leaf, (int, np.integer)) for leaf in leaves(expected))


def _are_other_integers(got: Any, expected: Any, shape: tuple[int, ...]) -> np.ndarray:
    """Which elements are different integers, though too large for floats to tell apart."""
    differ = [
        isinstance(mine, int) and isinstance(wanted, int) and mine != wanted
        for mine, wanted in zip(leaves(got), leaves(expected))  # noqa: B905
    ]
    return np.resize(differ, shape)


def _may_be_noise(got: np.ndarray, expected: np.ndarray, are_p_values: bool) -> bool:
    pairs = zip(got[:MOST_EXAMINED].tolist(), expected[:MOST_EXAMINED].tolist())  # noqa: B905
    return all(may_both_mean_zero(mine, wanted, are_p_values) for mine, wanted in pairs)


def _p_value_rows(expected: Any) -> list[bool] | bool:
    """Which values of a Series are p-values, by its own name or by those of a few results."""
    if not isinstance(expected, pd.Series):
        return False
    if names_p_value(expected.name):
        return True
    if len(expected) > FEW_PROBABILITIES:
        return False
    return [names_p_value(label) for label in expected.index] or False


def _other_shape(got: np.ndarray, expected: np.ndarray, where: str) -> Problem:
    if expected.ndim == 0:
        code = "not-one-number"
    elif expected.ndim == 1 and got.shape == (expected.size, expected.size):
        code = "broadcast"
    else:
        code = "shape"
    return Problem(code, where, got=got.shape, expected=expected.shape, n=expected.size)


def _other_values(
    got: np.ndarray, expected: np.ndarray, wrong: np.ndarray, has_p_values: bool, where: str
) -> Problem:
    # A zero has many causes other than rounding, except in the place of a p-value.
    may_be_rounded = has_p_values or np.nan_to_num(got).any()
    if (np.isnan(got) & ~np.isnan(expected)).any():
        problem = Problem("nan", where)
    elif may_be_rounded and _is_only_rounded(got, expected):
        problem = Problem("rounded", where)
    else:
        problem = Problem("values", where)
    problem.wrong_at = wrong
    if _may_be_noise(got[wrong], expected[wrong], has_p_values):
        problem.doubt = say("doubt-noise")
    elif has_p_values and is_near_in_tail(got[wrong], expected[wrong]).all():
        problem.doubt = say("doubt-tail")
    return problem


def _is_only_rounded(got: np.ndarray, expected: np.ndarray) -> bool:
    """Whether rounding the expected numbers gives exactly these."""
    equal = (got == expected) | (np.isnan(got) & np.isnan(expected))
    if equal.all():  # integers that only look equal as floats
        return False
    return any((equal | is_rounding(got, expected, decimals)).all() for decimals in range(1, 9))


def _compare_members(got: list[Any], expected: list[Any], tolerance: Tolerance, where: str) -> None:
    """Compares lists of text or dates, or of values of several kinds."""
    if len(got) != len(expected):
        raise Problem("count", where, got=len(got), expected=len(expected))
    if _same_members(got, expected, tolerance):
        return
    has_times = any(isinstance(member, TIMES) for member in expected)
    if not (has_times and same_times(got, expected)):
        raise Problem("values", where)


def _same_members(got: list[Any], expected: list[Any], tolerance: Tolerance) -> bool:
    if len(got) != len(expected):
        return False
    pairs = [pair for pair in zip(got, expected) if not _is_same_text(*pair)]  # noqa: B905
    if not pairs:
        return True
    spell = Spelling(member for member in expected if isinstance(member, str))
    return all(_same_member(mine, wanted, spell, tolerance) for mine, wanted in pairs)


def _is_same_text(got: Any, expected: Any) -> bool:
    return isinstance(got, str) and isinstance(expected, str) and got == expected


def _same_member(got: Any, expected: Any, spell: Spelling, tolerance: Tolerance) -> bool:
    if isinstance(expected, SEQUENCES):
        return isinstance(got, SEQUENCES) and _same_members(items(got), items(expected), tolerance)
    if isinstance(expected, Mapping):
        return isinstance(got, Mapping) and _same_entries(got, expected, tolerance)
    if isinstance(got, (*SEQUENCES, Mapping)):
        return False
    if _cell(got, spell) == _cell(expected, spell):
        return True
    mine, wanted = as_figure(got), as_figure(expected)
    if mine is None or wanted is None or not (is_number(got) or is_number(expected)):
        return False
    try:
        compare_arrays(mine, wanted, tolerance, "")
    except Problem:
        return False
    return True


def _same_entries(
    got: Mapping[Any, Any], expected: Mapping[Any, Any], tolerance: Tolerance
) -> bool:
    values = list(got.values())
    in_order = [values[place] for place in places_of(expected, got) if place is not None]
    return len(got) == len(expected) and _same_members(in_order, [*expected.values()], tolerance)


def _cell(value: Any, spell: Spelling) -> str:
    is_missing = pd.api.types.is_scalar(value) and pd.isna(value)
    return "" if is_missing else spell(value)
