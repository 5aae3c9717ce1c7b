"""`residuo new --from` says what it took for each answer, and what it left to a person."""

import pytest

from residuo.course.cells import as_bytes
from residuo.course.scaffold import make_course
from tests.simulated import write
from tests.solved.homework import document
from tests.teacher import Teacher

pytestmark = pytest.mark.slow

HOMEWORK = """\
import numpy as np
v = np.arange(20.0) ** 2
---
:## Total
Put the sum of `v` in `total`.
---
# exercise: total points=2
total = v.sum()
---
# exercise: any
def has_values(a):
    return len(a) > 0
has_values(v)
---
# exercise: why
why = "It grows as the square does"
"""


@pytest.fixture
def teacher(tmp_path, launcher):
    return Teacher(make_course(tmp_path / "course", "en", seed=7, names=[]), launcher)


def saved(teacher, text, name="mine.ipynb"):
    return write(teacher.home / name, as_bytes(document(text)))


def test_unsound_exercises_go_to_a_person_and_the_rest_is_released(teacher):
    out = teacher("new", "hw", "--from", saved(teacher, HOMEWORK), status=0).out
    assert "total (2 points)  Total Put the sum of `v` in `total`." in out
    assert "The value of `total`\n        2470\n" in out
    assert "graded by hand: a constant would pass for `has_values`" in out
    assert "graded by hand: its answer is a sentence" in out
    copy = (teacher.root / "assignments/hw/hw.ipynb").read_text()
    assert "# exercise: any manual" in copy and "# exercise: why manual" in copy
    teacher("release", "hw", status=0)


def test_a_leak_is_refused_unless_the_class_has_that_cell_already(teacher):
    solution = "m = np.log(v[1:]).mean()"
    text = f"import numpy as np\nv = np.arange(1.0, 9)\n{solution}\n---\n"
    text += "v = v * 3\n---\n:Now find the same for the new values.\n---\n"
    tagged = saved(teacher, f"{text}# exercise: q1\n{solution}")
    assert "cell 1: it holds the solution" in teacher("new", "hw", "--from", tagged, status=1).out
    assert teacher.course.assignments == []
    blank = saved(teacher, f"{text}# Your code", "blank.ipynb")
    teacher("new", "hw", "--from", saved(teacher, text + solution), "--handout", blank, status=0)
