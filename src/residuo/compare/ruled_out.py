"""Noticing that a student's own code uses a library call that the exercise rules out.

Objects are compared, not names, so an alias changes nothing. What a library calls by itself does
not count.
"""

from __future__ import annotations

import dis
import inspect
import pkgutil
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from types import FrameType, ModuleType
from typing import Any

LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FAST", "LOAD_DEREF")


@contextmanager
def watching(names: Collection[str], namespace: Mapping[str, Any]) -> Iterator[set[str]]:
    """Gives those of the dotted `names` that code of this namespace has used so far."""
    used: set[str] = set()
    if not names:
        yield used
        return
    targets = {name: pkgutil.resolve_name(name) for name in names}
    seen = set()

    def profile(frame: FrameType, event: str, argument: Any) -> None:
        own = frame.f_globals is namespace
        found: list[Any] = []
        if own and event == "return" and frame.f_code not in seen:
            seen.add(frame.f_code)
            found = list(_named_in(frame))
        elif own and event == "c_call":
            found = [_method(type(getattr(argument, "__self__", None)), argument.__name__)]
        elif event == "call" and not own and frame.f_back and frame.f_back.f_globals is namespace:
            found = [_method(type(frame.f_locals.get("self")), frame.f_code.co_name)]
        used.update(name for name in targets for value in found if _is(value, targets[name]))

    before = sys.getprofile()
    sys.setprofile(profile)
    try:
        yield used
    finally:
        sys.setprofile(before)


def _named_in(frame: FrameType) -> Iterator[Any]:
    """What the code's names, and their attributes, stand for as it ends."""
    scope = {**frame.f_builtins, **frame.f_globals, **frame.f_locals}
    value: Any = None
    for op in dis.get_instructions(frame.f_code):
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
    if isinstance(target, ModuleType):
        return f"{getattr(value, '__module__', '')}.".startswith(f"{target.__name__}.")
    if inspect.ismethod(target) and inspect.ismethod(value):
        return value.__func__ is target.__func__ and value.__self__ is target.__self__
    return value is target
