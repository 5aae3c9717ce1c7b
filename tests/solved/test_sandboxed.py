"""A solved notebook runs only in the sandbox, and only when its stored keys will not do."""

import os
import sys
from dataclasses import replace

import numpy as np
import pytest

from residuo.course import confinement, stored
from residuo.course.assignment import load_assignment
from residuo.course.key_store import KeyStore
from residuo.course.notebooks import stub
from residuo.course.solved import runner
from residuo.errors import Faults, UsageError
from residuo.protocol.encoding import decode, encode
from residuo.release.verify.proof import verify
from residuo.sandbox.launcher import Launcher
from tests.simulated import write
from tests.solved.homework import Homework, course_with

pytestmark = pytest.mark.usefixtures("launcher")

MEAN = """\
import numpy as np
v = np.loadtxt("v.txt")
---
# exercise: mean
m = v.mean()
---
# exercise: scale
def scale(values, by=2, then=np.abs):
    return then(values * by)
scale(v)
"""
LINE = """\
import matplotlib.pyplot as plt, numpy as np, pandas as pd, statsmodels.formula.api as smf
t = pd.DataFrame({"x": np.arange(20.0), "y": np.arange(20.0) ** 2 % 7})
model = smf.ols("y ~ x", t).fit()
ddof = 1
---
# exercise: spread
s = model.resid.std(ddof=ddof)
---
# exercise: picture
plt.scatter(t.x, model.resid)
---
# exercise: total
total = t.x.sum() + 0.5
"""
ADDITIONS = """\
import matplotlib.pyplot as plt

from residuo.authoring import Wrong, marked

spread, picture, total = marked("spread"), marked("picture"), marked("total")


@spread.mistake("variance", credit=0.5, en="That is the variance.")
def variance(model, ddof):
    return model.resid.var(ddof=ddof)


@spread.convention
def of_the_population():
    return {"ddof": 0}


@picture.mistake("response", credit=0.5, en="That is the response.")
def response(model, t):
    plt.scatter(t.x, model.model.endog)


@total.check
def beyond(answer, t, ddof):
    if answer < t.x.sum() * ddof:
        raise Wrong(en="Too small.")
"""


def keys_of(course, seed=7):
    assignment = replace(load_assignment(course, "hw"), seed=seed)
    keys = map(KeyStore(assignment, course).key, assignment.exercises)
    return [(key.arguments, encode(key.rights), list(key.public)) for key in keys]


@pytest.fixture
def course(tmp_path):
    return course_with(tmp_path / "course", MEAN, {"v.txt": "1\n2\n6\n"})


@pytest.fixture
def workers(monkeypatch):
    """Grows by one for each run of a solved notebook."""
    started, start = [], runner.Worker
    monkeypatch.setattr(runner, "Worker", lambda *details: started.append(1) or start(*details))
    return started


def test_no_code_of_the_notebook_runs_in_this_process(tmp_path, launcher):
    cells = f"""\
import os, helper
assert os.getpid() != {os.getpid()}
---
# exercise: f rule_out=this
def f(x):
    assert os.getpid() != {os.getpid()}
    return x + helper.STEP
f(2.5)
"""
    course = course_with(tmp_path / "course", cells, {"helper.py": "STEP = 1"})
    assert verify(course, "hw", launcher, 1, seeds=2).faults == ()
    assert not {"helper", "this"} & sys.modules.keys()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")
def test_it_is_confined_as_a_students_notebook_is(tmp_path):
    private = write(tmp_path / "course-notes.txt", "private")
    course = course_with(tmp_path / "course", f"# exercise: x\nx = open({str(private)!r}).read()")
    with pytest.raises(Faults, match=r"cell 1 \(x\): .* stops with PermissionError"):
        load_assignment(course, "hw")


def test_stored_keys_run_nothing_and_each_seed_has_its_own(course, workers):
    first, other = keys_of(course), keys_of(course, seed=8)
    assert workers and first != other
    workers.clear()
    assert (keys_of(course), keys_of(course, seed=8)) == (first, other)
    assert not workers


@pytest.mark.parametrize(
    "damage",
    [lambda text: text[:-9], lambda text: text.replace(b"3.0", b"4.0"), lambda text: b"\xff"],
    ids=["cut short", "another number", "not text"],
)
def test_a_damaged_entry_is_made_again(course, workers, damage):
    first = keys_of(course)
    for file in course.root.glob(".residuo/keys/hw/*"):
        file.write_bytes(damage(file.read_bytes()))
    assert keys_of(course) == first
    workers.clear()
    assert keys_of(course) == first and not workers


