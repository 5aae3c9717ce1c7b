"""Noticing that a student's own code uses a library call that the exercise rules out.

Objects are compared, not names, so an alias changes nothing. What a library calls by itself does
not count.
"""

from __future__ import annotations

import ast
import inspect
import linecache
import pkgutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from types import CodeType, FrameType, ModuleType
from typing import Any

from .syntax import cell_of, codes_in, nodes_run_by, statements_of

LONGEST_GUESS = 4  # names in a dotted name, where there is no source to read them from


@contextmanager
def watching(
    names: Collection[str], namespace: Mapping[str, Any], answer: Any = None
) -> Iterator[set[str]]:
    """Gives those of the dotted `names` that `answer` is, or this namespace's code has used."""
    if not names:
        yield set()
        return
    watcher = _Watcher(names, namespace)
    watcher.note([answer])
    before = sys.getprofile()
    sys.setprofile(watcher.profile)
    try:
        yield watcher.used
    finally:
        sys.setprofile(before)


class _Watcher:
    """Sees each call that the student's code makes, and what that code names when it ends.

    Naming counts because the profiler is not told of all calls, such as those of a class.
    """

    def __init__(self, names: Collection[str], namespace: Mapping[str, Any]) -> None:
        self.namespace = namespace
        self.targets = {name: pkgutil.resolve_name(name) for name in names}
        self.codes = {name: _codes(target) for name, target in self.targets.items()}
        self.used: set[str] = set()
        self.ended: set[CodeType] = set()

    def profile(self, frame: FrameType, event: str, argument: Any) -> None:
        if frame.f_globals is not self.namespace:
            if event == "call":
                self.used.update(name for name in self.targets if self._is_called(name, frame))
        elif event == "return" and frame.f_code not in self.ended:
            self.ended.add(frame.f_code)
            self.note(_named_in(frame))
        elif event == "c_call" and not _only_checks(frame.f_code, frame.f_lineno):
            owner = type(getattr(argument, "__self__", None))
            self.note([inspect.getattr_static(owner, argument.__name__, None)])

    def note(self, values: Iterable[Any]) -> None:
        for value in values:
            self.used.update(name for name, target in self.targets.items() if _is(value, target))

    def _is_called(self, name: str, frame: FrameType) -> bool:
        """Whether this frame is that target's, called by the student's code."""
        codes, target = self.codes[name], self.targets[name]
        if not codes or frame.f_code != codes[-1]:
            return False
        if inspect.ismethod(target) and frame.f_locals.get("self") is not target.__self__:
            return False
        while frame.f_back and frame.f_code in codes:
            frame = frame.f_back
        return frame.f_globals is self.namespace and not _only_checks(frame.f_code, frame.f_lineno)


def _codes(target: Any) -> list[CodeType]:
    """Of its decorators, and lastly its own."""
    inner = _codes(target.__wrapped__) if hasattr(target, "__wrapped__") else []
    return [target.__code__, *inner] if hasattr(target, "__code__") else inner


def _only_checks(code: CodeType, line: int) -> bool:
    """Printing or asserting what the library gives is no way to answer."""
    text = linecache.getline(code.co_filename, line).strip()
    return text.startswith(("print(", "display(", "assert ")) and ";" not in text


def _named_in(frame: FrameType) -> Iterator[Any]:
    """What the code's names, and their attributes, stand for as it ends."""
    scope = {**frame.f_builtins, **frame.f_globals, **frame.f_locals}
    for first, *attributes in _dotted_names(frame.f_code):
        value = scope.get(first)
        for attribute in attributes:
            if value is None:
                break
            if callable(value):
                yield value
            owner, value = value, inspect.getattr_static(value, attribute, None)
            if inspect.isfunction(value) and not isinstance(owner, (ModuleType, type)):
                yield value  # a target may be the class's function, or this object's method
                value = value.__get__(owner)
        if callable(value):
            yield value


def _dotted_names(code: CodeType) -> set[Sequence[str]]:
    """Those that the code reads, such as `("np", "linalg", "lstsq")`, outside its checks."""
    if not cell_of(code).text:
        # Its names are listed in order of first use, so an attribute tends to follow its owner.
        return {code.co_names[at : at + LONGEST_GUESS] for at in range(len(code.co_names))}
    nodes = list(nodes_run_by(statements_of(code)))
    known = _names_known_to(code, nodes)
    found: set[Sequence[str]] = set()
    for node in nodes:
        if isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Load):
            dotted = _dotted(node)
            if dotted and known.issuperset(dotted) and not _only_checks(code, node.lineno):
                found.add(dotted)
    return found


def _names_known_to(code: CodeType, nodes: Iterable[ast.AST]) -> set[str]:
    """Another statement may share its line, and a comprehension's variable may hide a global."""
    known = set(code.co_varnames + code.co_cellvars + code.co_freevars)
    known.update(name for inner in codes_in(code) for name in inner.co_names)
    for node in nodes:
        if isinstance(node, ast.comprehension):
            known -= {name.id for name in ast.walk(node.target) if isinstance(name, ast.Name)}
    return known


def _dotted(node: ast.expr) -> tuple[str, ...]:
    """Empty unless the expression is a name, or an attribute of one."""
    attributes: list[str] = []
    while isinstance(node, ast.Attribute):
        attributes.insert(0, node.attr)
        node = node.value
    return (node.id, *attributes) if isinstance(node, ast.Name) else ()


def _is(value: Any, target: Any) -> bool:
    """Whether the value is the target, or else belongs to it, if that is a module."""
    if isinstance(value, partial):
        value = value.func
    if isinstance(target, ModuleType):
        return f"{getattr(value, '__module__', '')}.".startswith(f"{target.__name__}.")
    if inspect.ismethod(target) and inspect.ismethod(value):
        return value.__func__ is target.__func__ and value.__self__ is target.__self__
    return value is target
