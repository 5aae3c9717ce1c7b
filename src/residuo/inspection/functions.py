"""What can be seen of a function without calling it.

Without its source, nothing is held against a function: it is not empty, and it returns a value.
"""

from __future__ import annotations

import ast
import inspect
import numbers
from collections.abc import Iterator, Mapping
from functools import cache
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from ..protocol.models import project_model
from .syntax import body_of, cell_of, codes_in, definition_of, definitions_in, nodes_run_by

STUB_ERROR = "NotImplementedError"


def constants_in(code: CodeType) -> Iterator[Any]:
    """The literal values in a function. Some come twice."""
    for inner in codes_in(code):
        yield from inner.co_consts
    # From Python 3.14, those leave out small whole numbers.
    nodes = _nodes_in(code)
    signs = (node for node in nodes if isinstance(node, ast.UnaryOp))
    negated = {node.operand for node in signs if isinstance(node.op, ast.USub)}
    for node in nodes:
        if isinstance(node, ast.Constant) and type(node.value) is int:
            yield -node.value if node in negated else node.value


@cache
def globals_of(code: CodeType) -> frozenset[str]:
    """The global names that a function reads. Without its source, attributes' names count too."""
    names = frozenset(name for inner in codes_in(code) for name in inner.co_names)
    definition = definition_of(code) if names else None
    if definition is None:
        return names
    in_scope = cell_of(code).globals_at(definition.lineno)
    read = names & _names_read(code)
    return read if in_scope is None else read & in_scope


def is_empty(function: Any) -> bool:
    """Whether it does nothing, or nothing but raise NotImplementedError."""
    if not inspect.isfunction(function) or set(function.__code__.co_names) - {STUB_ERROR}:
        return False
    body = _body(function)
    return bool(body) and all(map(_does_nothing, body))


def is_unchanged(function: Any, starter: str) -> bool:
    """Whether its body is still that of a function in the starter code."""
    body = _body(function)
    if not body:
        return False
    try:
        given = definitions_in(ast.parse(starter))
    except SyntaxError:
        return False
    return any(list(map(ast.dump, body_of(each))) == list(map(ast.dump, body)) for each in given)


def returns_a_value(function: Any) -> bool:
    """Whether it may give anything but None."""
    body = _body(function)
    if not body:
        return True
    for node in nodes_run_by(body):
        if isinstance(node, (ast.Yield, ast.YieldFrom)):
            return True
        if isinstance(node, ast.Return) and not _is_constant(node.value, None):
            return True
    return False


def data_read(function: Any, used: Mapping[str, Any]) -> tuple[str, ...]:
    """Of the globals that it uses, those that may stand where an argument should.

    A number or a list may well be a constant, unless some argument goes unused.
    """
    kinds: tuple[type, ...] = (np.ndarray, pd.Series, pd.DataFrame)
    if inspect.isfunction(function):
        code = function.__code__
        if not _body(function):
            return ()  # `used` may then hold what only shares its name with an attribute
        if not _names_read(code).issuperset(code.co_varnames[: code.co_argcount]):
            kinds += (numbers.Number, list, dict)
    return tuple(
        name
        for name, value in used.items()
        if isinstance(value, kinds) or project_model(value, lambda: None)
    )


def _body(function: Any) -> list[ast.stmt]:
    definition = definition_of(function.__code__) if inspect.isfunction(function) else None
    return body_of(definition) if definition else []


def _nodes_in(code: CodeType) -> list[ast.AST]:
    """Those of a function's body, with the functions inside it."""
    definition = definition_of(code)
    body = body_of(definition) if definition else []
    return [node for statement in body for node in ast.walk(statement)]


def _names_read(code: CodeType) -> set[str]:
    names = set()
    for node in _nodes_in(code):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            names.add(node.target.id)
    return names


def _does_nothing(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant) or _is_stub_error(statement.value)
    if isinstance(statement, ast.Return):
        value = statement.value
        return _is_constant(value, None) or _is_constant(value, ...) or _is_stub_error(value)
    if isinstance(statement, ast.Raise):
        return _is_stub_error(statement.exc)
    return isinstance(statement, ast.Pass)


def _is_constant(node: ast.expr | None, value: Any) -> bool:
    """A missing expression, as in a bare `return`, stands for None."""
    if node is None:
        return value is None
    return isinstance(node, ast.Constant) and node.value is value


def _is_stub_error(node: ast.expr | None) -> bool:
    if isinstance(node, ast.Call):
        node = node.func
    return isinstance(node, ast.Name) and node.id == STUB_ERROR
