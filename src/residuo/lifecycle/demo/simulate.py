"""Simulated students, who answer with the suite's own solutions, alternatives and mistakes."""

import random
from collections.abc import Iterator

from ...authoring.exercises import Kind
from ...course.assignment import Assignment
from ...course.cells import as_bytes, cell
from ...course.notebooks import answer, notebook, reference_answers
from ...release.verify.variants import variants
from .essays import essay

COLAB = "!pip install statsmodels\nfrom google.colab import drive\ndrive.mount('/content/drive')"


def simulated_class(assignment: Assignment, size: int) -> Iterator[tuple[str, bytes]]:
    """Each student's id and notebook. No two are equal, and every run gives the same ones."""
    reference = reference_answers(assignment)
    right = {id: [code] for id, code in reference.items()}
    wrong: dict[str, list[str]] = {id: [] for id in reference}
    for exercise in assignment.exercises:
        for variant in variants(exercise):
            (wrong if variant.mistake else right)[exercise.id].append(
                answer(assignment, exercise, variant.code)
            )
    written = [exercise.id for exercise in assignment.exercises if exercise.kind is Kind.WRITTEN]
    for number in range(1, size + 1):
        student = f"simulated-{number:0{len(str(size))}}"
        rng = random.Random(f"{assignment.name} {number}")
        skill = random.Random(number).betavariate(5, 1.6)
        answers = {}
        attempted = [] if number % 30 == 13 else list(reference)  # one in thirty submits the blank
        for id in attempted:
            luck = rng.random()
            if luck < skill or (not wrong[id] and luck < 0.95):
                answers[id] = rng.choice(right[id])
            elif wrong[id] and luck < 0.97:
                # Suites list the commonest mistakes first.
                weights = [1 / rank**2 for rank in range(1, len(wrong[id]) + 1)]
                answers[id] = rng.choices(wrong[id], weights)[0]
        for id in written:
            own = random.Random(f"{assignment.name} {number} {id}")
            if id in answers:
                text = essay(assignment.name, id, assignment.language, own, skill)
                answers[id] = text or reference[id]
        made = notebook(assignment, answers)
        opening = f"# {student}\n{COLAB}" if number % 10 == 4 else f"# {student}"
        made["cells"].insert(1, cell("code", opening, "opening"))
        content = as_bytes(made)
        yield student, content[: len(content) // 2] if number % 30 == 21 else content
