"""What a student may have meant in the place of one expression."""

import ast
import copy
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, TypeVar

from .confusions import MISSING, NUMPY, OPTIONS, others, siblings

Change = tuple[str, ast.AST]  # the kind of slip, and the node without it
N = TypeVar("N", bound=ast.AST)


def changed(node: N, **fields: Any) -> N:
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def _around(template: str, node: ast.expr) -> ast.expr:
    """The template, with the node in the place of `_`."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.AST:
            return node if name.id == "_" else name

    tree = ast.parse(template, mode="eval").body
    for part in ast.walk(tree):
        ast.copy_location(part, node)
    return Filler().visit(tree)


def of_expression(node: ast.expr, sample: Sequence[str]) -> Iterator[Change]:
    """`sample` names the argument whose length may be n, if there is one."""
    if isinstance(node, ast.Tuple | ast.List) and len(node.elts) < 6:
        yield from (("order", changed(node, elts=order)) for order in _swaps(node.elts))
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return
    yield from _of_operation(node)
    yield from _of_access(node)
    if isinstance(node, ast.Constant):
        yield from _of_constant(node)
        if type(node.value) is int and node.value > 2:
            yield from (("number", _around(f"len({name})", node)) for name in sample)
    if isinstance(node, ast.Call):
        yield from _of_call(node)
    if isinstance(node, ast.BinOp | ast.Call | ast.Subscript):
        yield "sign", _around("-_", node)
        yield from (("missing-call", _around(call, node)) for call in MISSING)
        factors = ["2 * _", "_ / 2", "1 - _", *(f"_ {op} len({v})" for v in sample for op in "*/")]
        yield from (("factor", _around(factor, node)) for factor in factors)


def _swaps(parts: Sequence[ast.expr]) -> Iterator[list[ast.expr]]:
    for i, j in combinations(range(len(parts)), 2):
        order = list(parts)
        order[i], order[j] = order[j], order[i]
        yield order


def _of_operation(node: ast.expr) -> Iterator[Change]:
    if isinstance(node, ast.UnaryOp):
        yield "sign", node.operand
    elif isinstance(node, ast.Compare):
        yield from (
            ("operator", changed(node, ops=[op, *node.ops[1:]])) for op in others(node.ops[0])
        )
    elif isinstance(node, ast.BoolOp):
        yield from (("operator", changed(node, op=op)) for op in others(node.op))
    elif isinstance(node, ast.BinOp):
        left, right = node.left, node.right
        yield from (("operator", changed(node, op=op)) for op in others(node.op))
        if not isinstance(node.op, ast.Add | ast.Mult):
            yield "order", changed(node, left=right, right=left)
        if isinstance(node.op, ast.Add) and ast.List in (type(left), type(right)):
            yield "operator", _around(f"{NUMPY}.hstack(_)", ast.List([left, right], ast.Load()))
        by_one = getattr(right, "value", None) == 1 and isinstance(node.op, ast.Add | ast.Sub)
        yield "off-by-one" if by_one else "factor", left
        yield "factor", right
        for side, other in ("left", "right"), ("right", "left"):
            inner = getattr(node, side)
            if isinstance(inner, ast.BinOp):
                yield from (("brackets", new) for new in _regrouped(node, inner, side, other))
            elif isinstance(inner, ast.UnaryOp):
                yield "brackets", changed(inner, operand=changed(node, **{side: inner.operand}))
            elif isinstance(inner, ast.Call):
                for part, rebuild in _subjects(inner):
                    yield "brackets", rebuild(changed(node, **{side: part}))
            if isinstance(inner, ast.Name):
                for step in "_ - 1", "_ + 1":
                    yield "off-by-one", changed(node, **{side: _around(step, inner)})
                yield "missing-call", changed(node, **{side: _around("_ ** 2", inner)})
                if isinstance(node.op, ast.MatMult):
                    yield "axis", changed(node, **{side: _around("_.T", inner)})


def _regrouped(node: ast.BinOp, inner: ast.expr, side: str, other: str) -> Iterator[ast.expr]:
    """The operation, applied to a nearer and nearer part of what stands on that side of it."""
    if isinstance(inner, ast.BinOp):
        near = getattr(inner, other)
        for new in changed(node, **{side: near}), *_regrouped(node, near, side, other):
            yield changed(inner, **{other: new})


def _subjects(call: ast.Call) -> Iterator[tuple[ast.expr, Any]]:
    """What the call works on, and how to make the same call on something else."""
    if call.args:
        yield call.args[0], lambda new: changed(call, args=[new, *call.args[1:]])
    if isinstance(method := call.func, ast.Attribute):
        yield method.value, lambda new: changed(call, func=changed(method, value=new))


def _of_call(node: ast.Call) -> Iterator[Change]:
    name = getattr(node.func, "attr", getattr(node.func, "id", ""))
    for part, rebuild in _subjects(node):
        yield "column" if name == "reshape" else "extra-call", part
        if isinstance(part, ast.BinOp):
            yield "brackets", changed(part, left=rebuild(part.left))
            yield "brackets", changed(part, right=rebuild(part.right))
        elif isinstance(part, ast.Call):
            for inner, outer in _subjects(part):
                yield "order", outer(rebuild(inner))
        elif isinstance(part, ast.Name) and name in ("sort", "reverse"):
            yield "result", _around(MISSING[-1] if name == "sort" else "_[::-1]", part)
        elif isinstance(part, ast.Name) and node.args[:1] == [part]:
            yield from (("missing-call", rebuild(_around(call, part))) for call in MISSING[::7])
    yield from (
        ("order", changed(node, args=order))
        for order in _swaps(node.args[:4])
        if len(node.args) < 5
    )
    for at, argument in enumerate(node.args):
        ends = ["_ + 1", "_ - 1"] if name in ("range", "arange") else []
        for kind, step in [("off-by-one", end) for end in ends] + [("factor", "1 - _")]:
            args = [*node.args[:at], _around(step, argument), *node.args[at + 1 :]]
            yield kind, changed(node, args=args)
    if name == "len":
        yield from (("off-by-one", _around(step, node)) for step in ("_ - 1", "_ + 1"))
    if isinstance(node.func, ast.Name):
        for other in siblings(name):
            yield "function", changed(node, func=ast.Name(other, ast.Load()))
    options = [option for names in OPTIONS if name in names.split() for option in OPTIONS[names]]
    added = [ast.keyword(k, ast.Constant(v)) for option in options for k, v in option.items()]
    for keyword in *node.keywords, *added:
        kept = [other for other in node.keywords if other.arg != keyword.arg]
        kind = "axis" if keyword.arg == "axis" else "keyword"
        yield kind, changed(node, keywords=kept + [keyword] * (keyword in added))


def _of_access(node: ast.expr) -> Iterator[Change]:
    if isinstance(node, ast.Attribute):
        yield from (("function", changed(node, attr=other)) for other in siblings(node.attr))
        if node.attr == "T":
            yield "axis", node.value
        elif siblings(node.attr) or node.attr in ("fit", "copy"):
            yield "missing-call", _around("_()", node)
    elif isinstance(node, ast.Subscript):
        column = any(word in ast.unparse(node.slice) for word in ("None", "newaxis"))
        yield "column" if column else "extra-call", node.value
        if isinstance(node.slice, ast.Name | ast.UnaryOp | ast.BinOp):
            for step in "_ - 1", "_ + 1":
                yield "off-by-one", changed(node, slice=_around(step, node.slice))


def _of_constant(node: ast.Constant) -> Iterator[Change]:
    value = node.value
    if isinstance(value, bool):
        yield "keyword", ast.Constant(not value)
    elif isinstance(value, int):
        yield from (
            ("number", ast.Constant(other))
            for other in (value + 1, value - 1, -value)
            if other != value
        )
    elif isinstance(value, float):
        yield from (
            ("number", ast.Constant(other))
            for other in (value * 2, value / 2, 1 - value, value * 10, value / 10)
        )
    elif isinstance(value, str):
        texts = {*siblings(value), value.lower(), value.capitalize()} - {value}
        yield from (("text", ast.Constant(other)) for other in sorted(texts))
