"""Telling a function that computes its result from one that returns a typed-in value."""

import ast
from collections.abc import Collection
from types import FunctionType
from typing import Any

from ...inspection.syntax import body_of, definition_of, nodes_run_by
from .literals import is_literal
from .origins import Origins


def returns_typed_value(function: Any, typed: Collection[str]) -> bool:
    """`typed` are the global names that hold such values."""
    definition = definition_of(function.__code__) if isinstance(function, FunctionType) else None
    if definition is None:
        return False
    origins = Origins({})
    origins.typed = set(typed)
    for statement in body_of(definition):
        if isinstance(statement, ast.Return):
            return statement.value is not None and is_literal(statement.value, origins.typed)
        if any(isinstance(node, ast.Return) for node in nodes_run_by([statement])):
            return False  # some test decides what it returns
        origins.note(statement)
    return False
