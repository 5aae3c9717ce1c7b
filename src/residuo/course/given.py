"""What the statement and the reference have computed by the time each exercise comes."""

import inspect
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import Any

from ..authoring import Exercise
from ..authoring.exercises import Code, Kind
from ..sandbox.inside.answers import copied
from .handout import Block
from .keys import called
from .loader import CourseCode
from .scratch import PROCESS


def asked_for(exercise: Exercise) -> set[str]:
    """The names of all the parameters that are filled from `given`."""
    if exercise.kind in (Kind.FUNCTION, Kind.WRITTEN):
        return set()
    forms = [form for mistake in exercise.mistakes.values() for form in mistake.forms]
    codes = *exercise.solutions, *exercise.alternatives, *forms, *exercise.conventions
    of_check = _parameters(exercise.custom_check)[1:] if exercise.custom_check else []
    names = {name for code in codes for name in _parameters(code)}
    return names | set(of_check) - {"expected", "own", "tables"}


def _parameters(code: Code) -> list[str]:
    return list(inspect.signature(code).parameters)


def supply_given(blocks: Sequence[Block], exercises: Iterable[Exercise], code: CourseCode) -> None:
    """To those that declare none. Nothing runs until one of them is needed."""
    walk = _Walk(blocks, {exercise.id: exercise for exercise in exercises}, code)
    for id in walk.lacking:
        walk.exercises[id].given = partial(walk.at, id)


class _Walk:
    def __init__(
        self, blocks: Sequence[Block], exercises: dict[str, Exercise], code: CourseCode
    ) -> None:
        self.blocks, self.exercises, self.code = blocks, exercises, code
        self.lacking = [id for id, e in exercises.items() if e.given is dict and asked_for(e)]

    def at(self, id: str) -> dict[str, Any]:
        with PROCESS:
            return dict(self._points[id])

    @cached_property
    def _points(self) -> dict[str, dict[str, Any]]:
        from .bench import open_bench

        points: dict[str, dict[str, Any]] = {}
        with open_bench(self.code.files) as bench:
            held = bench.namespace
            for block in self.blocks:
                if not block.exercise:
                    bench.run(block.source * (block.kind == "code"), "<statement>")
                    continue
                exercise = self.exercises[block.exercise]
                if exercise.id in self.lacking:
                    points[exercise.id] = {
                        n: copied(held[n]) for n in asked_for(exercise) & {*held}
                    }
                    if len(points) == len(self.lacking):
                        break
                held.update(self._answer(exercise, points))
        return points

    def _answer(self, exercise: Exercise, points: dict[str, dict[str, Any]]) -> dict[str, Any]:
        if exercise.kind is Kind.FUNCTION:
            return {exercise.names[0]: exercise.solutions[0]}
        if not exercise.names:
            return {}
        given = points[exercise.id] if exercise.id in points else exercise.given()
        value = called(exercise.solutions[0], given)
        return dict(zip(exercise.names, value if exercise.names[1:] else [value], strict=True))
