"""Noticing changes to a table that would spoil its results without stopping any code."""

import logging
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from ..contents import Content, open_content, start_of
from ..messages.staff import translate

TEXT_TABLES = ".csv", ".tsv", ".txt"
ROWS_AT_ONCE = 50_000
FIRST_ROW = 2  # of data, as a spreadsheet counts
FEWEST_SUMMED = 3  # rows; among fewer, one is often the sum of the others by chance
TOTAL = re.compile(r"(?i)\W*((grand|gran|suma) )?((sub)?total(s|es)?|sum|suma)( general)?\W*")


@dataclass
class Survey:
    """What matters here of one table, gathered a few rows at a time. Rows go by their numbers."""

    rows: int = 0
    sums: dict[str, float] = field(default_factory=dict)  # of the columns that hold any number
    texts: dict[str, tuple[int, str]] = field(default_factory=dict)  # each column's first, and row
    labelled: list[int] = field(default_factory=list)  # as totals
    ends: list[pd.Series] = field(default_factory=list)  # the numbers in its first and last rows

    def add(self, cells: pd.DataFrame) -> None:
        cells = cells.dropna(how="all")
        if cells.empty:
            return
        numbers = pd.DataFrame({title: self._numbers(title, cells[title]) for title in cells})
        self.rows += len(cells)
        self.ends = [self.ends[0] if self.ends else numbers.iloc[0], numbers.iloc[-1]]

    @property
    def totals(self) -> list[int]:
        """The rows that are labelled as totals, or that are the sum of the rest."""
        sums = [row.name + FIRST_ROW for row in self.ends if self._is_sum_of_the_rest(row)]
        return sorted({*self.labelled, *sums})

    def _numbers(self, title: str, column: pd.Series) -> pd.Series:
        numbers = pd.to_numeric(column, errors="coerce").astype(float)
        if numbers.notna().any():
            self.sums[title] = self.sums.get(title, 0) + numbers.sum()
        texts = column[numbers.isna() & column.notna()].astype(str)
        if len(texts):
            self.texts.setdefault(title, (texts.index[0] + FIRST_ROW, texts.iloc[0]))
        labels = [text for text in texts.unique() if TOTAL.fullmatch(text)]
        self.labelled += list(texts.index[texts.isin(labels)] + FIRST_ROW)
        return numbers

    def _is_sum_of_the_rest(self, row: pd.Series) -> bool:
        """In half of its numbers at least, since such a row may also hold a mean or a year."""
        filled = row[np.isfinite(row) & (row != 0)]
        sums = [np.isclose(self.sums[title], 2 * n, rtol=1e-4) for title, n in filled.items()]
        return self.rows > FEWEST_SUMMED and any(sums) and 2 * sum(sums) >= len(sums)


def warnings_about(name: str, old: Content, new: Content) -> list[str]:
    """What a teacher should look at in the new version of the file with that name."""
    try:
        decimal = "," if _has_decimal_commas(old) else "."
        with warnings.catch_warnings(action="ignore"):  # pandas' own would name lines of ours
            before, after = _survey(name, old, decimal), _survey(name, new, decimal)
    except (ValueError, BadZipFile) as error:  # running the notebook shows what that means
        logging.getLogger("residuo").info("%s cannot be read as a table: %s", name, error)
        return []
    found = [
        translate("new_data.text", file=name, column=title, row=row, value=repr(text[:40]))
        for title, (row, text) in after.texts.items()
        if title in before.sums and title not in before.texts
    ]
    if after.totals and not before.totals:
        found.append(translate("new_data.totals", file=name, row=after.totals[0]))
    return found


def _survey(name: str, content: Content, decimal: str) -> Survey:
    survey = Survey()
    for rows in _rows(PurePath(name).suffix.lower(), content, decimal):
        survey.add(rows)
    return survey


def _rows(suffix: str, content: Content, decimal: str) -> Iterator[pd.DataFrame]:
    """As pandas reads them, since that is how a notebook will. None of a file that is no table."""
    with open_content(content) as file:
        if suffix == ".xlsx":
            yield pd.read_excel(file)
        elif suffix in TEXT_TABLES:
            chunks = pd.read_csv(
                file,
                sep=_separator(content),
                decimal=decimal,
                encoding_errors="replace",
                skip_blank_lines=False,
                index_col=False,
                chunksize=ROWS_AT_ONCE,
                low_memory=False,
            )
            yield from map(_with_decimal_points, chunks) if decimal == "," else chunks


def _with_decimal_points(rows: pd.DataFrame) -> pd.DataFrame:
    """In a column that holds any text, pandas leaves the numbers as they are written."""
    return rows.replace(r"^(-?\d+),(\d+)$", r"\1.\2", regex=True)


def _separator(content: Content) -> str:
    titles = start_of(content, 10_000).partition(b"\n")[0].decode(errors="replace")
    return max(",;\t|", key=titles.count)


def _has_decimal_commas(content: Content) -> bool:
    return _separator(content) != "," and bool(re.search(rb"\d,\d", start_of(content, 100_000)))
