"""Which of the values that a name had is the student's answer.

Reusing a name for other work must cost nothing, and trying several values must earn nothing. So the
answer is the last value in the exercise's own cells. Another value that is right can only lead to
a review, unless the exercise has no such cells and the value could not be a lucky guess.
"""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..authoring.exercises import Kind
from ..sandbox.dependencies import Place
from ..sandbox.launcher import LaunchError
from .questions import Judged, Question
from .results import Status

MOST_GUESSABLE = 12  # a whole number up to this one is as easily guessed as a yes or a no


@dataclass(frozen=True)
class Candidate:
    """One moment at which the exercise's names had values. Judging it may call into the worker."""

    place: Place
    judge: Callable[[], Judged]


def home_cells(question: Question, candidates: Sequence[Candidate]) -> Collection[int]:
    """The exercise's own cells. With no ids to go by, exercises that share a name take turns."""
    if question.near is not None:
        return question.near
    changing = sorted({each.place.cell for each in candidates}.intersection(question.own))
    turn, turns = question.turn or (0, 0)
    return changing[turn : turn + 1] if len(changing) == turns else []


def judge_the_answer(question: Question, candidates: Sequence[Candidate]) -> Judged | None:
    """`candidates` come in the order in which they ran. None if none of them is an answer."""
    home = home_cells(question, candidates)
    blank = None
    for candidate in _in_order_of_claim(question, candidates, home):
        judged = candidate.judge()
        if judged.passed:
            return replace(judged, inexact=judged.inexact or candidate is not candidates[-1])
        if judged.verdict.status is not Status.NOT_ATTEMPTED:
            return _weigh_the_others(question, candidates, home, candidate, judged)
        blank = blank or judged
    return _weigh_the_others(question, candidates, home, None, blank)


def _in_order_of_claim(
    question: Question, candidates: Sequence[Candidate], home: Collection[int]
) -> Iterator[Candidate]:
    """The latest first, those at home before any other."""
    latest_first = candidates[::-1]
    yield from (each for each in latest_first if each.place.cell in home)
    if question.turn and (home or question.near is not None):
        return  # what other exercises made of the name is not an attempt at this one
    yield from (each for each in latest_first if each.place.cell not in home)


def _weigh_the_others(
    question: Question,
    candidates: Sequence[Candidate],
    home: Collection[int],
    answer: Candidate | None,
    judged: Judged | None,
) -> Judged | None:
    """Looks for a right value among the rest, when the answer is not right."""
    is_answered_at_home = answer is not None and answer.place.cell in home
    may_pass = not is_answered_at_home and not _is_guessable(question)
    is_only_typed = judged is not None and judged.verdict.status is Status.MANUAL
    for other in _rivals(question, candidates, home):
        right = None if other is answer else _if_right(other)
        if right is None:
            continue
        if is_only_typed or (may_pass and _ends_its_cell(other, candidates)):
            return replace(right, inexact=True)
        judged = judged and replace(judged, overwritten=True)
    return judged


def _rivals(
    question: Question, candidates: Sequence[Candidate], home: Collection[int]
) -> list[Candidate]:
    """The latest first. A guessable value means something only as the end of an unclaimed cell."""
    if not _is_guessable(question):
        return list(reversed(candidates))
    claimed = {*home, *question.elsewhere}
    unclaimed = [each for each in reversed(candidates) if each.place.cell not in claimed]
    return [each for each in unclaimed if _ends_its_cell(each, candidates)]


def _ends_its_cell(candidate: Candidate, candidates: Sequence[Candidate]) -> bool:
    in_cell = [each for each in candidates if each.place.cell == candidate.place.cell]
    return in_cell[-1] is candidate


def _if_right(candidate: Candidate) -> Judged | None:
    try:
        judged = candidate.judge()
    except LaunchError:
        raise
    except Exception:  # a check need not cope with a value that was never meant for it
        logging.getLogger(__name__).debug("A check failed on an unrelated value.", exc_info=True)
        return None
    return judged if judged.passed else None


def _is_guessable(question: Question) -> bool:
    """Whether a few tries would hit on the right answer with no work."""
    if question.exercise.kind is Kind.FUNCTION:
        return False
    return question.exercise.kind is Kind.CHOICE or _has_few_values(question.key.rights[0][0])


def _has_few_values(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_has_few_values, value))
    return isinstance(value, str) or (isinstance(value, int) and abs(value) <= MOST_GUESSABLE)
