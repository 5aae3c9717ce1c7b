"""What can be seen of a student's function without calling it."""

from __future__ import annotations

import dis
import inspect
import numbers
from collections.abc import Iterator, Mapping
from functools import cache
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from ..protocol.models import project_model

CONSTANTS = {"LOAD_CONST", "RETURN_CONST", "LOAD_SMALL_INT", "LOAD_COMMON_CONSTANT"}  # by version
IDLE = {"RESUME", "NOP", "RETURN_VALUE", "POP_TOP", *CONSTANTS}
RAISING = {"LOAD_GLOBAL", "RAISE_VARARGS", "PUSH_NULL", "PRECALL", "CALL", "CALL_FUNCTION"}


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def constants_in(code: CodeType) -> Iterator[Any]:
    """From Python 3.14, small numbers are in the instructions only."""
    for inner in codes_in(code):
        yield from inner.co_consts
        yield from (op.argval for op in dis.get_instructions(inner) if op.opname in CONSTANTS)


@cache
def globals_of(code: CodeType) -> frozenset[str]:
    steps = (op for inner in codes_in(code) for op in dis.get_instructions(inner))
    return frozenset(op.argval for op in steps if op.opname == "LOAD_GLOBAL")


def is_empty(function: Any) -> bool:
    """Whether it does nothing, or nothing but raise NotImplementedError."""
    if not inspect.isfunction(function):
        return False
    steps = list(dis.get_instructions(function))
    if function.__code__.co_names == ("NotImplementedError",):
        return all(op.opname in IDLE | RAISING for op in steps)
    constants = (op.argval for op in steps if op.opname in CONSTANTS)
    return all(op.opname in IDLE for op in steps) and all(c in (None, ...) for c in constants)


def returns_a_value(function: Any) -> bool:
    if not inspect.isfunction(function):
        return True
    steps = list(dis.get_instructions(function))
    returned = (
        op if op.opname == "RETURN_CONST" or op.is_jump_target else before
        for before, op in zip(steps, steps[1:])  # noqa: B905, RUF007
        if op.opname in ("RETURN_VALUE", "RETURN_CONST")
    )
    return any(op.opname not in CONSTANTS or op.argval is not None for op in returned)


def data_read(function: Any, used: Mapping[str, Any]) -> tuple[str, ...]:
    """Of the globals that it uses, those that may stand where an argument should.

    A number or a list may well be a constant, unless some argument goes unused.
    """
    kinds: tuple[type, ...] = (np.ndarray, pd.Series, pd.DataFrame)
    if inspect.isfunction(function):
        code = function.__code__
        steps = [op for inner in codes_in(code) for op in dis.get_instructions(inner)]
        loaded = [op.argval for op in steps if op.opname.startswith(("LOAD_FAST", "LOAD_DEREF"))]
        loaded += [op.argval[1] for op in steps if op.opname == "STORE_FAST_LOAD_FAST"]
        names = {name for value in loaded for name in np.atleast_1d(value)}
        if not names.issuperset(code.co_varnames[: code.co_argcount]):
            kinds += (numbers.Number, list, dict)
    fitted = [name for name, value in used.items() if project_model(value, lambda: None)]
    return tuple(name for name, value in used.items() if isinstance(value, kinds) or name in fitted)
