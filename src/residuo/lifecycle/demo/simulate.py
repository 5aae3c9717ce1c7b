"""Simulated students, who answer with the suite's own solutions, alternatives and mistakes."""

import random
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...authoring.exercises import Kind
from ...course.assignment import Assignment
from ...course.cells import as_bytes, cell
from ...course.notebooks import answer, notebook, reference_answers
from ...release.verify.variants import variants
from .essays import essay

COLAB = "!pip install statsmodels\nfrom google.colab import drive\ndrive.mount('/content/drive')"


class Choices(NamedTuple):
    """What a student may answer to one exercise. The commonest mistakes come first."""

    right: list[str]
    wrong: list[str]


def student_ids(size: int) -> list[str]:
    return [f"simulated-{number:0{len(str(size))}}" for number in range(1, size + 1)]


def simulated_class(
    assignment: Assignment,
    size: int,
    choices: Mapping[str, Choices] | None = None,
    some_damaged: bool = True,
) -> Iterator[tuple[str, bytes]]:
    """Each student's id and notebook. No two are equal, and every run gives the same ones."""
    choices = choices or _choices_of_suite(assignment)
    for number, student in enumerate(student_ids(size), 1):
        is_blank = number % 30 == 13
        made = notebook(assignment, {} if is_blank else _answers(assignment, choices, number))
        opening = f"# {student}\n{COLAB}" if number % 10 == 4 else f"# {student}"
        made["cells"].insert(1, cell("code", opening, "opening"))
        content = as_bytes(made)
        is_cut_short = some_damaged and number % 30 == 21
        yield student, content[: len(content) // 2] if is_cut_short else content


def _choices_of_suite(assignment: Assignment) -> dict[str, Choices]:
    choices = {id: Choices([code], []) for id, code in reference_answers(assignment).items()}
    for exercise in assignment.exercises:
        right, wrong = choices[exercise.id]
        for variant in variants(exercise):
            (wrong if variant.mistake else right).append(answer(assignment, exercise, variant.code))
    return choices


def _answers(assignment: Assignment, choices: Mapping[str, Choices], number: int) -> dict[str, str]:
    """Those of the student with this number, who is as skilled in every assignment."""
    rng = random.Random(f"{assignment.name} {number}")
    skill = random.Random(number).betavariate(5, 1.6)
    answers = {}
    for id, (right, wrong) in choices.items():
        luck = rng.random()
        if luck < skill or (not wrong and luck < 0.95):
            answers[id] = rng.choice(right)
        elif wrong and luck < 0.97:
            weights = [1 / rank**2 for rank in range(1, len(wrong) + 1)]
            answers[id] = rng.choices(wrong, weights)[0]
    for exercise in assignment.exercises:
        if exercise.kind is Kind.WRITTEN and exercise.id in answers:
            own = random.Random(f"{assignment.name} {number} {exercise.id}")
            if text := essay(assignment.name, exercise.id, assignment.language, own, skill):
                answers[exercise.id] = text
    return answers
