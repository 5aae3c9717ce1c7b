"""Where in a teacher's notebook a problem is. A message about it starts with that place."""

import re

from .staff import translate


def cell_place(file: str, cell: int | str, exercise: str = "") -> str:
    place = translate("notebook.cell", file=file, cell=cell)
    return f"{place} ({exercise})" if exercise else place


def split_cell(file: str, text: str) -> tuple[int | None, str]:
    """The cell of that file which a message starts with, if any, and the rest of the message."""
    start = re.escape(cell_place(file, ""))  # the number comes last in each language
    found = re.match(rf"{start}(\d+)(?: \([\w-]+\))?: ", text)
    return (int(found[1]), text[found.end() :]) if found else (None, text)
