"""The unmarked cells of a solved notebook that give a solution away."""

import ast
import math
import re
from collections.abc import Iterator, Sequence

from ...authoring import Exercise
from ...authoring.exercises import Kind
from ...authoring.shown.parts import Need, parts_from
from ...course.code import parsed
from ...course.solved.notebook import SolutionCell, SolutionNotebook
from ...course.solved.steps import SolutionStep, Value
from ...sandbox.inside.literals import is_literal
from ...sandbox.inside.names import read_by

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
    has_computed_value = exercise.kind in (Kind.VARIABLE, Kind.RESULT) and not exercise.typed
    computing = list(_computing(steps, cell, exercise)) if has_computed_value else []
    handout = [other for other in notebook.cells if other.is_given]
    return [other for other in handout if other in computing or _repeats(other, cell)]


def _repeats(cell: SolutionCell, solution: SolutionCell) -> bool:
    """Whether the cell holds all the steps that students are to write, or most of their code."""
    code = cell.source if cell.kind == "code" else "\n".join(FENCED.findall(cell.source))
    statements = [_squeezed(statement) for statement in parsed(code).statements]
    starter = _squeezed(solution.released)
    steps = [step for step in _acting(solution.source) if _squeezed(step) not in starter]
    if steps and all(_squeezed(step) in statements for step in steps):
        return True
    if _is_example_on_other_data(code, steps):
        return False
    parts = [_squeezed(getattr(step, "value", None) or step) for step in steps]
    most = MOST * sum(map(len, parts))

    def found_in(text: str) -> int:
        return sum(len(part) for part in parts if part in text)

    in_code = found_in("".join(statements)) >= max(most, TELLING_CODE)
    return in_code or found_in(_squeezed(cell.source)) >= max(most, TELLING_TEXT)


def _is_example_on_other_data(code: str, steps: Sequence[ast.stmt]) -> bool:
    """Whether the code gives another value to a variable from which those steps go on."""
    theirs = _assigned(parsed(code).statements)
    used = {name for step in steps for name in read_by(step)}
    inputs = {name: value for name, value in _assigned(steps).items() if name in used}
    return any(theirs.get(name, value) != value for name, value in inputs.items())


def _assigned(statements: Sequence[ast.stmt]) -> dict[str, str]:
    assignments = [each for each in statements if isinstance(each, ast.Assign)]
    return {ast.unparse(each.targets[0]): _squeezed(each.value) for each in assignments}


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
    answers |= _holding_numbers_asked_for(steps, cell, exercise)
    derived: set[str] = set()
    for step in steps:
        source = parsed(step.cell.source)
        if step.cell is cell or derived & (source.needs - source.binds):
            derived |= source.binds.union(exercise.names)
        elif step.cell.is_given and any(value.encoded in answers for value in step.after.values()):
            yield step.cell


def _holding_numbers_asked_for(
    steps: Sequence[SolutionStep], cell: SolutionCell, exercise: Exercise
) -> set[str]:
    """The encoded values that equal a number of a shown result, but for the solution's inputs."""
    if exercise.kind is not Kind.RESULT or exercise.manual or not exercise.cell:
        return set()
    parts = parts_from(exercise.cell.results[0])
    asked = [part.values[0] for part in parts if part.need == Need.ASKED and not part.is_column]
    inputs = parsed(cell.source).inputs
    values = {name: value for step in steps for name, value in step.after.items()}
    numbers = [value for value in values.values() if not value.shape and _is_telling(value)]
    given = {values[name].encoded for name in inputs & values.keys()}
    return {value.encoded for value in numbers if value.plain() in asked} - given


def _is_telling(value: Value) -> bool:
    """Whether another cell is unlikely to hold it by chance."""
    if value.shape:
        return math.prod(value.shape) > 2
    number = value.plain()
    return isinstance(number, float) and number % 1 != 0
