"""The functions that an answer is made of, be it a function, a decorated one or a class."""

from __future__ import annotations

import inspect
from types import FunctionType
from typing import Any

from .functions import is_empty


def functions_in(value: Any) -> list[FunctionType]:
    """Itself, what it wraps, or the methods that a class defines in its own body."""
    members = vars(value).values() if isinstance(value, type) else [value]
    found = []
    for member in members:
        if isinstance(member, property):
            member = member.fget
        elif isinstance(member, (classmethod, staticmethod)):
            member = member.__func__
        wrapped = inspect.getattr_static(member, "__wrapped__", None) if callable(member) else None
        found += [each for each in (member, wrapped) if isinstance(each, FunctionType)]
    return found


def is_stub(value: Any) -> bool:
    """Whether it is a function that does nothing, or a class whose methods all do nothing."""
    if not isinstance(value, type):
        return is_empty(value)
    methods = functions_in(value)
    return bool(methods) and all(map(is_empty, methods))
