"""What a student may have meant in the place of one expression."""

import ast
import copy
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple, TypeVar

from .confusions import FORGOTTEN_CALLS, NUMPY, forgotten_options, other_names, other_operators

MAX_REORDERED_ITEMS, MAX_REORDERED_ARGUMENTS = 5, 4
OFF_BY_ONE = "_ - 1", "_ + 1"
N = TypeVar("N", bound=ast.AST)


class Change(NamedTuple):
    """A node as it would be without a mistake of this kind."""

    kind: str
    node: ast.AST
    subject: str = ""  # the student's word or operator that it touches


def changed(node: N, **fields: Any) -> N:
    """A shallow copy with other fields."""
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def symbol_of(operator: ast.AST) -> str:
    """The operator as it is written."""
    blank = ast.Name("_", ast.Load())
    match operator:
        case ast.operator():
            example: ast.expr = ast.BinOp(blank, operator, blank)
        case ast.cmpop():
            example = ast.Compare(blank, [operator], [blank])
        case _:
            return type(operator).__name__.lower()
    return ast.unparse(example).strip("_ ")


def _around(template: str, node: ast.expr) -> ast.expr:
    """The template, with the node in the place of `_`."""

    class Filler(ast.NodeTransformer):
        """Puts the node in the place of `_`."""

        def visit_Name(self, name: ast.Name) -> ast.AST:
            return node if name.id == "_" else name

    tree = ast.parse(template, mode="eval").body
    for part in ast.walk(tree):
        ast.copy_location(part, node)
    return Filler().visit(tree)


def _numpy_call(function: str, argument: ast.expr) -> ast.expr:
    return _around(f"{NUMPY}.{function}(_)", argument)


def expression_changes(node: ast.expr, sample: str | None) -> Iterator[Change]:
    """`sample` names the argument whose length may be n, if there is one."""
    if isinstance(node, ast.Tuple | ast.List) and len(node.elts) <= MAX_REORDERED_ITEMS:
        for order in _swaps(node.elts):
            yield Change("order", changed(node, elts=order))
    is_assigned_to = not isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    if is_assigned_to:
        return
    yield from _of_its_type(node, sample)
    if isinstance(node, ast.BinOp | ast.Call | ast.Subscript):
        yield from _further_steps(node, sample)


def _of_its_type(node: ast.expr, sample: str | None) -> Iterator[Change]:
    match node:
        case ast.UnaryOp():
            yield Change("sign", node.operand)
        case ast.Compare(ops=[first, *rest]):
            for other in other_operators(first):
                yield Change("operator", changed(node, ops=[other, *rest]), symbol_of(first))
        case ast.BoolOp():
            yield from operator_changes(node)
        case ast.BinOp():
            yield from _of_operation(node)
        case ast.Attribute():
            yield from _of_attribute(node)
        case ast.Subscript():
            yield from _of_subscript(node)
        case ast.Constant():
            yield from _of_constant(node, sample)
        case ast.Call():
            yield from _of_call(node)


def _further_steps(node: ast.expr, sample: str | None) -> Iterator[Change]:
    """What may remain to be done to a value."""
    yield Change("sign", _around("-_", node))
    for function in FORGOTTEN_CALLS:
        yield Change("missing-call", _numpy_call(function, node))
    factors = ["2 * _", "_ / 2", "1 - _"]
    if sample:
        factors += [f"_ * len({sample})", f"_ / len({sample})"]
    for factor in factors:
        yield Change("factor", _around(factor, node))


def _swaps(parts: Sequence[ast.expr]) -> Iterator[list[ast.expr]]:
    for i, j in combinations(range(len(parts)), 2):
        order = list(parts)
        order[i], order[j] = order[j], order[i]
        yield order


def operator_changes(node: ast.BinOp | ast.BoolOp | ast.AugAssign) -> Iterator[Change]:
    symbol = symbol_of(node.op) + ("=" if isinstance(node, ast.AugAssign) else "")
    for other in other_operators(node.op):
        yield Change("operator", changed(node, op=other), symbol)


def _of_operation(node: ast.BinOp) -> Iterator[Change]:
    left, right = node.left, node.right
    yield from operator_changes(node)
    if not isinstance(node.op, ast.Add | ast.Mult):
        yield Change("order", changed(node, left=right, right=left), symbol_of(node.op))
    if isinstance(node.op, ast.Add) and ast.List in (type(left), type(right)):
        yield Change("operator", _numpy_call("hstack", ast.List([left, right], ast.Load())), "+")
    is_by_one = getattr(right, "value", None) == 1 and isinstance(node.op, ast.Add | ast.Sub)
    yield Change("off-by-one" if is_by_one else "factor", left)
    yield Change("factor", right)
    yield from _of_operand(node, "left", "right")
    yield from _of_operand(node, "right", "left")


