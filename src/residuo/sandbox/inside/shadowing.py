"""After `sum = 0` or `mse = mse(y, y_hat)`, calling that name still means the function."""

import ast
import builtins
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from .names import bound_by, nodes_in

DEFINITIONS = (ast.FunctionDef, ast.Import, ast.ImportFrom)


class ShadowedFunctions:
    """Remembers the function that each name last stood for. Those in `fixed` never change."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.fixed: Mapping[str, Any] = {}
        self.functions = {name: value for name, value in vars(builtins).items() if callable(value)}

    def fix(self, functions: Mapping[str, Any]) -> None:
        self.fixed = functions
        self.functions.update(functions)

    @contextmanager
    def restored_for(self, statement: ast.stmt) -> Iterator[None]:
        shadows = {
            name: self.namespace[name]
            for name in _called_by(statement) & self.functions.keys() & self.namespace.keys()
            if not callable(self.namespace[name])
        }
        self.namespace.update({name: self.functions[name] for name in shadows})
        try:
            yield
        finally:
            for name, shadow in shadows.items():
                if self.namespace.get(name) is self.functions[name]:
                    self.namespace[name] = shadow
            if isinstance(statement, DEFINITIONS):
                self._remember(statement)

    def _remember(self, definition: ast.stmt) -> None:
        for name in bound_by(definition):
            if name not in self.fixed and callable(self.namespace.get(name)):
                self.functions[name] = self.namespace[name]


def _called_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, DEFINITIONS):
        return set()
    calls = (node.func for node in nodes_in(statement) if isinstance(node, ast.Call))
    return {function.id for function in calls if isinstance(function, ast.Name)}
