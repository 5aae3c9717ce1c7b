"""A student's notebook, laid over the handout: what to run, and which cells are whose."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from ..course.per_student import variants_used, with_unquoted_number
from ..course.variant_numbers import Variant
from ..messages.phrases import Message
from .alignment import aligned
from .layout import Layout
from .python_2 import in_python_3
from .reading import SavedOutput, SubmittedCell

SELF_CHECK = re.compile(r'self_check\("[\w-]+"\)')  # a cell that need not run at all


class SubmittedNotebook:
    """A *position* counts all of its cells. A *cell* counts those that are run, in that order."""

    def __init__(
        self,
        submitted: Sequence[SubmittedCell],
        layouts: Sequence[Layout],
        runnable: Mapping[int, str] | None = None,
    ) -> None:
        """`runnable` is the code to run by position, if that is not the notebook as it stands."""
        self.layout = max(layouts, key=lambda layout: layout.likeness(submitted))
        self.submitted = submitted = [self.layout.mended(cell) for cell in submitted]
        self.alignment = aligned(self.layout, self.layout.as_mapped(submitted))
        runnable = runnable or self._runnable()
        self.repairs: list[Message] = []  # what the student is told of `runnable`
        self.positions = list(runnable)  # of each cell
        self.code = list(runnable.values())
        self._cell_at = {position: cell for cell, position in enumerate(self.positions)}
        if self.has_retyped_cells:
            as_run = list(submitted)
            for position, code in runnable.items():
                as_run[position] = SubmittedCell("code", code, submitted[position].id)
            self.alignment = self.alignment and aligned(self.layout, self.layout.as_mapped(as_run))
        self.variants: list[Variant] = []  # with per-student data, each that its code works with
        if tagged := self.layout.assignment.per_student:
            self.code = [with_unquoted_number(code, tagged.name) for code in self.code]
            self.variants = variants_used(self.code, tagged.name, tagged.salt)
        if self.number is not None:
            self.layout = self.layout.on_number(self.number)

    @property
    def number(self) -> int | None:
        """The one that gives it its own data, if it has one and that can be told."""
        return self.variants[0].number if self.variants else None

    @property
    def per_student_code(self) -> list[str]:
        """Its copies of the cell that gives it that number."""
        cells = zip(self.positions, self.code, strict=True)
        return [code for at, code in cells if self.layout.is_per_student(self.submitted[at])]

    def repaired(
        self, order: Iterable[int], code: Sequence[str], note: Message
    ) -> "SubmittedNotebook":
        """The same notebook, with this code for each cell, to be run in this order of its cells."""
        runnable = {self.positions[cell]: code[cell] for cell in order}
        repaired = SubmittedNotebook(self.submitted, [self.layout], runnable)
        repaired.repairs = [*self.repairs, note]
        return repaired

    def _runnable(self) -> dict[int, str]:
        """The code at each position that has some, be it in a text cell by accident."""
        typed = "\n".join(each.source for each in self.submitted if each.kind == "code")
        lacking_code = self.alignment.text_in_place_of_code() if self.alignment else None
        runnable = {}
        for position, each in enumerate(self.submitted):
            source: str | None = in_python_3(each.source) if each.is_python_2 else each.source
            if each.kind != "code":
                may_be_meant = lacking_code is not None and position not in lacking_code
                source = self.layout.retyped(each, typed, may_be_meant)
            if source is not None:
                runnable[position] = "" if SELF_CHECK.fullmatch(source) else source
        return runnable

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

    @property
    def numbers(self) -> list[int]:
        """Each cell's number, from 1, as the student would count the code from the top."""
        from_the_top = {at: number for number, at in enumerate(sorted(self.positions), 1)}
        return [from_the_top[position] for position in self.positions]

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
        return {exercise: self._find_near(exercise) for exercise in self.layout.map.automatic}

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
