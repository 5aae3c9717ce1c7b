"""The small edits of a student's code, any one of which may undo a mistake."""

import ast
import copy
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations, groupby, permutations, product
from operator import attrgetter
from typing import Any

from ....protocol.edit_kinds import KINDS
from .confusions import NUMPY
from .expression_edits import Change, changed, expression_changes, operator_changes

MAX_NAMES = 6  # that are exchanged with one another
MAX_GLOBALS = 3  # that are all replaced with arguments at once
MAX_MOVE = 2  # statements that one may be moved past
LINE = attrgetter("lineno")
Block = ast.FunctionDef | ast.For | ast.While


@dataclass(frozen=True)
class Edit:
    """One small change to a cell's syntax tree."""

    kind: str
    line: int
    changes: Sequence[tuple[ast.AST, ast.AST]]  # each node, and what takes its place
    subject: str = ""  # the student's word or operator that it touches
    bypasses: bool = False  # it leaves an earlier line unused, which is the likelier culprit

    @property
    def rank(self) -> tuple[bool, int]:
        return self.bypasses, KINDS.index(self.kind)

    @property
    def text(self) -> str:
        """The code before and after, with a blank line between them."""
        old, new = (ast.unparse(ast.fix_missing_locations(node)) for node in self.changes[0])
        return f"{old}\n\n{new}".replace(NUMPY, "np")[:2000]


def edits(tree: ast.Module, data: Collection[str]) -> Iterator[Edit]:
    """`data` are the global names that hold values, and not functions or modules."""
    for statement in tree.body:
        nodes = list(_acting(statement))
        parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        yield from _of_names(statement, names, parameters, data)
        sample = parameters[0] if parameters else None
        for node in nodes:
            if isinstance(node, ast.expr | ast.stmt):
                for change in _changes(node, sample):
                    yield Edit(change.kind, node.lineno, [(node, change.node)], change.subject)
            if isinstance(node, Block):
                yield from _indentations(node)
                yield from _reorderings(node)


def _acting(root: ast.AST) -> Iterator[ast.AST]:
    """Its nodes, without docstrings or the inside of what is only printed."""
    yield root
    for node in ast.iter_child_nodes(root):
        value = node.value if isinstance(node, ast.Expr) else None
        if _is_print(value):
            yield node
        elif not isinstance(value, ast.Constant):
            yield from _acting(node)


def _is_print(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print"


def _of_names(
    statement: ast.stmt, names: Sequence[ast.Name], parameters: list[str], data: Collection[str]
) -> Iterator[Edit]:
    """Puts one variable in the place of another."""
    assigned = [name.id for name in names if isinstance(name.ctx, ast.Store)]
    if isinstance(statement, ast.FunctionDef):
        candidates = list(dict.fromkeys(parameters + assigned))
    else:
        candidates = sorted(data)
    variables = {*candidates, *data}
    reads = [name for name in names if isinstance(name.ctx, ast.Load) and name.id in variables]
    yield from _globals_to_parameters(reads, candidates, parameters)
    yield from _exchanges(reads)
    uses = Counter(name.id for name in reads)
    for name, other in product(reads, candidates):
        if other != name.id:
            yield Edit(
                kind="variable",
                line=name.lineno,
                changes=[(name, changed(name, id=other))],
                subject=name.id,
                bypasses=name.id in assigned and uses[name.id] == 1,
            )


def _globals_to_parameters(
    reads: Sequence[ast.Name], local: Collection[str], parameters: Sequence[str]
) -> Iterator[Edit]:
    outer = sorted({name.id for name in reads}.difference(local))
    groups = [[name] for name in outer]
    if 1 < len(outer) <= MAX_GLOBALS:
        groups.append(outer)
    for group in groups:
        for meant in permutations(parameters[:MAX_NAMES], len(group)):
            yield _renamed("global", reads, dict(zip(group, meant, strict=True)))


def _exchanges(reads: Sequence[ast.Name]) -> Iterator[Edit]:
    """Two variables of one line change places."""
    for _, group in groupby(sorted(reads, key=LINE), LINE):
        in_line = list(group)
        for one, other in combinations(sorted({name.id for name in in_line})[:MAX_NAMES], 2):
            yield _renamed("order", in_line, {one: other, other: one})


def _renamed(kind: str, names: Sequence[ast.Name], new: Mapping[str, str]) -> Edit:
    uses = [(name, changed(name, id=new[name.id])) for name in names if name.id in new]
    return Edit(kind, min(name.lineno for name, _ in uses), uses)


def _changes(node: ast.expr | ast.stmt, sample: str | None) -> Iterator[Change]:
    match node:
        case ast.expr():
            yield from expression_changes(node, sample)
        case ast.AugAssign():
            yield from operator_changes(node)
            yield Change("operator", ast.Assign([node.target], node.value))
            yield Change("brackets", changed(node, value=ast.List([node.value], ast.Load())))
        case ast.Assign(targets=[ast.Name() as target, *_]) if node.col_offset:  # as in a loop
            yield Change("operator", ast.AugAssign(target, ast.Add(), node.value), "=")
        case ast.Expr():
            yield from _kept_results(node.value)
        case ast.Break():
            yield Change("operator", ast.Continue())
        case ast.Continue():
            yield Change("operator", ast.Break())


def _kept_results(value: ast.expr) -> Iterator[Change]:
    """Returns or assigns what a statement only prints or throws away."""
    arguments = value.args if isinstance(value, ast.Call) else []
    shown = arguments[-1] if _is_print(value) and arguments else value
    yield Change("result", ast.Return(shown))
    owner = value
    while isinstance(owner, ast.Call | ast.Attribute):
        owner = owner.func if isinstance(owner, ast.Call) else owner.value
    for name in owner, *arguments[:1]:
        if isinstance(name, ast.Name):
            yield Change("result", ast.Assign([ast.Name(name.id, ast.Store())], value))


def _moved(kind: str, block: Block, moved: ast.stmt, part: slice, new: list[ast.stmt]) -> Edit:
    """The edit that puts `new` in the place of this part of the block's body."""
    body = list(block.body)
    body[part] = new
    return Edit(kind, moved.lineno, [(block, changed(block, body=body))])


def _indentations(block: Block) -> Iterator[Edit]:
    """Moves a statement out of an inner loop or `if`, or its neighbour into it."""
    body = block.body
    for at, inner in enumerate(body):
        if not isinstance(inner, ast.For | ast.While | ast.If):
            continue
        if len(inner.body) > 1:
            for moved in inner.body:
                rest = changed(inner, body=[each for each in inner.body if each is not moved])
                yield _moved("indent", block, moved, slice(at, at + 1), [moved, rest])
                yield _moved("indent", block, moved, slice(at, at + 1), [rest, moved])
        if at + 1 < len(body):
            longer = changed(inner, body=[*inner.body, body[at + 1]])
            yield _moved("indent", block, body[at + 1], slice(at, at + 2), [longer])
        if at > 0:
            longer = changed(inner, body=[body[at - 1], *inner.body])
            yield _moved("indent", block, body[at - 1], slice(at - 1, at + 1), [longer])


def _reorderings(block: Block) -> Iterator[Edit]:
    """Moves a statement down, past its neighbours."""
    body = block.body
    for first, last in combinations(range(len(body)), 2):
        if last - first <= MAX_MOVE and not isinstance(body[last], ast.Return):
            order = [*body[first + 1 : last + 1], body[first]]
            yield _moved("order", block, body[first], slice(first, last + 1), order)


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
