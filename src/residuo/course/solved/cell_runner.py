"""What the sandbox gives for one exercise of a solved notebook."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from ...authoring.exercises import Code, Exercise
from ..loader import CourseCode
from .additions import result_of_addition
from .functions import SolvedFunction
from .notebook import SolutionCell
from .runner import SolutionRunner


@dataclass(frozen=True)
class CellRunner:
    """The `ReferenceRunner` of an exercise that is marked in a notebook."""

    exercise: Exercise
    cell: SolutionCell
    notebook_runner: SolutionRunner
    course_code: CourseCode

    def session(self) -> AbstractContextManager[object]:
        return self.notebook_runner.keeping()

    def result_of(self, code: Code, convention: Code | None = None) -> Any:
        if code is self.exercise.solutions[0]:
            return code()  # the notebook has run already
        return result_of_addition(
            self.notebook_runner, self.course_code, self.cell, self.exercise, code, convention
        )

    def other_results(self) -> Sequence[Any]:
        """What the cell gives if earlier solutions leave the students' tables as they were."""
        assert self.exercise.cell
        return self.exercise.cell.results[1:]

    def changes_arguments(self, case: str) -> bool:
        function = self.exercise.solutions[0]
        assert isinstance(function, SolvedFunction)
        return function.changes_arguments(case)
