"""A solution may change a table on its way. Later answers are right without that change too."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from ...authoring import Exercise
from ...authoring.exercises import Kind
from ...sandbox.inside.answers import snapshot
from ..code import parsed
from .answers import result_of
from .steps import SolutionStep


def side_effects_in(
    steps: Iterable[SolutionStep], exercises: Mapping[int, Exercise]
) -> dict[int, list[str]]:
    """By cell, the students' tables that its solution changes, as theirs need not.

    `exercises` go by the numbers of their cells.
    """
    found = {}
    students_names: set[str] = set()
    for step in steps:
        if step.cell.is_given:
            students_names |= parsed(step.cell.source).binds
        elif exercise := exercises.get(step.cell.number):
            changed = _changed_tables(step, students_names.difference(exercise.names))
            if changed and not _asks_for_a_change(exercise):
                found[step.cell.number] = changed
            students_names.update(exercise.names)
    return found


def allow_result_of(step: SolutionStep, exercise: Exercise) -> None:
    """`step` is the exercise's own, in a run in which the side effects were undone."""
    if step.ran.error or exercise.manual or not exercise.cell or not exercise.cell.results:
        return
    result = result_of(step, exercise.kind, exercise.names)
    if snapshot(result) != snapshot(exercise.cell.results[0]):
        exercise.cell = replace(exercise.cell, results=(*exercise.cell.results, result))


def _changed_tables(step: SolutionStep, names: Collection[str]) -> list[str]:
    tables = [name for name, value in step.before.items() if value.shape is not None]
    kept = [name for name in sorted(tables) if name in names and name in step.after]
    return [name for name in kept if step.after[name] != step.before[name]]


def _asks_for_a_change(exercise: Exercise) -> bool:
    parts = exercise.cell.results[0] if exercise.kind is Kind.RESULT and exercise.cell else ()
    return any(part.is_change for part in parts)
