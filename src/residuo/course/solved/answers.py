"""What a marked cell's answer is: a function, a figure or some variables."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from ...authoring.exercises import Kind
from ...protocol.projections import Named
from ..code import parsed, words_of
from .steps import SolutionStep

CHANGING_METHODS = "append", "extend", "fit", "sort"
FIGURE_WORDS = "figure", "plot"  # in `answer=`, unless the cell has a variable so named


def answer_of(step: SolutionStep) -> tuple[Kind, tuple[str, ...]]:
    """The kind of the answer, and its names. Raises ValueError with what is wrong."""
    tag = step.cell.tag
    assert tag
    if step.ran.panels and _asks_for_figure(step):
        return Kind.PLOT, ()
    names = tag.answer or _last_function(step) or _last_assigned(step)
    if not names:
        raise ValueError(
            "it defines no function, draws nothing and assigns no variable. Put its result in a "
            "variable, and name that in the task"
        )
    if missing := [name for name in names if name not in step.after]:
        raise ValueError(f"its answer is `{missing[0]}`, which the cell does not define")
    if any(name in step.functions for name in names):
        if len(names) > 1:
            raise ValueError("a function is an answer by itself. Give each one a marked cell")
        return Kind.FUNCTION, names
    return Kind.CHOICE if tag.options else Kind.VARIABLE, names


def result_of(step: SolutionStep, kind: Kind, names: Sequence[str]) -> Any:
    """The answer that a cell left, in the form in which a student's is compared with it."""
    if kind is Kind.PLOT:
        return list(step.ran.panels)
    values = [step.after[name].plain() if name in step.after else None for name in names]
    if kind is Kind.CHOICE and isinstance(values[0], list | tuple):
        return set(values[0])
    return Named.of(names, values) if len(names) > 1 else values[0]


def assigned(statements: Sequence[ast.stmt], in_loop: bool = False) -> Iterator[tuple[str, ...]]:
    """What each statement assigns or changes. What a loop assigns anew each time is its own."""
    for node in statements:
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            accumulates = isinstance(node, ast.AugAssign) or isinstance(target, ast.Subscript)
            if accumulates or not in_loop:
                yield _variables(target)
        elif isinstance(node, ast.Expr) and _changes_in_place(node.value):
            yield (_base(node.value),)
        elif isinstance(node, ast.For | ast.While | ast.If | ast.With | ast.Try):
            inner = [*node.body, *getattr(node, "orelse", ())]
            yield from assigned(inner, in_loop or isinstance(node, ast.For | ast.While))


def _asks_for_figure(step: SolutionStep) -> bool:
    assert step.cell.tag
    if named := step.cell.tag.answer:
        value = step.after.get(named[0])
        return value.is_drawing if value else named[0] in FIGURE_WORDS
    return not any(_returns_data(step, name) for name in _last_function(step))


def _last_function(step: SolutionStep) -> tuple[str, ...]:
    defined = [getattr(node, "name", "") for node in parsed(step.cell.source).statements]
    return tuple(name for name in defined if name in step.functions)[-1:]


def _last_assigned(step: SolutionStep) -> tuple[str, ...]:
    def can_be_answer(name: str) -> bool:
        return name in step.after and (step.after[name].is_data or name in step.functions)

    for names in reversed(list(assigned(parsed(step.cell.source).statements))):
        if names and all(map(can_be_answer, names)):
            return names
    return ()


def _returns_data(step: SolutionStep, function: str) -> bool:
    """A function that only draws is a step towards the cell's figure."""
    statements = parsed(step.cell.source).statements
    definitions = [each for each in statements if getattr(each, "name", "") == function]
    nodes = (node for definition in definitions for node in ast.walk(definition))
    results = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    return any(words_of(ast.unparse(result)) - {"fig", "ax", "axes"} for result in results)


def _variables(target: ast.expr) -> tuple[str, ...]:
    parts = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
    return tuple(name for name in map(_base, parts) if name.strip("_"))


def _changes_in_place(call: ast.expr) -> bool:
    if not isinstance(call, ast.Call):
        return False
    says_so = any(keyword.arg == "inplace" for keyword in call.keywords)
    return says_so or getattr(call.func, "attr", "") in CHANGING_METHODS


def _base(node: ast.AST) -> str:
    """The variable of `table.loc[0]` or of `values.sort()`, or else an empty name."""
    if isinstance(node, ast.Call):
        node = node.func
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Starred):
        node = node.value
    return getattr(node, "id", "")
