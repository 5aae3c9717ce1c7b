"""Numbers as they are shown: in a sentence, formatted, rounded or as a percentage."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...compare.formatted import readings
from ...compare.formulas import as_plain_text
from ...compare.tolerance import MOST_LOST, TINY_P_VALUE, TINY_P_VALUE_RTOL
from ...protocol.projections import Formula

NUMBER = re.compile(
    r"(?<![\w.^])-?(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d{1,30})(?:\.\d{1,30})?(?:e[-+]?\d{1,3})?(?!\d)",
    re.IGNORECASE,
)
ROUNDS = re.compile(r"round|format|:[^}'\"]{0,4}\.\d+[feg%]?\}|%[\d,]*(\.\d+[feg]|[di])|\bint\(")
MOST_DECIMALS = 8
COARSEST = 0.05  # the share of a value that rounding it to a whole number or one decimal may lose
SMALL = 0.02
NOISE = 1e-10


class Leeway(NamedTuple):
    """How far a shown number may be from the solution's."""

    rtol: float
    solution_rounds: bool = False
    student_rounds: bool = False
    spread: tuple[float, ...] = ()  # of a random result: for each value, or one for all


def numbers_in(text: str) -> Iterator[tuple[str, str, float]]:
    """Each number of a text: the words before it, its digits and its value."""
    is_pandas = "dtype: " in text
    heading = ""  # a line with no number may name those on the next
    for line in text.replace("−", "-").split("\n"):
        if is_pandas and "dtype: " in line:
            continue
        found = list(NUMBER.finditer(line))
        if is_pandas:
            found = found[-1:]  # the others are labels of rows
        start = 0
        for number in found:
            before = line[start : number.start()].strip(" ,;")
            label = re.split("[,;]", before)[-1].strip() or heading  # past the last number's unit
            yield label, number[0], float(number[0].replace(",", ""))
            start, heading = number.end(), label
        heading = "" if found else line.strip()


def single(value: Any) -> float | str | None:
    """A value as it is compared: a number if it spells one, else plain text. None for a gap."""
    if isinstance(value, Formula):
        return as_plain_text(value)
    if isinstance(value, str):
        value = next(readings(value), value)
    if isinstance(value, int | float | np.number | np.bool_):
        return None if np.isnan(float(value)) else float(value)
    if value is None or value is pd.NaT:
        return None
    return " ".join(str(value).removesuffix(" 00:00:00").casefold().split())


def agree(got: Sequence[float], expected: Sequence[float], leeway: Leeway) -> bool:
    """Whether these numbers are the expected ones, or the same shares as percentages."""
    sizes = sorted(map(abs, expected))
    typical = sizes[len(sizes) // 2]
    spread = leeway.spread * len(expected) if len(leeway.spread) == 1 else leeway.spread
    for factor in _factors(expected, sizes[-1]):
        triples = zip_longest(got, expected, spread, fillvalue=0.0)
        if all(
            abs(mine - factor * wanted) <= factor * slack
            or _is_same(mine, factor * wanted, factor * typical, leeway)
            for mine, wanted, slack in triples
        ):
            return True
    return False


def _factors(expected: Sequence[float], largest: float) -> list[float]:
    if largest > 100 or all(value.is_integer() for value in expected):
        return [1]
    return [1, 100] if largest <= 1 else [1, 0.01]


def _is_same(got: float, expected: float, typical: float, leeway: Leeway) -> bool:
    """`typical` is the size of the values beside it, which tells what is as good as zero."""
    gap, size = abs(got - expected), abs(expected)
    if got == expected or max(abs(got), size) < NOISE * typical:
        return True
    if got.is_integer() and expected.is_integer():
        return False
    rtol = max(leeway.rtol, TINY_P_VALUE_RTOL) if size < TINY_P_VALUE else leeway.rtol
    if gap <= rtol * size or (expected == 0 and gap < NOISE):
        return True
    if leeway.student_rounds and _is_rounding(got, gap, max(size, typical)):
        return True
    # However little the solution's rounding leaves of a small value, the value is right.
    return leeway.solution_rounds and _is_rounding(expected, gap, max(abs(got), typical, SMALL))


def _is_rounding(rounded: float, gap: float, size: float) -> bool:
    """Whether a gap comes of the digits that a number lacks, and leaves most of its value."""
    if not gap <= min(MOST_LOST * size, 0.5):
        return False
    for decimals in range(MOST_DECIMALS):
        if math.isclose(rounded, round(rounded, decimals), rel_tol=1e-12):
            return gap <= 0.5001 * 10.0**-decimals and (decimals > 1 or gap <= COARSEST * size)
    return False
