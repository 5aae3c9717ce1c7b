"""Putting the instructor's cells back into a student's copy of a classic notebook.

A *rank* is a position in the source notebook, and a *place* is one in the student's copy.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...course.classic.source import SourceCell
from ..reading import SubmittedCell


@dataclass(frozen=True)
class MergedCell:
    """A cell of the notebook that is graded, which may be the student's or the instructor's."""

    kind: str
    source: str
    original: SourceCell | None = None  # if nbgrader tracks it
    own: bool = False  # the student wrote or changed it
    rank: int | None = None
    restored: bool = False  # the student's copy lacked it
    submitted: SubmittedCell | None = None  # the student's cell, if the text is from there

    @property
    def is_answer(self) -> bool:
        return self.original is not None and self.original.is_answer

    @property
    def is_test(self) -> bool:
        return self.original is not None and self.original.is_test

    @property
    def is_secret(self) -> bool:
        """Whether it holds code of the instructor's that students did not get."""
        return self.kind == "code" and self.source != self.public_source

    @property
    def is_visible_test(self) -> bool:
        return self.is_test and not self.is_secret

    @property
    def public_source(self) -> str:
        """Its text with neither hidden tests nor a marking scheme."""
        if self.original and self.original.has_hidden_text and not self.is_answer:
            return self.original.public
        return self.source

    def as_released(self) -> "MergedCell":
        return replace(self, source=self.public_source)


def merge(originals: Sequence[SourceCell], submitted: Sequence[SubmittedCell]) -> list[MergedCell]:
    """The notebook to grade, in which each cell that nbgrader tracks stands exactly once.

    A second copy of such a cell that the student changed runs as their own code.
    """
    ranks = _ranks(originals, submitted)
    places = _chosen_places(originals, submitted, ranks)
    merged: list[MergedCell] = []
    for place, (cell, rank) in enumerate(zip(submitted, ranks, strict=True)):
        is_chosen = rank is not None and places[rank] == place
        if rank is None or not originals[rank].id:
            merged.append(_untracked(originals, cell, rank if is_chosen else None))
        elif is_chosen:
            merged.append(_tracked(originals[rank], cell, rank))
        elif not _is_harmful_copy(originals[rank], cell, is_later=place > places[rank]):
            merged.append(_untracked(originals, cell, None))
    for rank, original in enumerate(originals):
        if original.id and rank not in places:
            merged.insert(_place_to_restore(originals, rank, merged), _restored(original, rank))
    return merged


def solved(originals: Sequence[SourceCell]) -> list[MergedCell]:
    """The source notebook itself, as if it had been submitted."""
    return [MergedCell(cell.kind, cell.source, cell if cell.id else None) for cell in originals]


def _tracked(original: SourceCell, cell: SubmittedCell, rank: int) -> MergedCell:
    """Only an answer keeps the student's text."""
    if not original.is_answer:
        return MergedCell(original.kind, original.source, original, rank=rank)
    own = not original.is_unchanged_in(cell.source)
    return MergedCell(original.kind, cell.source, original, own=own, rank=rank, submitted=cell)


def _untracked(
    originals: Sequence[SourceCell], cell: SubmittedCell, rank: int | None
) -> MergedCell:
    own = not any(original.is_unchanged_in(cell.source) for original in originals)
    return MergedCell(cell.kind, cell.source, own=own, rank=rank, submitted=cell)


def _is_harmful_copy(original: SourceCell, copy: SubmittedCell, is_later: bool) -> bool:
    """A second test could disturb the first, and a later stub would undo the answer."""
    is_later_stub = original.is_answer and is_later
    return original.is_unchanged_in(copy.source) and (original.is_test or is_later_stub)


def _restored(original: SourceCell, rank: int) -> MergedCell:
    source = "" if original.is_answer else original.source
    return MergedCell(
        original.kind, source, original, own=original.is_answer, rank=rank, restored=True
    )


def _ranks(originals: Sequence[SourceCell], submitted: Sequence[SubmittedCell]) -> list[int | None]:
    """Which cell of the source each one is: by its id or, where that is lost, by text and order."""
    rank_by_id = {}
    for rank, original in enumerate(originals):
        if original.id:
            rank_by_id[original.id] = rank
            if original.cell_id:
                rank_by_id[original.cell_id] = rank
    ranks = [rank_by_id.get(cell.id) for cell in submitted]
    last_known = -1
    for place, cell in enumerate(submitted):
        if ranks[place] is None and cell.source.strip():
            above = ranks[place - 1] if place else -1
            alike = _ranks_with_text(originals, cell.source, above)
            # Best is one that no other cell has taken, and then one that comes further down.
            ranks[place] = min(
                alike, key=lambda rank: (rank in ranks, rank < last_known), default=None
            )
        if (found := ranks[place]) is not None:
            last_known = found
    return ranks


def _ranks_with_text(originals: Sequence[SourceCell], text: str, above: int | None) -> list[int]:
    """The cells of the source that a cell with this text may be, given the rank above it."""
    found = []
    for rank, original in enumerate(originals):
        is_untracked_code = not original.id and original.kind == "code"
        is_another_stub = original.is_answer and above != rank - 1  # stubs are all alike
        if original.is_unchanged_in(text) and not is_untracked_code and not is_another_stub:
            found.append(rank)
    return found


def _chosen_places(
    originals: Sequence[SourceCell], submitted: Sequence[SubmittedCell], ranks: Sequence[int | None]
) -> dict[int, int]:
    """By rank, the place of the copy that counts, since a student may have duplicated a cell."""
    copies: dict[int, list[int]] = {}
    for place, rank in enumerate(ranks):
        if rank is not None:
            copies.setdefault(rank, []).append(place)
    chosen = {}
    for rank, places in copies.items():
        original = originals[rank]
        unchanged = [place for place in places if original.is_unchanged_in(submitted[place].source)]
        changed = [place for place in places if place not in unchanged]
        likely = (changed if original.is_answer else unchanged) or places
        chosen[rank] = likely[-1] if original.is_answer or original.is_test else likely[0]
    return chosen


def _place_to_restore(
    originals: Sequence[SourceCell], rank: int, merged: Sequence[MergedCell]
) -> int:
    """After the cells that the student added there, unless it is code that those may need."""
    known = [(place, cell.rank) for place, cell in enumerate(merged) if cell.rank is not None]
    earliest = max((place + 1 for place, other in known if other < rank), default=0)
    latest = min((place for place, _ in known if place >= earliest), default=len(merged))
    is_at_answer = any(cell.is_answer for cell in originals[max(rank - 1, 0) : rank + 1])
    return latest if originals[rank].is_graded or is_at_answer else earliest
