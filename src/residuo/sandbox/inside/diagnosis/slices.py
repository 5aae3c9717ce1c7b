"""The one line of a function that computes what is wrong in its result, if there is just one."""

import ast
from collections.abc import Mapping, Sequence


def only_line(function: ast.stmt, wrong: Sequence[str | int]) -> int | None:
    """`wrong` are the keys or positions of the result's wrong parts; with none, it is all wrong."""
    nodes = list(ast.walk(function))
    results = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    if len(results) != 1 or any(isinstance(n, ast.For | ast.While | ast.If) for n in nodes):
        return None
    parts: Mapping[str | int, ast.expr] = _parts(results[0]) if wrong else {0: results[0]}
    keys = [key.casefold() if isinstance(key, str) else key for key in wrong or [0]]
    if not parts.keys() >= set(keys):
        return None
    steps = [
        n for n in nodes if isinstance(n, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr)
    ]
    suspect = set().union(*(_behind(parts[key], steps) for key in keys))
    cleared = set().union(*(_behind(part, steps) for key, part in parts.items() if key not in keys))
    left = suspect - cleared
    lines = {line for node in left for line in (node.lineno, node.end_lineno)}
    return lines.pop() if len(lines) == 1 else None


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
    names = _names(value)
    for step in sorted(steps, key=lambda step: -step.lineno):
        changed = _names(*getattr(step, "targets", [getattr(step, "target", step)]))
        if changed & names and "print" not in changed:
            found.add(step)
            names |= _names(step)
    return found


def _names(*roots: ast.AST) -> set[str]:
    return {node.id for root in roots for node in ast.walk(root) if isinstance(node, ast.Name)}
