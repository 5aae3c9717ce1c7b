"""Any value or text as plain runs of numbers, which is the one form in which the search compares.

Signs are dropped, since a text may write them in many ways, and so are missing values.
"""

import dataclasses
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ....protocol.projections import Model

MAX_COLUMNS = 200  # of one matrix; its rows, end to end, are searched in any case
TEXT_COLUMNS = 12  # of a table that is printed in a text
PICTURE = re.compile(r"[A-Za-z0-9+/]{200,}")
NUMBER = re.compile(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
WITH_COMMA = re.compile(r"(?<![\w.,])\d+(?:,\d+)+(?:\.\d+)?")
PERCENTAGE = re.compile(rf"({NUMBER.pattern}) ?\\?%")


@dataclasses.dataclass(frozen=True, eq=False)
class Column:
    """Numbers that stand in a row somewhere."""

    values: np.ndarray
    title: str = ""
    is_text: bool = False  # each number stands for a text or a date, and only equality counts


def columns_of(value: Any) -> Iterator[Column]:
    """Those of a decoded value. Labels are left out: they say where a value is, not what."""
    if isinstance(value, Model):
        yield from columns_of([value.coefficients, value.predictions])
    elif isinstance(value, pd.DataFrame):
        for title, column in value.items():
            yield _column(column, str(title))
        numeric = value.select_dtypes("number")
        if numeric.shape[1] > 1:
            yield _numbers(numeric.to_numpy(dtype=float, na_value=np.nan))
    elif isinstance(value, pd.Series):
        yield _column(value, str(value.name))
    elif isinstance(value, np.ndarray):
        yield from _columns_of_array(value)
    elif isinstance(value, Mapping | list | tuple | set | frozenset):
        yield from _columns_of_members(value.values() if isinstance(value, Mapping) else value)
    elif _is_number(value):
        yield _numbers([value])


def columns_in(text: str) -> Iterator[Column]:
    """The numbers of a text in reading order, and down each column of what may be a table."""
    text = PICTURE.sub("", text)
    if not NUMBER.search(text):
        return
    lines = [[float(found) for found in NUMBER.findall(line)] for line in text.split("\n")]
    yield _numbers([number for line in lines for number in line])
    # Counted from the right, since a row's label may or may not be a number.
    for back in range(1, TEXT_COLUMNS + 1):
        yield _numbers([line[-back] for line in lines if len(line) >= back])
    with_commas = WITH_COMMA.findall(text)
    yield _numbers([float(found.replace(",", "")) for found in with_commas])
    decimals = (found for found in with_commas if re.fullmatch(r"\d+,\d+", found))
    yield _numbers([float(found.replace(",", ".")) for found in decimals])
    yield _numbers([float(found) / 100 for found in PERCENTAGE.findall(text)])


def _columns_of_array(array: np.ndarray) -> Iterator[Column]:
    if array.dtype == object:
        yield from _columns_of_members(array.ravel())
        return
    yield _column(pd.Series(array.ravel()))
    if array.ndim == 2 and array.shape[1] > 1:
        for column in array.T[:MAX_COLUMNS]:
            yield _column(pd.Series(column))


def _columns_of_members(members: Any) -> Iterator[Column]:
    numbers, texts = [], []
    for member in members:
        if _is_number(member):
            numbers.append(member)
        elif isinstance(member, str):
            texts.append(member)
        else:
            yield from columns_of(member)
    if numbers:
        yield _numbers(numbers)
    if texts:
        yield _column(pd.Series(texts))


def _column(series: pd.Series, title: str = "") -> Column:
    series = series.dropna().infer_objects()
    if series.dtype.kind in "biuf":
        return _numbers(series.to_numpy(dtype=float), title)
    hashes = pd.util.hash_array(series.astype(str).to_numpy(dtype=object))
    return Column(hashes.astype(float), title, is_text=True)


def _numbers(values: Any, title: str = "") -> Column:
    array = np.abs(np.asarray(values, dtype=float).ravel())
    return Column(array[np.isfinite(array)], title)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)
