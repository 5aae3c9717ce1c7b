"""Every small mechanical change to a piece of code, one change at a time."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
}
# Each name stands in for the others of its group.
LOOKALIKES = [
    group.split()
    for group in (
        "mean sum median", "std var", "min max", "minimum maximum", "exp log log1p", "ones zeros",
        "cdf sf pdf ppf", "logcdf logsf", "pvalue statistic", "params bse tvalues pvalues",
        "fvalue f_pvalue", "corr cov", "Binomial Poisson Gamma Gaussian", "Log Identity",
    )
]  # fmt: skip


@dataclass(frozen=True)
class Mutant:
    source: str
    change: str  # the line that differs


def mutants(source: str) -> list[Mutant]:
    tree = ast.parse(source)
    original = ast.unparse(tree)
    texts = []
    for top in (node for node in tree.body if not isinstance(node, ast.ClassDef)):
        variables = _variables(top)
        for parent in list(ast.walk(top)):
            for node in list(ast.iter_child_nodes(parent)):
                for other in _changes(node, variables):
                    _swap(parent, node, other)
                    texts.append(ast.unparse(tree))
                    _swap(parent, other, node)
    return [Mutant(t, _difference(original, t)) for t in dict.fromkeys(texts) if t != original]


def _changes(node: ast.AST, variables: list[str]) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, op, right):
            yield from (_with(node, op=other()) for other in OPERATORS.get(type(op), ()))
            yield from (left, right)
            if isinstance(op, ast.Sub | ast.Div):
                yield ast.BinOp(right, op, left)
        case ast.BoolOp(op, values):
            yield from (_with(node, op=other()) for other in OPERATORS[type(op)])
            yield from values
        case ast.Compare(ops=[op]):
            yield from (_with(node, ops=[other()]) for other in OPERATORS.get(type(op), ()))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse)
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + step) for step in (1, -1))
        case ast.Name(id=name, ctx=ast.Load()):
            others = variables if name in variables else _lookalikes(name)
            yield from (_with(node, id=other) for other in others)
        case ast.Attribute(value=value, attr=name):
            yield from (_with(node, attr=other) for other in _lookalikes(name))
            if name == "T":
                yield value
        case ast.Subscript(value=value):
            yield value
        case ast.Call():
            yield from _calls(node)
        case ast.Tuple(elts=parts, ctx=ast.Load()) | ast.List(elts=parts):
            yield from (_with(node, elts=other) for other in _swapped(parts) + _shortened(parts))
        case ast.Assign() | ast.Expr() | ast.If():
            yield ast.Pass()


def _calls(call: ast.Call) -> Iterator[ast.AST]:
    yield from (_with(call, args=other) for other in _swapped(call.args))
    yield from (_with(call, keywords=other) for other in _shortened(call.keywords))
    if len(call.args) == 1 and not isinstance(call.args[0], ast.Starred):
        yield call.args[0]
    if isinstance(call.func, ast.Attribute):
        yield call.func.value
        if call.func.attr in ("std", "var") and not call.keywords:
            yield _with(call, keywords=[ast.keyword("ddof", ast.Constant(1))])


def _variables(function: ast.AST) -> list[str]:
    nodes = list(ast.walk(function))
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return sorted({*stored, *(n.arg for n in nodes if isinstance(n, ast.arg))} - {"_"})


def _lookalikes(name: str) -> list[str]:
    return next((group for group in LOOKALIKES if name in group), [])


def _swapped(parts: list[Any]) -> list[list[Any]]:
    return [[*parts[:i], parts[i + 1], parts[i], *parts[i + 2 :]] for i in range(len(parts) - 1)]


def _shortened(parts: list[Any]) -> list[list[Any]]:
    return [parts[:i] + parts[i + 1 :] for i in range(len(parts))]


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _swap(parent: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for name, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, name, new)
        elif isinstance(value, list):
            value[:] = [new if item is old else item for item in value]


def _difference(original: str, mutated: str) -> str:
    lines = zip(original.splitlines(), mutated.splitlines(), strict=False)
    before, after = next((a.strip(), b.strip()) for a, b in lines if a != b)
    return f"without: {before}" if after == "pass" else after
