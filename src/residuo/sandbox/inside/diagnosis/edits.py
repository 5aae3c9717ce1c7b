"""The small edits of a student's code, any one of which may undo a slip."""

import ast
import copy
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations, groupby, permutations, product
from operator import attrgetter
from typing import Any

from .confusions import NUMPY, others
from .expression_edits import Change, changed, of_expression

# Likelier kinds come first, and those that could make up for a slip elsewhere come last.
KINDS = """
    global indent result column off-by-one brackets operator sign function keyword axis variable
    order number text extra-call missing-call factor
"""
LINE = attrgetter("lineno")
LOOPS = (ast.For, ast.While)


@dataclass(frozen=True)
class Edit:
    kind: str
    line: int
    changes: Sequence[tuple[ast.AST, ast.AST]]  # each node, and what takes its place
    bypasses: bool = False  # it leaves an earlier line unused, which is the likelier culprit

    @property
    def rank(self) -> tuple[bool, int]:
        return self.bypasses, KINDS.split().index(self.kind)

    @property
    def text(self) -> str:
        old, new = (ast.unparse(ast.fix_missing_locations(node)) for node in self.changes[0])
        return f"{old}\n\n{new}".replace(NUMPY, "np")[:2000]


def edits(tree: ast.Module, data: Collection[str]) -> Iterator[Edit]:
    """`data` are the global names that hold values, and not functions or modules."""
    for statement in tree.body:
        is_function = isinstance(statement, ast.FunctionDef)
        nodes = list(_acting(statement))
        own = [n.arg for n in nodes if isinstance(n, ast.arg)]
        names = [n for n in nodes if isinstance(n, ast.Name)]
        stored = [n.id for n in names if isinstance(n.ctx, ast.Store)]
        local = list(dict.fromkeys(own + stored)) if is_function else sorted(data)
        loads = [n for n in names if isinstance(n.ctx, ast.Load) and n.id in {*local, *data}]
        outer = sorted({n.id for n in loads} - {*local})
        for some in [[name] for name in outer] + [outer] * (1 < len(outer) < 4):
            for arguments in permutations(own[:6], len(some)):
                yield _renamed("global", loads, dict(zip(some, arguments, strict=True)))
        for _, same_line in groupby(sorted(loads, key=LINE), LINE):
            line = list(same_line)
            for one, other in combinations(sorted({n.id for n in line})[:6], 2):
                yield _renamed("order", line, {one: other, other: one})
        uses = Counter(name.id for name in loads)
        for name, other in product(loads, local):
            if other != name.id:
                only_use = name.id in stored and uses[name.id] == 1
                yield Edit("variable", name.lineno, [(name, changed(name, id=other))], only_use)
        for node in nodes:
            found = of_expression(node, own[:1]) if isinstance(node, ast.expr) else ()
            for kind, new in (*found, *_of_statement(node)):
                yield Edit(kind, getattr(node, "lineno", 0), [(node, new)])
            yield from _of_block(node)


def _renamed(kind: str, names: Sequence[ast.Name], new: Mapping[str, str]) -> Edit:
    uses = [(name, changed(name, id=new[name.id])) for name in names if name.id in new]
    return Edit(kind, min(name.lineno for name, _ in uses), uses)


def _acting(root: ast.AST) -> Iterator[ast.AST]:
    """Leaves out what is only printed, and docstrings."""
    yield root
    for node in ast.iter_child_nodes(root):
        value = node.value if isinstance(node, ast.Expr) else None
        if not isinstance(value, ast.Constant):
            yield from [node] if _is_print(value) else _acting(node)


def _is_print(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print"


def _of_statement(node: ast.AST) -> Iterator[Change]:
    if isinstance(node, ast.AugAssign):
        yield from (("operator", changed(node, op=op)) for op in others(node.op))
        yield "operator", ast.Assign([node.target], node.value)
        yield "brackets", changed(node, value=ast.List([node.value], ast.Load()))
    elif isinstance(node, ast.Assign):
        target = node.targets[0]
        if isinstance(target, ast.Name):
            yield "operator", ast.AugAssign(target, ast.Add(), node.value)
    elif isinstance(node, ast.Expr):
        value, base = node.value, node.value
        shown = value.args[-1:] if isinstance(value, ast.Call) and _is_print(value) else [value]
        yield from (("result", ast.Return(each)) for each in shown)
        while isinstance(base, ast.Call | ast.Attribute):
            base = base.func if isinstance(base, ast.Call) else base.value
        first = value.args[:1] if isinstance(value, ast.Call) else []
        for name in (each for each in (base, *first) if isinstance(each, ast.Name)):
            yield "result", ast.Assign([ast.Name(name.id, ast.Store())], value)
    elif isinstance(node, ast.Break | ast.Continue):
        yield "operator", ast.Continue() if isinstance(node, ast.Break) else ast.Break()


def _of_block(node: ast.AST) -> Iterator[Edit]:
    """Moves a statement into a loop or out of it, or past its neighbour."""
    if not isinstance(node, ast.FunctionDef | ast.For | ast.While):
        return
    body = node.body

    def edit(kind: str, moved: ast.stmt, start: int, stop: int, *new: ast.stmt) -> Edit:
        block = changed(node, body=[*body[:start], *new, *body[stop:]])
        return Edit(kind, moved.lineno, [(node, block)])

    for at, inner in enumerate(body):
        if isinstance(inner, (*LOOPS, ast.If)):
            for place, moved in enumerate(inner.body if inner.body[1:] else ()):
                rest = changed(inner, body=inner.body[:place] + inner.body[place + 1 :])
                yield edit("indent", moved, at, at + 1, moved, rest)
                yield edit("indent", moved, at, at + 1, rest, moved)
            for after in body[at + 1 : at + 2]:
                yield edit("indent", after, at, at + 2, changed(inner, body=[*inner.body, after]))
            for before in body[max(at - 1, 0) : at]:
                yield edit(
                    "indent", before, at - 1, at + 1, changed(inner, body=[before, *inner.body])
                )
    for first, second in combinations(range(len(body)), 2):
        if second - first < 3 and not isinstance(body[second], ast.Return):
            yield edit(
                "order", body[first], first, second + 1, *body[first + 1 : second + 1], body[first]
            )


@contextmanager
def applied(tree: ast.Module, edit: Edit) -> Iterator[ast.Module]:
    """The tree is changed and put back, since copying it would cost more than running it."""
    new = {id(old): ast.copy_location(copy.copy(node), old) for old, node in edit.changes}
    undo: list[tuple[ast.AST, str, Any]] = []
    for parent in list(ast.walk(tree)):
        for field, value in ast.iter_fields(parent):
            members = value if isinstance(value, list) else [value]
            if any(id(member) in new for member in members):
                undo.append((parent, field, value))
                swapped = [new.get(id(member), member) for member in members]
                setattr(parent, field, swapped if isinstance(value, list) else swapped[0])
    try:
        yield ast.fix_missing_locations(tree)
    finally:
        for parent, field, value in undo:
            setattr(parent, field, value)
