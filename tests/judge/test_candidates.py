"""Reusing a name costs nothing, and trying several values earns nothing."""

import pytest

from residuo.judge.disclosure import disclosed
from tests.courses import bare_notebook, by_id, said
from tests.solved.homework import Homework, course_with
from tests.toy import RIGHT

OPENING = "import numpy as np\nv = np.array([3.0, 8.0, 4.0, 17.0, 9.5, 1.0, 2.0])"
NOTEBOOK = f"""\
{OPENING}
---
:Is the mean above the median? Answer in `x`.
---
# exercise: skewed
x = bool(v.mean() > np.median(v))
---
:Put the mean in `m`.
---
# exercise: mean
m = v.mean()
---
:Is every value positive? Answer in `x`.
---
# exercise: positive
x = bool((v > 0).all())
"""


@pytest.fixture(scope="module")
def homework(tmp_path_factory, launcher):
    return Homework(course_with(tmp_path_factory.mktemp("names") / "course", NOTEBOOK), launcher)


@pytest.mark.parametrize(
    ("answers", "statuses"),
    [
        ({"skewed": "x = True; x = False"}, "wrong passed passed"),
        ({"skewed": "x = True\nx = not x"}, "wrong passed passed"),
        ({"skewed": "x = False\nx = True"}, "passed passed passed"),
        ({"positive": "x = False"}, "passed passed wrong"),
        ({"positive": "x = ..."}, "passed passed not_attempted"),
        ({"mean": "m = v.mean()\nm = np.median(v)"}, "passed manual passed"),
        ({"mean": "m = np.median(v)\nm = v.mean()"}, "passed passed passed"),
        ({"positive": "m = v.min()\nx = m > 0"}, "passed passed passed"),
        ({"mean": "m = v.max()", "positive": "m = v.mean()\nx = True"}, "passed manual passed"),
    ],
)
def test_the_last_value_in_an_exercises_own_cells_is_its_answer(homework, answers, statuses):
    assert [verdict.status for verdict in homework.grade(**answers).exercises] == statuses.split()


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        (["m = v.mean()", "m = v.max()"], "passed"),
        (["m = v.mean()\nm = v.max()"], "manual"),
    ],
)
def test_with_no_cell_ids_a_value_must_at_least_end_its_cell(homework, cells, status):
    content = bare_notebook(OPENING, "x = True", *cells, "x = True")
    result = homework.notebook_grader.grade(homework.launcher, content, pictures=False)
    assert by_id(result)["mean"].status == status


def test_a_list_of_guesses_looks_the_same_whether_or_not_it_holds_the_answer(homework):
    hit, miss = (homework.grade(mean=f"m = v.sum() / {n}\nm = v.max()") for n in (7, 6))
    assert "held the right result" in said(by_id(hit)["mean"].message)
    seen = [by_id(disclosed(result))["mean"] for result in (hit, miss)]
    assert [(each.status, each.score) for each in seen] == [("wrong", 0)] * 2
    assert seen[0].message == seen[1].message


def test_only_the_last_definition_of_a_function_earns_points(toy, grade_toy):
    mistaken, wrong = "def squares(v): return v.sum()", "def squares(v): return v.max()"
    firsts = {mistaken: 0, RIGHT["squares"]: None}
    for first, score in firsts.items():
        assert by_id(grade_toy(toy(squares=f"{first}\n{wrong}")))["squares"].score == score
