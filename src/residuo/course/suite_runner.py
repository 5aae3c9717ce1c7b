"""Calling a suite's solutions and mistakes, which are course code, in the grader's own process."""

import inspect
import io
import warnings
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

from ..authoring import Dataset, Exercise
from ..authoring.exercises import Code, Kind
from ..protocol.encoding import TooBig, decode, encode
from ..protocol.projections import Named, Panel
from ..sandbox.inside.answers import copied


class SuiteRunner:
    """The `ReferenceRunner` of an exercise that a suite declares."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise

    def session(self) -> AbstractContextManager[object]:
        return nullcontext()

    def result_of(self, code: Code, convention: Code | None = None) -> Any:
        exercise, given = self.exercise, self.exercise.given()
        arguments = {**given, **(changed_by(convention, given) if convention else {})}
        if exercise.kind is Kind.PLOT:
            # Where a check decides, the solution is drawn only for the sake of its labels.
            is_needed = exercise.labelled or not exercise.custom_check
            return _drawn(code, arguments) if is_needed else None
        value = decode(encode(called(code, arguments)))
        return Named.of(exercise.names, value) if len(exercise.names) > 1 else value

    def other_results(self) -> Sequence[Any]:
        return ()

    def changes_arguments(self, case: str) -> bool:
        values = decode(case)
        before = encode(values)
        with warnings.catch_warnings(action="ignore"):
            self.exercise.solutions[0](*values)
        try:
            return encode(values) != before
        except TooBig:
            return True


def called(code: Code, given: Mapping[str, Any]) -> Any:
    """Calls it with fresh copies of those given values that its parameters name."""
    wanted = inspect.signature(code).parameters
    arguments = {name: fresh(value) for name, value in given.items() if name in wanted}
    with warnings.catch_warnings(action="ignore"):
        return code(**arguments)


def fresh(value: Any) -> Any:
    """A copy of a given value that code may change. A dataset becomes a file that is open."""
    return io.BytesIO(value.content()) if isinstance(value, Dataset) else copied(value)


def changed_by(convention: Code, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that a convention replaces. It applies only where it finds all its own."""
    wanted = inspect.signature(convention).parameters
    if not wanted.keys() <= arguments.keys():
        return {}
    return dict(convention(**{name: arguments[name] for name in wanted}))


def _drawn(code: Code, given: Mapping[str, Any]) -> list[Panel]:
    from .bench import open_bench  # it imports matplotlib, which most commands never need

    with open_bench(None) as bench:
        return bench.drawn(partial(called, code, given))
