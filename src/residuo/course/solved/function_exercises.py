"""Giving an exercise whose answer is a function its solution, its inputs and its examples."""

from collections.abc import Mapping
from typing import Any

from ...authoring import Exercise
from .examples import Examples, shareable_arguments
from .functions import SolvedFunction
from .inputs import Inputs
from .runner import Plan, SolutionRunner
from .steps import SolutionStep, plain


def set_function(runner: SolutionRunner, exercise: Exercise, step: SolutionStep) -> list[Any]:
    """Gives a function its solution and its inputs, and returns the results of its calls."""
    [name] = exercise.names
    recorded = step.functions[name]
    function = SolvedFunction(runner, step, name)
    calls = [case for case in recorded.calls if isinstance(plain(case), tuple)]
    inputs = Inputs(function.result, calls, function.constants)
    if not recorded.count:
        raise ValueError(f"`{name}` is never called, so it has no inputs. Call it on an example")
    if not inputs.own:
        cause = recorded.obstacle or "fails on a copy of its arguments"
        raise ValueError(
            f"`{name}` {cause}, so it cannot be tried on other inputs. Put a result of it in a "
            "variable, and name that with `answer=`"
        )
    exercise.solutions = [function]
    exercise.draw = inputs
    return [result for (result,) in inputs.own.values()]


def add_public_examples(runner: SolutionRunner, exercises: Mapping[int, Exercise]) -> None:
    """`exercises` go by the numbers of their cells."""
    if not any(exercise.draw for exercise in exercises.values()):
        return
    blanks = {cell.number: "" for cell in runner.notebook.code if not cell.is_given}
    unsolved = runner.play(Plan(edits=blanks, with_handout=True))
    given = [value.plain() for step in unsolved for value in step.after.values()]
    solved = [exercise.cell for exercise in exercises.values() if exercise.cell]
    graded = [result for cell in solved for result in cell.results]
    for cell in runner.notebook.code:
        exercise = exercises.get(cell.number)
        if exercise and isinstance(exercise.draw, Inputs):
            shareable = shareable_arguments(runner.notebook, cell, exercise.names[0], given)
            exercise.examples = Examples(exercise.draw, runner.notebook, shareable, graded)
