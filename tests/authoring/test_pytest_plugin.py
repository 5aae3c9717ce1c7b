import subprocess
import sys

import pytest

from tests.courses import filled_notebook

pytestmark = pytest.mark.slow


def run_pytest(course, *arguments):
    command = [sys.executable, "-P", "-m", "pytest", "-q", *map(str, arguments)]
    return subprocess.run(command, cwd=course.root, capture_output=True, text=True)


def test_a_right_notebook_passes_a_suite_that_is_a_file(toy_course, toy, tmp_path):
    (tmp_path / "work.ipynb").write_bytes(toy())
    done = run_pytest(toy_course, "graders/toy.py", "--notebook", tmp_path / "work.ipynb")
    assert (done.returncode, "5 passed" in done.stdout) == (0, True), done.stdout


@pytest.mark.parametrize("mistakes", [{}, {"gradient": "missing-x"}], ids=["right", "wrong"])
def test_a_folder_of_graders_fails_only_the_wrong_exercise(course, mistakes):
    work = filled_notebook(course, "gradient-descent", mistakes)
    (course.root / "work.ipynb").write_bytes(work)
    done = run_pytest(course, "graders/gradient_descent", "--notebook", "work.ipynb")
    assert done.returncode == len(mistakes), done.stdout
    assert f"{9 - len(mistakes)} passed" in done.stdout
    assert ("wrong (missing-x): Your two derivatives are equal" in done.stdout) == bool(mistakes)


def test_a_missing_notebook_is_a_wrong_call(toy_course):
    done = run_pytest(toy_course, "graders/toy.py", "--notebook=absent.ipynb")
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "There is no file absent.ipynb" in done.stdout + done.stderr
