"""Each exercise's solution as notebook cells, whether it was written in a suite or a notebook."""

from dataclasses import dataclass

from ..authoring.exercises import Kind
from .assignment import Assignment
from .notebooks import answer


@dataclass(frozen=True)
class Solution:
    """The teacher's answer to one exercise, in a form that a worker can run."""

    code: str = ""  # the cell that answers it
    setup: tuple[str, ...] = ()  # the cells of the solved notebook that come before


def solutions_of(assignment: Assignment) -> dict[str, Solution]:
    exercises = {exercise.id: exercise for exercise in assignment.exercises}
    solutions = {}
    cells: list[str] = []
    for block in assignment.blocks:
        exercise = exercises.get(block.exercise or "")
        if exercise and exercise.kind is not Kind.WRITTEN:
            code = answer(assignment, exercise, exercise.solutions[0])
            solutions[exercise.id] = Solution(code, tuple(cells))
            cells.append(code)
        elif not exercise and block.kind == "code":
            cells.append(block.source)
    return solutions
