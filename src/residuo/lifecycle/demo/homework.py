"""A teacher's plain notebook, with no tag and no test, and what simulated students answer to it."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from ...atomic import write_atomically
from ...course.assignment import Assignment
from ...course.cells import as_bytes, cell, wrapped
from .simulate import Choices

HOMEWORK = "sleep"


@cache
def _homework() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "homework.toml").read_text("utf-8"))


def write_homework(folder: Path, language: str) -> Path:
    """Writes the solved notebook with its data beside it, and returns the notebook's path."""
    homework, question = _homework(), _homework()["question"]
    sources = [("markdown", homework["introduction"][language]), ("code", homework["setup"])]
    for task in homework["tasks"]:
        sources += [("markdown", task[language]), ("code", task["right"][0])]
    sources += [("markdown", question[language]), ("markdown", question["right"][language][0])]
    cells = [cell(kind, source, f"cell-{number}") for number, (kind, source) in enumerate(sources)]
    notebook, data = folder / f"{HOMEWORK}.ipynb", f"{HOMEWORK}.csv"
    write_atomically(notebook, as_bytes(wrapped(cells)))
    write_atomically(folder / data, (files(__package__) / data).read_bytes())
    return notebook


def homework_choices(assignment: Assignment) -> dict[str, Choices]:
    """By exercise of the assignment that was made from it."""
    question, language = _homework()["question"], assignment.language
    choices = [Choices(task["right"], task["wrong"]) for task in _homework()["tasks"]]
    choices.append(Choices(question["right"][language], question["wrong"][language]))
    return dict(zip((exercise.id for exercise in assignment.exercises), choices, strict=True))


def is_right_interpretation(text: str, language: str) -> bool:
    return text in _homework()["question"]["right"][language]
