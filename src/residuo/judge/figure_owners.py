"""Which of a notebook's figures may answer a plot exercise: each belongs to one exercise only."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from ..authoring.drawn.likeness import features
from ..compare.matching import AnswerKey, Finding, assess
from ..protocol.projections import Panel
from ..sandbox.session import Session
from .questions import Question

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
    at_home = [each for each in drawings if each.cell in (question.near or ())]
    if question.exercise.custom_check:  # which knows what it may put together
        choices = [at_home, drawings] if at_home else [drawings]
    else:  # parts of other plots must not add up to this one
        cells = dict.fromkeys(each.cell for each in drawings)
        alone = [[each for each in drawings if each.cell == cell] for cell in cells]
        choices = [drawings if question.near is None else at_home, *alone]
    tried: list[Attempt] = []
    for choice in choices:
        if all(list(choice) != list(earlier.drawings) for earlier in tried):
            tried.append(attempt(key, choice))
            if tried[-1].passes:
                return tried[-1]
    # What the answer's own cells drew explains a failure, unless the rest earns more.
    if question.exercise.custom_check:
        return max(tried, key=lambda each: each.finding.credit)
    return tried[0]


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
    ids = [each.exercise.id for each in plots]
    before = plots[: ids.index(question.exercise.id)] if question.exercise.id in ids else []
    if question.near is not None:
        before = [each for each in plots if each.near and each.exercise is not question.exercise]
    taken: list[Drawing] = []
    for other in before:
        free = [each for each in drawings if each not in taken]
        if other.near is not None:
            free = [each for each in free if each.cell in other.near]
        key = key_of(other)
        if attempt(key, free).passes:
            taken += needed(key, free)
        elif other.near is not None:  # they are its wrong answer
            taken += free
    return taken


def _demands(question: Question) -> int:
    """How many things the solution's plot shows."""
    return sum(len(features(panel)) for panel in question.key.rights[0][0] or ())


def needed(key: AnswerKey, drawings: Sequence[Drawing]) -> list[Drawing]:
    """Of drawings that pass, the earliest that are enough to pass."""
    kept = list(drawings)
    for drawing in reversed(drawings):
        without = [each for each in kept if each is not drawing]
        if attempt(key, without).passes:
            kept = without
    return kept
