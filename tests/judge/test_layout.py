"""Finding written answers, wherever students put them."""

from dataclasses import replace

import pytest

from residuo.course.cells import as_bytes
from residuo.course.notebooks import notebook
from residuo.judge.layout import Layout
from residuo.judge.reading import SubmittedCell, read_cells
from residuo.judge.results import Cell
from residuo.judge.writings import writings

ANSWER = "It rises."
ESSAY = "For the first question I would say that the values rise, though not at all steadily."


@pytest.fixture(params=["with ids", "without ids"])
def found(request, toy):
    """Edits the blank release around the answer cell of `reason`, and reads both answers."""

    def read(edit):
        cells = read_cells(as_bytes(notebook(toy.assignment)))
        edit(cells, next(i for i, cell in enumerate(cells) if cell.id == "reason"))
        if request.param == "without ids":
            cells = [replace(cell, id="") for cell in cells]
        ran = [Cell(cell.kind, cell.source) for cell in cells]
        return [found.text for found in writings(Layout(toy.assignment), cells, ran).values()]

    return read


def write(offset, change):
    def edit(cells, at):
        cells[at + offset] = replace(cells[at + offset], source=change(cells[at + offset].source))

    return edit


def add(kind, text, place=lambda at: at + 1):
    return lambda cells, at: cells.insert(place(at), SubmittedCell(kind, text))


@pytest.mark.parametrize(
    "edit",
    [
        write(0, lambda _: ANSWER),
        write(0, lambda stub: f"{stub}\n\n{ANSWER}"),
        write(-1, lambda prompt: f"{prompt}\n\n{ANSWER}"),
        add("markdown", ANSWER),
        add("markdown", ANSWER, lambda at: at),
    ],
    ids=["replaced", "under the stub", "under the question", "new cell below", "new cell above"],
)
def test_an_answer_is_found_near_its_question(found, edit):
    assert found(edit) == [ANSWER, ""]


@pytest.mark.parametrize("code", [f"# {ESSAY}", f'print("{ESSAY}")', "# It rises."])
def test_an_answer_typed_in_a_code_cell_is_found(found, code):
    reason, doubt = found(add("code", code))
    assert code in reason and not doubt


def test_an_untouched_question_is_not_attempted_though_the_student_signed(found):
    assert found(add("markdown", "By Simulated Student", lambda at: 0)) == ["", ""]


def test_a_long_text_somewhere_else_goes_to_a_person(found):
    assert found(add("markdown", ESSAY, lambda at: 0)) == [ESSAY, ESSAY]


def test_a_long_text_at_the_end_may_answer_any_question(found):
    assert found(add("markdown", ESSAY, lambda at: 1000)) == [ESSAY, ESSAY]


def test_a_deleted_question_goes_to_a_person_only_if_there_is_some_text(found):
    assert found(lambda cells, at: cells.pop(at)) == ["", ""]

    def answer_one_and_delete_the_other(cells, at):
        write(0, lambda _: ANSWER)(cells, at)
        del cells[at + 1 :]

    assert found(answer_one_and_delete_the_other) == [ANSWER, ANSWER]
