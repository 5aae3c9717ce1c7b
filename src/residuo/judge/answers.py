"""Judging one exercise as the notebook stands, whatever the kind of its answer."""

from collections.abc import Collection
from functools import partial

from ..authoring.exercises import Kind
from ..sandbox.dependencies import Place
from ..sandbox.session import Session
from .absence import absent
from .chance import has_own_draws, weigh_chance
from .expected import as_one_draw, example_of_variable, with_example
from .functions import judge_function
from .plots import judge_plot
from .questions import Judged, Question, is_ruled_out
from .results import Status
from .shown import judge_shown
from .variables import judge_variable


def judge(session: Session, question: Question, released: Collection[str]) -> Judged:
    """`released` holds the words of the handout's own code."""
    by_its_key = partial(_by_its_key, session, released=released)
    judged = by_its_key(question)
    if question.solution.chance:
        roots = answer_statements(session, question, judged)
        judged = weigh_chance(session, question, judged, roots, by_its_key)
    if judged.passed or question.exercise.kind in (Kind.FUNCTION, Kind.PLOT):
        return judged
    return _with_expected(session, question, judged)


def _with_expected(session: Session, question: Question, judged: Judged) -> Judged:
    """With the right value beside the student's, unless the value is not what is in question."""
    is_about_the_value = judged.verdict.score is not None and not is_ruled_out(
        question, judged.verdict
    )
    if is_about_the_value and question.exercise.kind is not Kind.RESULT:  # which has it already
        values = judged.outcomes or judged.picked
        judged = with_example(judged, partial(example_of_variable, question, values))
    if not (example := judged.verdict.example):
        return judged
    roots = answer_statements(session, question, judged)
    if question.solution.chance or has_own_draws(session, question, roots):
        return with_example(judged, partial(as_one_draw, example))
    return judged


def _by_its_key(session: Session, question: Question, released: Collection[str]) -> Judged:
    kind = question.exercise.kind
    if kind is Kind.PLOT:
        return judge_plot(session, question, released)
    if kind is Kind.RESULT:
        return judge_shown(session, question)
    judge_names = judge_function if kind is Kind.FUNCTION else judge_variable
    judged = judge_names(session, question)
    if judged and judged.verdict.status is not Status.NOT_ATTEMPTED:
        return judged
    return absent(session, question, judged.verdict if judged else None, released)


def answer_cells(question: Question, judged: Judged) -> set[int]:
    """Where the answer was meant to go, and where it was found."""
    cells = {*(question.near or ()), *(place.cell for place in judged.places)}
    cells.update(cell for cell in (question.cell, judged.verdict.cell) if cell is not None)
    return cells


def answer_statements(session: Session, question: Question, judged: Judged) -> set[Place]:
    """The statements that make the answer itself: its roots in the dependency graph."""
    graph = session.graph
    cells = answer_cells(question, judged)
    if judged.uses is not None:
        helpers = (graph.definition_for(name, at) for at in judged.places for name in judged.uses)
        return {*judged.places, *filter(None, helpers)}
    if question.exercise.kind is Kind.PLOT and not question.touched:
        return set(graph.in_cells(cells)) | _stray_drawing(session, question)
    in_cells = set(graph.in_cells(cells))
    if question.exercise.kind is Kind.RESULT:
        return in_cells
    setting_it = in_cells & graph.changers_of(question.exercise.names)
    return setting_it.union(judged.places) or in_cells


def _stray_drawing(session: Session, question: Question) -> set[Place]:
    """Where a plot may be that is not in its own cell: whatever drew or failed, unclaimed."""
    found = set()
    for place, statement in session.graph.statements.items():
        is_unclaimed = place.cell in question.own and place.cell not in question.elsewhere
        may_draw = session.runs[place.cell].panels or statement.failure >= 0 or statement.obstacles
        if is_unclaimed and may_draw and not statement.is_import:
            found.add(place)
    return found
