"""An exercise over several cells, its alternatives, and changing tags."""

import re
from functools import partial

import pytest

from residuo.course.assignment import load_assignment
from residuo.course.keys import build_key
from residuo.course.notebooks import notebook, reference_answers
from residuo.course.solutions import solutions_of
from residuo.course.solved.joining import joined
from residuo.course.solved.notebook import read_solution
from residuo.course.solved.retagging import as_exercise, as_given, retagged
from residuo.errors import Faults
from tests.solved.homework import course_with, document

PARTED = """\
v = [1.5, 2.5, 7]
---
# exercise: mean points=2
total = sum(v)
---
n = len(v)
---
# exercise: mean
share = 1 / n
---
# exercise: mean answer=mean
mean = total * share
---
# alternative: mean
mean = sum(v) / len(v)
---
:Why?
---
:<!-- exercise: why -->
Because.
"""


def read(cells):
    return read_solution(cells, "hw.ipynb", {})


def tags(cells):
    return {cell.tag.id: cell.tag for cell in read(cells).cells if cell.tag}


@pytest.mark.parametrize(
    ("first", "ended"),
    [
        ("a = 1; a + 1  # two", "a = 1; display(a + 1)"),
        ("a, b", "display((a, b))"),
        ("a;", "a;"),
        ("print(a)", "print(a)"),
        ("t.head()", "t.head()"),
        ("t.plot()", "t.plot()\nimport matplotlib.pyplot as plt\nplt.show()"),
    ],
)
def test_joined_cells_show_what_each_showed(first, ended):
    assert joined([first, "z"]) == f"{ended}\n\nz"


def test_the_last_cell_has_the_tag_the_code_since_the_given_cell_and_the_alternatives():
    [cell] = (cell for cell in read(document(PARTED)).code if cell.tag)
    assert (cell.tag.points, cell.tag.answer) == (2, ("mean",))
    assert cell.source == "share = 1 / n\n\nmean = total * share"
    assert cell.alternatives == ("mean = sum(v) / len(v)",)


@pytest.mark.slow
def test_each_cell_has_a_place_in_the_release_and_runs_in_the_solution(tmp_path):
    assignment = load_assignment(course_with(tmp_path / "course", PARTED), "hw")
    release = {cell["id"]: cell["source"] for cell in notebook(assignment)["cells"]}
    assert {"mean-answer", "mean-answer-2", "mean-answer-3"} <= release.keys()
    assert "sum(" not in "".join(release.values())
    solved = notebook(assignment, reference_answers(assignment))["cells"]
    assert "total = sum(v)" in [cell["source"] for cell in solved]
    assert "total = sum(v)" in solutions_of(assignment, partial(build_key, seed=7))["mean"].setup


@pytest.mark.parametrize(
    ("cell", "fault"),
    [
        ("# exercise: mean points=3\n1", "same id, with another `points`"),
        ("# alternative: maen\n1", "no exercise has that id. They are: mean, why"),
        (":<!-- alternative: why -->\nSo.", "which is graded by hand"),
    ],
)
def test_cells_that_do_not_fit_their_exercise_are_refused(cell, fault):
    with pytest.raises(Faults, match=fault):
        read(document(f"{PARTED}---\n{cell}"))


@pytest.mark.slow
def test_a_dropped_exercise_goes_with_all_its_cells(tmp_path):
    settings = '\nc.Residuo.assignments = {"hw": {"drop": ["mean"]}}'
    course = course_with(tmp_path / "course", PARTED, settings=settings)
    release = "\n".join(cell["source"] for cell in notebook(load_assignment(course, "hw"))["cells"])
    assert "Why?" in release
    assert not re.search("total|share|Your code", release)


def test_entries_of_a_tag_are_set_and_removed():
    rubric = '1: Says "why"; 1: Is brief'
    cells = retagged(
        document(PARTED), "mean", id="m", points=None, ordered=False, answer=["a", "b"]
    )
    changed = tags(retagged(cells, "why", rubric=rubric, points=2.5))
    assert (changed["m"].points, changed["m"].ordered, changed["m"].answer) == (
        1,
        False,
        ("a", "b"),
    )
    assert (changed["why"].rubric, changed["why"].points) == (rubric, 2.5)


@pytest.mark.parametrize(
    "change", [{"id": "mean"}, {"id": "a b"}, {"points": -1}, {"rubric": "-->"}]
)
def test_a_wrong_change_is_refused(change):
    with pytest.raises(ValueError, match=r"id|points|-->"):
        retagged(document(PARTED), "why", **change)


def test_an_exercise_becomes_given_and_a_given_cell_an_exercise():
    given = as_given(document(PARTED), "mean")
    assert "total * share" in read(given).handout
    assert "sum(v) / len(v)" not in read(given).handout
    assert list(tags(as_exercise(given, 3))) == ["q1", "why"]
