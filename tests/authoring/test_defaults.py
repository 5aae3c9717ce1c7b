"""What a suite written by hand need not say."""

import pytest

from residuo.course.scaffold import make_course
from residuo.release.verify.proof import verify
from tests.courses import filled_notebook, hand_in
from tests.simulated import write
from tests.teacher import Teacher

STATEMENT = """\
# Marks

Read `marks.csv`. We also try your work on `secret.csv`.

```python exercise="load"
```

```python
top = marks[marks.score > 4]
```

```python exercise="chart"
```

```python exercise="pick"
```
"""
GRADER = """\
import matplotlib.pyplot as plt
import pandas as pd

from residuo.authoring import choice, plot, variable

COLUMNS = list(pd.read_csv("secret.csv"))


def read():
    return pd.read_csv("marks.csv")


def draw(top):
    plt.scatter(top.hours, top.score)


load = variable("load", "marks", read, points=1)
chart = plot("chart", draw, points=2)
pick = choice("pick", "pick", ["hours"], options=COLUMNS, points=1)


@chart.mistake("all-rows", credit=0.5, en="Only the top rows.")
def everything(marks):
    plt.scatter(marks.hours, marks.score)
"""


@pytest.fixture
def teacher(tmp_path, launcher):
    course = make_course(tmp_path / "course", "en", seed=7, names=[])
    files = {
        "assignments/marks.md": STATEMENT,
        "graders/marks.py": GRADER,
        "datasets/marks.csv": "hours,score\n1,2\n2,5\n3,4.5\n5,9\n7,8\n",
        "datasets/secret.csv": "hours,score\n1,1\n",
    }
    for name, text in files.items():
        write(course.root / name, text)
    return Teacher(course, launcher)


def test_given_a_check_of_plots_and_a_list_of_files_can_be_left_out(teacher, launcher):
    proof = verify(teacher.course, "marks", launcher, 2)
    assert (proof.faults, proof.mistakes) == ((), 1)
    teacher("release", status=0)
    assert [file.name for file in teacher.root.glob("release/marks/*.csv")] == ["marks.csv"]


def test_a_crash_shows_its_place_to_the_teacher_and_not_to_the_student(teacher):
    hand_in(teacher.course, "ana", "marks", filled_notebook(teacher.course, "marks"))
    crash = "\n@load.check\ndef broken(got):\n    got.secret_name\n"
    write(teacher.root / "graders" / "marks.py", GRADER + crash)
    done, place = teacher("grade", "marks", "--json", status=1), "graders/marks.py:28"
    load = done.items["ana"]["exercises"][0]
    assert place in done.err and place in load["crash"]
    written = [
        *teacher.root.glob("feedback/**/*.html"),
        *teacher.root.glob("autograded/**/*.ipynb"),
    ]
    for text in load["message"], *(file.read_text() for file in written):
        assert "marks.py" not in text and "secret_name" not in text
    assert len(written) == 2
