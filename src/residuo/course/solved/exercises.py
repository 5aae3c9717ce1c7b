"""The exercises that a solved notebook's markers make."""

import ast
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...authoring import Exercise, written
from ...authoring.drawn.likeness import features
from ...authoring.exercises import Kind, SolvedCell
from ...errors import Faults
from ...inspection.functions import constants_in
from ...protocol.encoding import decode, encode
from ...protocol.projections import Model, Opaque
from ...sandbox.inside.answers import is_data, snapshot
from ..code import parsed
from ..scratch import in_scratch
from .answers import answer_of, result_of
from .examples import Examples, shareable_arguments
from .inputs import Inputs
from .notebook import SolutionCell, SolutionNotebook
from .options import compare_options_of
from .playing import Step, play

TABLES = (pd.DataFrame, pd.Series, np.ndarray)


def exercises_of(
    notebook: SolutionNotebook, asked: Collection[str], language: str
) -> dict[str, Exercise]:
    """`asked` are the words of the suite, any of which may be a variable that it wants."""
    steps = play(notebook, asked)
    if failed := next((step for step in steps if step.ran.error), None):
        error = f"{type(failed.ran.error).__name__}: {failed.ran.error}".splitlines()[0]
        raise Faults([f"{notebook.at(failed.cell)}: run from the top, it stops with {error}"])
    made: dict[int, Exercise] = {}
    faults, theirs = [], set[str]()  # the names that students have by then
    by_number, undone = {step.cell.number: step for step in steps}, {}
    for cell in notebook.cells:
        step = by_number.get(cell.number)
        if not cell.tag:
            theirs |= parsed(cell.source).binds if step else set()
            continue
        try:
            exercise = _of_code(notebook, step, theirs) if step else _of_text(cell, language)
        except ValueError as error:
            faults.append(f"{notebook.at(cell)}: {error}")
            continue
        made[cell.number] = replace(exercise, origin=notebook.at(cell))
        if step and (changed := _side_effects(step, theirs.difference(exercise.names))):
            undone[cell.number] = changed
        theirs.update(exercise.names)
    if faults:
        raise Faults(faults)
    answered: set[str] = set()
    for exercise in [*made.values()][::-1]:
        if solved := exercise.cell:
            later = answered.difference(*(e.cell.held for e in made.values() if e.cell))
            exercise.cell = replace(
                solved, others=tuple(n for n in solved.others if n not in later)
            )
        answered.update(exercise.names)
    for step in play(notebook, undone=undone) if undone else ():
        _allow(made.get(step.cell.number), step)
    _add_examples(notebook, made)
    return {exercise.id: exercise for exercise in made.values()}


def _add_examples(notebook: SolutionNotebook, made: dict[int, Exercise]) -> None:
    if not any(exercise.draw for exercise in made.values()):
        return
    unsolved = play(notebook, whole=True, edit=lambda cell: "")
    values = [value for step in unsolved if not step.cell.tag for value in step.after.values()]
    given = [decode(snapshot(value)) for value in values]
    graded = [result for e in made.values() if e.cell for result in e.cell.results]
    for cell in notebook.code:
        exercise = made.get(cell.number)
        if exercise and isinstance(exercise.draw, Inputs):
            shareable = shareable_arguments(notebook, cell, exercise.names[0], given)
            exercise.examples = Examples(exercise.draw, notebook, shareable, graded)


def _result(function: Any, case: str) -> tuple[Any] | None:
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        return (decode(encode(function(*decode(case)), lambda: decode(case)[0])),)
    return None


def _side_effects(step: Step, names: Collection[str]) -> list[str]:
    """The students' tables that the solution changes on its way, as theirs need not."""
    both = [n for n in names if n in step.after and isinstance(step.before.get(n), TABLES)]
    return [name for name in both if snapshot(step.before[name]) != snapshot(step.after[name])]


def _allow(exercise: Exercise | None, step: Step) -> None:
    """What the solution gives without those changes is right too."""
    if exercise and exercise.cell and exercise.cell.results and not step.ran.error:
        result = result_of(step, exercise.kind, exercise.names)
        if snapshot(result) != snapshot(exercise.cell.results[0]):
            exercise.cell = replace(exercise.cell, results=(*exercise.cell.results, result))


def _of_text(cell: SolutionCell, language: str) -> Exercise:
    tag = cell.tag
    assert tag
    if odd := tag.model_fields_set - {"id", "points", "rubric"}:
        raise ValueError(f"a written answer takes `points` and `rubric`, and no `{min(odd)}`")
    rubric = tag.items(language)
    return written(tag.id, points=tag.points, rubric=rubric, plots=None, **{language: cell.source})


