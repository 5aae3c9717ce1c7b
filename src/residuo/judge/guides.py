"""What a person needs beside an answer to mark it."""

from collections.abc import Iterator, Mapping, Sequence

from ..course.assignment import Assignment
from ..course.classic.source import Part
from ..course.handout import HEADING
from ..course.notebooks import reference_answers
from .results import Guide


def suite_guides(assignment: Assignment) -> dict[str, Guide]:
    models, asked = reference_answers(assignment), list[str]()
    exercises, guides = {exercise.id: exercise for exercise in assignment.exercises}, {}
    for block in assignment.blocks:
        if block.exercise:
            exercise = exercises[block.exercise]
            rubric = tuple(
                (item.points, item.text.get(assignment.language) or max(item.text.values()))
                for item in exercise.rubric
            )
            plots = exercise.plots and tuple(id for id in exercise.plots if id in exercises)
            guides[exercise.id] = Guide(
                "\n\n".join(asked).strip(), models[exercise.id], rubric, plots
            )
            asked = []
        elif block.kind == "markdown":
            *before, text = HEADING.split(block.source)
            asked = [text] if before else [*asked, text]
    return guides


def classic_guides(notebooks: Mapping[str, Sequence[Part]]) -> Iterator[tuple[str, Guide]]:
    """The question is the last text above, and a test's model is the last answer above."""
    for name, parts in notebooks.items():
        asked = model = ""
        for part in parts:
            if part.is_answer or part.marks.get("task"):
                model = part.source
            if part.kind == "markdown" and not part.is_answer:
                asked = part.public
            if part.is_graded:
                yield f"{name}/{part.id}", Guide(asked, model)
