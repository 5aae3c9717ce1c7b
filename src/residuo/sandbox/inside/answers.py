"""Remembering all that each answer's name stood for, so that reusing a name costs nothing."""

import builtins
import copy
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from ...inspection.functions import data_read, globals_of, is_empty, returns_a_value
from ...protocol.encoding import MAX_BYTES, TooBig, encode
from ...protocol.projections import Opaque
from ...protocol.records import Version

MAX_FUNCTIONS, MAX_VALUES = 6, 30  # versions of one name: the first ones and the last
MAX_VALUE_BYTES = MAX_BYTES // 8
MAX_TABLES, MAX_TABLE_SIZE = 24, 100_000
UNSET = object()


@dataclass
class Defined:
    """A function, and what each global that it uses first meant once it was defined."""

    function: Any
    cell: int
    step: int
    first_meaning: dict[str, Any] = field(default_factory=dict)
    settled: bool = False  # all of them have one


class Answers:
    def __init__(
        self, namespace: dict[str, Any], functions: Collection[str], variables: Collection[str]
    ) -> None:
        self.namespace = namespace
        self.functions: dict[str, list[Defined]] = {name: [] for name in functions}
        self.values: dict[str, list[Version]] = {name: [] for name in variables}
        self.held: dict[str, Any] = {}
        self.step = 0
        self.borrowed: dict[str, set[str]] = {}  # the ruled-out calls that each value came from
        self.drawn_from: dict[tuple[int, Any], pd.DataFrame] = {}

    def trace(
        self,
        bound: Collection[str],
        changed: Collection[str],
        read: Collection[str],
        calls: set[str],
    ) -> None:
        sources = (self.borrowed.get(name, ()) for name in read if name not in bound)
        inherited = calls.union(*sources)
        values = (name for name in changed if is_data(self.namespace.get(name)))
        self.borrowed |= dict.fromkeys([*bound, *values], inherited)

    def keep_tables(self) -> None:
        """After a cell that drew: the tables of that moment, under whatever names."""
        for value in self.namespace.values():
            if type(value) is pd.DataFrame and value.size <= MAX_TABLE_SIZE:
                self.drawn_from[id(value), value.shape] = value.copy()
        self.drawn_from = dict(list(self.drawn_from.items())[-MAX_TABLES:])

    def tables(self) -> tuple[str, ...]:
        texts = map(snapshot, self.drawn_from.values())
        return tuple({text: None for text in texts if len(text) < MAX_BYTES // 2 // MAX_TABLES})

    def look(self, cell: int, mentioned: Collection[str], typed: Collection[str]) -> None:
        """After each statement. One that mentions a variable may have changed it in place."""
        self.step += 1
        for name, defined in self.functions.items():
            value = self.namespace.get(name, UNSET)
            # A value that is not callable is kept only to tell the student that it is not.
            worth_keeping = callable(value) or (not defined and value is not UNSET)
            if worth_keeping and not (defined and defined[-1].function is value):
                defined[MAX_FUNCTIONS - 1 :] = [Defined(value, cell, self.step)]
            for version in defined:
                if not version.settled:
                    self._learn(version)
        for name, versions in self.values.items():
            value = self.namespace.get(name, UNSET)
            if value is UNSET or (value is self.held.get(name, UNSET) and name not in mentioned):
                continue
            self.held[name] = value
            text = snapshot(value)
            # A value that is typed in and then computed has a new version; not so the other way.
            same = versions and versions[-1].value == text
            if value is not ... and not (same and (name in typed or not versions[-1].typed)):
                calls = tuple(sorted(self.borrowed.get(name, ())))
                versions[MAX_VALUES - 1 :] = [
                    Version(cell, self.step, text, uses=calls, typed=name in typed)
                ]
                while sum(len(version.value) for version in versions) > MAX_BYTES // 2:
                    del versions[-2]

    def versions(self, name: str) -> tuple[Version, ...]:
        if name in self.values:
            return tuple(self.values[name])
        return tuple(self._version(*candidate) for candidate in self._candidates(name))

    def _version(self, defined: Defined, meaning: dict[str, Any]) -> Version:
        function, used = defined.function, self._uses(defined.function, meaning)
        codes = [f.__code__ for f in (function, *used.values()) if self._is_own(f)]
        return Version(
            defined.cell,
            defined.step,
            "" if callable(function) else snapshot(function),
            data_read(function, used),
            is_empty(function),
            tuple(sorted(set().union(*map(globals_of, codes)))),
            returns_a_value(function),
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
        before = dict(self.namespace)
        self.namespace.update({name: copied(value) for name, value in values.items()})
        try:
            yield
        finally:
            self.namespace.clear()
            self.namespace.update(before)

    def _is_own(self, value: Any) -> bool:
        return isinstance(value, FunctionType) and value.__globals__ is self.namespace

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
        own = filter(self._is_own, (defined.function, *defined.first_meaning.values()))
        defined.settled = all(globals_of(f.__code__) <= defined.first_meaning.keys() for f in own)

    def _uses(self, function: Any, meaning: dict[str, Any]) -> dict[str, Any]:
        """The globals that a function reads, itself or through the student's other functions."""
        found: dict[str, Any] = {}
        pending = [function]
        for current in pending:
            if self._is_own(current):
                for name in globals_of(current.__code__) - found.keys():
                    value = meaning[name] if name in meaning else self._now(name)
                    if value is not UNSET:
                        found[name] = value
                        pending.append(value)
        return dict(sorted(found.items()))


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
    try:
        # Reading an iterator would use it up under the student's feet.
        text = encode(Opaque(type(value).__name__) if isinstance(value, Iterator) else value)
        if len(text) > MAX_VALUE_BYTES:
            raise TooBig
    except Exception as error:
        return encode(Opaque("TooBig" if isinstance(error, TooBig) else type(value).__name__))
    return text
