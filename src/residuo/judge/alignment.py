"""Which cells answer which exercise, in a notebook that has none of the release's cell ids.

Such a notebook grew from the teacher's own handout, or from another edition of it. What a student
wrote below an anchor answers the exercises that the handout has between that anchor and the next.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .anchors import Anchor, in_order, possible_anchors
from .handout_map import HandoutMap
from .landmarks import lines_in
from .layout import Layout
from .reading import SubmittedCell

TOP = -1  # the place of whatever stands above the first anchor
SURE_LINES_OF_A_COPY = 2


@dataclass(frozen=True)
class Passage:
    """Lines of the student's own in one cell, below one anchor."""

    position: int
    place: int  # of that anchor
    is_code: bool  # other than imports, which seldom answer anything
    is_import: bool
    holds_anchor: bool  # the anchor is in the same cell


class Alignment:
    """A notebook laid over the handout by its words alone. Cells are given by their positions."""

    def __init__(self, handout: HandoutMap, cells: Sequence[SubmittedCell]) -> None:
        self.map = handout
        self._lines = [lines_in(cell.kind, cell.source) for cell in cells]
        possible = possible_anchors(handout.landmarks, self._lines)
        self._anchors: dict[int, dict[int, int]] = defaultdict(dict)  # places, by position and row
        self._anchored: list[int] = []  # those places, in order
        self._certain: set[int] = set()  # those whose anchor cannot be the student's own words
        self._passages: list[Passage] = []
        chain = in_order(possible)
        self.sure_lines = sum(anchor.is_sure for anchor in chain)
        whole = sum(landmark.weight for landmark in handout.landmarks.all)
        self.share = sum(anchor.weight for anchor in chain) / (whole or 1)  # of the handout's words
        self._add([(anchor, anchor.place) for anchor in chain])
        self._add(list(self._out_of_order(possible)))

    def code_of(self, exercise: str) -> set[int] | None:
        """The cells with the student's code for it: none if it is blank, None if it is lost."""
        code = [passage for passage in self._passages if passage.is_code]
        if found := self._cells_of(exercise, code) or self._imports_of(exercise):
            return found
        return set() if self._is_found(exercise) else None

    def text_of(self, exercise: str) -> set[int] | None:
        """The same for a written answer, which may be in text cells or in comments."""
        if found := self._cells_of(exercise, self._passages):
            return found
        return set() if self._is_found(exercise) else None

    def code_answers(self) -> set[int]:
        """The cells that answer any exercise with code."""
        return {position for id in self.map.automatic for position in self.code_of(id) or ()}

    def text_in_place_of_code(self) -> set[int]:
        """The cells with text of the student's own, where an exercise that has no code stands."""
        blank = (id for id in self.map.automatic if not self.code_of(id))
        return {position for id in blank for position in self.text_of(id) or ()}

    def starters_of(self, exercise: str) -> list[int]:
        """The cells that have some of the exercise's starter code or comments."""
        places = set(self.map.places_of.get(exercise, ()))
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
            answer = self.map.next_answer(anchor.place)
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
            given = {line for each in places for line in self.map.lines_at[each]}
            for row, line in enumerate(lines):
                place = anchors.get(row, place)
                if row in anchors or line in given:
                    continue
                is_import = not line.is_prose and line.words[0] in ("import", "from")
                yield Passage(
                    position=position,
                    place=place,
                    is_code=not line.is_prose and not is_import,
                    is_import=is_import,
                    holds_anchor=place in anchors.values(),
                )

    def _stretch(self, place: int) -> range:
        """The places from an anchor's to the next that the notebook has."""
        after = bisect_right(self._anchored, place)
        is_last = after == len(self._anchored)
        return range(max(place, 0), len(self.map.cells) if is_last else self._anchored[after])

    def _anchored_above(self, place: int) -> int:
        """The nearest place that the notebook has, at or above this one."""
        after = bisect_right(self._anchored, place)
        return self._anchored[after - 1] if after else TOP

    def _cells_of(self, exercise: str, passages: Sequence[Passage]) -> set[int]:
        """Those in its own place or, failing that, a little further away."""
        places = self.map.places_of[exercise]
        found = [passage for place in places for passage in self._at(place, passages)]
        found = found or self._strays_near(exercise, passages)
        found = found or self._in_next_answer(places[-1], passages)
        return {passage.position for passage in found}

    def _imports_of(self, exercise: str) -> set[int]:
        """The cells that import something in its own place, which may be all that it asks."""
        imports = [passage for passage in self._passages if passage.is_import]
        places = self.map.places_of[exercise]
        return {passage.position for place in places for passage in self._at(place, imports)}

    def _at(self, place: int, passages: Sequence[Passage]) -> list[Passage]:
        start = self._anchored_above(place)
        below = [passage for passage in passages if passage.place == start]
        if start == place or start not in self.map.exercise_at:
            return below
        # The cell with another exercise's starter is that one's, unless there is no other.
        return [passage for passage in below if not passage.holds_anchor] or below

    def _strays_near(self, exercise: str, passages: Sequence[Passage]) -> list[Passage]:
        """What stands between its neighbours' answers, where the handout expects none.

        A given cell that was changed counts only under the exercise's own heading.
        """
        taken = set(map(self._anchored_above, self.map.answer_places_like(exercise)))
        strays = [passage for passage in passages if passage.place not in taken]
        section, gap = self.map.section_of(exercise), self.map.gap_around(exercise)
        if in_section := [passage for passage in strays if passage.place in section]:
            return in_section
        return [passage for passage in strays if passage.place in gap and not passage.holds_anchor]

    def _in_next_answer(self, place: int, passages: Sequence[Passage]) -> list[Passage]:
        """Where a starter is gone, its task may have been merged with the one right below."""
        following = self._stretch(place).stop
        is_gone = self.map.has_landmarks(place) and place not in self._anchored
        if is_gone and following in self.map.exercise_at:
            return self._at(following, passages)
        return []

    def _is_found(self, exercise: str) -> bool:
        """Whether the notebook has the exercise's starter, or the text that leads to it."""
        place = self.map.places_of[exercise][0]
        start = self._anchored_above(place)
        skipped = range(start + 1, place + 1)
        if start not in self._certain:
            return False
        if start in self.map.section_of(exercise):
            return True
        return not any(map(self.map.has_landmarks, skipped))


def aligned(layout: Layout, cells: Sequence[SubmittedCell]) -> Alignment | None:
    """None if the notebook did not grow from the handout, or if our ids tell its cells apart."""
    if layout.is_marked(cells):
        return None
    alignment = Alignment(layout.map, cells)
    # Any two notebooks may share their imports, and the numbers of their tasks.
    return alignment if alignment.sure_lines >= SURE_LINES_OF_A_COPY else None
