"""The unmarked cells of a solved notebook that give a solution away."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...authoring import Exercise
from ...authoring.exercises import Kind
from ...course.code import parsed
from ...course.solved.notebook import SolutionCell, SolutionNotebook
from ...course.solved.playing import Step
from ...sandbox.inside.answers import snapshot
from ...sandbox.inside.origins import is_literal

FENCED = re.compile(r"(?ms)^ *```\w*\n(.*?)^ *```")
TELLING, TELLING_TEXT = 12, 40  # characters of a solution: in code, and in prose
MOST = 0.8  # of a solution


def leaking(
    notebook: SolutionNotebook,
    steps: Sequence[Step],
    cell: SolutionCell,
    exercise: Exercise,
) -> list[SolutionCell]:
    computing = list(_computing(steps, cell, exercise)) if exercise.kind is Kind.VARIABLE else []
    return [c for c in notebook.cells if not c.tag and (c in computing or _repeats(c, cell.source))]


def _repeats(cell: SolutionCell, solution: str) -> bool:
    """A text may well name the call that a task needs."""
    code = cell.source if cell.kind == "code" else "\n".join(FENCED.findall(cell.source))
    theirs, own = parsed(code).statements, list(_acting(solution))
    if own and {*map(_squeezed, own)} <= {*map(_squeezed, theirs)}:
        return True
    parts = [_squeezed(getattr(node, "value", None) or node) for node in own]
    least = MOST * sum(map(len, parts))
    return any(
        sum(len(part) for part in parts if part in text) >= max(least, telling)
        for text, telling in (
            ("".join(map(_squeezed, theirs)), TELLING),
            (_squeezed(cell.source), TELLING_TEXT),
        )
    )


def _acting(cell: str) -> Iterator[ast.stmt]:
    """A function's steps, and no statement that only imports, shows or sets a constant."""
    for statement in parsed(cell).statements:
        for node in statement.body if isinstance(statement, ast.FunctionDef) else [statement]:
            value = getattr(node, "value", None)
            call = ast.unparse(value.func) if isinstance(value, ast.Call) else ""
            shows = isinstance(node, ast.Expr) and (
                not call or re.search(r"print|display|show|head$", call)
            )
            if not (shows or is_literal(node) or isinstance(node, ast.Import | ast.ImportFrom)):
                yield node


def _squeezed(code: ast.AST | str) -> str:
    return re.sub(r"[\s'\"()\[\]._]", "", code if isinstance(code, str) else ast.unparse(code))


def _computing(
    steps: Sequence[Step], cell: SolutionCell, exercise: Exercise
) -> Iterator[SolutionCell]:
    """Those that reach the answer's value by another way than from the answer."""
    [own] = (step for step in steps if step.cell is cell)
    answers = {snapshot(own.after[n]) for n in exercise.names if _is_telling(own.after[n])}
    derived: set[str] = set()
    for step in steps if not exercise.typed else ():
        source = parsed(step.cell.source)
        if step is own or derived & source.needs - source.binds:
            derived |= source.binds.union(exercise.names)
        elif not step.cell.tag and answers & {*map(snapshot, step.after.values())}:
            yield step.cell


def _is_telling(value: Any) -> bool:
    return (
        value % 1 != 0
        if isinstance(value, float)
        else hasattr(value, "shape") and np.size(value) > 2
    )
