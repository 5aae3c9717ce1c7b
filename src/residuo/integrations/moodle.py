"""What a row of Moodle's grading worksheet says of a submission, in English or Spanish."""

import re
from dataclasses import dataclass
from datetime import datetime

from ..messages.staff import translate
from ..text.dates import parse_clock
from ..text.names import plain
from .class_lists import ClassList, Column

_EXTENSION = re.compile(r"(?i)\b(?:until|hasta)\b:?(.*)")
_DRAFT = re.compile(r"(draft|borrador)\b")


@dataclass(frozen=True)
class Submission:
    """Its times name no zone, unless someone has edited them."""

    draft: bool
    at: datetime | None
    extension: datetime | None
    due: datetime | None  # only where the assignment has overrides
    faults: tuple[str, ...]  # the dates that cannot be read


def read_submission(sheet: ClassList, row: int) -> Submission:
    faults = []

    def clock(text: str) -> datetime | None:
        try:
            if ":" not in text and plain(text):
                raise ValueError(translate("date.no_time", text=repr(text[:60])))
            return parse_clock(text) if plain(text) else None
        except ValueError as error:
            faults.append(f"{sheet.table.where(row)}: {error}")
            return None

    parts = sheet.cell(row, Column.STATUS).split(" - ")
    granted = next((found[1] for part in parts if (found := _EXTENSION.search(part))), "")
    dates = map(clock, (sheet.cell(row, Column.SUBMITTED), granted, sheet.cell(row, Column.DUE)))
    at, extension, due = dates
    draft = any(_DRAFT.match(plain(part)) for part in parts)
    return Submission(draft, at, extension, due, tuple(faults))


def readable_by_moodle(graded_at: str) -> str:
    """The importer skips a row unless it can read when it was last graded, and reads no Spanish."""
    try:
        return f"{parse_clock(graded_at):%Y-%m-%d %H:%M}" if ":" in graded_at else graded_at
    except ValueError:
        return graded_at
