"""Whether an answer is one of the values that a random result may take."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ..protocol.spreads import Collection, Draws, Estimate, Predictions, Sample, Spread
from .containers import ARRAYS, as_array, as_mapping, labelled, wrong_kind
from .labels import places_of, quoted
from .problems import Problem
from .tolerance import RTOL

# Of samples of n values, 1 in 20,000 is further than this over the root of n from its distribution.
MOST_GAP = 2.3
COARSEST = 0.1  # the share of an estimate that rounding it may lose
DECIMALS = 9  # beyond which two draws are the same value
WIDER = 2  # times the slack, within which an answer is unlikely but may be right


def compare_spread(got: Any, expected: Spread, where: str = "") -> None:
    """Raises unless the solution could have given this answer."""
    if isinstance(expected, Estimate):
        _compare_estimate(got, expected, where)
    elif isinstance(expected, Predictions):
        if not mean_gap(values_of(got, where), values_of(expected.example)) <= expected.slack:
            raise Problem("chance.outside", where)
    elif isinstance(expected, Draws):
        _compare_draws(values_of(got, where), expected, where)
    elif isinstance(expected, Sample):
        _compare_sample(row_hashes(got, expected.example, where), expected, where)


def is_within(values: Sequence[Any] | np.ndarray, expected: Spread) -> bool:
    """Of one column. It is quick for one of another length, as most that a cell shows are."""
    if isinstance(expected, Collection):
        if not expected.fewest <= len(values) <= expected.most:
            return False
    elif len(values) != np.size(expected.example):  # type: ignore[arg-type]
        return False
    try:
        compare_spread(values, expected)
    except Problem:
        return False
    return True


def compare_split(parts: Sequence[tuple[str, Any, Any]]) -> None:
    """Raises unless the samples among the parts belong together as the solution's do.

    Each part is a label, the answer's value and the expected value. All are right by themselves.
    """
    samples = [(label, got, each) for label, got, each in parts if isinstance(each, Sample)]
    for (label, got, sample), (other_label, other_got, other) in combinations(samples, 2):
        names = quoted([label, other_label])
        mine = row_hashes(got, sample.example), row_hashes(other_got, other.example)
        examples = [row_hashes(each.example, each.example) for each in (sample, other)]
        if np.array_equal(np.sort(sample.rows), np.sort(other.rows)):
            parted = [each for _, _, each in samples if len(each.rows) == len(sample.rows)]
            is_split = _is_split(sample, parted)
            if is_split and not is_among(np.concatenate(mine), sample.rows):
                raise Problem("chance.overlap", names=names)
        elif _are_paired(examples, sample, other) and not _are_paired(mine, sample, other):
            raise Problem("chance.unpaired", names=names)


def holds_spread(expected: Any) -> bool:
    if isinstance(expected, Mapping):
        return any(map(holds_spread, expected.values()))
    if isinstance(expected, tuple):
        return any(map(holds_spread, expected))
    return isinstance(expected, Spread)


def widened(spread: Spread) -> Spread:
    """With room for what an unlucky student, or one who made fewer draws, may get."""
    if isinstance(spread, Collection) and spread.fewest < spread.most:
        room = int(WIDER * spread.fewest**0.5)
        spread = replace(spread, fewest=spread.fewest - room, most=spread.most + room)
    if isinstance(spread, (Estimate, Predictions, Draws)):
        return replace(spread, slack=WIDER * spread.slack)  # type: ignore[arg-type]
    return spread


def numbers_like(value: Any, example: Any, where: str = "") -> np.ndarray:
    """The value's numbers, flat and in the order of the example's labels, if both have labels."""
    if isinstance(example, pd.Series) and labelled(value) is not None and _has_labels(example):
        is_numbered = isinstance(getattr(value, "index", None), pd.RangeIndex)
        if not is_numbered:
            value = list(as_mapping(value, example.index, where).values())
    numbers, shape = as_array(value, where), as_array(example).shape
    if numbers.shape != shape:
        code = "shape" if shape else "not-one-number"
        raise Problem(code, where, got=numbers.shape, expected=shape)
    return numbers.ravel()


def values_of(value: Any, where: str = "") -> np.ndarray:
    """All that a collection holds, flat: as numbers if they are that, and else as texts."""
    return _comparable(pd.Series(_as_table(value, where).to_numpy().ravel())).to_numpy()


def row_hashes(value: Any, example: Any, where: str = "") -> np.ndarray:
    """One number for each row, whatever its label and the order of the example's columns."""
    table = _as_table(value, where)
    if isinstance(value, pd.DataFrame) and isinstance(example, pd.DataFrame):
        places = places_of(example.columns, table.columns)
        if None not in places and len(places) == table.shape[1]:
            table = table.iloc[:, places]
    columns = {at: _comparable(table.iloc[:, at]).to_numpy() for at in range(table.shape[1])}
    hashes = pd.util.hash_pandas_object(pd.DataFrame(columns), index=False).to_numpy()
    return (hashes >> np.uint64(11)).astype(float)  # which a float holds exactly


