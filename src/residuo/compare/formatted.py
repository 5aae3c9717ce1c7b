"""Reading numbers that were formatted as text for display, such as "$1,967.64" and "84.03%"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from .labels import DASHES

FORMATTED_NUMBER = re.compile(
    r"""(?P<sign>[-+]?) [$€£¥]? [ ]?
    (?P<digits> -? ([1-9]\d{0,2}(,\d{3})+ | \d+ | (?=\.\d)) (\.\d+)? (e[-+]?\d{1,3})?)
    [ ]? (?P<unit>[%$€£¥]?)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
TRUTHS = {"true": True, "false": False}
LONGEST = 40  # characters of one number


def readings(value: Any) -> Iterator[Any]:
    """The value with its formatted numbers read. There is none if it holds no such text.

    "84%" may stand for 84 or for 0.84, so a value that holds percentages has two readings.
    """
    for percent in 1, 0.01:
        reader = _Reader(percent)
        reading = reader.read(value)
        if reader.found_number:
            yield reading
        if not reader.found_percentage:
            return


def _starts_with_formatted_number(column: pd.Series) -> bool:
    """A column is formatted as a whole, and reading every cell of ordinary text would be slow."""
    if column.dtype.kind != "O":
        return False
    first = next((cell for cell in column.array if isinstance(cell, str)), "")
    return bool(list(readings(first)))


class _Reader:
    """Copies a value, with a number for each text that spells one. Labels stay as they are."""

    def __init__(self, percent: float) -> None:
        self.percent = percent  # what "1%" stands for
        self.found_number = False
        self.found_percentage = False

    def read(self, value: Any) -> Any:
        if isinstance(value, str):
            return self._read_text(value)
        if isinstance(value, pd.DataFrame):
            return self._read_table(value)
        if isinstance(value, pd.Series) and _starts_with_formatted_number(value):
            return value.astype(object).map(self.read)
        if isinstance(value, np.ndarray) and value.dtype.kind in "OU":
            return self.read(value.tolist())
        if isinstance(value, Mapping):
            return {key: self.read(part) for key, part in value.items()}
        if isinstance(value, (list, tuple)):
            return [self.read(member) for member in value]
        return value

    def _read_table(self, table: pd.DataFrame) -> pd.DataFrame:
        read = table.copy(deep=False)
        for place, (_, column) in enumerate(table.items()):
            if _starts_with_formatted_number(column):
                read.isetitem(place, self.read(column).array)
        return read

    def _read_text(self, text: str) -> Any:
        if len(text) > LONGEST:
            return text
        bare = text.strip().translate(DASHES)
        if bare.casefold() in TRUTHS:
            self.found_number = True
            return TRUTHS[bare.casefold()]
        found = FORMATTED_NUMBER.fullmatch(bare)
        if not found:
            return text
        self.found_number = True
        digits = found["digits"].replace(",", "")
        number = int(digits) if digits.lstrip("-").isdigit() else float(digits)
        if found["unit"] == "%":
            self.found_percentage = True
            number *= self.percent
        return -number if found["sign"] == "-" else number
