"""Changing the tags of the course's copy of a notebook.

Each function returns a new document, and raises ValueError with what is wrong.
"""

from collections.abc import Collection, Mapping
from itertools import count
from typing import Any

from ...messages.staff import translate
from .tags import entries_of, split_alternative, split_tag, with_tag
from .written_cells import WrittenCell, kind_of, rewritten, source_of

Document = Mapping[str, Any]


def retagged(document: Document, id: str, /, **changes: Any) -> dict[str, Any]:
    """Sets entries of an exercise's tag, or removes those that are None. `id=` renames it."""
    cells = list(document["cells"])
    places = _places_of(document, id)
    entries: dict[str, Any] = {}
    for place in places:
        entries |= _entries_in(cells[place])
    entries |= changes
    new_id = entries["id"] = str(entries["id"] or "").lower()
    if new_id != id and new_id in ids_in(document):
        raise ValueError(translate("tag.taken", id=new_id))
    for place in places:
        stated = entries if place == places[0] else {"id": new_id}
        source = with_tag(kind_of(cells[place]), stated, _untagged(cells[place]))
        cells[place] = rewritten(cells[place], source)
    for place, cell in enumerate(cells):
        if (code := _alternative_to(id, cell)) is not None:
            cells[place] = rewritten(cell, f"# alternative: {new_id}\n{code}")
    return {**document, "cells": cells}


def as_given(document: Document, id: str) -> dict[str, Any]:
    """Gives students an exercise's solution as part of the handout. Its alternatives go."""
    cells = list(document["cells"])
    for place in _places_of(document, id):
        cells[place] = rewritten(cells[place], _untagged(cells[place]), given=True)
    kept = [cell for cell in cells if _alternative_to(id, cell) is None]
    return {**document, "cells": kept}


def as_exercise(document: Document, number: int, id: str | None = None) -> dict[str, Any]:
    """Makes an exercise of the given cell with that number, from 1.

    With the id of an exercise that exists, the cell becomes one more of its cells.
    """
    cells = list(document["cells"])
    if not 1 <= number <= len(cells):
        raise ValueError(translate("notebook.no_cell", cell=number))
    cell = cells[number - 1]
    if _entries_in(cell):
        raise ValueError(translate("tag.already", cell=number))
    taken = ids_in(document)
    entries: dict[str, Any] = {"id": id or free_id(taken)}
    entries["any_name"] = kind_of(cell) == "code" and id not in taken
    source = with_tag(kind_of(cell), entries, source_of(cell))
    cells[number - 1] = rewritten(cell, source, given=None, withheld=None)
    return {**document, "cells": cells}


def ids_in(document: Document) -> set[str]:
    return {entries["id"] for entries in map(_entries_in, document["cells"]) if entries}


def free_id(taken: Collection[str]) -> str:
    """The first of q1, q2... that is not taken."""
    return next(id for number in count(1) if (id := f"q{number}") not in taken)


def _places_of(document: Document, id: str) -> list[int]:
    cells = document["cells"]
    places = [at for at, cell in enumerate(cells) if _entries_in(cell).get("id") == id]
    if not places:
        raise ValueError(translate("tag.unknown_id", id=id))
    return places


def _entries_in(cell: WrittenCell) -> dict[str, Any]:
    tag, _ = split_tag(kind_of(cell), source_of(cell))
    return entries_of(tag) if tag else {}


def _untagged(cell: WrittenCell) -> str:
    return split_tag(kind_of(cell), source_of(cell))[1]


def _alternative_to(id: str, cell: WrittenCell) -> str | None:
    """The cell's code, if it is another solution of that exercise."""
    words, code = split_alternative(kind_of(cell), source_of(cell))
    return code if words[:1] == [id] else None
