"""What a suite's handout and solutions have computed by the time each exercise comes."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from ..authoring import Exercise
from ..authoring.exercises import Code, Kind
from ..sandbox.inside.answers import copied
from .handout import Block
from .loader import CourseCode
from .scratch import PROCESS
from .suite_runner import called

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
    """Gives the notebook's variables to each exercise that declares no `given` of its own.

    Nothing runs until one of them is needed.
    """
    walk = _Walk(blocks, {exercise.id: exercise for exercise in exercises}, code)
    for id in walk.lacking:
        walk.exercises[id].given = partial(walk.given_to, id)


class _Walk:
    """Goes down the handout once, with the reference's answer in each exercise's place."""

    def __init__(
        self, blocks: Sequence[Block], exercises: dict[str, Exercise], code: CourseCode
    ) -> None:
        self.blocks = blocks
        self.exercises = exercises
        self.code = code
        self.lacking = [id for id, e in exercises.items() if e.given is dict and asked_for(e)]

    def given_to(self, id: str) -> dict[str, Any]:
        with PROCESS:
            return dict(self._given[id])

    @cached_property
    def _given(self) -> dict[str, dict[str, Any]]:
        """By exercise: copies of the variables that it asks for, as they are before it."""
        from .bench import open_bench  # it imports matplotlib, which most commands never need

        given: dict[str, dict[str, Any]] = {}
        with open_bench(self.code.files) as bench:
            for block in self.blocks:
                if not block.exercise:
                    if block.kind == "code":
                        bench.run(block.source, "<handout>")
                    continue
                exercise = self.exercises[block.exercise]
                if exercise.id in self.lacking:
                    names = asked_for(exercise) & bench.namespace.keys()
                    given[exercise.id] = {name: copied(bench.namespace[name]) for name in names}
                if len(given) == len(self.lacking):
                    break
                bench.namespace.update(_answer(exercise, given.get(exercise.id)))
        return given


def _answer(exercise: Exercise, given: Mapping[str, Any] | None) -> dict[str, Any]:
    """The variables that the reference's answer defines. With None it uses its own `given`."""
    if exercise.kind is Kind.FUNCTION:
        return {exercise.names[0]: exercise.solutions[0]}
    if not exercise.names:
        return {}
    value = called(exercise.solutions[0], exercise.given() if given is None else given)
    values = value if len(exercise.names) > 1 else [value]
    return dict(zip(exercise.names, values, strict=True))
