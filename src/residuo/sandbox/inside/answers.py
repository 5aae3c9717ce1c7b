"""Remembering all that each answer's name stood for, so that the grader can pick one."""

import builtins
import copy
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from ...inspection.classes import functions_in, is_stub
from ...inspection.functions import data_read, globals_of, returns_a_value
from ...inspection.predicting import can_predict
from ...protocol.encoding import MAX_BYTES, TooBig, encode
from ...protocol.projections import Opaque
from ...protocol.records import Version
from .typed_functions import returns_typed_value

MAX_FUNCTIONS, MAX_VALUES = 6, 30  # versions of one name: the first ones and the last
MAX_VALUE_BYTES = MAX_BYTES // 8
MAX_TABLES, MAX_TABLE_SIZE = 24, 100_000
UNSET = object()


@dataclass
class Defined:
    """A function, a class or a model, and what each global that it uses first meant."""

    function: Any
    cell: int
    step: int
    first_meaning: dict[str, Any] = field(default_factory=dict)
    settled: bool = False  # all of them have one


class Answers:
    """The history of each name that answers an exercise: its functions, or its values encoded."""

    def __init__(
        self, namespace: dict[str, Any], functions: Collection[str], variables: Collection[str]
    ) -> None:
        self.namespace = namespace
        self.functions: dict[str, list[Defined]] = {name: [] for name in functions}
        self.values: dict[str, list[Version]] = {name: [] for name in variables}
        self.held: dict[str, Any] = {}  # the object that each variable last named
        self.drawn_from: dict[tuple[int, Any], pd.DataFrame] = {}
        self.typed: Collection[str] = ()  # the names whose values no code computed

    def keep_tables(self) -> None:
        """After a cell that drew: the tables of that moment, under whatever names."""
        for value in self.namespace.values():
            if type(value) is pd.DataFrame and value.size <= MAX_TABLE_SIZE:
                self.drawn_from[id(value), value.shape] = value.copy()
        self.drawn_from = dict(list(self.drawn_from.items())[-MAX_TABLES:])

    def tables(self) -> tuple[str, ...]:
        texts = map(snapshot, self.drawn_from.values())
        return tuple({text: None for text in texts if len(text) < MAX_BYTES // 2 // MAX_TABLES})

    def record(
        self,
        cell: int,
        step: int,
        assigned: Collection[str] = (),
        touched: Collection[str] = (),
        typed: Collection[str] | None = None,
    ) -> None:
        """After each statement. It may have changed a variable in place that it only `touched`."""
        if typed is not None:
            self.typed = typed
        for name in self.functions:
            self._record_function(name, cell, step)
        self._record_values(cell, step, assigned, touched, typed or ())

    def _record_values(
        self,
        cell: int,
        step: int,
        assigned: Collection[str],
        touched: Collection[str],
        typed: Collection[str],
    ) -> None:
        for name, versions in self.values.items():
            value = self.namespace.get(name, UNSET)
            is_same_object = value is self.held.get(name, UNSET)
            if value is UNSET or (is_same_object and name not in (*assigned, *touched)):
                continue
            self.held[name] = value
            encoded = snapshot(value)
            is_same_value = bool(versions) and versions[-1].value == encoded
            if value is ... or (is_same_value and name not in assigned):
                continue
            # Typing in a value that was just computed does not make it a typed one.
            was_computed = is_same_value and not versions[-1].typed
            is_typed = name in typed and not was_computed
            versions.append(Version(cell=cell, step=step, value=encoded, typed=is_typed))
            _make_room(versions)

    def _record_function(self, name: str, cell: int, step: int) -> None:
        history = self.functions[name]
        value = self.namespace.get(name, UNSET)
        # A value that cannot be tried is kept only to tell the student so.
        is_placeholder = value is UNSET or value is ...
        is_worth_keeping = can_be_tried(value) or not (history or is_placeholder)
        is_known = bool(history) and history[-1].function is value
        if is_worth_keeping and not is_known:
            history[MAX_FUNCTIONS - 1 :] = [Defined(value, cell, step)]
        for defined in history:
            if not defined.settled:
                self._learn(defined)

    def versions(self, name: str) -> tuple[Version, ...]:
        if name in self.values:
            return tuple(self.values[name])
        return tuple(self._version(*candidate) for candidate in self._candidates(name))

    def _version(self, defined: Defined, meaning: dict[str, Any]) -> Version:
        function, used = defined.function, self._uses(defined.function, meaning)
        codes = self._own_codes(function, *used.values())
        return Version(
            cell=defined.cell,
            step=defined.step,
            value="" if can_be_tried(function) else snapshot(function),
            reads=data_read(function, used),
            empty=is_stub(function),
            uses=tuple(sorted(set().union(*map(globals_of, codes)))),
            returns=returns_a_value(function),
            typed=returns_typed_value(function, self.typed),
        )

    def parts(self, name: str, version: int) -> tuple[Any, dict[str, Any]]:
        """The function, and the globals that it uses."""
        defined, meaning = self._candidates(name)[version]
        return defined.function, self._uses(defined.function, meaning)

    @contextmanager
    def isolated(self, name: str, version: int) -> Iterator[Any]:
        """Gives the function with copies of its globals and defaults, and undoes its changes."""
        function, used = self.parts(name, version)
        defaults = getattr(function, "__defaults__", None)
        if defaults and isinstance(function, FunctionType):
            function.__defaults__ = tuple(map(copied, defaults))
        try:
            with self.apart(used):
                yield function
        finally:
            if defaults and isinstance(function, FunctionType):
                function.__defaults__ = defaults

    @contextmanager
    def apart(self, values: dict[str, Any]) -> Iterator[None]:
        """Runs code on copies of these globals, and then puts the whole namespace back."""
        before = dict(self.namespace)
        self.namespace.update({name: copied(value) for name, value in values.items()})
        try:
            yield
        finally:
            self.namespace.clear()
            self.namespace.update(before)

    def globals_used_by(self, function: Any) -> dict[str, Any]:
        """As they are now."""
        return self._uses(function, {})

    def _own_codes(self, *values: Any) -> list[CodeType]:
        """Those of the notebook's own functions and methods that these values are made of."""
        functions = (function for value in values for function in functions_in(value))
        return [each.__code__ for each in functions if each.__globals__ is self.namespace]

    def _candidates(self, name: str) -> list[tuple[Defined, dict[str, Any]]]:
        """Each version as it was when defined and, if that differs, as the notebook left it."""
        found = []
        for defined in self.functions[name]:
            if any(self._now(n) is not value for n, value in defined.first_meaning.items()):
                found.append((defined, defined.first_meaning))
            found.append((defined, {}))
        return found

    def _now(self, name: str) -> Any:
        return self.namespace.get(name, vars(builtins).get(name, UNSET))

    def _learn(self, defined: Defined) -> None:
        for name, value in self._uses(defined.function, defined.first_meaning).items():
            shadows_builtin = not callable(value) and hasattr(builtins, name)
            defined.first_meaning[name] = getattr(builtins, name) if shadows_builtin else value
        codes = self._own_codes(defined.function, *defined.first_meaning.values())
        defined.settled = all(globals_of(code) <= defined.first_meaning.keys() for code in codes)

    def _uses(self, function: Any, meaning: dict[str, Any]) -> dict[str, Any]:
        """The globals that a function reads, itself or through the student's other functions."""
        found: dict[str, Any] = {}
        pending = [function]
        for current in pending:
            for code in self._own_codes(current):
                for name in globals_of(code) - found.keys():
                    value = meaning[name] if name in meaning else self._now(name)
                    if value is not UNSET:
                        found[name] = value
                        pending.append(value)
        return dict(sorted(found.items()))


def _make_room(versions: list[Version]) -> None:
    """Past the limits, the values that their own cell went on to replace are dropped first."""
    while len(versions) > MAX_VALUES or sum(len(v.value) for v in versions) > MAX_BYTES // 2:
        replaced = [
            at for at, (one, later) in enumerate(pairwise(versions)) if one.cell == later.cell
        ]
        del versions[replaced[0] if replaced else -2]


def can_be_tried(value: Any) -> bool:
    """Whether it is a function, a class or a model, which stays in the worker."""
    return callable(value) or can_predict(value)


def is_data(value: Any) -> bool:
    return not callable(value) and not isinstance(value, ModuleType)


def copied(value: Any) -> Any:
    """A copy of a figure would be one more figure."""
    first = value.flat[0] if isinstance(value, np.ndarray) and value.size else value
    if is_data(value) and not type(first).__module__.startswith(("matplotlib", "seaborn")):
        with suppress(Exception):
            return copy.deepcopy(value)
    return value


def snapshot(value: Any) -> str:
    """A variable's value, encoded. One that cannot be sent becomes an `Opaque`."""
    try:
        # Reading an iterator would use it up under the student's feet.
        text = encode(Opaque.of(value) if isinstance(value, Iterator) else value)
        if len(text) > MAX_VALUE_BYTES:
            raise TooBig
    except Exception as error:
        return encode(Opaque("TooBig") if isinstance(error, TooBig) else Opaque.of(value))
    return text
