"""CSV files and workbooks, as people save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from charset_normalizer import from_bytes

from ..atomic import write_atomically
from ..errors import UsageError

Row = Sequence[str]
_FORMULA = r"(?=\s*[=+@-])"


@dataclass(frozen=True)
class Table:
    """Every cell as text, and how the file was written, so that it can be written back."""

    path: Path
    rows: Sequence[Row]
    header: int = 0
    delimiter: str = ","
    newline: str = "\r\n"
    encoding: str = "utf_8_sig"
    damage: str = ""  # why the rows stop short, which a wrong separator can also cause

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        text = cells[column] if column is not None and column < len(cells) else ""
        text = re.sub(f"^'{_FORMULA}|[\u200b\ufeff]", "", text)
        return " ".join(unicodedata.normalize("NFKC", text).split())

    def where(self, row: int) -> str:
        return f"{self.path.name}, row {row + 1}"

    def write(self, path: Path) -> None:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline)
        writer.writerows(self.rows)
        save(path, text.getvalue().encode(self.encoding, errors="replace"))


def save(path: Path, content: bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error


def defuse(text: str) -> str:
    """Text for a CSV cell, such that no spreadsheet takes it for a formula."""
    return re.sub(f"^{_FORMULA}", "'", text)


def read_table(path: Path, known_titles: Callable[[Row], int]) -> Table | None:
    """The sheet, separator and header row with the most known titles; None if there is none."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    readings = _sheets if content.startswith(b"PK\x03\x04") else _separations
    best, most = None, 0
    for table in readings(path, content):
        for index, row in enumerate(table.rows[:30]):
            if (count := known_titles(row)) > most:
                best = replace(table, header=index)
                most = count
    if best and best.damage:
        raise UsageError(f"{path.name}, {best.damage}.")
    return best


def _separations(path: Path, content: bytes) -> Iterator[Table]:
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None or "\0" in str(match) or content.startswith(b"%PDF"):
        raise UsageError(f"{path.name} is neither CSV nor xlsx. Save it as CSV UTF-8.")
    text = str(match)
    encoding = "utf_8_sig" if match.bom and match.encoding == "utf_8" else match.encoding
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    for delimiter in ",;\t|":
        rows: list[Row] = []
        damage = ""
        try:
            rows.extend(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))
        except csv.Error as error:
            damage = f"row {len(rows) + 1}: a quotation mark is misplaced or not closed ({error})"
        yield Table(path, rows, 0, delimiter, newline, encoding, damage)


def _sheets(path: Path, content: bytes) -> Iterator[Table]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
    except Exception as error:  # openpyxl lets the errors of zip and XML readers through
        raise UsageError(f"{path.name} is not a readable xlsx file. Save it as CSV.") from error
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield Table(path, [["" if v is None else str(v) for v in row] for row in sheet.values])