def test_a_change_of_the_data_the_code_or_the_engine_makes_new_keys(course, workers, monkeypatch):
    def mean():
        return decode(keys_of(course)[0][1])[0][0]

    assert mean() == 3
    write(course.root / "assignments/hw/v.txt", "1\n2\n9\n")
    assert mean() == 4
    notebook = course.root / "assignments/hw/hw.ipynb"
    notebook.write_text(notebook.read_text().replace("v.mean()", "v.max()"))
    assert mean() == 9
    workers.clear()
    monkeypatch.setattr(stored, "_engine_digest", lambda: "another")
    assert mean() == 9 and workers


def test_a_course_whose_keys_cannot_be_stored_still_loads(course):
    write(course.root / ".residuo", "a file in the folder's place")
    assert keys_of(course)[0][1] == encode([[3.0]])


def test_a_stub_has_the_signature_of_the_solution(course):
    function = load_assignment(course, "hw").exercises[1]
    assert stub(function, "en").startswith(f"def scale(values, by=2, then={np.abs!r}):")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("while True: pass", "no end after 0.5 seconds"),
        ("x = bytearray(2**40)", "more than 2048 MB of memory"),
        ("import os; os._exit(0)", "a crash of Python"),
    ],
)
def test_a_solution_that_reaches_a_limit_is_reported_with_its_cell(tmp_path, code, cause):
    cells = f"y = 1\n---\n# exercise: x\n{code}\n---\nz = 2"
    course = course_with(tmp_path / "course", cells, settings="c.Residuo.timeout = 0.5\n")
    with pytest.raises(Faults, match=rf"hw.ipynb, cell 2 \(x\): .* stops with {cause}"):
        load_assignment(course, "hw")
    assert not list(course.root.glob(".residuo/keys/hw/*"))


def test_an_input_on_which_the_solution_loops_is_left_out(tmp_path):
    function = "def f(x):\n    while x not in (2.5, 3.5): pass\n    return x"
    cells = f"# exercise: f\n{function}\nf(2.5), f(3.5)"
    course = course_with(tmp_path / "course", cells, settings="c.Residuo.timeout = 0.3\n")
    [(arguments, _, public)] = keys_of(course)
    assert (arguments, public) == ([encode((2.5,)), encode((3.5,))], [])


def test_mistakes_get_the_notebooks_real_objects_and_checks_its_values(tmp_path, launcher):
    course = course_with(tmp_path / "course", LINE)
    write(course.root / "graders" / "hw.py", ADDITIONS)
    result = Homework(course, launcher).grade(
        spread="s = model.resid.var(ddof=0)",
        picture="plt.scatter(t.x, t.y)",
        total="total = t.x.sum() + 7",
    )
    found = [(verdict.score, verdict.mistake) for verdict in result.exercises]
    assert found == [(0.5, "variance"), (0.5, "response"), (1, None)]


def test_an_added_mistake_that_fails_is_reported_with_its_line(tmp_path, launcher):
    course = course_with(tmp_path / "course", LINE)
    write(course.root / "graders" / "hw.py", ADDITIONS.replace("resid.var", "residuals.var"))
    [fault] = verify(course, "hw", launcher, 1).faults
    assert "graders/hw.py:8: variance stops with AttributeError" in fault


@pytest.mark.slow
def test_with_no_launcher_open_and_no_confinement_it_starts_its_own(course, monkeypatch):
    spawned = []

    def spawning(*details, **options):
        spawned.append(Launcher(*details, **options, spawn=True))
        return spawned[-1]

    monkeypatch.setattr(confinement, "_started", [])
    monkeypatch.setattr(confinement, "missing_confinement", lambda: "windows")
    monkeypatch.setattr(confinement, "Launcher", spawning)
    assert load_assignment(course, "hw").names() == ("m", "scale")
    assert [(each.confinement, each.closed) for each in spawned] == [("none", True)]


def test_a_listed_file_may_not_lie_outside_the_notebooks_folder(tmp_path):
    course = course_with(tmp_path / "course", MEAN, {"../v.txt": "1\n2\n"})
    with pytest.raises(UsageError, match="not in its folder"):
        load_assignment(course, "hw")
