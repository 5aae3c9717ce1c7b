"""The unmarked cells of a solved notebook that give a solution away."""

import ast
import math
import re
from collections.abc import Iterator, Sequence

from ...authoring import Exercise
from ...authoring.exercises import Kind
from ...course.code import parsed
from ...course.solved.notebook import SolutionCell, SolutionNotebook
from ...course.solved.steps import SolutionStep, Value
from ...sandbox.inside.origins import is_literal

FENCED = re.compile(r"(?ms)^ *```\w*\n(.*?)^ *```")
SHOWS = re.compile(r"print|display|show|head$")
# So many characters of a solution give it away. A text may well name the call that a task needs.
TELLING_CODE, TELLING_TEXT = 12, 40
MOST = 0.8  # of a solution


def leaking(
    notebook: SolutionNotebook,
    steps: Sequence[SolutionStep],
    cell: SolutionCell,
    exercise: Exercise,
) -> list[SolutionCell]:
    """The handout's cells that repeat the exercise's solution, or compute its answer."""
    has_computed_value = exercise.kind is Kind.VARIABLE and not exercise.typed
    computing = list(_computing(steps, cell, exercise)) if has_computed_value else []
    handout = [other for other in notebook.cells if other.is_given]
    return [other for other in handout if other in computing or _repeats(other, cell.source)]


def _repeats(cell: SolutionCell, solution: str) -> bool:
    """Whether the cell holds all the steps of the solution, or most of their expressions."""
    code = cell.source if cell.kind == "code" else "\n".join(FENCED.findall(cell.source))
    statements = [_squeezed(statement) for statement in parsed(code).statements]
    steps = list(_acting(solution))
    if steps and all(_squeezed(step) in statements for step in steps):
        return True
    parts = [_squeezed(getattr(step, "value", None) or step) for step in steps]
    most = MOST * sum(map(len, parts))

    def found_in(text: str) -> int:
        return sum(len(part) for part in parts if part in text)

    in_code = found_in("".join(statements)) >= max(most, TELLING_CODE)
    return in_code or found_in(_squeezed(cell.source)) >= max(most, TELLING_TEXT)


def _acting(cell: str) -> Iterator[ast.stmt]:
    """A cell's steps and its functions', but none that only imports, shows or sets a constant."""
    for statement in parsed(cell).statements:
        steps = statement.body if isinstance(statement, ast.FunctionDef) else [statement]
        for node in steps:
            imports = isinstance(node, ast.Import | ast.ImportFrom)
            if not (imports or _only_shows(node) or is_literal(node)):
                yield node


def _only_shows(node: ast.stmt) -> bool:
    if not isinstance(node, ast.Expr):
        return False
    return not isinstance(node.value, ast.Call) or bool(SHOWS.search(ast.unparse(node.value.func)))


def _squeezed(code: ast.AST | str) -> str:
    """Without the spaces and punctuation in which two spellings of it may differ."""
    return re.sub(r"[\s'\"()\[\]._]", "", code if isinstance(code, str) else ast.unparse(code))


def _computing(
    steps: Sequence[SolutionStep], cell: SolutionCell, exercise: Exercise
) -> Iterator[SolutionCell]:
    """The cells that reach the answer's value by another way than from the answer."""
    answers = {
        value.encoded
        for step in steps
        for name, value in step.after.items()
        if step.cell is cell and name in exercise.names and _is_telling(value)
    }
    derived: set[str] = set()
    for step in steps:
        source = parsed(step.cell.source)
        if step.cell is cell or derived & (source.needs - source.binds):
            derived |= source.binds.union(exercise.names)
        elif step.cell.is_given and any(value.encoded in answers for value in step.after.values()):
            yield step.cell


def _is_telling(value: Value) -> bool:
    """Whether another cell is unlikely to hold it by chance."""
    if value.shape:
        return math.prod(value.shape) > 2
    number = value.plain()
    return isinstance(number, float) and number % 1 != 0
