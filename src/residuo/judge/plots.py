"""Judging a plot: finding the figures that answer it, and checking their data and their labels."""

import inspect
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..authoring.drawn.axis_labels import LabelEvidence, is_labelled
from ..authoring.drawn.freedoms import Freedom
from ..authoring.drawn.likeness import shows_with
from ..authoring.drawn.plotted import turned
from ..compare.explaining import explain_refusal, joined
from ..compare.matching import AnswerKey, assess
from ..messages.phrases import Message, say
from ..protocol.projections import Panel
from ..sandbox.session import Session, value_of
from .absence import absent
from .figure_owners import (
    MOST_TOLD_APART,
    Attempt,
    Drawing,
    attempt,
    best_attempt,
    cells_of_others,
    drawn_by_student,
    in_cells,
    taken_by_other_plots,
)
from .questions import Judged, Question, failed, scored
from .results import Status

LABELS_SHARE = 0.1


def judge_plot(session: Session, question: Question, released: Collection[str]) -> Judged:
    """By the student's figures, but for those that belong to other exercises."""
    key = _key(session, question)
    drawings = drawn_by_student(session, question)
    others = cells_of_others(question)
    candidates = [each for each in drawings if each.cell not in others]
    if question.near is None:
        taken = taken_by_other_plots(question, drawings, partial(_key, session))
        candidates = [each for each in candidates if each not in taken]
    best = best_attempt(key, question, candidates)
    if best.passes:
        return _passed(session, question, key, best)
    if _may_be_unread(session, question):
        return _for_review(question, say("figures-lost"))

    drew_in_its_place = bool(in_cells(drawings, question.near or ()))
    may_be_elsewhere = not drew_in_its_place and len(candidates) < len(drawings)
    if may_be_elsewhere and best_attempt(key, question, drawings).passes:
        return _drawn_with_another_answer(session, question, key, drawings, released)
    message = explain_refusal(key, best.finding, 0, None)
    if not best.drawings and not question.exercise.custom_check:
        message = say("plot-none")
    return _refused(session, question, best, message, released)


def _drawn_with_another_answer(
    session: Session,
    question: Question,
    key: AnswerKey,
    drawings: Sequence[Drawing],
    released: Collection[str],
) -> Judged:
    """Such a figure counts only if the other exercise does not need it."""
    taken = taken_by_other_plots(question, drawings, partial(_key, session))
    spare = best_attempt(key, question, [each for each in drawings if each not in taken])
    if not spare.passes:
        return _refused(session, question, attempt(key, []), say("plot-taken"), released)
    if question.solution.shares_figures and question.near is not None:
        return _for_review(question, say("plot-elsewhere"))
    return _passed(session, question, key, spare)


def _key(session: Session, question: Question) -> AnswerKey:
    """With what a check may ask to know of the student's own values."""
    key = question.key
    own = {
        name: [value_of(version.value) for version in session.versions(name)]
        for name in question.exercise.follows
    }
    wants_tables = key.check and "tables" in inspect.signature(key.check).parameters
    tables = session.tables if wants_tables else []
    if not question.exercise.custom_check:
        key = replace(key, check=partial(shows_with, key.compare_options.plot_freedoms))
    return replace(key, cases=[{"tables": tables, **key.cases[0], "own": own}])


def _may_be_unread(session: Session, question: Question) -> bool:
    """Whether a cell that may hold the answer drew something that we could not read."""
    if question.near is not None and not question.near:
        return False
    cells = set(question.own).difference(cells_of_others(question))
    return any("figures-lost" in session.runs[cell].notes for cell in cells)


def _for_review(question: Question, message: Message) -> Judged:
    cell = question.cell if question.touched else None
    verdict = replace(question.blank, status=Status.MANUAL, score=None, message=message, cell=cell)
    return Judged(verdict)


def _refused(
    session: Session, question: Question, best: Attempt, message: Message, released: Collection[str]
) -> Judged:
    """A plot that earns nothing may be due to an error, or may not have been attempted at all."""
    cell = question.cell if question.touched else None
    if not best.finding.mistake and not best.finding.credit:
        if cell is not None and session.runs[cell].failures:
            return failed(question, cell, session.runs[cell].failures[0])
        if cell is None and (question.cell is not None or not best.drawings):
            is_news = bool(best.drawings) or message == say("plot-taken")
            stub = replace(
                question.blank, message=joined(question.blank.message, is_news and message)
            )
            return absent(session, question, stub, released)
    return Judged(scored(question, cell, best.finding, [], message), doubt=_doubt(question, best))


def _doubt(question: Question, best: Attempt) -> Message:
    """Why an answer that was refused may be right all the same."""
    if not best.drawings and Freedom.NO_PLOT in question.key.compare_options.plot_freedoms:
        return say("doubt-plot-unasked")
    return best.finding.doubt


def _passed(session: Session, question: Question, key: AnswerKey, best: Attempt) -> Judged:
    verdict = scored(question, _cell_to_show(question, key, best), best.finding, [], ())
    panels = [drawing.panel for drawing in best.drawings]
    with np.errstate(all="ignore"):
        fault = _fault_of_labels(session, question, key, panels)
    if not fault:
        return Judged(verdict)
    score = round(verdict.max_score * (1 - LABELS_SHARE), 4)
    return Judged(
        replace(verdict, status=Status.PARTIAL, score=score, mistake=fault, message=say(fault))
    )


def _cell_to_show(question: Question, key: AnswerKey, best: Attempt) -> int | None:
    """The cell whose pictures go beside the verdict."""
    cells = list(dict.fromkeys(drawing.cell for drawing in best.drawings))
    if question.cell in cells:
        return question.cell
    for cell in cells:
        if attempt(key, in_cells(best.drawings, [cell])).passes:
            return cell
    return cells[-1] if cells else question.cell


def _fault_of_labels(
    session: Session, question: Question, key: AnswerKey, panels: Sequence[Panel]
) -> str | None:
    """Of a plot that passes: why it would not without its badly labelled panels.

    A label may be left out unless the exercise asks for it, but it may never be false.
    """

    def are_enough(some: list[Panel]) -> bool:
        return not assess(key, [some]).refusals

    def either_way(panel: Panel) -> bool:
        return are_enough([turned(each) if each is panel else each for each in panels])

    named = list(filter(is_labelled, panels)) if question.exercise.labelled else list(panels)
    if len(named) < len(panels) and not are_enough(named):
        return "no-labels"
    if len(panels) > MOST_TOLD_APART:  # a library has labelled them
        return None
    evidence = LabelEvidence(
        references=key.rights[0][0] or (),
        solution=question.solution.code,
        handout=question.handout,
        given=question.key.cases[0],
        tables=lambda: session.tables,
        either_way=either_way,
    )
    truthful = [panel for panel in named if not evidence.are_swapped(panel)]
    if len(truthful) < len(named) and not are_enough(truthful):
        return "swapped-labels"
    return None
