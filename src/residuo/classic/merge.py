"""Putting the instructor's cells back into a student's copy of a classic notebook."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from ..intake.notebook import SubmittedCell

HIDDEN = re.compile(r"^.*BEGIN HIDDEN TESTS.*$(?s:.*?)^.*END HIDDEN TESTS.*$\n?", re.MULTILINE)


@dataclass(frozen=True)
class Part:
    """A cell of the source notebook that nbgrader tracks."""

    id: str
    cell_id: str | None
    kind: str
    source: str  # for an answer, its stub
    marks: dict[str, Any]

    @property
    def is_answer(self) -> bool:
        return bool(self.marks.get("solution"))

    @property
    def is_graded(self) -> bool:
        return bool(self.marks.get("grade") or self.marks.get("task"))

    @property
    def is_test(self) -> bool:
        return bool(self.marks.get("grade")) and not self.is_answer and self.kind == "code"

    @property
    def released(self) -> str:
        return HIDDEN.sub("", self.source).strip()


@dataclass(frozen=True)
class Merged:
    kind: str
    source: str
    part: Part | None = None
    added: bool = False  # by the student


def merge(
    parts: Sequence[Part], given: Collection[str], cells: Sequence[SubmittedCell]
) -> list[Merged]:
    """Each part stands exactly once. Copies of an answer still run; copies of a test do not.

    `given` is the text of each cell of the source.
    """
    by_id = {id: part for part in parts for id in (part.cell_id, part.id) if id}
    by_text = {part.released: part for part in parts if part.released and not part.is_answer}
    found = [by_id.get(cell.id) or by_text.get(cell.source.strip()) for cell in cells]
    places: dict[str, int] = {}
    for place, (cell, part) in enumerate(zip(cells, found, strict=True)):
        untouched = part and part.is_answer and cell.source.strip() == part.released
        if part and (part.id not in places or part.is_test or (part.is_answer and not untouched)):
            places[part.id] = place
    merged: list[Merged] = []
    for place, (cell, part) in enumerate(zip(cells, found, strict=True)):
        if part and places[part.id] == place:
            merged.append(Merged(part.kind, cell.source if part.is_answer else part.source, part))
        elif not (part and not part.is_answer and cell.source.strip() == part.released):
            merged.append(Merged(cell.kind, cell.source, added=cell.source.strip() not in given))
    # A missing part goes as late as its order allows, after any cells that the student added;
    # only code that the rest may depend on goes as early as it can.
    position = {part.id: number for number, part in enumerate(parts)}
    for part in parts:
        if part.id not in places:
            ranks = [(i, position[m.part.id]) for i, m in enumerate(merged) if m.part]
            earliest = max((i + 1 for i, rank in ranks if rank < position[part.id]), default=0)
            latest = min((i for i, _ in ranks if i >= earliest), default=len(merged))
            sets_up = not part.is_graded and not any(
                p.is_graded for p in parts[: position[part.id]]
            )
            source = "" if part.is_answer else part.source
            merged.insert(earliest if sets_up else latest, Merged(part.kind, source, part))
    return merged
