"""Setting each exercise of a draft beside the handout that leads to it."""

from collections.abc import Sequence

from ...course.assignment import Assignment
from ...course.notebooks import notebook
from ...course.per_student import tagged_name
from ...course.solved.notebook import SolutionCell, SolutionNotebook
from ...course.solved.tags import Tag
from ...judge.results import Result
from ..overview import FoundAnswer
from .editing import Edited, unedited
from .edits import ANSWER_WORDS, GIVEN, PER_STUDENT, Edit
from .per_student_cells import whole_numbers_in, with_tag_for
from .review import HandoutCell, Row

LONGEST_OUTPUT = 3000  # characters
MOST_IMAGES = 4


def rows_of(found: SolutionNotebook, changed: Edited) -> tuple[list[Row], list[HandoutCell]]:
    """The exercises as they are before any run, and the cells after the last of them."""
    rows: list[Row] = []
    before: list[HandoutCell] = []
    for cell in found.cells:
        edit = changed.edits.get(cell.number)
        if cell.tag or (edit and not (edit.gives and PER_STUDENT in edit.changes)):
            rows.append(_row(found, cell, changed, before))
            before = []
        elif cell.is_given:
            before.append(_given_cell(found, cell, edit))
        elif cell.part_of:
            before.append(HandoutCell(kind=cell.kind, source=cell.released))
    return rows, before


def _given_cell(found: SolutionNotebook, cell: SolutionCell, made: Edit | None) -> HandoutCell:
    if cell.kind != "code":
        return HandoutCell(kind=cell.kind, source=cell.source, edit=unedited(found, cell))
    name = made.changes[PER_STUDENT] if made else tagged_name(cell.source) or ""
    return HandoutCell(
        kind=cell.kind,
        source=with_tag_for(name, cell.source),
        edit=unedited(found, cell),
        whole_numbers=whole_numbers_in(cell.source),
        per_student=name,
        made=made,
    )


def _row(
    found: SolutionNotebook, cell: SolutionCell, changed: Edited, before: list[HandoutCell]
) -> Row:
    edit = changed.edits.get(cell.number) or unedited(found, cell)
    parts = [each for each in found.cells if cell.tag and each.part_of == cell.tag.id]
    return Row(
        before=before,
        id=cell.tag.id if cell.tag else changed.ids.get(cell.number, ""),
        is_text=cell.kind != "code",
        solution="\n\n".join(each.source for each in (*parts, cell) if each.source),
        edit=edit,
        is_edited=cell.number in changed.edits,
        fields=_fields(cell) | edit.changes,
        whole_numbers=whole_numbers_in(cell.source) if cell.kind == "code" else [],
        stub=cell.starter or "",
    )


def _fields(cell: SolutionCell) -> dict[str, str]:
    """What its tag says, as a form shows it. Only a run can tell the kind of most code."""
    tag = cell.tag or Tag(id="new")
    names = [name for name in tag.answer if name not in ANSWER_WORDS.values()]
    return {
        "kind": "" if cell.kind == "code" else "written",
        "names": ", ".join(names),
        "options": ", ".join(tag.options),
        "points": f"{tag.points:g}",
        "bonus": "yes" if tag.bonus else "",
        "tolerance": f"{tag.tolerance:g}" if "tolerance" in tag.model_fields_set else "",
        "ordered": {None: "", True: "yes", False: "no"}[tag.ordered],
        "labelled": "yes" if tag.labelled else "",
        "typed": "yes" if tag.typed else "",
        "rule_out": ", ".join(tag.rule_out),
        "rubric": tag.rubric,
        PER_STUDENT: "",
    }


def add_answers(
    rows: Sequence[Row], assignment: Assignment, answers: Sequence[FoundAnswer], solved: Result
) -> None:
    """Adds what a run found. `solved` is the result of grading the solution itself."""
    exercises = {exercise.id: exercise for exercise in assignment.exercises}
    by_id = {answer.id: answer for answer in answers}
    released = notebook(assignment)["cells"]
    for row in rows:
        if row.fields["kind"] == GIVEN or row.id not in exercises:
            continue
        exercise, found = exercises[row.id], by_id[row.id]
        row.answer, row.values, row.manual = found.answer, found.values, found.manual
        row.points = found.points
        row.fields["kind"] = "manual" if exercise.manual else exercise.kind.name.lower()
        row.fields["names"] = ", ".join(exercise.names) or row.fields["names"]
        id = row.id if row.is_text else f"{row.id}-answer"
        at = next(at for at, cell in enumerate(released) if cell["id"] == id)
        row.stub = released[at]["source"]
        for cell in solved.cells[at : at + 1]:  # there are none if grading failed
            row.output = cell.output[:LONGEST_OUTPUT]
            row.images = list(cell.images[:MOST_IMAGES])