def _of_operand(node: ast.BinOp, side: str, other_side: str) -> Iterator[Change]:
    def with_operand(new: ast.expr) -> ast.BinOp:
        return changed(node, **{side: new})

    match operand := getattr(node, side):
        case ast.BinOp():
            for regrouped in _regrouped(node, operand, side, other_side):
                yield Change("brackets", regrouped)
        case ast.UnaryOp():
            yield Change("brackets", changed(operand, operand=with_operand(operand.operand)))
        case ast.Call():
            for part, call_on in _subjects(operand):
                yield Change("brackets", call_on(with_operand(part)))
        case ast.Name():
            for step in OFF_BY_ONE:
                yield Change("off-by-one", with_operand(_around(step, operand)))
            yield Change("missing-call", with_operand(_around("_ ** 2", operand)))
            if isinstance(node.op, ast.MatMult):
                yield Change("axis", with_operand(_around("_.T", operand)))


def _regrouped(node: ast.BinOp, inner: ast.expr, side: str, other_side: str) -> Iterator[ast.expr]:
    """The operation, applied to a nearer and nearer part of what stands on that side of it."""
    if isinstance(inner, ast.BinOp):
        near = getattr(inner, other_side)
        for new in changed(node, **{side: near}), *_regrouped(node, near, side, other_side):
            yield changed(inner, **{other_side: new})


def _subjects(call: ast.Call) -> Iterator[tuple[ast.expr, Callable[[ast.expr], ast.Call]]]:
    """What the call works on, and how to make the same call on something else."""
    if call.args:
        yield call.args[0], lambda new: changed(call, args=[new, *call.args[1:]])
    if isinstance(method := call.func, ast.Attribute):
        yield method.value, lambda new: changed(call, func=changed(method, value=new))


def _of_call(node: ast.Call) -> Iterator[Change]:
    name = getattr(node.func, "attr", getattr(node.func, "id", ""))
    yield from _of_subjects(node, name)
    yield from _of_arguments(node, name)
    if name == "len":
        for step in OFF_BY_ONE:
            yield Change("off-by-one", _around(step, node))
    if isinstance(node.func, ast.Name):
        for other in other_names(name):
            yield Change("function", changed(node, func=ast.Name(other, ast.Load())), name)
    yield from _of_options(node, name)


def _of_subjects(node: ast.Call, name: str) -> Iterator[Change]:
    for part, call_on in _subjects(node):
        yield Change("column" if name == "reshape" else "extra-call", part, name)
        match part:
            case ast.BinOp():
                yield Change("brackets", changed(part, left=call_on(part.left)))
                yield Change("brackets", changed(part, right=call_on(part.right)))
            case ast.Call():
                for inner, inner_call_on in _subjects(part):
                    yield Change("order", inner_call_on(call_on(inner)))
            case ast.Name() if name == "sort":  # it works in place, and returns None
                yield Change("result", _numpy_call("sort", part))
            case ast.Name() if name == "reverse":
                yield Change("result", _around("_[::-1]", part))
            case ast.Name() if part in node.args:
                for function in "abs", "sort":
                    yield Change("missing-call", call_on(_numpy_call(function, part)))


def _of_arguments(node: ast.Call, name: str) -> Iterator[Change]:
    if len(node.args) <= MAX_REORDERED_ARGUMENTS:
        for order in _swaps(node.args):
            yield Change("order", changed(node, args=order), name)
    steps = [("factor", "1 - _")]
    if name in ("range", "arange"):
        steps += [("off-by-one", step) for step in OFF_BY_ONE]
    for position, argument in enumerate(node.args):
        for kind, step in steps:
            arguments = list(node.args)
            arguments[position] = _around(step, argument)
            yield Change(kind, changed(node, args=arguments))


def _of_options(node: ast.Call, name: str) -> Iterator[Change]:
    """Drops each option that the call has, and sets each that it may lack."""
    added = forgotten_options(name)
    for option in *node.keywords, *added:
        options = [other for other in node.keywords if other.arg != option.arg]
        if option in added:
            options.append(option)
        kind = "axis" if option.arg == "axis" else "keyword"
        yield Change(kind, changed(node, keywords=options), name)


def _of_attribute(node: ast.Attribute) -> Iterator[Change]:
    others = other_names(node.attr)
    for other in others:
        yield Change("function", changed(node, attr=other), node.attr)
    if node.attr == "T":
        yield Change("axis", node.value)
    elif others or node.attr in ("fit", "copy"):
        yield Change("uncalled", _around("_()", node), node.attr)


def _of_subscript(node: ast.Subscript) -> Iterator[Change]:
    adds_axis = any(word in ast.unparse(node.slice) for word in ("None", "newaxis"))
    yield Change("column" if adds_axis else "extra-call", node.value)
    if isinstance(node.slice, ast.Name | ast.UnaryOp | ast.BinOp):
        for step in OFF_BY_ONE:
            yield Change("off-by-one", changed(node, slice=_around(step, node.slice)))


def _of_constant(node: ast.Constant, sample: str | None) -> Iterator[Change]:
    value = node.value
    others: list[Any] = []
    match value:
        case bool():
            yield Change("keyword", ast.Constant(not value))
        case int():
            others = [value + 1, value - 1, -value]
        case float():
            others = [value * 2, value / 2, 1 - value, value * 10, value / 10]
        case str():
            for text in sorted({*other_names(value), value.lower(), value.capitalize()} - {value}):
                yield Change("text", ast.Constant(text), value)
    for other in others:
        if other != value:
            yield Change("number", ast.Constant(other), repr(value))
    if sample and type(value) is int and value > 2:
        yield Change("number", _around(f"len({sample})", node), repr(value))
