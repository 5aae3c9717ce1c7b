"""The sections that a student's cell in a class list names.

Canvas joins several as a sentence does: "Lab 1, Lab 2, and Lecture". One section's own name may
read the same way, as "Mon, Wed 10:00" does. So a cell is kept whole, and its student is in every
section whose name is one of its parts, or several in a row.
"""

import re
from collections.abc import Iterable
from functools import cache
from itertools import combinations_with_replacement

from .names import natural_order, section_key

_JOINT = re.compile(r"(\s*[;,]\s*(?:(?:and|y|e)\s+)?|\s+(?:and|y|e)\s+)")
MOST_PARTS = 10


@cache
def section_keys(cell: str) -> frozenset[str]:
    """The `section_key` of each section that the cell may name. An empty cell has an empty key."""
    pieces = _JOINT.split(cell, MOST_PARTS)  # the parts, with their joints between them
    runs = combinations_with_replacement(range(0, len(pieces), 2), 2)
    keys = {section_key("".join(pieces[first : last + 1])) for first, last in runs}
    return frozenset(keys - {""} or {""})


def section_names(cells: Iterable[str]) -> list[str]:
    """A class's sections, in order. A cell is split if it holds another student's whole cell."""
    by_key = {section_key(cell): cell for cell in cells if cell}
    names: dict[str, str] = {}
    for key, cell in by_key.items():
        inner = (section_keys(cell) - {key}) & by_key.keys()
        covered = {part for each in inner for part in section_keys(by_key[each])}
        parts = _JOINT.split(cell, MOST_PARTS)[::2] if inner else [cell]
        names |= {section_key(p): p for p in parts if p and section_key(p) not in covered}
    return sorted(names.values(), key=natural_order)


def joined(cells: Iterable[str]) -> str:
    """One cell for a student who is in all of these."""
    parts = (part.strip() for cell in cells for part in cell.split(";"))
    return "; ".join({section_key(part): part for part in parts if part}.values())
