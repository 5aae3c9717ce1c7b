"""Trying an answer on one case: a call with its arguments, or a probe with its inputs.

A probe is the teacher's code. It runs in a scope of its own, where it has the answer under its
name, and it gives back the values that it passes to `_observe`.
"""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..protocol.encoding import decode, encode
from ..protocol.projections import Named
from ..protocol.records import Probe
from .predicting import predictions_of

# The functions that a probe's code may call. `_survey` observes only what kind of value it gets.
OBSERVE, SURVEY, SHIFTED, PREDICT = "_observe", "_survey", "_shifted", "_predictions_of"
INPUTS = "_inputs"  # all of them, in a tuple
PLAIN, NOTHING = "<plain>", "<nothing>"
MOST_OBSERVED = 200  # values at one place, which may be in a loop
MOST_LOOKED_AT, MOST_DEPTH = 20, 4  # members of a container, and containers within it
DATA = (str, int, float, np.generic, range, pd.DataFrame, pd.Series, pd.Index, pd.Timestamp)


def result_in_case(answer: Any, arguments: Sequence[Any], namespace: Mapping[str, Any]) -> Any:
    """What the answer gives for a case's decoded arguments. `namespace` is its notebook's."""
    probe, values = split_case(arguments)
    if probe is None:
        return answer(*values)
    observer = _Observer(probe.code)
    scope = {name: namespace[name] for name in probe.borrowed if name in namespace}
    scope.update(zip(probe.inputs, values))  # noqa: B905
    scope.update({OBSERVE: observer.observe, SURVEY: observer.survey})
    scope.update({SHIFTED: shifted, PREDICT: predictions_of})
    scope.update({probe.name: answer, INPUTS: tuple(values), "__name__": "__main__"})
    exec(observer.compiled, scope)
    return observer.result()


def split_case(arguments: Sequence[Any]) -> tuple[Probe | None, Sequence[Any]]:
    """Its probe, if it has one, and its values."""
    if arguments and isinstance(arguments[0], Probe):
        return arguments[0], arguments[1:]
    return None, arguments


def is_plain(value: Any, depth: int = 0) -> bool:
    """Whether it is data that a copy from the wire can stand in for."""
    is_notebooks_own = type(value).__module__ == "__main__"
    if is_notebooks_own or depth > MOST_DEPTH:  # it may hold itself
        return False
    if value is None or isinstance(value, DATA):
        return True
    if isinstance(value, np.ndarray):
        return value.dtype != object or is_plain(list(value.flat[:MOST_LOOKED_AT]), depth)
    if isinstance(value, dict) and type(value).__module__ in ("builtins", "collections"):
        value = list(value.values())
    if isinstance(value, (list, tuple, set, frozenset)):
        return all(is_plain(member, depth + 1) for member in islice(value, MOST_LOOKED_AT))
    return False


def shifted(function: Any, shift: float) -> Any:
    """The function moved along its first argument. Anything but a function stays as it is.

    A function and its derivative move alike, so a task that takes both keeps its meaning.
    """
    if not shift or not (inspect.isroutine(function) or isinstance(function, np.ufunc)):
        return function

    def moved(first: Any, *rest: Any, **keywords: Any) -> Any:
        is_sequence = isinstance(first, (list, tuple))
        return function((np.asarray(first) if is_sequence else first) - shift, *rest, **keywords)

    return moved


class _Observer:
    """Numbers the places at which a probe's code observes, and keeps what each one sees."""

    def __init__(self, code: str) -> None:
        tree = ast.parse(code)
        calls = observing_calls(tree)
        self.labels = [f"{n}. {ast.unparse(call.args[0])}" for n, call in enumerate(calls, 1)]
        self.seen: list[list[Any]] = [[] for _ in calls]
        for place, call in enumerate(calls):
            call.args.append(ast.Constant(place))
        self.compiled = compile(ast.fix_missing_locations(tree), "<probe>", "exec")

    def observe(self, value: Any, place: int) -> Any:
        """Keeps a copy, since the answer may go on to change the value."""
        self._keep(place, lambda: decode(encode(value)))
        return value

    def survey(self, value: Any, place: int) -> Any:
        self._keep(place, lambda: _kind_of(value))
        return value

    def result(self) -> Any:
        """A place that is passed once gives its value, and any other a tuple of them."""
        values = [seen[0] if len(seen) == 1 else tuple(seen) for seen in self.seen]
        return values[0] if len(values) == 1 else Named.of(self.labels, values)

    def _keep(self, place: int, make: Callable[[], Any]) -> None:
        if len(self.seen[place]) < MOST_OBSERVED:
            self.seen[place].append(make())


def observing_calls(tree: ast.AST) -> list[ast.Call]:
    """The places at which a probe observes or surveys, in the order of its result's parts."""
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    observing = [call for call in calls if getattr(call.func, "id", "") in (OBSERVE, SURVEY)]
    return sorted(observing, key=lambda call: (call.lineno, call.col_offset))


def _kind_of(value: Any) -> str:
    """That of an object is its class's name, and then those of its attributes that are data."""
    if is_plain(value):
        return NOTHING if value is None else PLAIN
    attributes = getattr(value, "__dict__", {}) if type(value).__module__ == "__main__" else {}
    names = [name for name, held in attributes.items() if held is not None and is_plain(held)]
    return " ".join([type(value).__name__, *names])
