"""Describing the values that a random result may take, from what several runs gave."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ....compare.containers import ARRAYS, as_array
from ....compare.problems import Problem
from ....compare.spreads import (
    MOST_GAP,
    distribution_gap,
    is_among,
    mean_gap,
    numbers_like,
    row_hashes,
    values_of,
)
from ....protocol.projections import Named
from ....protocol.spreads import Draws, Estimate, Predictions, Sample, Spread
from ....sandbox.inside.answers import snapshot

DEVIATIONS = 4.5  # by Student's t, 1 new run in 1,800 is further than this from the mean of 16
WIDEST = 0.3  # of an estimate's size. With more slack than that, other quantities would pass
P_VALUE_SLACKS = 0.002, 0.03  # the least that a simulated p-value gets, and what it may always have
MOST_ESTIMATES = 50  # more values than these are judged together
FEWEST_DRAWS = 100  # that a student must make, where the task gives no number
POOL = 2_000


class TooWide(Exception):
    """The runs differ so much, or in such a way, that a range would prove nothing."""


@dataclass(frozen=True)
class Describer:
    """Describes one answer. The first of the runs is always that of the notebook as written."""

    sources: Sequence[Any] = ()  # the data from which it may be a sample
    told_numbers: frozenset[int] = frozenset()  # a size that is among these is required
    widening: float = 1  # of the slack, since students may make fewer draws than the solution
    may_be_p_value: bool = False

    def spread_of(self, runs: Sequence[Any]) -> Any:
        """The result, with a `Spread` in place of each part that varies. Raises `TooWide`."""
        first = runs[0]
        if _are_equal(runs):
            is_zero_p = self.may_be_p_value and isinstance(first, float) and first == 0
            return self._estimate(runs) if is_zero_p else first
        if isinstance(first, tuple | Mapping) or _holds_tables(first):
            return self._by_parts(runs)
        for describe in self._sample, self._by_columns, self._estimate, self._many:
            with suppress(Problem, TooWide):  # these runs are not of that kind
                return describe(runs)
        raise TooWide

    def _by_parts(self, runs: Sequence[Any]) -> Any:
        first = runs[0]
        keys = list(first) if isinstance(first, Mapping) else range(len(first))
        try:
            parts = [[run[key] for run in runs] for key in keys]
        except (LookupError, TypeError):
            raise TooWide from None
        sources = [*self.sources, *_rejoined([part[0] for part in parts])]
        describer = replace(self, sources=sources)
        try:
            spreads = [describer.spread_of(part) for part in parts]
        except TooWide:
            spreads = self._ends_of_interval(parts)
        if isinstance(first, Mapping):
            return dict(zip(keys, spreads, strict=True))
        return Named.of(first.fields, spreads) if isinstance(first, Named) else tuple(spreads)

    def _ends_of_interval(self, parts: Sequence[Sequence[Any]]) -> list[Estimate]:
        """Two numbers are judged together, since an interval may have one end near zero."""
        if len(parts) != 2 or not all(isinstance(part[0], float) for part in parts):
            raise TooWide
        ends = self._estimate([list(pair) for pair in zip(*parts, strict=True)])
        return [
            Estimate(part[0], centre=ends.centre[[at]], slack=ends.slack[[at]])
            for at, part in enumerate(parts)
        ]

    def _by_columns(self, runs: Sequence[Any]) -> Any:
        first = runs[0]
        if not isinstance(first, pd.DataFrame) or not first.columns.is_unique:
            raise TooWide
        if not all(isinstance(run, pd.DataFrame) and set(run) == set(first) for run in runs):
            raise TooWide
        columns = {name: self.spread_of([run[name] for run in runs]) for name in first}
        return columns if len(columns) > 1 else columns[first.columns[0]]

    def _estimate(self, runs: Sequence[Any]) -> Estimate:
        first = runs[0]
        if isinstance(first, bool | pd.DataFrame) or as_array(first).size > MOST_ESTIMATES:
            raise TooWide
        numbers = np.array([numbers_like(run, first) for run in runs])
        if not np.isfinite(numbers).all():
            raise TooWide
        centre = numbers.mean(axis=0)
        slack = DEVIATIONS * self.widening * numbers.std(axis=0, ddof=1)
        is_share = (numbers.min(axis=0) >= 0) & (numbers.max(axis=0) <= 1)
        size = np.full(centre.shape, np.abs(centre).max())
        is_narrow = slack <= WIDEST * size
        if len(centre) == 2:  # they may be two quantities, or the ends of one interval
            is_interval = slack.max() <= 2 * slack.min() and not is_share.any()
            is_narrow &= is_interval | (slack <= WIDEST * np.abs(centre))
        if self.may_be_p_value and len(centre) == 1 and is_share.all():
            least, most = P_VALUE_SLACKS
            is_narrow |= slack <= most
            slack = np.maximum(slack, least)
        if not is_narrow.all():
            raise TooWide
        return Estimate(first, centre=centre, slack=slack)

    def _many(self, runs: Sequence[Any]) -> Spread:
        values = [values_of(run) for run in runs]
        first = values[0]
        if len(first) <= MOST_ESTIMATES or isinstance(runs[0], pd.DataFrame):
            raise TooWide
        gaps = np.array([mean_gap(each, first) for each in values[1:]])
        unrelated = mean_gap(np.random.default_rng(0).permutation(first), first)
        keeps_places = gaps.mean() < unrelated / 2 and (np.sort(first) != first).any()
        if not keeps_places:
            return self._draws(runs[0], values)
        # Two runs may be further apart than any is from the first.
        slack = max(gaps.mean() + DEVIATIONS * gaps.std(ddof=1), 1.25 * gaps.max())
        if slack > unrelated / 2:
            raise TooWide
        return Predictions(runs[0], slack=float(slack))

    def _draws(self, example: Any, values: Sequence[np.ndarray]) -> Draws:
        if len({each.dtype for each in values}) > 1:
            raise TooWide
        every = np.sort(np.concatenate(values))
        pool = every[((np.arange(POOL) + 0.5) * len(every) / POOL).astype(int)]
        if not all(_is_drawn_from(each, every) for each in values):  # as a random walk is not
            raise TooWide
        size = len(values[0])
        is_told = not self.told_numbers.isdisjoint([size, len(example)])
        return Draws(
            example,
            fewest=size if is_told else min(size // 2, FEWEST_DRAWS),
            most=size if is_told else sys.maxsize,
            pool=pool,
            slack=1 / len(every) ** 0.5 + 1 / POOL,
        )

    def _sample(self, runs: Sequence[Any]) -> Sample:
        first = runs[0]
        rows = [row_hashes(run, first) for run in runs]
        size = len(rows[0])
        if any(len(each) != size for each in rows):
            raise TooWide
        drawn = np.concatenate(rows)
        for table in sorted(_tables_like(first, self.sources), key=len):
            source = row_hashes(table, first)
            if not np.isin(drawn, source).all() or not _is_drawn_evenly(drawn, source, table):
                continue
            repeats = not all(is_among(each, source) for each in rows)
            if repeats and np.ndim(first) == 1 and size > MOST_ESTIMATES:
                break  # their distribution says more than that each is in the data
            slack = 0 if size in self.told_numbers or size == len(source) else 1  # for rounding
            return Sample(
                first, fewest=size - slack, most=size + slack, rows=source, repeats=repeats
            )
        raise TooWide


def _are_equal(runs: Sequence[Any]) -> bool:
    first = snapshot(runs[0])
    return all(snapshot(run) == first for run in runs[1:])


def _holds_tables(value: Any) -> bool:
    """As the list that `train_test_split` returns does."""
    if not isinstance(value, list) or len(value) > 8:
        return False
    return bool(value) and all(isinstance(part, ARRAYS) for part in value)


def _is_drawn_from(values: np.ndarray, pool: np.ndarray) -> bool:
    return distribution_gap(values, pool) <= MOST_GAP / len(values) ** 0.5


def _is_drawn_evenly(drawn: np.ndarray, source: np.ndarray, table: pd.DataFrame) -> bool:
    """Whether these hashes come from all the table's rows, and not only from some group."""
    place_of = {row: at for at, row in enumerate(source)}
    places = [place_of[row] for row in drawn]
    columns = (values_of(column) for _, column in table.items())
    return all(_is_drawn_from(values[places], values) for values in columns)


def _rejoined(parts: Sequence[Any]) -> list[pd.DataFrame]:
    """The tables that these parts make, if those of one shape are a split."""
    by_columns: dict[tuple[Any, ...], list[pd.DataFrame]] = {}
    for part in parts:
        if isinstance(part, ARRAYS) and part.ndim in (1, 2):
            table = pd.DataFrame(part)
            by_columns.setdefault(tuple(table.columns), []).append(table)
    return [pd.concat(tables) for tables in by_columns.values() if len(tables) > 1]


def _tables_like(example: Any, sources: Sequence[Any]) -> Iterator[pd.DataFrame]:
    """Each source, or those of its columns, of which the example could be some rows."""
    wanted = pd.DataFrame(example).columns
    for source in sources:
        if not isinstance(source, (list, *ARRAYS)) or getattr(source, "ndim", 1) == 0:
            continue
        try:
            table = pd.DataFrame(source)
        except (TypeError, ValueError):
            continue
        if table.empty:
            continue
        if len(wanted) == 1:
            yield from (table.iloc[:, [at]] for at in range(table.shape[1]))
        elif isinstance(example, pd.DataFrame) and set(wanted) <= set(table.columns):
            yield table[wanted]
        elif table.shape[1] == len(wanted):
            yield table