def _of_code(notebook: SolutionNotebook, step: Step, theirs: Collection[str]) -> Exercise:
    tag, (kind, names) = step.cell.tag, answer_of(step)
    assert tag
    if tag.options and (kind is not Kind.CHOICE or names[1:]):
        raise ValueError("`options` are for an answer that is one variable")
    if tag.rubric:
        raise ValueError("a `rubric` is for a text cell, which a person grades")
    exercise = Exercise(kind, tag.id, tag.points, names, options=tag.options)
    needs = parsed(step.cell.source).needs
    inputs = [value for name, value in step.before.items() if name in needs]
    if kind is Kind.FUNCTION:
        inputs, results = _as_function(exercise, step, notebook)
    else:
        results = [result_of(step, kind, names)]
        exercise.solutions, exercise.given = [lambda: results[0]], lambda: step.before
    if fault := next(_incomparable(kind, names, results), None):
        raise ValueError(fault)
    parts = [part for r in results for part in (r if isinstance(r, tuple) else [r])]
    exercise.compare_options = compare_options_of(notebook, step, inputs, parts)
    exercise.by_part = len(names) > 1 if tag.by_part is None else tag.by_part
    if exercise.by_part and not isinstance(results[0], tuple | dict):
        raise ValueError("`by_part` is for several variables, a tuple or a dict")
    exercise.labelled, exercise.typed = tag.labelled, tag.typed or step.typed >= set(names)
    code = tuple(cell.source for cell in notebook.code if cell.number <= step.cell.number)
    held = tuple(name for name in names if name in theirs)
    source = parsed(step.cell.source)
    others = tuple(
        sorted(
            n
            for n in source.binds | source.changes(())
            if n in source.binds or is_data(step.after.get(n, print))
        )
    )
    exercise.cell = SolvedCell(code, () if kind is Kind.FUNCTION else tuple(results), held, others)
    for call in tag.rule_out:
        try:
            exercise.rule_out(_in_full(call, notebook))
        except (ImportError, AttributeError):
            raise ValueError(
                f"it rules out `{call}`, which is not a name such as numpy.std"
            ) from None
    return exercise


def _as_function(
    exercise: Exercise, step: Step, notebook: SolutionNotebook
) -> tuple[list[Any], list[Any]]:
    """The arguments of its first call, and the results of its calls."""
    name = exercise.names[0]
    recorder = step.functions[name]
    found = constants_in(recorder.function.__code__)
    constants = {value for value in found if isinstance(value, int | float | str)}
    inputs = Inputs(partial(_result, recorder.function), list(recorder.calls), constants)
    with in_scratch(notebook.files):
        own = inputs.own
    if not own and recorder.count:
        cause = recorder.obstacle or "fails on a copy of its arguments"
        raise ValueError(
            f"`{name}` {cause}, so it cannot be tried on other inputs. Put a result of it in a "
            "variable, and name that with `answer=`"
        )
    if not own:
        raise ValueError(f"`{name}` is never called, so it has no inputs. Call it on an example")
    exercise.solutions, exercise.draw = [recorder.function], inputs
    return list(decode(next(iter(own)))), [result for (result,) in own.values()]


def _in_full(call: str, notebook: SolutionNotebook) -> str:
    """The notebook's `np.std` is `numpy.std`."""
    first, dot, rest = call.partition(".")
    for node in (node for cell in notebook.code for node in parsed(cell.source).statements):
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            if (alias.asname or alias.name) == first:
                module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                return module + alias.name + dot + rest
    return call


def _incomparable(kind: Kind, names: Sequence[str], results: Sequence[Any]) -> Iterator[str]:
    advice = "Name a table, an array or a figure that comes from it with `answer=`"
    if kind is Kind.PLOT:
        if not any(map(features, results[0])):
            yield "its figure shows no data that can be compared. Name its data with `answer=`"
        return
    if all(result is None for result in results):
        yield f"`{names[0]}` {'returns' if kind is Kind.FUNCTION else 'is'} None"
    for part in (part for result in results for part in _parts(result)):
        if isinstance(part, Opaque) and part.kind == "TooBig":
            yield "its answer is larger than can be compared (2 MB). Ask for a part or a summary"
        elif isinstance(part, Opaque):
            yield f"its answer holds a `{part.kind}`, which cannot be compared. {advice}"
        elif isinstance(part, Model) and not (part.coefficients.size or part.predictions.size):
            yield f"its `{part.kind}` is not fitted, or has no numbers to compare. {advice}"


def _parts(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple | list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _parts(part)
    else:
        yield value
