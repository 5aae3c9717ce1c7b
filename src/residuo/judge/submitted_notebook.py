"""A student's notebook, laid over the handout: what to run, and which cells are whose."""

import re
from collections.abc import Sequence
from functools import cached_property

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
        self._near: dict[str, set[int] | None] = {}

    @cached_property
    def own_cells(self) -> set[int]:
        """Those that the student wrote or changed."""
        return {
            cell
            for cell, position in enumerate(self.positions)
            if self.layout.is_own(self.submitted[position])
        }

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
        """Where the answer was meant to go, if that can be told."""
        position = self.layout.answer_cell(self.submitted, exercise)
        return None if position is None else self._cell_at.get(position)

    def cells_near(self, exercise: str) -> set[int] | None:
        """The student's own cells at and next to that place."""
        if exercise not in self._near:
            self._near[exercise] = self._find_near(exercise)
        return self._near[exercise]

    def _find_near(self, exercise: str) -> set[int] | None:
        position = self.layout.answer_cell(self.submitted, exercise)
        if position is None:
            return None
        around = self.layout.around(self.submitted, position)
        return {self._cell_at[each] for each in around if each in self._cell_at}
