"""What a key's spread cannot settle about a random answer, so that a person must."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..authoring.exercises import Kind
from ..authoring.shown.parts import parts_from
from ..compare.matching import assess
from ..compare.spreads import WIDER, holds_spread, widened
from ..course.solved.chance.seeds import NAMES_DRAWS, seeds_in
from ..messages.phrases import Message, say
from ..protocol.spreads import Spread
from ..sandbox.dependencies import Place
from ..sandbox.session import Session
from .questions import Judged, Question, for_review
from .results import Status

Judge = Callable[[Question], Judged]


def weigh_chance(
    session: Session, question: Question, judged: Judged, roots: Iterable[Place], judge: Judge
) -> Judged:
    """`roots` are the statements that make the answer, and `judge` tries it with another key."""
    chance = question.solution.chance
    assert chance
    draws = has_own_draws(session, question, roots)
    if judged.passed:
        doubt = _doubt_of_method(session, question, judged, draws, judge)
        return replace(judged, verdict=for_review(judged.verdict, doubt)) if doubt else judged
    has_other_values = judged.verdict.status in (Status.WRONG, Status.PARTIAL)
    if not has_other_values or judged.verdict.mistake or not draws:
        return judged
    if chance.is_open or _is_unread_plot(session, question):
        return replace(judged, doubt=judged.doubt or say("chance.open"))
    if _passes(question, judged, _wider_rights(question), judge):
        return replace(judged, private_doubt=say("chance.unlikely"))
    return judged


def _doubt_of_method(
    session: Session, question: Question, judged: Judged, draws: bool, judge: Judge
) -> Message:
    """Why a result that is within the spread may not have been come by as the task asks."""
    chance = question.solution.chance
    assert chance
    exact = _exact_rights(question)
    # All but the first are those of other methods, which may need no draws.
    if chance.draws and not draws and not _passes(question, judged, exact[1:], judge):
        return say("chance.no-draws")
    has_seeds = seeds_in("\n".join(session.script.cells)).issuperset(chance.seeds)
    if not has_seeds and not _passes(question, judged, exact, judge):
        return say("chance.other-seed")
    return ()


def _is_unread_plot(session: Session, question: Question) -> bool:
    """Whether it may show the solution's draws in a form that does not tell their values."""
    if question.exercise.kind is not Kind.PLOT or not question.exercise.custom_check:
        return False
    panels = [panel for cell in question.near or () for panel in session.runs[cell].panels]
    return bool(panels) and not any(panel.samples for panel in panels)


def has_own_draws(session: Session, question: Question, roots: Iterable[Place]) -> bool:
    """Whether the answer depends on draws of the student's own. A seeded call leaves no trace."""
    graph = session.graph
    own = [place for place in graph.upstream(roots) if place.cell in question.own]
    if any(graph.statements[place].is_random for place in own):
        return True
    return any(NAMES_DRAWS.search(_code_at(session, place)) for place in own)


def _code_at(session: Session, place: Place) -> str:
    lines = session.graph.statements[place].lines
    code = session.script.cells[place.cell].lstrip("\n").split("\n")
    return "\n".join(code[lines[0] - 1 : lines[-1]]) if lines else ""


def _passes(question: Question, judged: Judged, rights: list[list[Any]], judge: Judge) -> bool:
    """Whether it would pass with these right results."""
    if not rights:
        return False
    key = replace(question.key, rights=rights, mistakes=())
    if question.exercise.kind is not Kind.RESULT and judged.outcomes:
        return not assess(key, judged.outcomes).refusals
    return judge(replace(question, key=key)).passed


def _exact_rights(question: Question) -> list[list[Any]]:
    return [list(right) for right in question.key.rights if not _is_random(question, right)]


def _wider_rights(question: Question) -> list[list[Any]]:
    random = [right for right in question.key.rights if _is_random(question, right)]
    widen = _wider_parts if question.exercise.kind is Kind.RESULT else _wider
    return [[widen(result) for result in right] for right in random]


def _is_random(question: Question, right: Iterable[Any]) -> bool:
    if question.exercise.kind is not Kind.RESULT:
        return any(map(holds_spread, right))
    return any(part.spread or part.random for result in right for part in parts_from(result))


def _wider_parts(result: Any) -> tuple[Any, ...]:
    return tuple(
        part._replace(
            spread=tuple(WIDER * each for each in part.spread), random=_wider(part.random)
        )
        for part in parts_from(result)
    )


def _wider(result: Any) -> Any:
    if isinstance(result, Spread):
        return widened(result)
    if isinstance(result, Mapping):
        return {key: _wider(value) for key, value in result.items()}
    return tuple(map(_wider, result)) if isinstance(result, tuple) else result
