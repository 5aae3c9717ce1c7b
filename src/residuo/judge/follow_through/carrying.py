"""Carrying a mistake forward: what the teacher's own cell gives on the student's earlier answers.

No code of the student's runs there, only plain values, so nothing can forge what comes back.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...authoring.drawn.likeness import features
from ...authoring.exercises import Kind
from ...authoring.shown.parts import Part, parts_from
from ...course.solved.chance.results import REQUIRED, counterpart, has_a_result
from ...course.solved.notebook import SolutionCell
from ...course.solved.results import parts_of
from ...course.solved.steps import CellReply, SolutionStep
from ...protocol.encoding import encode
from ...protocol.projections import Named
from ...protocol.records import Replacement, Script
from ...sandbox.session import Session, value_of
from ..questions import Question
from .causes import Answer

SIZED = list, np.ndarray, pd.Series, pd.DataFrame


def carried_script(first: Session, question: Question, earlier: Sequence[Answer]) -> Script | None:
    """None if no earlier answer is near enough to the right one to stand in for it."""
    setup = question.solution.setup
    replacements = []
    for answer in earlier:
        values = _usable_values(first, answer)
        if values and answer.question.solution.code in setup:
            cell = setup.index(answer.question.solution.code)
            replacements.append(
                Replacement(tuple(values), cells=(cell,), values=encode(values), keeps_form=True)
            )
    if not replacements:
        return None
    return Script(
        cells=(*setup, question.solution.code),
        variables=question.exercise.names,
        data=first.script.data,
        pictures=False,
        replacements=tuple(replacements),
        result_cells=(len(setup),),
        prefix=first.script.prefix,
    )


def carried_question(session: Session, question: Question) -> Question | None:
    """The question with that run's result for its key. None if the run gave no usable result."""
    result = _result(session, question)
    if session.runs[-1].failures or result is None:
        return None
    key = replace(question.key, rights=[[result]], mistakes=())
    if question.near is None:
        return replace(question, key=key)
    # A mistake may have done this exercise's work by the way, which is not answering it.
    return replace(question, key=key, own=question.near)


def _result(session: Session, question: Question) -> Any:
    names, panels = question.exercise.names, session.runs[-1].panels
    if question.exercise.kind is Kind.PLOT:
        return list(panels) if any(map(features, panels)) else None
    if question.exercise.kind is Kind.RESULT:
        return _shown_result(session, question)
    if not all(map(session.versions, names)):
        return None
    values = [value_of(session.versions(name)[-1].value) for name in names]
    if not all(map(_says_something, values)):
        return None
    return Named.of(names, values) if len(names) > 1 else values[0]


def _shown_result(session: Session, question: Question) -> tuple[Part, ...] | None:
    """The solution's own parts, each with the values that it has in that run."""
    assert question.exercise.cell
    cell = SolutionCell(number=0, kind="code", source=question.solution.code)
    ran = CellReply(shown=session.runs[-1].shown, panels=session.runs[-1].panels)
    carried = parts_of(SolutionStep(cell, task=question.exercise.cell.task, ran=ran))
    own = parts_from(question.key.rights[0][0])
    parts = []
    for at, part in enumerate(own):
        other = counterpart(carried, own, at)
        if other and _says_something(list(other.values) if other.is_column else other.values[0]):
            parts.append(part._replace(values=other.values, labels=other.labels, rows=other.rows))
        elif part.need in REQUIRED:
            return None
    return tuple(parts) if has_a_result(parts) else None


def _usable_values(first: Session, answer: Answer) -> dict[str, Any]:
    if answer.question.exercise.kind is not Kind.VARIABLE or not answer.cells:
        return {}
    right = answer.question.key.rights[0][0]
    rights = right if len(answer.names) > 1 else [right]
    usable = {}
    for name, expected in zip(answer.names, rights, strict=True):
        versions = [each for each in first.versions(name) if each.cell <= max(answer.cells)]
        if versions and _is_near(value := value_of(versions[-1].value), expected):
            usable[name] = value
    return usable


def _is_near(value: Any, right: Any) -> bool:
    """An empty or constant stand-in would make later exercises trivial."""
    if isinstance(right, SIZED):
        return isinstance(value, SIZED) and 2 * len(value) >= len(right) and _says_something(value)
    return isinstance(value, int | float | str | pd.Timestamp) and _says_something(value)


def _says_something(value: Any) -> bool:
    if isinstance(value, pd.DataFrame):
        return any(_says_something(column) for _, column in value.items())
    if isinstance(value, list | np.ndarray | pd.Series):
        return pd.Series(np.ravel(np.array(value, object))).dropna().astype(str).nunique() > 1
    return not isinstance(value, int | float) or bool(value and np.isfinite(float(value)))
