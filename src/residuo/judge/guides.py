"""What a person needs beside an answer to grade it: the question, a model answer and a rubric."""

from collections.abc import Iterator, Mapping, Sequence

from ..authoring import Exercise
from ..course.assignment import Assignment
from ..course.classic.source import SourceCell
from ..course.handout import HEADING
from ..course.notebooks import reference_answers
from .results import Guide


def suite_guides(assignment: Assignment) -> dict[str, Guide]:
    """By exercise. Its question is the text since the last heading or the last exercise."""
    models = reference_answers(assignment)
    exercises = {exercise.id: exercise for exercise in assignment.exercises}
    guides = {}
    question: list[str] = []
    for block in assignment.blocks:
        if block.exercise:
            exercise = exercises[block.exercise]
            plots = exercise.plots
            if plots:
                plots = tuple(id for id in plots if id in exercises)  # some may have been dropped
            guides[exercise.id] = Guide(
                question="\n\n".join(question).strip(),
                model=models[exercise.id],
                rubric=_rubric(exercise, assignment.language),
                plots=plots,
            )
            question = []
        elif block.kind == "markdown":
            if HEADING.search(block.source):
                question = []
            question.append(HEADING.split(block.source)[-1])
    return guides


def _rubric(exercise: Exercise, language: str) -> tuple[tuple[float, str], ...]:
    """An item that lacks this language is given in another."""
    return tuple(
        (item.points, item.text.get(language) or max(item.text.values()))
        for item in exercise.rubric
    )


def classic_guides(notebooks: Mapping[str, Sequence[SourceCell]]) -> Iterator[tuple[str, Guide]]:
    """By graded cell. The question is the last text above, and the model the last answer above."""
    for name, cells in notebooks.items():
        question = model = ""
        for cell in cells:
            if cell.is_answer or cell.metadata.get("task"):
                model = cell.source
            if cell.kind == "markdown" and not cell.is_answer:
                question = cell.public
            if cell.is_graded:
                yield f"{name}/{cell.id}", Guide(question=question, model=model)