def is_among(rows: Any, source: Any) -> bool:
    """Whether none of the rows comes more often than the source has it."""
    return not Counter(rows) - Counter(source)


def mean_gap(one: np.ndarray, other: np.ndarray) -> float:
    """Between the values in the same places. Two texts that differ are 1 apart."""
    if one.shape != other.shape or one.dtype != other.dtype:
        return np.inf
    if one.dtype == object:
        return float(np.mean(one != other))
    gaps = np.where(np.isnan(one) & np.isnan(other), 0, np.abs(one - other))
    return float(gaps.mean())


def distribution_gap(values: np.ndarray, pool: np.ndarray) -> float:
    """The greatest difference between their shares below any one value."""
    if values.dtype != pool.dtype:
        return 1.0
    values, pool = np.sort(values), np.sort(pool)
    cuts = np.concatenate([values, pool])
    shares = [np.searchsorted(each, cuts, side="right") / len(each) for each in (values, pool)]
    return float(np.abs(shares[0] - shares[1]).max())


def _compare_estimate(got: Any, expected: Estimate, where: str) -> None:
    numbers = numbers_like(got, expected.example, where)
    size = np.abs(expected.centre)
    rounding = RTOL * size
    for decimals in range(DECIMALS):
        half = 0.5 * 10.0**-decimals
        is_rounded = (numbers == numbers.round(decimals)) & (half <= COARSEST * size)
        rounding = np.maximum(rounding, np.where(is_rounded & (decimals > 0), half, 0))
    is_near = np.abs(numbers - expected.centre) <= np.hypot(expected.slack, rounding)
    if not is_near.all():
        raise Problem("chance.outside", where)


def _compare_draws(values: np.ndarray, expected: Draws, where: str) -> None:
    _compare_size(len(values), expected, where)
    if distribution_gap(values, expected.pool) > MOST_GAP / len(values) ** 0.5 + expected.slack:
        raise Problem("chance.distribution", where)


def _compare_sample(rows: np.ndarray, expected: Sample, where: str) -> None:
    _compare_size(len(rows), expected, where)
    if not np.isin(rows, expected.rows).all():
        raise Problem("chance.other-rows", where)
    if not expected.repeats and not is_among(rows, expected.rows):
        raise Problem("chance.repeated", where)
    example = row_hashes(expected.example, expected.example)
    many_repeats = len(example) - len(set(example)) > len(example) / 10
    if expected.repeats and many_repeats and is_among(rows, expected.rows):
        raise Problem("chance.unrepeated", where)


def _compare_size(size: int, expected: Collection, where: str) -> None:
    if not max(expected.fewest, 1) <= size <= expected.most:
        raise Problem("chance.size", where)


def _is_split(sample: Sample, samples: Sequence[Sample]) -> bool:
    """Whether the solution's samples of this one's table have each of its rows once."""
    source = np.sort(sample.rows)
    alike = [each for each in samples if np.array_equal(np.sort(each.rows), source)]
    together = np.concatenate([row_hashes(each.example, each.example) for each in alike])
    return np.array_equal(np.sort(together), source)


def _are_paired(rows: Sequence[np.ndarray], one: Sample, other: Sample) -> bool:
    """Whether two samples are the same rows of two tables, as `X_train` and `y_train` are."""
    if len(rows[0]) != len(rows[1]) or len(one.rows) != len(other.rows):
        return False
    return set(zip(*rows)) <= set(zip(one.rows, other.rows))  # noqa: B905


def _has_labels(series: pd.Series) -> bool:
    return series.index.is_unique and not isinstance(series.index, pd.RangeIndex)


def _as_table(value: Any, where: str) -> pd.DataFrame:
    if not isinstance(value, (list, tuple, *ARRAYS)):
        raise wrong_kind("numbers", value, where)
    try:
        table = pd.DataFrame(list(value) if isinstance(value, tuple) else value)
    except (TypeError, ValueError):
        raise wrong_kind("numbers", value, where) from None
    if table.empty:
        raise Problem("chance.size", where)
    return table


def _comparable(column: pd.Series) -> pd.Series:
    """The same values give the same column, whatever its type."""
    if column.dtype.kind not in "Mm":
        try:
            numbers = column.astype(float)
        except (TypeError, ValueError):
            pass
        else:
            return numbers.round(DECIMALS).where(numbers.notna()) + 0.0  # which makes -0.0 plain
    return column.astype(object).where(column.notna(), "").map(_text).astype(object)


def _text(value: Any) -> str:
    return " ".join(str(value).removesuffix(" 00:00:00").casefold().split())
