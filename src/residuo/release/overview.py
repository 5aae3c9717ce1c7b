"""What an assignment takes for each answer, for its teacher to check."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..authoring import Exercise
from ..authoring.drawn.likeness import features
from ..authoring.exercises import Kind
from ..compare.showing import shown
from ..course.solved.best_model import Features
from ..course.solved.notebook import SolutionCell
from ..course.solved.results import described
from ..judge.notebook_grader import NotebookGrader
from ..messages.phrases import Message, say, verbatim
from ..protocol.projections import Panel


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
    notebook = assignment.solution_notebook
    assert notebook
    cells = {cell.tag.id: cell for cell in notebook.cells if cell.tag}
    return tuple(
        FoundAnswer(
            id=exercise.id,
            points=exercise.points,
            task=notebook.task(cells[exercise.id]),
            answer=_answer(exercise) + (say("answer.bonus") if exercise.bonus else ()),
            values=_values(notebook_grader, exercise),
            manual=_why_manual(exercise, cells[exercise.id], reasons),
        )
        for exercise in assignment.exercises
    )


def _answer(exercise: Exercise) -> Message:
    if exercise.parts and all(part.kind is Kind.FUNCTION for part in exercise.parts):
        return say("answer.functions", names=", ".join(f"`{name}`" for name in exercise.names))
    if exercise.parts:
        return tuple(phrase for part in exercise.parts for phrase in _answer(part))
    if isinstance(exercise.draw, Features):
        return say("answer.model", names=f"`{exercise.names[0]}`")
    kind = "manual" if exercise.manual else exercise.kind.name.lower()
    return say(f"answer.{kind}", names=", ".join(f"`{name}`" for name in exercise.names))


def _why_manual(exercise: Exercise, cell: SolutionCell, reasons: Mapping[str, Message]) -> Message:
    """The teacher's own choice needs no reason."""
    if cell.tag and cell.tag.manual:
        return reasons.get(exercise.id, ())
    return _as_it_is(exercise.manual)


def _values(notebook_grader: NotebookGrader, exercise: Exercise) -> tuple[Message, ...]:
    if exercise.manual or not exercise.cell or isinstance(exercise.draw, Features):
        return ()
    if exercise.parts:
        return tuple(value for part in exercise.parts for value in _values(notebook_grader, part))
    if exercise.kind is Kind.FUNCTION:
        return (say("answer.tried", n=len(notebook_grader.key(exercise).cases)),)
    if exercise.kind is Kind.RESULT:
        return tuple(map(_as_it_is, described(exercise).split("\n")))
    result = exercise.cell.results[0]
    if exercise.kind is Kind.PLOT:
        return (_drawn(result),)
    return tuple(map(_short, result if len(exercise.names) > 1 else [result]))


def _drawn(panels: Iterable[Panel]) -> Message:
    kinds = Counter(feature.kind for panel in panels for feature in features(panel))
    listed = ", ".join(f"{kind} × {n}".removesuffix(" × 1") for kind, n in kinds.items())
    return say("answer.drawn", kinds=listed)


def _short(value: Any) -> Message:
    if not isinstance(value, pd.DataFrame):
        return _as_it_is(shown(value, depth=1))
    rows, columns = value.shape
    names = shown(list(value.columns)).strip("[]")
    return say("answer.table", rows=rows, columns=columns, names=names)


def _as_it_is(text: str) -> Message:
    return verbatim({"en": text})
