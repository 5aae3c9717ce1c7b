"""Text into the cells of an xlsx workbook, and out of them. All that we write passes here."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from copy import copy
from typing import Any

LONGEST_CELL = 32_767  # Excel's limit, in UTF-16 units
# XML 1.0 cannot hold these, and one of them makes a whole workbook unreadable.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A spreadsheet reads _x0041_ as "A", unless its first underscore is itself written that way.
_UNDERSCORE = "_x005F_"
_STARTS_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{1,4}_)")


def put_row(sheet: Any, number: int, values: Sequence[str | float | None]) -> list[Any]:
    """Fills a row of an openpyxl sheet, and returns its cells. Any text stays text."""
    cells = [sheet.cell(number, column) for column in range(1, len(values) + 1)]
    for cell, value in zip(cells, values, strict=True):
        if isinstance(value, str) and value:
            cell.value = _escaped(fitting_part(value))
            cell.data_type = "s"  # openpyxl takes "=1" for a formula, and "#N/A" for an error
            if value.startswith(("=", "+", "-", "@")):
                cell.quotePrefix = True  # so that it is still text once someone has edited it
        elif value != "":
            cell.value = value
    return cells


def style_header(sheet: Any, widths: Sequence[int]) -> None:
    """Makes the first row bold, and gives each column its width."""
    for cell, width in zip(sheet[1], widths, strict=True):
        font = copy(cell.font)  # a new one would name no typeface
        font.bold = True
        cell.font, sheet.column_dimensions[cell.column_letter].width = font, width


def fitting_part(text: str, spare: int = 0) -> str:
    """The longest start of the text that fits in a cell, with `spare` characters left."""

    def size(end: int) -> int:
        return len(_escaped(text[:end]).encode("utf-16-le")) // 2 + spare

    end = min(len(text), LONGEST_CELL)
    if size(end) > LONGEST_CELL:
        end = bisect_right(range(end), LONGEST_CELL, key=size) - 1
    return text[:end]


def _escaped(text: str) -> str:
    return _STARTS_AN_ESCAPE.sub(_UNDERSCORE, _FORBIDDEN.sub("\ufffd", text))


def cell_text(cell: Any) -> str:
    """What an openpyxl cell holds. A percentage keeps its sign, or 50% would be half a point."""
    value = cell.value
    if isinstance(value, str):
        return value.replace(_UNDERSCORE, "_").replace("_x000D_", "\r")
    if isinstance(value, int | float) and cell.number_format.endswith("%"):
        return f"{value * 100:g}%"
    return "" if value is None else str(value)
