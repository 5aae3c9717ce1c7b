"""Which of a notebook's figures may answer a plot exercise: each belongs to one exercise only."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from ..authoring.drawn.likeness import MISREPRESENTATIONS
from ..authoring.drawn.reading import features
from ..compare.matching import AnswerKey, Finding, assess
from ..protocol.projections import Panel
from ..sandbox.session import Session
from .questions import Question

MOST_TOLD_APART = 12  # panels. More are one figure, such as a matrix of scatters
RETOUCHED = 0.8  # the share of its words that a cell of the handout still has


class Drawing(NamedTuple):
    """A panel, with the cell that drew it."""

    cell: int
    panel: Panel


@dataclass(frozen=True)
class Attempt:
    """Drawings that are judged together, and what the check finds in them."""

    drawings: Sequence[Drawing]
    finding: Finding

    @property
    def passes(self) -> bool:
        return not self.finding.refusals


def attempt(key: AnswerKey, drawings: Sequence[Drawing]) -> Attempt:
    return Attempt(drawings, assess(key, [[drawing.panel for drawing in drawings]]))


def best_attempt(key: AnswerKey, question: Question, drawings: Sequence[Drawing]) -> Attempt:
    """The first way to take an answer from the drawings that passes, or else the likeliest."""
    tried: list[Attempt] = []
    for choice in _choices(question, drawings):
        if all(choice != earlier.drawings for earlier in tried):
            tried.append(attempt(key, choice))
            if tried[-1].passes:
                return _false_last_word(key, question, drawings) or tried[-1]
    # What the answer's own cells drew explains a failure, unless a check gives more for the rest.
    if question.exercise.custom_check:
        return max(tried, key=lambda each: each.finding.credit)
    return tried[0]


def _false_last_word(
    key: AnswerKey, question: Question, drawings: Sequence[Drawing]
) -> Attempt | None:
    """An answer that misrepresents the right data is not saved by an earlier, right figure."""
    if question.cell is None or question.exercise.custom_check:
        return None
    later = [each for each in drawings if each.cell >= question.cell]
    if len(later) == len(drawings) or not in_cells(later, [question.cell]):
        return None
    last = attempt(key, later)
    codes = {getattr(refusal, "code", None) for refusal in last.finding.refusals.values()}
    return last if codes & MISREPRESENTATIONS else None


def _choices(question: Question, drawings: Sequence[Drawing]) -> list[list[Drawing]]:
    """The sets of drawings that may be the answer, the likeliest first."""
    everything = list(drawings)
    at_home = everything if question.near is None else in_cells(drawings, question.near)
    if question.exercise.custom_check:  # which knows what it may put together
        return [at_home or everything, everything]
    # Parts of other plots must not add up to this one.
    cells = dict.fromkeys(each.cell for each in drawings)
    return [at_home, *(in_cells(drawings, [cell]) for cell in cells)]


def in_cells(drawings: Iterable[Drawing], cells: Collection[int]) -> list[Drawing]:
    return [each for each in drawings if each.cell in cells]


def drawn_by_student(session: Session, question: Question) -> list[Drawing]:
    """A figure that the handout draws is nobody's answer, even if its cell was retouched."""
    drawings = []
    for cell, run in enumerate(session.runs):
        if not run.panels or cell not in question.own:
            continue
        is_astray = question.near is not None and cell not in question.near
        if not (is_astray and _is_retouched(session.script.cells[cell], session.script.given)):
            drawings += [Drawing(cell, panel) for panel in run.panels]
    return drawings


def _is_retouched(source: str, handout: Iterable[str]) -> bool:
    words = _words_of(source)
    matchers = (SequenceMatcher(None, _words_of(cell), words) for cell in handout)
    return any(m.quick_ratio() >= RETOUCHED and m.ratio() >= RETOUCHED for m in matchers)


def _words_of(code: str) -> list[str]:
    lines = [line for line in code.splitlines() if not line.lstrip().startswith("#")]
    return re.findall(r"\w+", "\n".join(lines))


def cells_of_others(question: Question) -> Collection[int]:
    """The cells that belong to other exercises. One that lies between two answers is of both."""
    shared = set(question.elsewhere).intersection(question.near or ())
    if shared:
        shared -= {other.cell for other in question.plots() if other.cell != question.cell}
    return set(question.elsewhere) - shared - {question.cell}


def taken_by_other_plots(
    question: Question, drawings: Sequence[Drawing], key_of: Callable[[Question], AnswerKey]
) -> list[Drawing]:
    """The drawings that answer the plot exercises which have a better claim to them.

    An exercise whose cells are known has what it needs of their drawings. If they are not, the
    exercise that asks for more chooses first, and then the one that comes first.
    """
    plots = sorted(question.plots(), key=lambda each: (-_demands(each), each.near is None))
    before: Iterable[Question]
    if question.near is None:
        before = takewhile(lambda each: each.exercise is not question.exercise, plots)
    else:
        before = (each for each in plots if each.near and each.exercise is not question.exercise)
    taken: list[Drawing] = []
    for other in before:
        free = [each for each in drawings if each not in taken]
        if other.near is not None:
            free = in_cells(free, other.near)
        key = key_of(other)
        # Whether a plot with a secret key is right must not show in this one's verdict.
        if not other.solution.is_secret and attempt(key, free).passes:
            taken += _needed(key, free)
        elif other.near is not None:  # they are its wrong answer
            taken += free
    return taken


def _demands(question: Question) -> int:
    """How many things the solution's plot shows."""
    return sum(len(features(panel)) for panel in question.key.rights[0][0] or ())


def _needed(key: AnswerKey, drawings: Sequence[Drawing]) -> list[Drawing]:
    """Of drawings that pass, the earliest that are enough to pass."""
    kept = list(drawings)
    if len(kept) > MOST_TOLD_APART:
        return kept
    for drawing in reversed(drawings):
        without = [each for each in kept if each is not drawing]
        if attempt(key, without).passes:
            kept = without
    return kept
