"""The one line of a function that computes what is wrong in its result, if there is just one."""

import ast
from collections.abc import Mapping, Sequence

STEPS = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr)


def only_line(function: ast.stmt, wrong: Sequence[str | int]) -> int | None:
    """`wrong` are the keys or positions of the result's wrong parts; with none, it is all wrong."""
    result = _only_result(function)
    if not result:
        return None
    parts: Mapping[str | int, ast.expr] = _parts(result) if wrong else {0: result}
    wrong_keys = {key.casefold() if isinstance(key, str) else key for key in wrong or [0]}
    if not wrong_keys <= parts.keys():
        return None
    steps = [node for node in ast.walk(function) if isinstance(node, STEPS)]
    suspect: set[ast.stmt | ast.expr] = set()
    cleared: set[ast.stmt | ast.expr] = set()
    for key, part in parts.items():
        (suspect if key in wrong_keys else cleared).update(_behind(part, steps))
    lines = {line for node in suspect - cleared for line in (node.lineno, node.end_lineno)}
    return lines.pop() if len(lines) == 1 else None


def _only_result(function: ast.stmt) -> ast.expr | None:
    """What it returns, if it runs straight through to a single `return`."""
    nodes = list(ast.walk(function))
    if any(isinstance(node, ast.For | ast.While | ast.If) for node in nodes):
        return None
    results = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    return results[0] if len(results) == 1 else None


def _parts(result: ast.expr) -> Mapping[str | int, ast.expr]:
    if isinstance(result, ast.Tuple | ast.List):
        return dict(enumerate(result.elts))
    if isinstance(result, ast.Dict):
        keys = (str(getattr(key, "value", "")).casefold() for key in result.keys)
        return dict(zip(keys, result.values, strict=True))
    return {}


def _behind(value: ast.expr, steps: Sequence[ast.stmt]) -> set[ast.stmt | ast.expr]:
    """The value, unless it is only a name, and each statement that may have a part in it."""
    found: set[ast.stmt | ast.expr] = set() if isinstance(value, ast.Name) else {value}
    needed = _names(value)
    for step in sorted(steps, key=lambda step: -step.lineno):
        changed = _changed_by(step)
        if changed & needed and "print" not in changed:
            found.add(step)
            needed |= _names(step)
    return found


def _changed_by(step: ast.stmt) -> set[str]:
    """The names that it assigns to. A call may change any that it names."""
    if isinstance(step, ast.Assign):
        return _names(*step.targets)
    if isinstance(step, ast.AugAssign | ast.AnnAssign):
        return _names(step.target)
    return _names(step)


def _names(*roots: ast.AST) -> set[str]:
    return {node.id for root in roots for node in ast.walk(root) if isinstance(node, ast.Name)}
