"""Where a handout expects its answers, and the lines by which each of its cells is known."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from ..course.cells import is_tracked
from ..course.handout import HEADING
from .landmarks import Landmarks, Line, lines_in

ANSWER_ID = re.compile(r"(.+)-answer(?:-\d+)?")
POINTS = re.compile(r"(?m)^(#.*) \([\d.,]+ (?:point|punto)s?\)$")  # that we add to a heading


class HandoutMap:
    """A *place* is the position of a cell in the release. `written` are those exercises' ids."""

    def __init__(self, cells: Sequence[Mapping[str, Any]], written: Collection[str]) -> None:
        self.cells, self._written = cells, written
        self.exercise_at = dict(self._answer_places())
        self.places_of: dict[str, list[int]] = {}
        for place, exercise in self.exercise_at.items():
            self.places_of.setdefault(exercise, []).append(place)
        self.automatic = [id for id in self.places_of if id not in written]

    def _answer_places(self) -> Iterator[tuple[int, str]]:
        for place, cell in enumerate(self.cells):
            if cell["id"] in self._written:
                yield place, cell["id"]
            elif answer := ANSWER_ID.fullmatch(cell["id"]):
                yield place, answer[1]

    @cached_property
    def lines_at(self) -> list[list[Line]]:
        """The lines of each place, without the points that we add to headings."""
        return [
            lines_in(cell["cell_type"], POINTS.sub(r"\1", cell["source"])) for cell in self.cells
        ]

    @cached_property
    def landmarks(self) -> Landmarks:
        """The lines by which places are known. What many answer cells have tells of none."""
        counts = Counter(line for lines in self.lines_at for line in set(lines))
        telling = []
        for place, cell in enumerate(self.cells):
            lines = self.lines_at[place]
            if place in self.exercise_at:
                telling += [(place, line) for line in lines if counts[line] == 1]
            elif cell["id"] != "self-check" and not is_tracked(cell):
                telling += [(place, line) for line in lines]
        return Landmarks(telling)

    @cached_property
    def _with_landmarks(self) -> set[int]:
        return {landmark.place for landmark in self.landmarks.all}

    def has_landmarks(self, place: int) -> bool:
        return place in self._with_landmarks

    def next_answer(self, place: int) -> int | None:
        """The first place for an answer, at or below this one."""
        return next((each for each in self.exercise_at if each >= place), None)

    def answer_places_like(self, exercise: str) -> list[int]:
        """The places of all written answers if it is written, and else of all code answers."""
        is_written = exercise in self._written
        return [at for at, id in self.exercise_at.items() if (id in self._written) == is_written]

    def gap_around(self, exercise: str) -> range:
        """The places between the answer of its kind that comes before it, and the next."""
        first, last = self.places_of[exercise][0], self.places_of[exercise][-1]
        answers = self.answer_places_like(exercise)
        before = max((place for place in answers if place < first), default=-1)
        after = min((place for place in answers if place > last), default=len(self.cells))
        return range(before + 1, after)

    def section_of(self, exercise: str) -> range:
        """The part of that gap from the exercise's own heading to the next."""
        first, last = self.places_of[exercise][0], self.places_of[exercise][-1]
        gap = self.gap_around(exercise)
        headings = [place for place in gap if has_heading(self.cells[place])]
        start = max((place for place in headings if place <= first), default=gap.start)
        stop = min((place for place in headings if place > last), default=gap.stop)
        return range(start, stop)


def has_heading(cell: Mapping[str, Any]) -> bool:
    return cell["cell_type"] == "markdown" and bool(HEADING.search(cell["source"]))
