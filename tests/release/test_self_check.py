"""The self-check says all that grading can say without secrets."""

import platform

import nbformat
import numpy as np
import pandas as pd
import pytest

from residuo.course.scaffold import make_course
from residuo.messages import wording
from residuo.selfcheck.checking import RIGHT, UNKNOWN, WRONG
from residuo.selfcheck.versions import PYTHON, version_warning
from tests.classic.homework import nbgrader
from tests.courses import filled_notebook, run_as_cell
from tests.quiz import released
from tests.release.test_release import student_scope

SSE = "def sse(x, y, b0, b1):\n    {}"


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return released(
        make_course(tmp_path_factory.mktemp("self") / "course", "en", seed=7), "least-squares"
    )


@pytest.fixture
def told(release, monkeypatch, capsys):
    scope = student_scope(release[1], monkeypatch) | {"np": np, "height": np.ones(3)}

    def run(id, code):
        run_as_cell(f"{code}\nself_check({id!r})", scope)
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("id", "code", "sign", "words"),
    [
        ("sse", "sse = 3.5", WRONG, "should be a function"),
        ("line", "def fit_lines(x, y): return 0, 0", WRONG, "did you mean `fit_line`"),
        ("summary", "reading = ...\nraeding = {}", WRONG, "did you mean `reading`"),
        ("sse", SSE.format("return height.sum()"), WRONG, "uses `height` from outside"),
        ("sse", SSE.format("e = y - x\n    raise NotImplementedError"), WRONG, "Remove that line"),
        ("sse", SSE.format("'Mine.'\n    raise NotImplementedError()"), UNKNOWN, "Not answered"),
        ("summary", "reading = {'r2': 1, 'se': 1, 't': 1}", WRONG, "keys are missing: `p`"),
        ("summary", "reading = [1, 2, 3, 4]", WRONG, "Expected a dictionary"),
        ("summary", "reading = {'r2': 1, 'se': 1, 't': 1, 'p': 1}", UNKNOWN, "(2 points)"),
    ],
)
def test_what_it_says(told, id, code, sign, words):
    text = told(id, code)
    assert text.startswith(sign) and words in text


def test_it_survives_a_change_of_folder(told, tmp_path):
    right = SSE.format("return np.sum((y - b0 - b1 * x) ** 2)")
    assert told("sse", f"import os\nos.chdir({str(tmp_path)!r})\n{right}").startswith(RIGHT)


def test_its_example_can_be_pasted(told):
    text = told("sse", SSE.format("return 0.5"))
    pasted, _, results = text.partition("with:\n")[2].partition("Your result")
    scope = {"np": np}
    exec(pasted + "sse = np.sum((y - b0 - b1 * x) ** 2)", scope)
    assert scope["sse"] == pytest.approx(float(results.split()[-1]), rel=1e-5)


def test_the_instructions_say_which_versions_grade(release):
    text = (release[1] / "README.txt").read_text("utf-8-sig")
    for version in (
        f"Python {platform.python_version()}",
        f"pandas {pd.__version__}",
        "scikit-learn",
    ):
        assert version in text


def test_it_warns_once_of_another_major_version_of_a_library_in_use(told, monkeypatch):
    graded_with = pd.__version__
    monkeypatch.setattr(pd, "__version__", "1.5.3")
    monkeypatch.setattr(np, "__version__", f"{np.__version__.partition('.')[0]}.99.0")
    assert "graded with" not in told("sse", "")
    warning = told("sse", "from pandas import DataFrame").splitlines()[-1]
    assert f"You have pandas 1.5.3, but your work is graded with pandas {graded_with}." in warning
    assert "graded with" not in told("sse", "")


@pytest.mark.parametrize(
    ("own", "graded", "warns"),
    [("3.12.1", "3.11.7", True), ("3.9.2", "3.12.0", False), ("3.14.0", "3.12.0", False)],
)
def test_python_matters_where_a_students_f_string_may_not_parse(monkeypatch, own, graded, warns):
    monkeypatch.setattr(platform, "python_version", lambda: own)
    monkeypatch.setattr("residuo.selfcheck.versions._warned", set())
    warning = version_warning({PYTHON: (PYTHON, graded)}, {}, wording("es"))
    assert (f"Tienes Python {own}" in warning) == warns


@pytest.mark.slow
def test_run_all_reaches_the_end_of_the_blank_release(release):
    from nbclient import NotebookClient

    document = nbformat.read(release[1] / "least-squares.ipynb", 4)
    NotebookClient(document, resources={"metadata": {"path": release[1]}}).execute()
    assert "Not answered" in next(c for c in document.cells if c.id == "prediction").outputs[0].text


@pytest.mark.slow
def test_nbgraders_validate_passes_right_work_and_not_the_blank(release):
    notebook_grader, folder = release
    (folder / "done.ipynb").write_bytes(filled_notebook(notebook_grader.course, folder.name))
    blank, done = (
        nbgrader(folder, "validate", file).stdout for file in ("least-squares.ipynb", "done.ipynb")
    )
    assert "VALIDATION FAILED" in blank and "passes all the tests" in done
