"""Telling a graded value in the release from a coincidence.

Numbers agree by chance all the time, so a match counts only if it has so many digits, or goes on
for so long, that chance would hardly give it. What students are meant to have never counts.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .columns import Column

SAME = 2e-7  # the relative error of single precision
MOST_DIGITS = 10
NEARBY = 0.25  # of a number: others within this share of it might have matched as well
FEW = 12  # an answer with no more numbers than this is given away by any one of them
DECIMALS = range(6)  # to which a run of numbers may have been rounded
RUN_LENGTHS = (3, 5, 8)
RUN_MARGIN = 12  # bits: chance then gives about one false run in 4,000 searches
MOST_CHAINED = 100_000  # numbers in which runs are looked for, shared among the columns
LEAST_CHAINED = 500  # of each column
DISTINCT, CHANGES = 5, 15  # a column with as many values, or changes of value, is no pattern
MULTIPLIERS = np.array([pow(1_000_003, n, 2**61 - 1) for n in range(1, 9)], dtype=np.int64)


class Numbers:
    """Some columns, arranged for searching."""

    def __init__(self, columns: Iterable[Column]) -> None:
        self.columns = [column for column in columns if len(column.values)]
        self.arrays = [column.values for column in self.columns if not column.is_text]
        self._runs: dict[tuple[int, int], np.ndarray] = {}

    @cached_property
    def distinct(self) -> np.ndarray:
        """In increasing order."""
        return np.unique(np.concatenate([np.empty(0), *self.arrays]))

    @cached_property
    def chained(self) -> np.ndarray:
        """The columns end to end, with a NaN after each. Long ones are cut."""
        longest = max(MOST_CHAINED // max(len(self.arrays), 1), LEAST_CHAINED)
        ended = [np.append(array[:longest], np.nan) for array in self.arrays]
        return np.concatenate([np.full(max(RUN_LENGTHS), np.nan), *ended])

    def has(self, values: np.ndarray) -> np.ndarray:
        return _count_within(self.distinct, values, SAME * values) > 0

    def has_column(self, column: Column) -> bool:
        """Whether all its values stand in a row in one of these columns."""
        return column.values.tobytes() in self._bytes

    @cached_property
    def _bytes(self) -> bytes:
        return np.float64("nan").tobytes().join(each.values.tobytes() for each in self.columns)

    def runs(self, decimals: int, length: int) -> np.ndarray:
        """The sorted hashes of its runs of that length, whose numbers have no more decimals."""
        if (decimals, length) not in self._runs:
            scaled = _scaled(self.chained, decimals)
            windows = sliding_window_view(scaled, length)
            is_round = np.abs(scaled - np.round(scaled)) < 1e-6
            wanted = sliding_window_view(is_round, length).all(axis=1)
            self._runs[decimals, length] = np.sort(_hashes(windows[wanted]))
        return self._runs[decimals, length]


class Secret:
    """The numbers of one graded answer, beside those that students are `given`."""

    def __init__(self, columns: Iterable[Column], given: Numbers) -> None:
        self.numbers, self.given = Numbers(columns), given
        values = self.numbers.distinct
        self.computed = values[~given.has(values) & ~_is_rounding_error(values)]

    @property
    def is_small(self) -> bool:
        return len(self.computed) <= FEW

    def is_quoted_in(self, found: Numbers, chance: float, several: int) -> bool:
        """Whether its numbers are there, in any order, each with less than that `chance` of luck.

        One is enough for a small answer, and a large one takes `several`.
        """
        needed = 1 if self.is_small else several
        shown = found.distinct[found.distinct > 0]
        steps = _steps(shown)
        matches = (_count_within(self.computed, shown, steps / 2) > 0) & ~self.given.has(shown)
        candidates = np.maximum(_count_within(self.computed, shown, NEARBY * shown), 1)
        luck = candidates * steps / (2 * NEARBY * shown)
        for at in np.flatnonzero(matches & (luck < chance)):
            # Each nearby number with as many digits had the same chance.
            is_near = np.abs(shown - shown[at]) <= NEARBY * shown[at]
            rivals = np.count_nonzero(is_near & (steps == steps[at]))
            if luck[at] * max(rivals, _commonness(shown[at], steps[at])) < chance:
                needed -= 1
                if not needed:
                    return True
        return False

    def has_run_in(self, found: Numbers) -> bool:
        """Whether some of its numbers are there in order, as when its first rows are printed."""
        values = self.numbers.chained
        is_computed = np.isin(values, self.computed)
        needed = np.log2(len(values) * len(found.chained)) + RUN_MARGIN
        for decimals in DECIMALS:
            scaled = _scaled(values, decimals)
            bits = np.where(is_computed | np.isnan(scaled), _surprise(np.round(scaled)), 0)
            for length in RUN_LENGTHS:
                is_telling = sliding_window_view(bits, length).sum(axis=1) >= needed
                if not is_telling.any():
                    continue
                runs = _hashes(sliding_window_view(scaled, length)[is_telling])
                shared = runs[_count_within(found.runs(decimals, length), runs, 0) > 0]
                if len(shared) and not np.isin(shared, self.given.runs(decimals, length)).all():
                    return True
        return False

    def has_column_in(self, found: Numbers) -> bool:
        """Whether one is there whole. That gives away which rows it keeps, or its labels."""
        return any(
            found.has_column(column) and not self.given.has_column(column)
            for column in self.numbers.columns
            if is_irregular(column.values)
        )


def is_irregular(values: np.ndarray) -> bool:
    """Whether they could not be guessed, as a count, a grid or a few groups could."""
    if len(values) < DISTINCT:
        return False
    gaps = np.diff(values)
    is_arithmetic = np.allclose(gaps, gaps[0])
    is_geometric = values.all() and np.allclose(values[1:] / values[:-1], values[1] / values[0])
    is_varied = len(np.unique(values)) >= DISTINCT or np.count_nonzero(gaps) >= CHANGES
    return bool(is_varied and not is_arithmetic and not is_geometric)


def is_rounding_of(shown: np.ndarray, values: np.ndarray) -> bool:
    """Whether they are those values one by one, to three digits or more, and yet not the same."""
    if len(shown) != len(values) or np.allclose(shown, values, rtol=SAME, atol=0):
        return False
    largest = shown.max()
    if not largest or not np.allclose(shown, values, rtol=0, atol=largest / 100):
        return False
    step = _steps(shown[shown > 0]).min()
    return bool(step <= largest / 100 and np.allclose(shown, values, rtol=SAME, atol=step / 2))


def _count_within(ordered: np.ndarray, centres: np.ndarray, radii: np.ndarray | int) -> np.ndarray:
    above = np.searchsorted(ordered, centres + radii, side="right")
    return above - np.searchsorted(ordered, centres - radii, side="left")


def _steps(values: np.ndarray) -> np.ndarray:
    """The place of each positive number's last digit: 0.01 for 2.35, and 100 for 1500."""
    first = np.maximum(np.floor(np.log10(values)), -290)
    steps = 10 ** (first - MOST_DIGITS + 1)
    for digits in range(MOST_DIGITS - 1, 0, -1):
        step = 10 ** (first - digits + 1)
        ends_there = np.isclose(values / step, np.round(values / step), rtol=1e-13, atol=0)
        steps = np.where(ends_there, step, steps)
    return steps


