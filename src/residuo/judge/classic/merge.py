"""Putting the instructor's cells back into a student's copy of a classic notebook."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...course.classic.source import Part
from ..reading import SubmittedCell


@dataclass(frozen=True)
class Merged:
    kind: str
    source: str
    part: Part | None = None  # if nbgrader tracks it
    own: bool = False  # the student wrote or changed it
    rank: int | None = None  # its place in the source
    restored: bool = False  # the student's copy lacked it


def merge(parts: Sequence[Part], cells: Sequence[SubmittedCell]) -> list[Merged]:
    """Each tracked part stands exactly once. A changed copy of one runs as the student's code."""
    ranks = _ranks(parts, cells)
    places: dict[int, int] = {}
    for rank in set(ranks) - {None}:
        assert rank is not None
        part, copies = parts[rank], [i for i, other in enumerate(ranks) if other == rank]
        # An answer is in the copy that was changed, and anything else in one that was not.
        likely = [i for i in copies if part.reads(cells[i].source) != part.is_answer] or copies
        places[rank] = likely[-1 if part.is_answer or part.is_test else 0]
    merged: list[Merged] = []
    for place, (cell, rank) in enumerate(zip(cells, ranks, strict=True)):
        if rank is not None and parts[rank].id:
            part, untouched = parts[rank], parts[rank].reads(cell.source)
            if places[rank] == place:
                source = cell.source if part.is_answer else part.source
                merged.append(
                    Merged(part.kind, source, part, part.is_answer and not untouched, rank)
                )
                continue
            # A second test could disturb the first, and a later stub would undo the answer.
            if untouched and (part.is_test or (part.is_answer and place > places[rank])):
                continue
        own = not any(part.reads(cell.source) for part in parts)
        anchor = rank if rank is not None and places[rank] == place else None
        merged.append(Merged(cell.kind, cell.source, own=own, rank=anchor))
    for rank, part in enumerate(parts):
        if part.id and rank not in places:
            source = "" if part.is_answer else part.source
            missing = Merged(part.kind, source, part, part.is_answer, rank, restored=True)
            merged.insert(_place_for(parts, rank, merged), missing)
    return merged


def solved(parts: Sequence[Part]) -> list[Merged]:
    """The source notebook itself."""
    return [Merged(part.kind, part.source, part if part.id else None) for part in parts]


def _ranks(parts: Sequence[Part], cells: Sequence[SubmittedCell]) -> list[int | None]:
    """Which part each cell is: by its id or, where the metadata is lost, by text and order."""
    by_id = {
        id: n for n, part in enumerate(parts) if part.id for id in (part.cell_id, part.id) if id
    }
    ranks, last = [by_id.get(cell.id) for cell in cells], -1
    for place, cell in enumerate(cells):
        if ranks[place] is None and cell.source.strip():
            follows = ranks[place - 1] if place else -1
            alike = [
                rank
                for rank, part in enumerate(parts)
                if part.reads(cell.source)
                and (part.id or part.kind != "code")
                and (not part.is_answer or follows == rank - 1)  # stubs are all alike
            ]
            ranks[place] = min(alike, key=lambda r: (r in ranks, r < last), default=None)
        last = last if (rank := ranks[place]) is None else rank
    return ranks


def _place_for(parts: Sequence[Part], rank: int, merged: Sequence[Merged]) -> int:
    """After the cells that the student added there, unless it is code that those may need."""
    known = [(place, cell.rank) for place, cell in enumerate(merged) if cell.rank is not None]
    earliest = max((place + 1 for place, other in known if other < rank), default=0)
    latest = min((place for place, _ in known if place >= earliest), default=len(merged))
    about_answer = any(part.is_answer for part in parts[max(rank - 1, 0) : rank + 1])
    return latest if parts[rank].is_graded or about_answer else earliest
