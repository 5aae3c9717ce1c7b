"""Noticing that a student's own code uses a library call that the exercise rules out.

Objects are compared, not names, so an alias changes nothing. What a library calls by itself does
not count.
"""

from __future__ import annotations

import dis
import inspect
import linecache
import pkgutil
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from types import CodeType, FrameType, ModuleType
from typing import Any

LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FAST", "LOAD_DEREF", "STORE_FAST_LOAD_FAST")


@contextmanager
def watching(
    names: Collection[str], namespace: Mapping[str, Any], answer: Any = None
) -> Iterator[set[str]]:
    """Gives those of the dotted `names` that `answer` is, or this namespace's code has used."""
    targets = {name: pkgutil.resolve_name(name) for name in names}
    used = {name for name in targets if _is(answer, targets[name])}
    if not targets:
        yield used
        return
    chains = {name: _codes(target) for name, target in targets.items()}
    seen = set()

    def profile(frame: FrameType, event: str, argument: Any) -> None:
        own = frame.f_globals is namespace
        found: list[Any] = []
        if own and event == "return" and frame.f_code not in seen:
            seen.add(frame.f_code)
            found = list(_named_in(frame))
        elif own and event == "c_call" and not _only_checks(frame, frame.f_lineno):
            found = [_method(type(getattr(argument, "__self__", None)), argument.__name__)]
        elif event == "call" and not own:
            used.update(n for n in targets if _enters(frame, chains[n], targets[n], namespace))
        used.update(name for name in targets for value in found if _is(value, targets[name]))

    before = sys.getprofile()
    sys.setprofile(profile)
    try:
        yield used
    finally:
        sys.setprofile(before)


def _codes(target: Any) -> list[CodeType]:
    """Of its decorators, and lastly its own."""
    inner = _codes(target.__wrapped__) if hasattr(target, "__wrapped__") else []
    return [target.__code__, *inner] if hasattr(target, "__code__") else inner


def _enters(frame: FrameType, codes: list[CodeType], target: Any, namespace: Any) -> bool:
    """Whether this frame is the target's, called by the student's code."""
    if codes[-1:] != [frame.f_code]:
        return False
    if inspect.ismethod(target) and frame.f_locals.get("self") is not target.__self__:
        return False
    while frame.f_back and frame.f_code in codes:
        frame = frame.f_back
    return frame.f_globals is namespace and not _only_checks(frame, frame.f_lineno)


def _only_checks(frame: FrameType, line: int) -> bool:
    """Printing or asserting what the library gives is no way to answer."""
    text = linecache.getline(frame.f_code.co_filename, line).strip()
    return text.startswith(("print(", "display(", "assert ")) and ";" not in text


def _named_in(frame: FrameType) -> Iterator[Any]:
    """What the code's names, and their attributes, stand for as it ends."""
    scope = {**frame.f_builtins, **frame.f_globals, **frame.f_locals}
    value: Any = None
    starts, line = dict(dis.findlinestarts(frame.f_code)), 0
    for op in dis.get_instructions(frame.f_code):
        line = starts.get(op.offset) or line
        if _only_checks(frame, line):
            continue
        if op.opname.startswith(LOADS):
            value = scope.get(op.argval if isinstance(op.argval, str) else op.argval[-1])
        elif op.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            owner, value = value, _method(value, op.argval)
            if inspect.isfunction(value) and not isinstance(owner, (ModuleType, type)):
                yield value
                value = value.__get__(owner)
        elif op.opname != "EXTENDED_ARG":
            value = None
        if callable(value):
            yield value


def _method(owner: Any, name: str) -> Any:
    return inspect.getattr_static(owner, name, None)


def _is(value: Any, target: Any) -> bool:
    value = value.func if isinstance(value, partial) else value
    if isinstance(target, ModuleType):
        return f"{getattr(value, '__module__', '')}.".startswith(f"{target.__name__}.")
    if inspect.ismethod(target) and inspect.ismethod(value):
        return value.__func__ is target.__func__ and value.__self__ is target.__self__
    return value is target
