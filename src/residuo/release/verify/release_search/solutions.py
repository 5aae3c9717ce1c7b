"""Finding the files of a release that hold a solution's code or a model answer."""

import ast
import inspect
import re
from collections.abc import Iterator, Mapping

from ....authoring import Exercise
from ....authoring.exercises import Kind
from ....course.assignment import Assignment
from ....course.code import parsed
from ....course.snippets import Snippet
from .unpacking import Contents

TELLING = 40  # characters of a solution; shorter ones are a library call that a handout may name
MOST = 0.8  # of a solution
IGNORED = re.compile(r"\breturn\b|[\s'\"()_*`]")


class SolutionSearch:
    """Searches one release, whatever the spacing, quotes, brackets and markup."""

    def __init__(self, assignment: Assignment, release: Mapping[str, Contents]) -> None:
        self.assignment = assignment
        self.texts = {file: _squeezed("\n".join(each.texts)) for file, each in release.items()}
        self.starters = ""  # the self-check holds them too, and they are no secret
        if notebook := assignment.solution_notebook:
            del self.texts[f"{assignment.name}.ipynb"]  # `leaks.py` searches it, and names the cell
            starters = (parsed(cell.starter or "").statements for cell in notebook.code)
            self.starters = _squeezed("\n".join(step for each in starters for step in _steps(each)))

    def files_with(self, exercise: Exercise) -> Iterator[str]:
        solutions = [[_squeezed(part) for part in parts] for parts in self._solutions(exercise)]
        for file, text in self.texts.items():
            if any(_holds_most(text, parts) for parts in solutions):
                yield file

    def _solutions(self, exercise: Exercise) -> Iterator[list[str]]:
        """Each as its statements, or as its sentences."""
        if exercise.kind is Kind.WRITTEN:
            for answer in exercise.model_answer.values():
                yield re.split(r"(?<=[.;:])\s", answer)
        if exercise.cell:
            steps = _steps(parsed(exercise.cell.source).statements)
            yield [step for step in steps if _squeezed(step) not in self.starters]
        for function in exercise.solutions:
            # Any other stands for a notebook's cell, or for an option that is given as it is.
            if inspect.isfunction(function) and function.__qualname__.isidentifier():
                yield _steps(Snippet(self.assignment.code, function, "solution").definitions[-1:])


def _steps(statements: list[ast.stmt]) -> list[str]:
    """A function's signature is in its stub, and imports give nothing away."""
    steps = []
    for statement in statements:
        if isinstance(statement, ast.FunctionDef):
            has_docstring = ast.get_docstring(statement) is not None
            steps += _steps(statement.body[1:] if has_docstring else statement.body)
        elif not isinstance(statement, ast.Import | ast.ImportFrom):
            steps.append(ast.unparse(statement))
    return steps


def _holds_most(text: str, parts: list[str]) -> bool:
    held = sum(len(part) for part in parts if part in text)
    return held >= max(TELLING, MOST * sum(map(len, parts)))


def _squeezed(text: str) -> str:
    return IGNORED.sub("", text)
