"""A course that names the Python in which its notebooks run."""

import sys
import venv

import pytest

from residuo.course.confinement import launcher_for
from residuo.course.folder import Course
from residuo.course.solved.missing_libraries import with_advice
from residuo.course.stored import environment_digest
from residuo.errors import UsageError
from residuo.judge.fingerprint import engine_digest
from residuo.release.selfcheck import grading_versions
from residuo.sandbox.environment import REQUIRED, Environment
from tests.release.environments import linked_environment
from tests.simulated import write
from tests.solved.homework import Homework, course_with

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="its folders have other names")
SETTING = '\nc.Residuo.python = "../env"\n'
NOTEBOOK = """\
import local_stats
---
:Put the value of `local_stats.LEVEL`, doubled, in `twice`.
---
# exercise: twice
twice = 2 * local_stats.LEVEL
"""


def install_local_stats(folder):
    [libraries] = folder.glob("lib/*/site-packages")
    write(libraries / "local_stats.py", "LEVEL = 0.35")
    write(libraries / "local_stats-4.2.dist-info/METADATA", "Name: local-stats\nVersion: 4.2\n")
    write(libraries / "local_stats-4.2.dist-info/top_level.txt", "local_stats\n")


@pytest.fixture
def empty(tmp_path):
    """A course whose environment has no library."""
    venv.create(tmp_path / "env", symlinks=True)
    write(tmp_path / "course" / "nbgrader_config.py", SETTING)
    return Course.open(tmp_path / "course")


def test_what_grading_needs_is_reported_with_the_command_that_installs_it(empty):
    command = r"uv pip install --python \S+/env/bin/python ipython matplotlib numpy pandas"
    with pytest.raises(UsageError, match=command):
        launcher_for(empty, own_code=True)


def test_keys_follow_the_environment(empty, tmp_path, shared_course):
    before = environment_digest(empty.environment)
    install_local_stats(tmp_path / "env")
    assert environment_digest(empty.environment) != before
    assert engine_digest(empty, ["local_stats"]) != engine_digest(empty, [])
    assert engine_digest(empty, []) != engine_digest(shared_course, [])


def test_a_path_that_is_no_environment_is_refused(tmp_path):
    write(tmp_path / "course" / "nbgrader_config.py", SETTING)
    with pytest.raises(UsageError, match="neither a Python environment nor"):
        launcher_for(Course.open(tmp_path / "course"), own_code=True)


@pytest.mark.parametrize(
    ("error", "library"),
    [
        ("ModuleNotFoundError: No module named 'sklearn'", "scikit-learn"),
        ("ImportError: Missing optional dependency 'xlrd'. Install xlrd", "xlrd"),
        ("ImportError: `Import openpyxl` failed.  Use pip or conda", "openpyxl"),
        ("ImportError: Unable to find a usable engine; tried using: 'pyarrow', 'fast'.", "pyarrow"),
    ],
)
def test_a_missing_library_has_its_command(tmp_path, error, library):
    write(tmp_path / "pip.py", "")
    environment = Environment("/my env/python", "3.12.0", folders=(str(tmp_path),))
    assert f"`'/my env/python' -m pip install {library}`" in with_advice(error, environment)
    assert with_advice("No module named 'pip.old'", environment) == "No module named 'pip.old'"


@pytest.mark.slow
def test_notebooks_run_in_an_environment_without_residuo(tmp_path):
    linked_environment(tmp_path / "env", REQUIRED)
    course = course_with(tmp_path / "course", NOTEBOOK, settings=SETTING)
    with launcher_for(course, own_code=True) as launcher:
        with pytest.raises(UsageError, match=r"env/bin/python local_stats`"):
            Homework(course, launcher)
        install_local_stats(tmp_path / "env")
        homework = Homework(course, launcher)
        assert homework.grade().exercises[0].score == 1
        # Residuo's own environment has patsy, and lends it to no notebook.
        assert (
            homework.grade(twice="import patsy; twice = patsy.__name__").exercises[0].score is None
        )
    versions = grading_versions(homework.notebook_grader)
    assert versions["local_stats"] == ("local-stats", "4.2") and "patsy" not in versions
