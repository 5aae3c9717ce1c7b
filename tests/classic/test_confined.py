"""A classic notebook is confined, and an honest one loses no point to that without review."""

import socket

import pytest

from residuo.course.cells import cell
from residuo.judge.results import State, Status
from tests.classic.homework import (
    NAME,
    RIGHT,
    STUB,
    WRONG,
    answer,
    check,
    doubling,
    examine,
    grade,
    make_course,
    recorded,
    scores,
    submit,
    write,
)
from tests.courses import said

# Each sets `two` in an ordinary kernel.
HONEST = {
    "subprocess": "import subprocess\ntwo = int(subprocess.check_output(['echo', '2']))",
    "system": "import os\ntwo = 2 + os.system('true')",
    "pool": "import multiprocessing as mp\nwith mp.Pool(1) as p:\n    two = p.apply(abs, [2])",
    "shell": "lines = !echo 2\ntwo = int(lines[0])",
    "socket": "import socket\nsocket.create_connection(('127.0.0.1', PORT))\ntwo = 2",
    "course-module": "import sys\nsys.path.append('ROOT')\nfrom shared import two",
    "relative-module": "import sys\nsys.path.append('../../..')\nfrom shared import two",
    "course-file": "exec(open('ROOT/shared.py').read())",
    "relative-file": "exec(open('../../../shared.py').read())",
    "editable-package": "import residuo.errors, residuo.atomic\ntwo = 2",
}
SWALLOWED = "subprocess", "socket", "course-module", "course-file"


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.mark.parametrize(
    ("name", "swallowed"), [(name, False) for name in HONEST] + [(n, True) for n in SWALLOWED]
)
def test_what_confinement_stops_waits_for_review(tmp_path, launcher, listener, name, swallowed):
    cells = [check("before", "assert True"), *doubling(), check("after", "assert True")]
    course = make_course(tmp_path, cells)
    write(tmp_path / "shared.py", "two = 2")
    code = HONEST[name].replace("ROOT", str(tmp_path))
    code = code.replace("PORT", str(listener.getsockname()[1]))
    if swallowed:
        code = "try:\n    " + code.replace("\n", "\n    ") + "\nexcept Exception:\n    two = 0"
    result = examine(course, launcher, {"double": f"{code}\ndef double(x):\n    return two * x"})
    assert (result.state, scores(result)) == (State.NEEDS_REVIEW, [1, None, 1])
    assert "a person will review" in said(result.notes[0])
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_a_crash_waits_for_review(tmp_path, launcher):
    work = {"double": "import os\ndouble = os._exit"}
    assert scores(examine(make_course(tmp_path, doubling()), launcher, work)) == [None]


def test_a_held_test_waits_in_the_gradebook_and_earlier_losses_stand(tmp_path, launcher):
    course = make_course(tmp_path, [*doubling(), answer("n", "n = 1"), check("later", "assert n")])
    submit(course, "ana", {"double": WRONG, "n": "import os\nn = os.fork()"})
    assert grade(course, launcher).student_grades[0].grade is None
    assert recorded(course) == {"ana": {f"{NAME}/test": 0, f"{NAME}/later": None}}


@pytest.mark.parametrize(
    "test",
    [
        "import os\nassert os.environ['COURSE_MODE'] and double(3) == 6",
        "import subprocess\nsubprocess.run('true')\nassert double(3) == 6",
        "assert double(3) == 6 and 'def double' in In[-2]",
    ],
)
def test_a_test_that_the_solution_fails_here_costs_nobody(tmp_path, launcher, test):
    result = examine(make_course(tmp_path, doubling(test)), launcher, {"double": RIGHT})
    assert [verdict.status for verdict in result.exercises] == [Status.GRADER_ERROR]


def test_a_source_without_solutions_still_gives_zeros(tmp_path, launcher):
    course = make_course(tmp_path, [answer("double", STUB), doubling()[-1]])
    assert scores(examine(course, launcher, {"double": WRONG})) == [0]


@pytest.mark.parametrize("given", ["!ls", "%pip install numpy", "import not_installed"])
def test_an_obstacle_that_the_solution_gets_past_excuses_nothing(tmp_path, launcher, given):
    course = make_course(tmp_path, [cell("code", given, "given"), *doubling()])
    result = examine(course, launcher, {"double": WRONG})
    assert (result.state, scores(result)) == (State.GRADED, [0])


@pytest.mark.parametrize(
    "test",
    [
        "import inspect\nassert 'return' in inspect.getsource(double)",
        "import pickle\nassert pickle.loads(pickle.dumps(double))(1) == 2",
        "import os\nassert os.environ['NBGRADER_EXECUTION'] == 'autograde'",
        "import asyncio\nawait asyncio.sleep(0)",
        "from __future__ import annotations\ndef f(x: Later): pass",
        "from concurrent.futures import ThreadPoolExecutor as Pool\n"
        "assert Pool(2).submit(double, 2).result() == 4",
        "from unittest.mock import patch\nwith patch('__main__.double') as fake:\n"
        "    double(1)\nfake.assert_called_once()",
        "import matplotlib.pyplot as plt\nplt.plot([1])\nassert plt.gca().lines",
    ],
)
def test_what_tests_commonly_do_works(tmp_path, launcher, test):
    course = make_course(tmp_path, doubling(test))
    assert scores(examine(course, launcher, {"double": RIGHT})) == [2]


def test_usual_libraries_do_not_turn_a_wrong_answer_into_a_review(tmp_path, launcher):
    code = """\
import matplotlib.pyplot as plt, numpy as np, pandas as pd, seaborn as sns, statsmodels.api as sm
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier
table = pd.DataFrame({"x": np.arange(9.0), "y": np.arange(9) % 2})
table.to_csv("t.csv"), pd.read_csv("t.csv"), sm.OLS(table.y, table.x).fit().summary()
LogisticRegression().fit(table[["x"]], table.y), sns.histplot(table.x), plt.savefig("a.png")
"""
    result = examine(make_course(tmp_path, doubling()), launcher, {"double": code + WRONG})
    assert (scores(result), result.cells[1].errors) == ([0], ())


def test_the_source_and_the_gradebook_are_out_of_reach(tmp_path, launcher):
    course = make_course(tmp_path, doubling())
    source = course.stage("source") / NAME / f"{NAME}.ipynb"
    submit(course, "ana", {"double": f"print(open({str(source)!r}).read())"})
    submit(course, "eva", {"double": f"open({str(tmp_path / 'gradebook.db')!r}, 'w')"})
    for student_grade in grade(course, launcher).student_grades:
        assert "PermissionError" in said(student_grade.result.exercises[0].message)
    assert recorded(course).keys() == {"ana", "eva"}
