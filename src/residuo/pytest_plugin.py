"""The grader suites under pytest: an item for each automatic exercise.

`pytest graders/` checks the reference solutions; with `--notebook FILE`, a student's notebook.
pytest loads this in every project of the environment, so the engine is imported only when needed.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .errors import UsageError
from .messages import wording
from .messages.staff import translate
from .text.names import module_of

if TYPE_CHECKING:
    from .judge.autograder import SuiteAutograder
    from .judge.results import Result
    from .sandbox.launcher import Launcher


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--notebook", type=Path, help="Run the grader suites on this notebook.")


@pytest.hookimpl(tryfirst=True)
def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # As a package it would be imported by pytest, outside the course's private name.
    return pytest.Dir.from_parent(parent, path=path) if _suite(path / "any") else None


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Any:
    others = yield
    if not _suite(file_path):
        return others
    return [SuiteFile.from_parent(parent, path=file_path)] if file_path.suffix == ".py" else []


def _suite(file: Path) -> tuple[Path, str] | None:
    """The course's root and the suite's module name, for a file under its graders/."""
    for member in file, file.parent:
        root = member.parent.parent
        if member.parent.name == "graders" and (root / "nbgrader_config.py").is_file():
            return root, member.stem
    return None


class SuiteFile(pytest.File):
    """A file of a suite, whose tests are the automatic exercises that it defines."""

    def collect(self) -> Iterator[pytest.Item]:
        root, module = _suite(self.path) or (self.path, "")
        names = {
            path.stem
            for path in (root / "assignments").glob("[!.]*")
            if path.is_dir() or path.suffix == ".md"
        }
        for name in (name for name in names if module_of(name) == module):
            try:
                autograder = _autograder(root, name)
            except UsageError as error:
                raise self.CollectError(str(error)) from None
            automatic = {
                verdict.id for verdict in autograder.blank.exercises if not verdict.written
            }
            for exercise in autograder.assignment.exercises:
                is_here = Path(exercise.origin.rpartition(":")[0]) == self.path.resolve()
                if exercise.id in automatic and (is_here or exercise.cell):
                    yield ExerciseItem.from_parent(self, name=exercise.id, autograder=autograder)


class ExerciseItem(pytest.Item):
    """One exercise as a test, which passes if the notebook's answer does."""

    def __init__(self, *, autograder: "SuiteAutograder", **details: Any) -> None:
        super().__init__(**details)
        self.autograder = autograder

    def runtest(self) -> None:
        try:
            result = _result(self.autograder, self.config)
        except UsageError as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
        [verdict] = (verdict for verdict in result.exercises if verdict.id == self.name)
        if verdict.status != "passed":
            named = f" ({verdict.mistake})" if verdict.mistake else ""
            said = verdict.crash or wording(self.autograder.assignment.language)(verdict.message)
            pytest.fail(f"{verdict.status}{named}: {said}", pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, f"{self.autograder.assignment.name}: {self.name}"


@cache
def _autograder(root: Path, name: str) -> "SuiteAutograder":
    from .course.folder import Course
    from .judge.autograder import SuiteAutograder

    autograder = SuiteAutograder(Course.open(root), name)
    autograder.require_released_data()
    return autograder


@cache
def _launcher(root: Path, config: pytest.Config) -> "Launcher":
    from .course.confinement import launcher_for
    from .course.folder import Course

    launcher = launcher_for(Course.open(root), own_code=not config.getoption("notebook"))
    config.add_cleanup(launcher.close)
    return launcher


@cache
def _result(autograder: "SuiteAutograder", config: pytest.Config) -> "Result":
    from .course.notebooks import solved_notebook
    from .judge.autograder import grade_one
    from .judge.reading import read_file

    file = config.getoption("notebook")
    if file and not file.is_file():
        raise UsageError(translate("course.no_file", file=file))
    submission = {"notebook": read_file(file) if file else solved_notebook(autograder.assignment)}
    launcher = _launcher(autograder.notebook_grader.course.root, config)
    return grade_one(autograder, launcher, submission, pictures=False)
