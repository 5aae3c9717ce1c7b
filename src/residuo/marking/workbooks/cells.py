"""Reading a score or a comment that someone typed in a spreadsheet."""

import re

from ...errors import UsageError
from ...messages.staff import translate
from ...text.numbers import read_points
from ...text.tables import Table
from ..manual_scores import LONGEST_COMMENT

# What a spreadsheet shows for a formula that fails, as "- no units" does: #NAME? or Err:509.
_FAILED_FORMULA = re.compile(r"#[¿¡]?[A-Z/0]+[?!]|#N/[AD]|Err:\d{3}")
_DATE = re.compile(r"\d{4}-\d\d-\d\d( .*)?")


def read_score(text: str, most: float) -> float:
    if _DATE.fullmatch(text):
        raise UsageError(translate("cell.date", text=text[:10]))
    if (points := read_points(text, 0, most)) is None:
        raise UsageError(translate("sheet.range", text=text[:20], most=f"{most:g}"))
    return points


def read_comment(table: Table, row: int, column: int | None) -> str:
    comment = table.typed(row, column).replace("\r\n", "\n").strip()
    if _FAILED_FORMULA.fullmatch(comment):
        raise UsageError(translate("cell.formula", text=comment))
    if len(comment) > LONGEST_COMMENT:
        raise UsageError(translate("sheet.long", most=LONGEST_COMMENT))
    return comment
