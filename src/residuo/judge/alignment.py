"""Which cells answer which exercise, in a notebook that has none of the release's cell ids.

Such a notebook grew from the teacher's own handout, or from another edition of it. What a student
wrote below an anchor answers the exercises that the handout has between that anchor and the next.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .anchors import Anchor, in_order, possible_anchors
from .landmarks import Line, lines_in
from .layout import Layout
from .reading import SubmittedCell

TOP = -1  # the place of whatever stands above the first anchor
SURE_LINES_OF_A_COPY = 2
SETUP_WORDS = ("import", "from", "%")  # a line that starts so answers nothing


@dataclass(frozen=True)
class Passage:
    """Lines of the student's own in one cell, below one anchor."""

    position: int
    place: int  # of that anchor
    is_code: bool
    holds_anchor: bool  # the anchor is in the same cell


class Alignment:
    """A notebook laid over the handout by its words alone. Cells are given by their positions."""

    def __init__(self, layout: Layout, cells: Sequence[SubmittedCell]) -> None:
        self.layout = layout
        self._lines = [lines_in(cell.kind, cell.source) for cell in cells]
        possible = possible_anchors(layout.landmarks, self._lines)
        self._anchors: dict[int, dict[int, int]] = defaultdict(dict)  # places, by position and row
        self._anchored: list[int] = []  # those places, in order
        self._certain: set[int] = set()  # those whose anchor cannot be the student's own words
        self._passages: list[Passage] = []
        chain = in_order(possible)
        # Any two notebooks may share their imports, and the numbers of their tasks.
        self.is_copy = sum(anchor.is_sure for anchor in chain) >= SURE_LINES_OF_A_COPY
        self._add([(anchor, anchor.place) for anchor in chain])
        self._add(list(self._out_of_order(possible)))

    def code_of(self, exercise: str) -> set[int] | None:
        """The cells with the student's code for it: none if it is blank, None if it is lost."""
        code = [passage for passage in self._passages if passage.is_code]
        if found := self._cells_of(exercise, code):
            return found
        return set() if self._is_found(exercise) else None

    def text_of(self, exercise: str) -> set[int] | None:
        """The same for a written answer, which may be in text cells or in comments."""
        if found := self._cells_of(exercise, self._passages):
            return found
        return set() if self._is_found(exercise) else None

    def starters_of(self, exercise: str) -> list[int]:
        """The cells that have some of the exercise's starter code or comments."""
        places = set(self.layout.places_of.get(exercise, ()))
        return [at for at, rows in self._anchors.items() if places.intersection(rows.values())]

    def _add(self, anchors: Sequence[tuple[Anchor, int]]) -> None:
        """Each anchor comes with the place that it stands for."""
        if self._passages and not anchors:
            return
        for anchor, place in anchors:
            self._anchors[anchor.position][anchor.row] = place
            if anchor.is_verbatim or anchor.is_numbered or (anchor.is_sure and anchor.row == 0):
                self._certain.add(place)
        self._anchored = sorted({*self._anchored, *(place for _, place in anchors)})
        self._passages = list(dict.fromkeys(self._read_passages()))

    def _out_of_order(self, possible: Sequence[Anchor]) -> Iterator[tuple[Anchor, int]]:
        """The lines of a task that was moved, or that was left blank and repeated elsewhere."""
        answered = {passage.place for passage in self._passages if passage.is_code}
        for anchor in possible:
            if not anchor.is_sure or anchor.row in self._anchors.get(anchor.position, ()):
                continue
            answer = self.layout.next_answer(anchor.place)
            if anchor.place not in self._anchored:
                yield anchor, anchor.place
            elif answer is not None and self._anchored_above(answer) not in answered:
                yield anchor, self._anchored_above(answer)

    def _read_passages(self) -> Iterator[Passage]:
        place = TOP
        for position, lines in enumerate(self._lines):
            anchors = self._anchors.get(position, {})
            starts = {place, *anchors.values()}
            places = [each for start in starts for each in self._stretch(start)]
            given = {line for each in places for line in self.layout.lines_at[each]}
            for row, line in enumerate(lines):
                place = anchors.get(row, place)
                if row in anchors or line in given or _is_setup(line):
                    continue
                yield Passage(
                    position=position,
                    place=place,
                    is_code=not line.is_prose,
                    holds_anchor=place in anchors.values(),
                )

    def _stretch(self, place: int) -> range:
        """The places from an anchor's to the next that the notebook has."""
        after = bisect_right(self._anchored, place)
        is_last = after == len(self._anchored)
        return range(max(place, 0), len(self.layout.cells) if is_last else self._anchored[after])

    def _anchored_above(self, place: int) -> int:
        """The nearest place that the notebook has, at or above this one."""
        after = bisect_right(self._anchored, place)
        return self._anchored[after - 1] if after else TOP

    def _cells_of(self, exercise: str, passages: Sequence[Passage]) -> set[int]:
        cells: set[int] = set()
        for place in self.layout.places_of[exercise]:
            start = self._anchored_above(place)
            below = [passage for passage in passages if passage.place == start]
            if start != place and start in self.layout.exercise_at:
                # The cell with another exercise's starter is that one's, unless there is no other.
                below = [passage for passage in below if not passage.holds_anchor] or below
            cells.update(passage.position for passage in below)
        return cells or self._strays_in_section(exercise, passages)

    def _strays_in_section(self, exercise: str, passages: Sequence[Passage]) -> set[int]:
        """What stands under the exercise's heading, where the handout expects no answer."""
        taken = set(map(self._anchored_above, self.layout.answer_places_like(exercise)))
        free = set(self.layout.section_of(exercise)) - taken
        return {passage.position for passage in passages if passage.place in free}

    def _is_found(self, exercise: str) -> bool:
        """Whether the notebook has the exercise's starter, or the text that leads to it."""
        place = self.layout.places_of[exercise][0]
        start = self._anchored_above(place)
        skipped = range(start + 1, place + 1)
        if start not in self._certain:
            return False
        if start in self.layout.section_of(exercise):
            return True
        return not any(map(self.layout.has_landmarks, skipped))


def _is_setup(line: Line) -> bool:
    return not line.is_prose and line.words[0] in SETUP_WORDS
