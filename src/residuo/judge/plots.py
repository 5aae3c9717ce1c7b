"""Judging a plot by all that the notebook drew."""

import inspect
from collections.abc import Collection
from dataclasses import replace

from ..authoring.drawn.marks import has_crossed_labels, is_labelled, turned
from ..compare.explaining import explain_refusal, joined
from ..compare.matching import AnswerKey, Finding, assess
from ..messages.phrases import say
from ..protocol.projections import Panel
from ..sandbox.session import Session, value_of
from .absence import absent
from .questions import Judged, Question, failed, scored
from .results import Status

LABELS_SHARE = 0.1


def judge_plot(session: Session, question: Question, released: Collection[str]) -> Judged:
    runs, key, blank = session.runs, _key(session, question), question.blank
    panels = [panel for run in runs for panel in run.panels]
    drew = [cell for cell, run in enumerate(runs) if run.panels]
    if question.exercise.custom_check:
        finding = assess(key, [panels])
    else:
        drew, panels, finding = _likeliest(session, question, key, drew)
    cell = question.cell if question.touched else None
    if not finding.refusals:
        alone = (c for c in drew if not assess(key, [list(runs[c].panels)]).refusals)
        cell = cell if cell in drew else next(alone, drew[-1] if drew else cell)
        verdict = scored(question, cell, finding, [], ())
        if question.exercise.labelled and (fault := _fault_of_labels(key, panels)):
            score = round(blank.max_score * (1 - LABELS_SHARE), 4)
            verdict = replace(
                verdict, status=Status.PARTIAL, score=score, mistake=fault, message=say(fault)
            )
        return Judged(verdict)
    if (question.touched or question.cell is None) and any("figures-lost" in r.notes for r in runs):
        message = say("figures-lost")
        return Judged(replace(blank, status=Status.MANUAL, score=None, message=message, cell=cell))
    message = explain_refusal(key, finding, 0, None)
    if not finding.mistake and not finding.credit:
        if cell is not None and runs[cell].failures:
            return failed(question, cell, runs[cell].failures[0])
        if cell is None and (question.cell is not None or not drew):
            stub = replace(blank, message=joined(blank.message, drew and message))
            return absent(session, question, stub, released)
    return Judged(scored(question, cell, finding, [], message))


def _fault_of_labels(key: AnswerKey, panels: list[Panel]) -> str | None:
    """Of a plot that passes: why it would not without its badly labelled panels."""
    named = list(filter(is_labelled, panels))
    if len(named) < len(panels) and assess(key, [named]).refusals:
        return "no-labels"
    true = [panel for panel in named if not has_crossed_labels(panel, key.rights[0][0])]
    if len(true) == len(named):
        return None
    # Where the check takes the data either way round, the labels may have gone with it.
    other_way = [turned(panel) for panel in named if all(panel is not each for each in true)]
    return "swapped-labels" if assess(key, [true + other_way]).refusals else None


def _likeliest(
    session: Session, question: Question, key: AnswerKey, drew: list[int]
) -> tuple[list[int], list[Panel], Finding]:
    """The cells and panels to judge. Parts of other plots must not add up to this one."""
    own = [cell for cell in drew if cell in question.own]
    near = own if question.near is None else [cell for cell in own if cell in question.near]
    tried = []
    for cells in near, *([cell] for cell in own if [cell] != near):
        panels = [panel for cell in cells for panel in session.runs[cell].panels]
        tried.append((cells, panels, finding := assess(key, [panels])))
        if not finding.refusals:
            return tried[-1]
    return tried[0]


def _key(session: Session, question: Question) -> AnswerKey:
    """With what a check may ask to know of the student's own values."""
    key, follows = question.key, question.exercise.follows
    own = {name: [value_of(v.value) for v in session.versions(name)] for name in follows}
    asked = key.check and "tables" in inspect.signature(key.check).parameters
    tables = session.tables if asked else []
    return replace(key, cases=[{"tables": tables, **key.cases[0], "own": own}])
