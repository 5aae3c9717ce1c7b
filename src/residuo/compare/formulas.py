"""Comparing symbolic expressions, which are equal if they have the same values everywhere."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..messages.phrases import say
from ..protocol.projections import Formula
from .arrays import compare_arrays
from .containers import leaves
from .problems import Problem
from .tolerance import Tolerance

FEWEST_POINTS = 3
POSITIVE_POINTS = [0, 1, 4, 7, -1]  # a few of them, small and large
SETS = (set, frozenset)


def holds_formulas(value: Any) -> bool:
    """Whether it is a formula, or a list, a set or a matrix with one."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        return False
    is_plain = isinstance(value, (Formula, list, np.ndarray, *SETS))
    return is_plain and any(isinstance(member, Formula) for member in _members(value))


def compare_formulas(got: Any, expected: Any, tolerance: Tolerance, where: str) -> None:
    """Raises unless each member is the expected one. Only a set may come in another order."""
    mine, wanted = _members(got), _members(expected)
    if len(mine) != len(wanted):
        raise Problem("count", where, got=len(mine), expected=len(wanted))
    if isinstance(got, SETS) or isinstance(expected, SETS):
        is_right = all(any(_same(each, right, tolerance) for each in mine) for right in wanted)
    else:
        is_right = all(_same(*pair, tolerance) for pair in zip(mine, wanted))  # noqa: B905
    if is_right:
        return
    problem = Problem("other-formula", where)
    own_symbols, symbols = _symbols(mine), _symbols(wanted)
    if own_symbols != symbols and len(own_symbols) == len(symbols):
        problem.doubt = say("doubt-symbols")
    raise problem


def compare_written_forms(got: Any, expected: Any, where: str) -> None:
    """Where the task is to rewrite an expression, an equal one may not have been rewritten."""
    if sorted(_texts(got)) != sorted(_texts(expected)):
        problem = Problem("formula-form", where)
        problem.doubt = problem.message
        raise problem


def as_plain_text(formula: Formula) -> str:
    """A text that is the same for every form of the formula: some of its values."""
    values = (formula.real + 1j * formula.imaginary)[POSITIVE_POINTS]
    if (values.imag == 0).any():
        values = values[values.imag == 0].real
    if formula.is_equation and np.abs(values[0]) > 0:
        values = values / values[0]
    return "ƒ(…) = " + ", ".join(f"{value:.6g}" for value in values)


def _members(value: Any) -> list[Any]:
    return list(leaves(list(value) if isinstance(value, SETS) else value))


def _texts(value: Any) -> list[str]:
    return [member.text for member in _members(value) if isinstance(member, Formula)]


def _symbols(members: list[Any]) -> set[str]:
    return {name for each in members if isinstance(each, Formula) for name in each.symbols}


def _same(got: Any, expected: Any, tolerance: Tolerance) -> bool:
    if isinstance(got, Formula) and isinstance(expected, Formula):
        return _same_formula(got, expected, tolerance.rtol)
    if isinstance(got, Formula) or isinstance(expected, Formula):
        return False
    try:
        compare_arrays(got, expected, tolerance, "")
    except Problem:
        return False
    return True


def _same_formula(got: Formula, expected: Formula, rtol: float) -> bool:
    if got.is_equation != expected.is_equation:
        return False
    mine, wanted = (each.real + 1j * each.imaginary for each in (got, expected))
    points = np.isfinite(mine) & np.isfinite(wanted)
    # Two forms of a root or a logarithm may part where they are not real.
    real_points = points & (mine.imag == 0) & (wanted.imag == 0)
    if real_points.sum() >= FEWEST_POINTS:
        points = real_points
    if points.sum() < FEWEST_POINTS:
        return got.text == expected.text
    mine, wanted = mine[points], wanted[points]
    if expected.is_equation and mine.any():  # both of its sides may be multiplied by a number
        largest = np.abs(mine).argmax()
        mine = mine * wanted[largest] / mine[largest]
    return bool(np.allclose(mine, wanted, rtol=rtol, atol=0))
