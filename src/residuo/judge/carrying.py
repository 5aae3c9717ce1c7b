"""Carrying a slip forward: what the teacher's own cell gives on the student's earlier answers.

No code of the student's runs there, only plain values, so nothing can forge what comes back.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..authoring import Exercise
from ..authoring.drawn.likeness import features
from ..authoring.exercises import Kind
from ..protocol.encoding import encode
from ..protocol.projections import Named
from ..protocol.records import Repair, Script
from ..sandbox.session import Session, value_of
from .questions import Question

Earlier = tuple[Exercise, Sequence[int]]  # with the student's cells that answer it


def carried_script(first: Session, exercise: Exercise, earlier: Sequence[Earlier]) -> Script | None:
    """None if no earlier answer is near enough to the right one to stand in for it."""
    assert exercise.cell
    repairs = []
    for other, cells in earlier:
        if other.cell and other.kind is Kind.VARIABLE and (values := _values(first, other, cells)):
            place = len(other.cell.code) - 1
            repairs.append(Repair(tuple(values), "", (place,), encode(values), keeps_form=True))
    script = Script(exercise.cell.code, variables=exercise.names, data=first.script.data)
    return replace(script, repairs=tuple(repairs), pictures=False) if repairs else None


def carried_question(session: Session, question: Question) -> Question | None:
    """With that run's result for its key."""
    exercise, run = question.exercise, session.runs[-1]
    if exercise.kind is Kind.PLOT:
        result: Any = list(run.panels) if any(map(features, run.panels)) else None
    else:
        values = [value_of(v.value) for name in exercise.names for v in session.versions(name)[-1:]]
        is_whole = len(values) == len(exercise.names) and all(map(_says_something, values))
        result = (
            (Named.of(exercise.names, values) if values[1:] else values[0]) if is_whole else None
        )
    if run.failures or result is None:
        return None
    key = replace(question.key, rights=[[result]], mistakes=())
    # A slip may have done this exercise's work by the way, which is not answering it.
    own = question.own if question.near is None else question.near
    return replace(question, key=key, own=own)


def _values(first: Session, exercise: Exercise, cells: Sequence[int]) -> Mapping[str, Any]:
    assert exercise.cell
    right = exercise.cell.results[0]
    found: dict[str, Any] = {}
    for name, wanted in zip(exercise.names, right if exercise.names[1:] else [right], strict=True):
        own = [v for v in first.versions(name) if v.cell <= max(cells, default=-1)][-1:]
        if own and _is_near(value := value_of(own[0].value), wanted):
            found[name] = value
    return found


def _is_near(value: Any, right: Any) -> bool:
    """An empty or constant stand-in would make later exercises trivial."""
    sized = list, np.ndarray, pd.Series, pd.DataFrame
    if isinstance(right, sized):
        return isinstance(value, sized) and 2 * len(value) >= len(right) and _says_something(value)
    return isinstance(value, int | float | str | pd.Timestamp) and _says_something(value)


def _says_something(value: Any) -> bool:
    if isinstance(value, pd.DataFrame):
        return any(_says_something(column) for _, column in value.items())
    if isinstance(value, list | np.ndarray | pd.Series):
        return pd.Series(np.ravel(np.array(value, object))).dropna().astype(str).nunique() > 1
    return not isinstance(value, int | float) or bool(value and np.isfinite(value))
