"""Which global names a statement reads, defines and looks to change, from its syntax tree."""

import ast
from collections.abc import Iterable
from functools import lru_cache

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@lru_cache(maxsize=64)
def nodes_in(statement: ast.AST) -> list[ast.AST]:
    """As `ast.walk`, which takes three times as long."""
    nodes = [statement]
    for node in nodes:
        nodes += _children(node)
    return nodes


def _children(node: ast.AST) -> list[ast.AST]:
    children = []
    for part in vars(node).values():
        if isinstance(part, ast.AST):
            children.append(part)
        elif type(part) is list:
            children += [each for each in part if isinstance(each, ast.AST)]
    return children


@lru_cache(maxsize=1024)
def bound_by(statement: ast.AST) -> tuple[str, ...]:
    """The names that it defines in its own scope."""
    names = []
    pending = [statement]
    for node in pending:
        if isinstance(node, DEFINITIONS):
            names.append(node.name)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                names.append(node.id)
        elif not isinstance(node, ast.comprehension | ast.Lambda):
            pending += _children(node)
    return tuple(dict.fromkeys(names))


def read_by(*statements: ast.stmt) -> set[str]:
    """The names that they read before defining them, in the bodies of their functions too."""
    return set(_read_by(statements))


@lru_cache(maxsize=1024)
def _read_by(statements: tuple[ast.stmt, ...]) -> frozenset[str]:
    reader = _Reader()
    reader.visit_all(statements, set())
    return frozenset(reader.reads)


class _Reader:
    """Visits code in the order in which it runs. `defined` grows as names get their values."""

    def __init__(self) -> None:
        self.reads: set[str] = set()

    def visit_all(self, nodes: Iterable[ast.AST], defined: set[str]) -> None:
        for node in nodes:
            self.visit(node, defined)

    def visit(self, node: ast.AST, defined: set[str]) -> None:
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                defined.add(node.id)
            elif node.id not in defined:
                self.reads.add(node.id)
        elif isinstance(node, ast.Assign):
            self.visit_all([node.value, *node.targets], defined)
        elif isinstance(node, ast.AugAssign):
            self.reads |= {root_name(node.target)} - defined - {""}
            self.visit_all([node.value, node.target], defined)
        elif isinstance(node, ast.For):
            self.visit_all([node.iter, node.target, *node.body, *node.orelse], defined)
        elif isinstance(node, ast.If):
            self._visit_branches(node, defined)
        elif isinstance(node, COMPREHENSIONS):
            own = {name for loop in node.generators for name in bound_by(loop.target)}
            self.visit(node.generators[0].iter, defined)
            self.visit_all(_children(node), defined | own)
        elif isinstance(node, FUNCTIONS):
            self._visit_function(node, defined)
        else:
            self.visit_all(_children(node), defined)

    def _visit_branches(self, node: ast.If, defined: set[str]) -> None:
        self.visit(node.test, defined)
        if_true, if_false = set(defined), set(defined)
        self.visit_all(node.body, if_true)
        self.visit_all(node.orelse, if_false)
        defined |= if_true & if_false

    def _visit_function(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, defined: set[str]
    ) -> None:
        self.visit_all([node.args, *getattr(node, "decorator_list", ())], defined)
        body: list[ast.AST] = list(node.body) if isinstance(node.body, list) else [node.body]
        local = {each.arg for each in _children(node.args) if isinstance(each, ast.arg)}
        for statement in body:
            local.update(bound_by(statement))
        for statement in body:
            if isinstance(statement, ast.Global):
                local.difference_update(statement.names)
        defined.update(bound_by(node))
        self.visit_all(body, defined | local)


def seemingly_mutated_by(statement: ast.stmt) -> set[str]:
    """The names that it looks to change in place: by setting a part, or by a call on its own."""
    if isinstance(statement, DEFINITIONS):
        return set()
    names = set()
    for node in nodes_in(statement):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            if isinstance(node.value.func, ast.Attribute):
                names.add(root_name(node.value.func))
        elif isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            names.add(root_name(node))
    return names - {""}


def root_name(node: ast.AST) -> str:
    """The `df` of `df.loc[rows].price`; empty if it starts with anything but a name."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
