"""What a suite's handout and solutions have computed by the time each exercise comes."""

import copy
import inspect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from ..authoring import Exercise
from ..authoring.exercises import Code, Given, Kind
from ..errors import Faults
from ..messages.staff import translate
from ..sandbox.inside.answers import copied
from .handout import Block
from .loader import CourseCode
from .scratch import PROCESS
from .suite_runner import SuiteRunner, called

FILLED_BY_THE_JUDGE = {"expected", "own", "tables"}  # parameters of a check


def asked_for(exercise: Exercise) -> set[str]:
    """The names of all the parameters that are filled from `given`."""
    if exercise.kind in (Kind.FUNCTION, Kind.WRITTEN):
        return set()
    forms = [form for mistake in exercise.mistakes.values() for form in mistake.forms]
    codes = *exercise.solutions, *exercise.alternatives, *forms, *exercise.conventions
    names = {name for code in codes for name in _parameters(code)}
    if exercise.custom_check:
        after_the_answer = _parameters(exercise.custom_check)[1:]
        names |= set(after_the_answer) - FILLED_BY_THE_JUDGE
    return names


def _parameters(code: Code) -> list[str]:
    return list(inspect.signature(code).parameters)


def supply_given(blocks: Sequence[Block], exercises: Iterable[Exercise], code: CourseCode) -> None:
    """Gives the notebook's variables to each exercise that takes some, itself or by its `given`.

    Nothing runs until one of them is needed.
    """
    walk = _Walk(blocks, {exercise.id: exercise for exercise in exercises}, code)
    for exercise in walk.exercises.values():
        declared = _declared(exercise)
        names = asked_for(exercise) if declared is dict else _required(declared)
        if names:
            walk.wanted[exercise.id] = names
            exercise.given = _FromNotebook(walk, exercise, declared)


def exercises_on(
    blocks: Sequence[Block], exercises: Iterable[Exercise], code: CourseCode
) -> tuple[Exercise, ...]:
    """A loaded suite's exercises, for a handout whose blocks have another student's number.

    One that takes nothing from the notebook is returned itself, since its key is the same.
    """
    own = tuple(map(_detached, exercises))
    supply_given(blocks, own, code)
    return own


def declares_given(exercise: Exercise) -> bool:
    """Whether a suite's exercise has a `given` of its own, in place of the notebook's variables."""
    return not exercise.cell and _declared(exercise) is not dict


def _declared(exercise: Exercise) -> Code:
    given = exercise.given
    return given.declared if isinstance(given, _FromNotebook) else given


def _detached(exercise: Exercise) -> Exercise:
    if not isinstance(exercise.given, _FromNotebook):
        return exercise
    copied_exercise = copy.copy(exercise)
    copied_exercise.runner = SuiteRunner(copied_exercise)
    return copied_exercise


def _required(given: Code) -> set[str]:
    parameters = inspect.signature(given).parameters.values()
    named = (
        each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    )
    return {each.name for each in named if each.default is each.empty}


@dataclass(frozen=True)
class _FromNotebook:
    """An exercise's `given`: the declared one, called with the notebook's variables."""

    walk: "_Walk"
    exercise: Exercise
    declared: Code  # `dict`, if the suite declares none

    def __call__(self) -> Mapping[str, Any]:
        with PROCESS:
            return self.of(self.walk.variables[self.exercise.id])

    def of(self, variables: Mapping[str, Any]) -> Mapping[str, Any]:
        if self.declared is dict:
            return dict(variables)
        if missing := self.walk.wanted[self.exercise.id] - variables.keys():
            fault = translate("suite.given", name=repr(min(missing)))
            raise Faults([f"{self.walk.code.relative(self.exercise.origin)}: {fault}"])
        return called(self.declared, variables)


class _Walk:
    """Goes down the handout once, with the reference's answer in each exercise's place."""

    def __init__(
        self, blocks: Sequence[Block], exercises: dict[str, Exercise], code: CourseCode
    ) -> None:
        self.blocks = blocks
        self.exercises = exercises
        self.code = code
        self.wanted: dict[str, set[str]] = {}  # names, by exercise

    @cached_property
    def variables(self) -> dict[str, dict[str, Any]]:
        """By exercise: copies of the variables that it wants, as they are before it."""
        from .bench import open_bench  # it imports matplotlib, which most commands never need

        found: dict[str, dict[str, Any]] = {}
        with open_bench(self.code.files) as bench:
            for block in self.blocks:
                if not block.exercise:
                    if block.kind == "code":
                        bench.run(block.source, "<handout>")
                    continue
                exercise = self.exercises[block.exercise]
                given: Given = exercise.given
                if isinstance(given, _FromNotebook):
                    names = self.wanted[exercise.id] & bench.namespace.keys()
                    found[exercise.id] = {name: copied(bench.namespace[name]) for name in names}
                    given = partial(given.of, found[exercise.id])
                if len(found) == len(self.wanted):
                    break
                bench.namespace.update(_answer(exercise, given))
        return found


def _answer(exercise: Exercise, given: Given) -> dict[str, Any]:
    """The variables that the reference's answer defines."""
    if exercise.kind is Kind.FUNCTION:
        return {exercise.names[0]: exercise.solutions[0]}
    if not exercise.names:
        return {}
    value = called(exercise.solutions[0], given())
    values = value if len(exercise.names) > 1 else [value]
    return dict(zip(exercise.names, values, strict=True))
