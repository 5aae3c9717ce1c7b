"""What a marked cell's answer is: a function, a figure or some variables."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from ...authoring.exercises import Kind
from ...protocol.encoding import decode
from ...protocol.projections import Named
from ...sandbox.inside.answers import is_data, snapshot
from ..code import parsed, words_of
from .playing import Step


def answer_of(step: Step) -> tuple[Kind, tuple[str, ...]]:
    """Raises ValueError with what is wrong."""
    tag, statements = step.cell.tag, parsed(step.cell.source).statements
    assert tag
    names = tag.answer
    if names:
        value = step.after.get(names[0])
        is_figure = _is_drawing(value) or (value is None and names[0] in ("figure", "plot"))
    else:
        defined = [getattr(node, "name", "") for node in statements]
        names = tuple(name for name in defined if name in step.functions)[-1:]
        is_figure = not (names and _returns_data(statements, names[0]))
    if is_figure and step.ran.panels:
        return Kind.PLOT, ()
    changed = [found for found in assigned(statements) if all(n in step.after for n in found)]
    names = names or next(
        (
            n
            for n in changed[::-1]
            if n and all(is_data(step.after[x]) or x in step.functions for x in n)
        ),
        (),
    )
    if not names:
        raise ValueError(
            "it defines no function, draws nothing and assigns no variable. Put its result in a "
            "variable, and name that in the task"
        )
    if missing := [name for name in names if name not in step.after]:
        raise ValueError(f"its answer is `{missing[0]}`, which the cell does not define")
    if not step.functions.keys().isdisjoint(names):
        if names[1:]:
            raise ValueError("a function is an answer by itself. Give each one a marked cell")
        return Kind.FUNCTION, names
    return Kind.CHOICE if tag.options else Kind.VARIABLE, names


def result_of(step: Step, kind: Kind, names: Sequence[str]) -> Any:
    """As a worker would send it."""
    if kind is Kind.PLOT:
        return list(step.ran.panels)
    values = [decode(snapshot(step.after.get(name))) for name in names]
    if kind is Kind.CHOICE and isinstance(values[0], list | tuple):
        return set(values[0])
    return Named.of(names, values) if names[1:] else values[0]


def _is_drawing(value: Any) -> bool:
    return type(value).__module__.startswith(("matplotlib", "seaborn"))


def _returns_data(statements: Sequence[ast.stmt], name: str) -> bool:
    """One that only draws is a step towards the cell's figure."""
    nodes = (n for s in statements if getattr(s, "name", "") == name for n in ast.walk(s))
    results = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    return any(not words_of(ast.unparse(result)) <= {"fig", "ax", "axes"} for result in results)


def assigned(statements: Sequence[ast.stmt], in_loop: bool = False) -> Iterator[tuple[str, ...]]:
    """What each statement assigns or changes. What a loop assigns anew each time is its own."""
    for node in statements:
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            parts = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
            if not in_loop or isinstance(node, ast.AugAssign) or isinstance(target, ast.Subscript):
                yield tuple(name for part in parts if (name := _base(part)).strip("_"))
        elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            in_place = any(keyword.arg == "inplace" for keyword in call.keywords)
            if in_place or getattr(call.func, "attr", "") in ("append", "extend", "fit", "sort"):
                yield (_base(call.func),)
        elif isinstance(node, ast.For | ast.While | ast.If | ast.With | ast.Try):
            inner = [*node.body, *getattr(node, "orelse", ())]
            yield from assigned(inner, in_loop or isinstance(node, ast.For | ast.While))


def _base(node: ast.AST) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Starred):
        node = node.value
    return getattr(node, "id", "")