def _commonness(value: float, step: float) -> float:
    """How many times likelier it is to turn up than other numbers with as many digits."""
    if value.is_integer():  # a year, or the number of rows
        return 10
    fraction = Fraction(value).limit_denominator(1000)
    if np.isclose(float(fraction), value, rtol=1e-12, atol=0):  # as 1/3 is, for all its digits
        return 1 / (fraction.denominator**2 * step)
    return 1


def _is_rounding_error(values: np.ndarray) -> np.ndarray:
    """Such as 2.2e-16, which any computation may leave in place of zero."""
    mantissas, _ = np.frexp(values)
    return (values < 1e-9) & (mantissas * 2**12 % 1 == 0)


def _scaled(values: np.ndarray, decimals: int) -> np.ndarray:
    """In units of that decimal place; NaN where a float cannot tell such units apart."""
    return np.where(values < 10.0 ** (15 - decimals), values, np.nan) * 10.0**decimals


def _surprise(whole: np.ndarray) -> np.ndarray:
    """In bits, how hard each whole number is to guess from its size or from the two before it."""
    gaps = np.diff(whole, prepend=np.nan)
    bends = np.diff(gaps, prepend=np.nan)
    choices = np.fmin(whole / 2, 2 * np.fmin(np.abs(gaps), np.abs(bends)))
    # Zeros at the end say nothing.
    for unit in 10, 100, 1000, 10_000, 100_000:
        choices = np.where(whole % unit == 0, choices / 10, choices)
    return np.log2(np.maximum(choices, 1))


def _hashes(windows: np.ndarray) -> np.ndarray:
    return np.round(windows).astype(np.int64) @ MULTIPLIERS[: windows.shape[1]]
