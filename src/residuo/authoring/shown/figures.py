"""Numbers as they are shown: in a sentence, formatted, rounded or as a percentage."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...compare.formatted import readings
from ...compare.tolerance import MOST_LOST, TINY_P_VALUE, TINY_P_VALUE_RTOL

NUMBER = re.compile(
    r"(?<![\w.^])-?(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d{1,30})(?:\.\d{1,30})?(?:e[-+]?\d{1,3})?(?!\d)",
    re.IGNORECASE,
)
ROUNDS = re.compile(r"round|format|:[^}'\"]{0,4}\.\d+[feg%]?\}|%[\d,]*(\.\d+[feg]|[di])|\bint\(")
MOST_DECIMALS = 8
COARSEST = 0.05  # the share of a value that rounding it to a whole number or one decimal may lose
NOISE = 1e-10


class Leeway(NamedTuple):
    """How far a shown number may be from the solution's."""

    rtol: float
    solution_rounds: bool = False
    student_rounds: bool = False
    spread: Any = 0.0  # of a random result: a number, or one for each value


def numbers_in(text: str) -> Iterator[tuple[str, str, float]]:
    """Each number of a text: the words before it, its digits and its value."""
    is_pandas = "dtype: " in text
    heading = ""  # a line with no number may name those on the next
    for line in text.replace("−", "-").split("\n"):
        if is_pandas and "dtype: " in line:
            continue
        found = list(NUMBER.finditer(line))
        start = 0
        for number in found[-1:] if is_pandas else found:  # the others are labels of rows
            label = line[start : number.start()].strip() or heading
            yield label, number[0], float(number[0].replace(",", ""))
            start, heading = number.end(), label
        heading = "" if found else line.strip()


def single(value: Any) -> float | str | None:
    """A value as it is compared: a number if it spells one, else plain text. None for a gap."""
    if isinstance(value, str):
        value = next(readings(value), value)
    if isinstance(value, int | float | np.number | np.bool_):
        return None if np.isnan(float(value)) else float(value)
    if value is None or value is pd.NaT:
        return None
    return " ".join(str(value).removesuffix(" 00:00:00").casefold().split())


def agree(got: np.ndarray, expected: np.ndarray, leeway: Leeway) -> np.ndarray:
    """Which of these numbers are the expected ones."""
    with np.errstate(all="ignore"):
        gap, size = np.abs(got - expected), np.abs(expected)
        is_count = (expected == np.round(expected)) & (got == np.round(got))
        rtol = np.where(size < TINY_P_VALUE, max(leeway.rtol, TINY_P_VALUE_RTOL), leeway.rtol)
        near = (got == expected) | (gap <= leeway.spread) | (gap <= rtol * size) & ~is_count
        near |= np.maximum(np.abs(got), size) < NOISE * max(np.max(size, initial=0), 1e-3)
        if leeway.student_rounds:
            near |= _is_rounding_of(got, expected)
        if leeway.solution_rounds:
            near |= _is_rounding_of(expected, got)
    return near


def scales(expected: np.ndarray) -> list[float]:
    """The factors by which a right answer may differ: a share may be given as a percentage."""
    if (expected == np.round(expected)).all() or np.abs(expected).max() > 100:
        return [1]
    return [1, 100] if np.abs(expected).max() <= 1 else [1, 0.01]


def _is_rounding_of(rounded: np.ndarray, exact: np.ndarray) -> np.ndarray:
    gap = np.abs(rounded - exact)
    # In a column, a small value may be rounded away if the others keep their digits.
    size = np.maximum(np.abs(exact), np.median(np.abs(exact)))
    found = np.zeros(gap.shape, bool)
    for decimals in range(MOST_DECIMALS):
        has_no_more = np.isclose(rounded, np.round(rounded, decimals), rtol=1e-12, atol=0)
        keeps_value = gap <= (MOST_LOST if decimals > 1 else COARSEST) * size
        found |= has_no_more & keeps_value & (gap <= 0.5001 * 10.0**-decimals)
    return found
