"""Opening a probe to variation, so that the results of the notebook's example cannot pass.

Either the values that its code spells out become inputs, or the functions that it hands over move.
"""

import ast
import math
from collections.abc import Collection
from typing import Any

from ....inspection.probes import SHIFTED
from ....sandbox.inside.names import DEFINITIONS
from .surveying import Draft, calling
from .uses import root_of

SHIFT = "shift_"
FIXED_KEYWORDS = "axis", "seed", "random_state", "tol", "tolerance", "eps", "epsilon", "h"


def with_literals_as_inputs(draft: Draft, callers: Collection[str]) -> Draft:
    """Those that it passes to `callers` or their methods, and its lists of numbers."""
    lifter = _Lifter(dict(draft.inputs), callers)
    return Draft(ast.unparse(lifter.visit(ast.parse(draft.code))), lifter.inputs)


def with_shifted_functions(draft: Draft, name: str) -> Draft | None:
    """Its last input is how far the functions move. None if it hands over none.

    Lone numbers then stay as they are, since they may be the ends of a range that holds a root.
    """
    tree = ast.parse(draft.code)
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    for call in (call for call in calls if getattr(call.func, "id", "") == name):
        call.args = [_shifted(argument, draft.inputs) for argument in call.args]
        for keyword in call.keywords:
            keyword.value = _shifted(keyword.value, draft.inputs)
    code = ast.unparse(tree)
    if SHIFTED not in code:
        return None
    numbers = {name: value for name, value in draft.inputs.items() if _is_finite_number(value)}
    others = {name: value for name, value in draft.inputs.items() if name not in numbers}
    lines = [f"{name} = {value!r}" for name, value in numbers.items()]
    return Draft("\n".join([*lines, code]), {**others, SHIFT: 0.0})


def _shifted(argument: ast.expr, inputs: Collection[str]) -> ast.expr:
    may_be_function = isinstance(argument, ast.Lambda | ast.Name | ast.Attribute)
    if not may_be_function or root_of(argument) in inputs:
        return argument
    return calling(SHIFTED, argument, ast.Name(SHIFT, ast.Load()))


def _is_finite_number(value: Any) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


class _Lifter(ast.NodeTransformer):
    """Puts the names of new inputs in the place of literals. Definitions stay as they are."""

    def __init__(self, inputs: dict[str, Any], callers: Collection[str]) -> None:
        self.inputs, self.callers = inputs, callers
        self.names: dict[str, str] = {}  # of the new inputs, by their code

    def visit(self, node: ast.AST) -> Any:
        return node if isinstance(node, (*DEFINITIONS, ast.Lambda)) else super().visit(node)

    def visit_List(self, node: ast.List) -> ast.AST:
        constants = [each.value for each in ast.walk(node) if isinstance(each, ast.Constant)]
        if constants and all(map(_is_finite_number, constants)):
            return self._lifted(node)
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        """Positions stay."""
        node.value = self.visit(node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if root_of(node) not in self.callers:
            return self.generic_visit(node)
        node.func = self.visit(node.func)
        node.args = [self._lifted(argument) for argument in node.args]
        for keyword in node.keywords:
            if keyword.arg not in FIXED_KEYWORDS:
                keyword.value = self._lifted(keyword.value)
        return node

    def _lifted(self, node: ast.expr) -> Any:
        """Equal numbers and texts stay equal. Each list is apart, since it may be changed."""
        try:
            value = ast.literal_eval(node)
        except (ValueError, TypeError):  # it is computed
            return self.generic_visit(node) if isinstance(node, ast.List) else self.visit(node)
        if not isinstance(value, int | float | str | list | tuple | dict):
            return node
        name = f"value_{len(self.inputs) + 1}"
        if isinstance(value, int | float | str):
            name = self.names.setdefault(repr(value), name)
        self.inputs[name] = value
        return ast.Name(name, ast.Load())
