"""What an assignment takes for each answer, for its teacher to check."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..authoring import Exercise
from ..authoring.drawn.likeness import features
from ..authoring.exercises import Kind
from ..compare.showing import shown
from ..course.assignment import Assignment
from ..course.solved.best_model import Features
from ..course.solved.results import described
from ..judge.notebook_grader import NotebookGrader
from ..messages.phrases import Message, say, verbatim


@dataclass(frozen=True)
class FoundAnswer:
    """One exercise, in messages of the staff's catalogue."""

    id: str
    points: float
    task: str  # the text that asks for it
    answer: Message  # what is graded, such as "The value of `clean`"
    values: tuple[Message, ...]  # what the solution gives for that, part by part
    manual: Message  # why a person grades this code, if one does


def found_answers(
    notebook_grader: NotebookGrader, reasons: Mapping[str, Message]
) -> tuple[FoundAnswer, ...]:
    """Describes each exercise. `reasons` say, by id, why verifying left some to a person."""
    assignment = notebook_grader.assignment
    return tuple(
        FoundAnswer(
            id=exercise.id,
            points=exercise.points,
            task=_task(assignment, exercise),
            answer=_answer(exercise),
            values=_values(notebook_grader, exercise),
            manual=_why_manual(exercise, reasons),
        )
        for exercise in assignment.exercises
    )


def _task(assignment: Assignment, exercise: Exercise) -> str:
    notebook = assignment.solution_notebook
    assert notebook
    first = next(cell for cell in notebook.cells if cell.tag and cell.tag.id == exercise.id)
    return notebook.task(first)


def _answer(exercise: Exercise) -> Message:
    if exercise.parts and all(part.kind is Kind.FUNCTION for part in exercise.parts):
        return say("answer.functions", names=", ".join(f"`{name}`" for name in exercise.names))
    if exercise.parts:
        return tuple(phrase for part in exercise.parts for phrase in _answer(part))
    if isinstance(exercise.draw, Features):
        return say("answer.model", names=f"`{exercise.names[0]}`")
    kind = "manual" if exercise.manual else exercise.kind.name.lower()
    return say(f"answer.{kind}", names=", ".join(f"`{name}`" for name in exercise.names))


def _why_manual(exercise: Exercise, reasons: Mapping[str, Message]) -> Message:
    if not exercise.manual:
        return ()
    return reasons.get(exercise.id) or _as_it_is(exercise.manual)


def _values(notebook_grader: NotebookGrader, exercise: Exercise) -> tuple[Message, ...]:
    if exercise.manual or not exercise.cell or isinstance(exercise.draw, Features):
        return ()
    if exercise.parts:
        return tuple(value for part in exercise.parts for value in _values(notebook_grader, part))
    if exercise.kind is Kind.FUNCTION:
        return (say("answer.tried", n=len(notebook_grader.key(exercise).cases)),)
    if exercise.kind is Kind.RESULT:
        return tuple(map(_as_it_is, described(exercise).split("\n")))
    if exercise.kind is Kind.RESULT:
        return (_as_it_is(described(exercise)),)
    result = exercise.cell.results[0]
    if exercise.kind is Kind.PLOT:
        kinds = Counter(feature.kind for panel in result for feature in features(panel))
        return tuple(_as_it_is(f"{kind} × {n}".removesuffix(" × 1")) for kind, n in kinds.items())
    return tuple(map(_short, result if len(exercise.names) > 1 else [result]))


def _short(value: Any) -> Message:
    if not isinstance(value, pd.DataFrame):
        return _as_it_is(shown(value, depth=1))
    rows, columns = value.shape
    names = shown(list(value.columns)).strip("[]")
    return say("answer.table", rows=rows, columns=columns, names=names)


def _as_it_is(text: str) -> Message:
    return verbatim({"en": text})
