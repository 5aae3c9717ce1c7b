"""CSV files and workbooks, as people save them."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from zipfile import ZipFile

from ..errors import UsageError
from ..messages.staff import translate
from .workbook_cells import cell_text

Row = Sequence[str]
MAX_MB = 50  # of a file, and of a workbook once unpacked
MAX_CELLS = 5_000_000
# Where a formula could start, for a spreadsheet that splits the line at any usual separator.
_CELL_START, _FORMULA = r"(^|[;\t\r\n])", r"(?=[ \t\"]*[=+@-])"


@dataclass(frozen=True)
class Table:
    """Every cell as text, and how the file was written, so that it can be written back."""

    path: Path
    rows: Sequence[Row]
    header: int = 0
    delimiter: str = ","
    newline: str = "\r\n"
    encoding: str = "utf-8"
    bom: str = "\ufeff"
    damage: str = ""  # why the rows stop short, which a wrong separator can also cause
    sheet: str = ""  # its name, if it is in a workbook
    similar_sheets: tuple[str, ...] = ()  # the others that have as many of the known titles

    def typed(self, row: int, column: int | None) -> str:
        """A cell as it is, with its lines and its spacing."""
        cells = self.rows[row]
        return cells[column] if column is not None and column < len(cells) else ""

    def cell(self, row: int, column: int | None) -> str:
        text = self.typed(row, column)
        text = re.sub(f"{_CELL_START}'{_FORMULA}|[\u200b\ufeff]", r"\1", text)
        return " ".join(unicodedata.normalize("NFKC", text).split())

    def where(self, row: int) -> str:
        return translate("table.row", file=self.path.name, row=row + 1)

    @property
    def body(self) -> list[int]:
        """The rows under the header that hold anything."""
        return [row for row in range(self.header + 1, len(self.rows)) if any(self.rows[row])]

    def content(self) -> bytes:
        # The csv module would quote its own separator only.
        special = re.compile(f'[";\t\r\n{self.delimiter}]')

        def field(cell: str) -> str:
            return '"{}"'.format(cell.replace('"', '""')) if special.search(cell) else cell

        lines = (self.delimiter.join(map(field, row)) + self.newline for row in self.rows)
        return (self.bom + "".join(lines)).encode(self.encoding, errors="replace")


def defuse(text: str) -> str:
    """Text for a CSV cell, such that no spreadsheet takes any part of it for a formula."""
    return re.sub(_CELL_START + _FORMULA, r"\1'", text)


def read_table(path: Path, known_titles: Callable[[Row], int]) -> Table | None:
    """The sheet, separator and header row with the most known titles; None if there is none."""
    try:
        _limit(path, path.stat().st_size)
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(
            translate("file.unreadable", path=path, file=path.name, cause=error.strerror)
        ) from error
    readings = _sheets if content.startswith(b"PK\x03\x04") else _separations
    best, most = None, 0
    for table in readings(path, content):
        counts = [known_titles([title[:200] for title in row]) for row in table.rows[:30]]
        count = max(counts, default=0)
        if count > most:
            best, most = replace(table, header=counts.index(count)), count
        elif best and table.sheet and count == most:
            best = replace(best, similar_sheets=(*best.similar_sheets, table.sheet))
    if best and best.damage:
        raise UsageError(f"{path.name}, {best.damage}.")
    return best


def _limit(path: Path, size: int, cells: int = 0) -> None:
    if size > MAX_MB * 10**6 or cells > MAX_CELLS:
        raise UsageError(
            translate("table.too_large", file=path.name, mb=MAX_MB, cells=f"{MAX_CELLS:,}")
        )


def _separations(path: Path, content: bytes) -> Iterator[Table]:
    from bs4 import UnicodeDammit

    read = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    text = read.unicode_markup or ""
    if "\0" in text or content.startswith(b"%PDF"):
        raise UsageError(translate("table.unknown_format", file=path.name))
    marks = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
    form = read.original_encoding or "utf-8", "\ufeff" * content.startswith(marks)
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    csv.field_size_limit(MAX_MB * 10**6)  # a student's online text is one field
    for delimiter in ",;\t|":
        rows: list[Row] = []
        damage = ""
        try:
            rows.extend(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))
        except csv.Error as error:
            damage = translate("table.quotation", row=len(rows) + 1, error=error)
        yield Table(path, rows, 0, delimiter, newline, *form, damage)


def _sheets(path: Path, content: bytes) -> Iterator[Table]:
    import openpyxl

    try:
        archive = ZipFile(io.BytesIO(content))
        if "content.xml" in archive.namelist():  # LibreOffice's own format, ods
            raise UsageError(translate("table.unknown_format", file=path.name))
        size, cells = sum(part.file_size for part in archive.infolist()), 0
        _limit(path, size)
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # or one coloured cell pads every row out to it
            rows: list[Row] = []
            for row in sheet.iter_rows():
                cells += len(row) or 1
                _limit(path, size, cells)
                rows.append([cell_text(cell) for cell in row] if row else ())
            yield Table(path, rows, sheet=sheet.title)
    except UsageError:
        raise
    except Exception as error:  # openpyxl lets the errors of zip and XML readers through
        raise UsageError(translate("table.bad_workbook", file=path.name)) from error
