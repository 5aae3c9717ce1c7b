"""Remembering all that each answer's name stood for, so that reusing a name costs nothing."""

import builtins
import copy
import dis
import inspect
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ...compare.projections import Opaque
from ...compare.records import Version
from ...compare.values import MAX_BYTES, TooBig, encode

MAX_FUNCTIONS, MAX_VALUES = 6, 30  # versions of one name: the first ones and the last
MAX_VALUE_BYTES = MAX_BYTES // 8
IDLE = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}
UNSET = object()


@dataclass
class Defined:
    """A function, and what each global that it uses first meant once it was defined."""

    function: Any
    cell: int
    step: int
    first_meaning: dict[str, Any] = field(default_factory=dict)


class Answers:
    def __init__(
        self, namespace: dict[str, Any], functions: Collection[str], variables: Collection[str]
    ) -> None:
        self.namespace = namespace
        self.functions: dict[str, list[Defined]] = {name: [] for name in functions}
        self.values: dict[str, list[Version]] = {name: [] for name in variables}
        self.held: dict[str, Any] = {}
        self.step = 0

    def look(self, cell: int, mentioned: Collection[str]) -> None:
        """After each statement. One that mentions a variable may have changed it in place."""
        self.step += 1
        for name, defined in self.functions.items():
            value = self.namespace.get(name, UNSET)
            # A value that is not callable is kept only to tell the student that it is not.
            worth_keeping = callable(value) or (not defined and value is not UNSET)
            if worth_keeping and not (defined and defined[-1].function is value):
                defined[MAX_FUNCTIONS - 1 :] = [Defined(value, cell, self.step)]
            for version in defined:
                self._learn(version)
        for name, versions in self.values.items():
            value = self.namespace.get(name, UNSET)
            if value is UNSET or (value is self.held.get(name, UNSET) and name not in mentioned):
                continue
            self.held[name] = value
            text = _snapshot(value)
            if value is not ... and not (versions and versions[-1].value == text):
                versions[MAX_VALUES - 1 :] = [Version(cell, self.step, text)]
                while sum(len(version.value) for version in versions) > MAX_BYTES // 2:
                    del versions[-2]

    def versions(self, name: str) -> tuple[Version, ...]:
        if name in self.values:
            return tuple(self.values[name])
        return tuple(
            Version(
                defined.cell,
                defined.step,
                "" if callable(defined.function) else _snapshot(defined.function),
                tuple(n for n, v in self._uses(defined.function, meaning).items() if _is_data(v)),
                _is_empty(defined.function),
            )
            for defined, meaning in self._candidates(name)
        )

    @contextmanager
    def isolated(self, name: str, version: int) -> Iterator[Any]:
        """Gives the function with copies of its globals and defaults, and undoes its changes."""
        defined, meaning = self._candidates(name)[version]
        function, before = defined.function, dict(self.namespace)
        defaults = getattr(function, "__defaults__", None)
        self.namespace.update({n: _copy(v) for n, v in self._uses(function, meaning).items()})
        if defaults and isinstance(function, FunctionType):
            function.__defaults__ = tuple(map(_copy, defaults))
        try:
            yield function
        finally:
            if defaults and isinstance(function, FunctionType):
                function.__defaults__ = defaults
            self.namespace.clear()
            self.namespace.update(before)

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

    def _uses(self, function: Any, meaning: dict[str, Any]) -> dict[str, Any]:
        """The globals that a function reads, itself or through the student's other functions."""
        found: dict[str, Any] = {}
        pending = [function]
        for current in pending:
            if isinstance(current, FunctionType) and current.__globals__ is self.namespace:
                for name in _globals_of(current.__code__) - found.keys():
                    value = meaning[name] if name in meaning else self._now(name)
                    if value is not UNSET:
                        found[name] = value
                        pending.append(value)
        return dict(sorted(found.items()))


@cache
def _globals_of(code: CodeType) -> frozenset[str]:
    names = {op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL"}
    inner = (_globals_of(const) for const in code.co_consts if isinstance(const, CodeType))
    return frozenset(names.union(*inner))


def _is_data(value: Any) -> bool:
    return not callable(value) and not isinstance(value, ModuleType)


def _is_empty(function: Any) -> bool:
    return inspect.isfunction(function) and all(
        op.opname in IDLE
        and (op.opname not in ("LOAD_CONST", "RETURN_CONST") or op.argval in (None, ...))
        for op in dis.get_instructions(function)
    )


def _copy(value: Any) -> Any:
    if _is_data(value):
        with suppress(Exception):
            return copy.deepcopy(value)
    return value


def _snapshot(value: Any) -> str:
    try:
        # Reading an iterator would use it up under the student's feet.
        text = encode(Opaque(type(value).__name__) if isinstance(value, Iterator) else value)
        if len(text) > MAX_VALUE_BYTES:
            raise TooBig
    except Exception as error:
        return encode(Opaque("TooBig" if isinstance(error, TooBig) else type(value).__name__))
    return text
