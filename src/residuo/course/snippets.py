"""Turning a function of the course into notebook code that stands alone."""

import ast
import copy
import importlib.util
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Any

from ..errors import UsageError
from .loader import FOLDERS, CourseCode


class Snippet:
    """The function under `name`, after the imports, constants and helpers that it uses."""

    def __init__(
        self,
        code: CourseCode,
        function: Callable[..., Any],
        name: str,
        known: Mapping[Callable[..., Any], str] = {},
    ) -> None:
        """`known` are functions that the notebook already has, with their names there."""
        self.code = code
        self.imports: dict[str, None] = {}
        self.definitions: list[ast.stmt] = []
        module = function.__module__.removeprefix(code.prefix)
        if module not in code.sources:
            raise UsageError(f"{function.__name__} is not defined in the course's own folders.")
        self.names = {
            (other.__module__.removeprefix(code.prefix), other.__name__): called
            for other, called in {**known, function: name}.items()
        }
        line = function.__code__.co_firstlineno
        body = _parse(self.code.sources[module]).body
        self.define(module, next(node for node in body if (node.end_lineno or 0) >= line), name)

    @cached_property
    def text(self) -> str:
        parts = ["\n".join(sorted(self.imports)), *map(ast.unparse, self.definitions)]
        return "\n\n".join(part for part in parts if part)

    @property
    def modules(self) -> set[str]:
        """The course's modules from which it holds code."""
        return {module for module, _ in self.names}

    def define(self, module: str, original: ast.stmt, name: str) -> None:
        node = copy.deepcopy(original)
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            node.name = name
            if isinstance(node, ast.FunctionDef):
                node.decorator_list = []
        inner = list(ast.walk(node))
        local = {n.arg for n in inner if isinstance(n, ast.arg)}
        local |= {n.name for n in inner[1:] if isinstance(n, ast.FunctionDef)}
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            local |= {
                n.id for n in inner if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
            }
        self.definitions.append(_Rewriter(self, module, local).visit(node))

    def resolve(self, module: str, name: str) -> str | tuple[str]:
        """What to call a module's global in the snippet; a course module comes back in a tuple."""
        if (module, name) in self.names:
            return self.names[module, name]
        if f"{module}.{name}" in self.code.sources:
            return (f"{module}.{name}",)
        for node in reversed(_parse(self.code.sources[module]).body):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    if (alias.asname or alias.name.partition(".")[0]) == name:
                        return self._imported(module, node, alias, name)
            elif name in _defined_by(node):
                # Private, so that a helper never replaces the answer to another exercise.
                for each in _defined_by(node):
                    self.names[module, each] = self._private(module, each)
                self.define(module, node, self.names[module, name])
                return self.names[module, name]
        return name

    def _private(self, module: str, name: str) -> str:
        """Snippets share a notebook, so namesakes from different modules must stay apart."""
        namesakes = [
            other
            for other, source in sorted(self.code.sources.items())
            if any(name in _defined_by(node) for node in _parse(source).body)
        ]
        return f"_{name.lstrip('_')}{namesakes.index(module) or ''}"

    def _imported(
        self, module: str, node: ast.Import | ast.ImportFrom, alias: ast.alias, name: str
    ) -> str | tuple[str]:
        if isinstance(node, ast.Import):
            if alias.name.partition(".")[0] in FOLDERS:
                return (alias.name if alias.asname else name,)
            self.imports[ast.unparse(ast.Import([alias]))] = None
            return name
        package = str(self.code.modules[module].__package__).removeprefix(self.code.prefix)
        origin = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        if origin in self.code.sources:
            return self.resolve(origin, alias.name)
        self.imports[ast.unparse(ast.ImportFrom(origin, [alias], 0))] = None
        return name


_parse = cache(ast.parse)


def _defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    targets = getattr(node, "targets", [node.target] if isinstance(node, ast.AnnAssign) else [])
    return [n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)]


class _Rewriter(ast.NodeTransformer):
    """Renames globals, and drops the annotations and docstrings that students would not write."""

    def __init__(self, snippet: Snippet, module: str, local: set[str]) -> None:
        self.snippet, self.module, self.local = snippet, module, local

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        if ast.get_docstring(node) and len(node.body) > 1:
            del node.body[0]
        for inner in ast.walk(node):
            if isinstance(inner, ast.arg):
                inner.annotation = None
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        found = self._lookup(node)
        return ast.Name(found, node.ctx) if isinstance(found, str) else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        found = self._lookup(node)
        return ast.Name(found, node.ctx) if isinstance(found, str) else self.generic_visit(node)

    def _lookup(self, node: ast.expr) -> str | tuple[str] | None:
        if isinstance(node, ast.Name) and node.id not in self.local:
            return self.snippet.resolve(self.module, node.id)
        if isinstance(node, ast.Attribute) and isinstance(owner := self._lookup(node.value), tuple):
            return self.snippet.resolve(owner[0], node.attr)
        return None
