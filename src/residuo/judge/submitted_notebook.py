"""A student's notebook, laid over the handout: what to run, and which cells are whose."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from .alignment import Alignment
from .layout import Layout
from .reading import SavedOutput, SubmittedCell

SELF_CHECK = re.compile(r'self_check\("[\w-]+"\)')  # a cell that need not run at all


class SubmittedNotebook:
    """A *position* counts all of its cells. A *cell* counts only those that are run."""

    def __init__(self, submitted: Sequence[SubmittedCell], layouts: Sequence[Layout]) -> None:
        self.submitted = submitted
        self.layout = max(layouts, key=lambda layout: layout.likeness(submitted))
        typed = "\n".join(each.source for each in submitted if each.kind == "code")
        self.positions: list[int] = []  # of each cell
        self.code: list[str] = []
        for position, each in enumerate(submitted):
            source = each.source if each.kind == "code" else self.layout.retyped(each, typed)
            if source is not None:
                self.positions.append(position)
                self.code.append("" if SELF_CHECK.fullmatch(source) else source)
        self._cell_at = {position: cell for cell, position in enumerate(self.positions)}

    @cached_property
    def alignment(self) -> Alignment | None:
        """How it lies over the handout, if it grew from that and our ids cannot tell."""
        if self.layout.is_marked(self.submitted):
            return None
        cells = list(self.submitted)
        for position, code in zip(self.positions, self.code, strict=True):
            cells[position] = SubmittedCell("code", code)  # it may be in a text cell by accident
        alignment = Alignment(self.layout, cells)
        return alignment if alignment.is_copy else None

    @cached_property
    def own_cells(self) -> set[int]:
        """Those that the student wrote or changed. An answer may be the same as a given cell."""
        changed = (at for at in self.positions if self.layout.is_own(self.submitted[at]))
        return self._cells_at(changed).union(*filter(None, self._near.values()))

    @cached_property
    def own_lines(self) -> dict[str, None]:
        """In order. A worker may point at these lines, and at no other text."""
        cells = (self.code[cell] for cell in sorted(self.own_cells))
        return dict.fromkeys(line.strip() for code in cells for line in code.split("\n"))

    @property
    def has_retyped_cells(self) -> bool:
        return any(self.submitted[position].kind != "code" for position in self.positions)

    def saved(self, cell: int) -> SavedOutput:
        return self.submitted[self.positions[cell]].saved

    def answer_cell(self, exercise: str) -> int | None:
        """Where the answer was meant to go, if that can be told. Of several cells, the last."""
        if not self.alignment:
            positions = self.layout.answer_cells(self.submitted, exercise)
            return max(self._cells_at(positions), default=None)
        near = self.cells_near(exercise)
        starter = max(self._cells_at(self.alignment.starters_of(exercise)), default=None)
        if not near or starter in near:
            return starter
        return max(near)

    def cells_near(self, exercise: str) -> set[int] | None:
        """The student's own cells that answer it: none if it is blank, None if we cannot tell."""
        return self._near.get(exercise)

    def sharing(self, exercise: str) -> list[str]:
        """The other exercises that some of its cells may answer too, or instead."""
        near = self.cells_near(exercise) or set()
        others = (other for other in self._near if other != exercise)
        return [other for other in others if near.intersection(self._near[other] or ())]

    @cached_property
    def _near(self) -> dict[str, set[int] | None]:
        automatic = (id for id in self.layout.places_of if id not in self.layout.written)
        return {exercise: self._find_near(exercise) for exercise in automatic}

    def _find_near(self, exercise: str) -> set[int] | None:
        if self.alignment:
            positions = self.alignment.code_of(exercise)
            return None if positions is None else self._cells_at(positions)
        homes = self.layout.answer_cells(self.submitted, exercise)
        if not homes:
            return None
        around = (at for home in homes for at in self.layout.around(self.submitted, home))
        return self._cells_at(around)

    def _cells_at(self, positions: Iterable[int]) -> set[int]:
        return {self._cell_at[position] for position in positions if position in self._cell_at}
