"""Finding where a notebook repeats the handout: first in the handout's order, then out of it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .landmarks import Landmarks, Line

CODE_SHARE = 0.3  # how much of a handout's code a cell must have, if it has none of its comments
NUMBER_WEIGHT = 1.0  # a task's bare number tells less than any of its words
SURELY_ALIKE = 0.75
SURE_WORDS = 5  # a reworded line with fewer may be alike by chance


@dataclass(frozen=True)
class Anchor:
    """A line of the student's notebook that seems to be a line of the handout."""

    position: int  # of its cell in the notebook
    row: int  # among that cell's lines
    landmark: int
    place: int  # of the landmark's cell in the release
    weight: float
    is_sure: bool  # it would be recognised wherever it stood
    is_verbatim: bool
    is_numbered: bool  # it starts its cell, with the number of the landmark's task


def possible_anchors(landmarks: Landmarks, cells: Sequence[Sequence[Line]]) -> list[Anchor]:
    """Every landmark that each line may be, in the notebook's order."""
    code_weights: dict[int, float] = defaultdict(float)
    for landmark in landmarks.all:
        if not landmark.line.is_prose:
            code_weights[landmark.place] += landmark.weight
    anchors = []
    for position, lines in enumerate(cells):
        found = list(_anchors_in(landmarks, position, lines))
        places = _places_with_evidence(found, lines, code_weights)
        anchors += [anchor for anchor in found if anchor.place in places]
    return anchors


def _anchors_in(landmarks: Landmarks, position: int, lines: Sequence[Line]) -> Iterator[Anchor]:
    for row, line in enumerate(lines):
        alike = landmarks.like(line)
        sure = _sure_landmark(line, alike)
        weights = {index: landmarks.all[index].weight * alike[index] ** 2 for index in alike}
        numbered = landmarks.numbered(line) if row == 0 else []
        for index in numbered:
            weights[index] = weights.get(index, 0) + NUMBER_WEIGHT
        # From last to first, so that no rising chain can take one line twice.
        for index in sorted(weights, reverse=True):
            yield Anchor(
                position=position,
                row=row,
                landmark=index,
                place=landmarks.all[index].place,
                weight=weights[index],
                is_sure=index == sure,
                is_verbatim=alike.get(index) == 1,
                is_numbered=index in numbered,
            )


def _sure_landmark(line: Line, alike: dict[int, float]) -> int | None:
    """The one landmark that a line is beyond doubt. Of code, only a definition can be."""
    best = max(alike.values(), default=0.0)
    closest = [index for index, similarity in alike.items() if similarity == best]
    if len(closest) != 1:
        return None
    if not line.is_prose:
        return closest[0] if line.words[0] in ("def", "class") else None
    is_verbatim = best == 1 and len(line.words) > 1
    is_reworded = best >= SURELY_ALIKE and len(line.words) >= SURE_WORDS
    return closest[0] if is_verbatim or is_reworded else None


def _places_with_evidence(
    anchors: Sequence[Anchor], lines: Sequence[Line], code_weights: dict[int, float]
) -> set[int]:
    """The places that one cell may stand for. Any cell may share a line of code with another."""
    places = set()
    shared_code: dict[int, dict[int, float]] = defaultdict(dict)
    for anchor in anchors:
        if anchor.is_sure or lines[anchor.row].is_prose:
            places.add(anchor.place)
        else:
            shared_code[anchor.place][anchor.landmark] = anchor.weight
    for place, weights in shared_code.items():
        if sum(weights.values()) >= CODE_SHARE * code_weights[place]:
            places.add(place)
    return places


def in_order(anchors: Sequence[Anchor]) -> list[Anchor]:
    """The anchors that keep to the handout's order.

    A student's conclusion may echo its question. The task then starts at its number, if any.
    """
    in_chain = set(_heaviest_chain(anchors))
    numbered: dict[int, Anchor] = {}  # by landmark, since the last link
    links = []
    for anchor in anchors:
        if anchor in in_chain:
            links.append(anchor if anchor.is_verbatim else numbered.get(anchor.landmark, anchor))
            numbered = {}
        elif anchor.is_numbered:
            numbered.setdefault(anchor.landmark, anchor)
    return links


def _heaviest_chain(anchors: Sequence[Anchor]) -> list[Anchor]:
    """The anchors with rising landmarks that weigh most together.

    `ends` has the last anchor of each chain that may yet be the best. Along it, both the
    landmarks and the chains' weights rise.
    """
    ends: list[Anchor] = []
    total: dict[Anchor, float] = {}
    previous: dict[Anchor, Anchor | None] = {}
    for anchor in anchors:
        start = bisect_left(ends, anchor.landmark, key=lambda end: end.landmark)
        before = ends[start - 1] if start else None
        previous[anchor] = before
        total[anchor] = anchor.weight + (total[before] if before else 0)
        stop = start
        while stop < len(ends) and total[ends[stop]] < total[anchor]:
            stop += 1
        is_outdone = stop < len(ends) and ends[stop].landmark == anchor.landmark
        if not is_outdone:
            ends[start:stop] = [anchor]
    chain = []
    link = ends[-1] if ends else None
    while link:
        chain.append(link)
        link = previous[link]
    return chain[::-1]
