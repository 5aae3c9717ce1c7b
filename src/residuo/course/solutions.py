"""Each exercise's solution as notebook cells, whether it was written in a suite or a notebook.

This is the judge's one model of a solution. Nothing above it asks which of the two it came from.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..authoring.chance import Chance
from ..authoring.exercises import Exercise, Kind
from ..sandbox.inside.origins import Origins
from .assignment import Assignment
from .code import only_draws, parsed
from .notebooks import answer
from .secrecy import KeyOf, Secrecy, is_a_choice
from .snippets import Snippet
from .solved.inputs import Inputs

AS_ARRAY = "\n{0} = lambda *a, _f={0}, **k: __import__('numpy').asarray(_f(*a, **k))"
DRAWS_RANDOM = re.compile(r"random|\brng\b|\b(sample|shuffle|permutation|rvs|train_test_split)\(")


@dataclass(frozen=True)
class Solution:
    """The teacher's answer to one exercise, in a form that a worker can run."""

    code: str = ""  # the cell that answers it
    setup: tuple[str, ...] = ()  # the cells of the solved notebook that it needs to run after
    other_forms: tuple[str, ...] = ()  # right cells that may give the result in another container
    by_products: tuple[str, ...] = ()  # what else it defines or changes, which students may use
    held: tuple[str, ...] = ()  # those of the exercise's names that students have before it
    is_typed: bool = False  # it types its value in, and so a student may
    shares_figures: bool = False  # another exercise may draw its figure on the way to a value
    is_secret: bool = False  # its key is a choice's or a yes or a no, or is computed from one
    chance: Chance | None = None  # if its answer depends on random draws
    task: str = ""  # the handout's text since the exercise before, in the course's language

    @property
    def draws_random(self) -> bool:
        return bool(DRAWS_RANDOM.search(self.code))


def solutions_of(assignment: Assignment, key_of: KeyOf) -> dict[str, Solution]:
    """By exercise. No setup holds a secret cell, unless its own exercise is secret too."""
    solutions = {}
    every_cell: list[str] = []
    open_cells: list[str] = []
    secrecy = Secrecy()
    for exercise, code in _solved_cells(assignment):
        is_choice = exercise is not None and is_a_choice(exercise, key_of)
        is_secret = secrecy.read_cell(parsed(code), is_choice)
        if exercise:
            setup = tuple(every_cell if is_secret else open_cells)
            solution = _solution(assignment, exercise, code, setup, is_secret)
            solutions[exercise.id] = replace(solution, task=_task(assignment, exercise))
        is_suites_plot = exercise and exercise.kind is Kind.PLOT and not exercise.cell
        if is_suites_plot or only_draws(code):
            continue  # it leaves nothing behind
        every_cell.append(code)
        if not is_secret:
            open_cells.append(code)
    for exercise in assignment.exercises:
        # Such a function's hidden inputs come from the notebook's own calls.
        called = [part.names[0] for part in exercise.judged_parts if isinstance(part.draw, Inputs)]
        if secrecy.called_on_secrets.intersection(called):
            solutions[exercise.id] = replace(solutions[exercise.id], is_secret=True)
    return solutions


def _task(assignment: Assignment, exercise: Exercise) -> str:
    texts: list[str] = []
    for block in assignment.blocks:
        if block.exercise == exercise.id:
            break
        if block.exercise:
            texts = []
        elif block.kind != "code":
            texts.append(block.source)
    return "\n".join(texts)


def _solved_cells(assignment: Assignment) -> Iterator[tuple[Exercise | None, str]]:
    """The code of the solved notebook, each cell with the exercise that it answers, if any."""
    exercises = {exercise.id: exercise for exercise in assignment.exercises}
    for block in assignment.blocks:
        exercise = exercises.get(block.exercise or "")
        if exercise and exercise.kind is not Kind.WRITTEN:
            yield exercise, answer(assignment, exercise, exercise.solutions[0])
        elif not exercise and block.kind == "code":
            yield None, block.as_solved


def _solution(
    assignment: Assignment, exercise: Exercise, code: str, setup: tuple[str, ...], is_secret: bool
) -> Solution:
    other_forms = _other_forms(assignment, exercise, code)
    if cell := exercise.cell:
        return Solution(
            code=code,
            setup=setup,
            other_forms=other_forms + cell.alternatives,
            chance=cell.chance,
            by_products=cell.others,
            held=cell.held,
            is_typed=exercise.typed,
            shares_figures=True,
            is_secret=is_secret,
        )
    stands_alone = exercise.kind in (Kind.FUNCTION, Kind.CHOICE)
    return Solution(
        code=code,
        setup=() if stands_alone else setup,
        other_forms=other_forms,
        is_typed=exercise.typed or _returns_a_constant(assignment, exercise),
        is_secret=is_secret,
    )


def _other_forms(assignment: Assignment, exercise: Exercise, code: str) -> tuple[str, ...]:
    if exercise.kind not in (Kind.FUNCTION, Kind.VARIABLE):
        return ()
    rights = [*exercise.alternatives, *exercise.solutions[1:]]
    forms = [answer(assignment, exercise, right) for right in rights]
    if exercise.kind is Kind.FUNCTION:  # the student's later code may count on an array
        forms.insert(0, code + AS_ARRAY.format(exercise.names[0]))
    return tuple(forms)


def _returns_a_constant(assignment: Assignment, exercise: Exercise) -> bool:
    if exercise.kind is not Kind.VARIABLE:
        return False
    *constants, function = Snippet(assignment.code, exercise.solutions[0], "solution").definitions
    assert isinstance(function, ast.FunctionDef)
    origins = Origins({})
    for statement in (*constants, *function.body):
        if isinstance(statement, ast.Return) and statement.value:
            statement = ast.Expr(statement.value)
        if origins.note(statement) is not None:
            return False
    return True
