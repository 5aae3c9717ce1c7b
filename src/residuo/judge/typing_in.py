"""A right value that was only typed in waits for a person, unless it could be read somewhere."""

import ast
import datetime
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from ..authoring.exercises import Code, Exercise, Kind
from ..compare.labels import plain, quoted
from ..course.loader import CourseCode
from ..course.snippets import Snippet
from ..messages.phrases import say
from ..protocol.records import Version
from ..sandbox.inside.origins import Origins
from ..sandbox.session import Session, value_of
from .questions import Judged, Question
from .results import Status

FIGURE = re.compile(r"\d+\.?\d*(?:e[-+]?\d+)?")
SMALL_PLOT = 1_500  # as `Panel.size` counts: a dozen points or bars, whose values can be read
MOST_LOOKED_FOR = 200


def may_type(exercise: Exercise, code: CourseCode) -> bool:
    """Whether its author says so, or its solution is itself typed in."""
    if exercise.typed or exercise.cell or exercise.kind is not Kind.VARIABLE:
        return exercise.typed
    return _is_constant(code, exercise.solutions[0])


@lru_cache(maxsize=256)
def _is_constant(code: CourseCode, solution: Code) -> bool:
    *constants, function = Snippet(code, solution, "solution").definitions
    assert isinstance(function, ast.FunctionDef)
    origins = Origins({})
    body = (
        ast.Expr(s.value) if isinstance(s, ast.Return) and s.value else s for s in function.body
    )
    return all(origins.note(statement) is None for statement in (*constants, *body))


def unless_typed(
    session: Session, question: Question, judged: Judged, held: Mapping[str, Version]
) -> Judged:
    names = [name for name, version in held.items() if version.typed]
    if not names or not judged.verdict.score or question.may_type:
        return judged
    text = f"{question.statement}\n{session.shown(names)}"
    figures = [float(x) for t in (text, text.replace(",", "")) for x in FIGURE.findall(t)]
    panels = (p for run in session.runs for p in run.panels if p.size < SMALL_PLOT)
    shown = np.abs(np.concatenate([figures, *(a.ravel() for p in panels for a in p.arrays)]))
    words = plain(text)

    def is_shown(part: Any) -> bool:
        return (
            _is_among(abs(part), shown) if isinstance(part, int | float) else plain(part) in words
        )

    parts = {n: list(_parts(value_of(held[n].value)))[:MOST_LOOKED_FOR] for n in names}
    unseen = [n for n in names if parts[n] and 2 * sum(map(is_shown, parts[n])) <= len(parts[n])]
    if not unseen:
        return judged
    message = say("typed", names=quoted(unseen))
    return Judged(replace(judged.verdict, status=Status.MANUAL, score=None, message=message))


def _parts(value: Any) -> Iterator[Any]:
    """A yes or a no is a conclusion, which is drawn and not computed."""
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        value = np.ravel(np.array(value, object)).tolist()
    if isinstance(value, Mapping | list | tuple | set):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _parts(part)
    elif isinstance(value, int | float | str | datetime.date) and not isinstance(value, bool):
        yield from [value] if value == value else ()


def _is_among(typed: float, shown: np.ndarray) -> bool:
    """As it stands, or rounded, or as a percentage. A small whole number is no rounding."""
    decimals = next((d for d in range(12) if round(typed, d) == typed), 12)
    slack = 0.5001 * 10.0**-decimals if decimals or typed >= 100 else 0
    return any(
        (np.abs(shown * factor - typed) <= slack + 1e-7 * typed).any() for factor in (1, 100, 0.01)
    )
