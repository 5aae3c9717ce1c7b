"""Projecting sympy's objects onto plain data, without importing sympy.

An expression crosses as its values at fixed points, so the grader never parses a student's text.
"""

from __future__ import annotations

import cmath
import math
import random
from typing import Any

import numpy as np

from .limits import MAX_COLUMNS, TooBig
from .projections import FORMULA_POINTS, Formula, Opaque

# Each point gives every symbol a value from one of these ranges. Few formulas are real on them all.
# The points that follow these are whole numbers, for formulas such as (-1)**n.
RANGES = [(0.05, 0.7)] * 4 + [(1.1, 4.0)] * 3 + [(5.0, 15.0), (-0.7, -0.05), (-6.0, -1.1)]
UNDEFINED = complex(math.nan, math.nan)
UNEVALUATED = {"Derivative", "Integral", "Limit", "Product", "Sum"}
MAX_TEXT = 500


def from_sympy(value: Any) -> Any:
    """A `Formula`, a number or an ordinary container. It is `Opaque` if it can be none of these."""
    classes = _classes_of(value)
    if "MatrixBase" in classes:
        if len(value) > MAX_COLUMNS:
            raise TooBig
        return np.array([from_sympy(each) for each in value], object).reshape(value.shape)
    if "FiniteSet" in classes or "EmptySet" in classes:
        return set(map(from_sympy, value))
    if "Tuple" in classes:
        return tuple(value)
    if "BooleanAtom" in classes:
        return bool(value)
    if "Poly" in classes:
        return from_sympy(value.as_expr())
    if "Equality" in classes:
        return _projected(value, value.lhs - value.rhs, is_equation=True)
    if "Expr" in classes:
        return _projected(value, value.removeO(), is_equation=False)
    return Opaque.of(value)


def _classes_of(value: Any) -> set[str]:
    return {base.__name__ for base in type(value).__mro__}


def _projected(value: Any, expression: Any, is_equation: bool) -> Formula | Opaque | float:
    if "Number" in _classes_of(expression) and not is_equation:  # infinity is one too
        return float(expression)
    if _is_unevaluated(expression):  # its values would pass for those of the result asked for
        return Opaque.of(value)
    values = np.array([_value_at(expression, point) for point in range(FORMULA_POINTS)])
    if np.isnan(values).all():
        return Opaque.of(value)
    is_constant = np.allclose(values, values[0].real, rtol=1e-12, atol=0)
    if is_constant and not is_equation:
        return float(values[0].real)
    return Formula(
        text=str(value)[:MAX_TEXT],
        symbols=tuple(sorted(map(str, expression.free_symbols))),
        real=values.real,
        imaginary=values.imag,
        is_equation=is_equation,
    )


def _is_unevaluated(expression: Any) -> bool:
    return type(expression).__name__ in UNEVALUATED or any(map(_is_unevaluated, expression.args))


def _value_at(expression: Any, point: int) -> complex:
    """It is undefined where the point breaks what was assumed of a symbol."""
    coordinates = {symbol: _coordinate(str(symbol), point) for symbol in expression.free_symbols}
    for symbol, number in coordinates.items():
        has_other_sign = symbol.is_nonnegative if number < 0 else symbol.is_nonpositive
        if has_other_sign or (symbol.is_integer and point < len(RANGES)):
            return UNDEFINED
    try:
        result = complex(expression.evalf(subs=coordinates))
    except (TypeError, ValueError, ArithmeticError):  # a pole, or a function with no definition
        return UNDEFINED
    if abs(result) < 1e-100:  # what is left where terms cancel
        return 0j
    return result if cmath.isfinite(result) else UNDEFINED


def _coordinate(symbol: str, point: int) -> float:
    """It depends on the symbol's name alone, so that both sides use the same."""
    share = random.Random(f"{symbol} {point}").random()
    if point >= len(RANGES):
        return 2 + 3 * (point - len(RANGES)) + int(3 * share)
    low, high = RANGES[point]
    return low + share * (high - low)
