"""Preprocessors that make plain `nbgrader autograde` hand our assignments to Residuo."""

import atexit
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.preprocessors import Preprocessor
from nbgrader.converters import Autograde

from ..course.folder import Course
from ..grading.grade import grade_class
from ..grading.paper import open_paper
from ..grading.pool import local_pool
from ..record.lock import locked
from ..run.guards import launcher_for
from ..run.launcher import Launcher


class Sanitize(Preprocessor):
    """In the place of nbgrader's sanitizers, which answers found by name do not need."""

    enabled = True
    replaces = "sanitize_preprocessors"

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        course = Course.open(Path(self.config.CourseDirectory.get("root", ".")))
        facts = resources["nbgrader"]
        if facts["assignment"] in course.assignments:
            return self.ours(course, facts["assignment"], facts["student"]), resources
        # The settings replace nbgrader's own chain, which its assignments still need.
        for step in Autograde.class_traits()[self.replaces].default():
            nb, resources = step(parent=self.parent)(nb, resources)
        return nb, resources

    def ours(self, course: Course, assignment: str, student: str) -> Any:
        # Grading reads submitted/ itself, and nbconvert would reject a notebook that is invalid.
        return nbformat.v4.new_notebook()


class Grade(Sanitize):
    """In the place of nbgrader's kernel, scoring and late penalty."""

    replaces = "autograde_preprocessors"

    def ours(self, course: Course, assignment: str, student: str) -> Any:
        paper = open_paper(course, assignment)
        with locked(course):
            grade_class(course, paper, local_pool(paper, _launcher(course.root), 1), only=student)
        return nbformat.read(
            course.work("autograded", student, assignment) / f"{assignment}.ipynb", 4
        )


@cache
def _launcher(root: Path) -> Launcher:
    launcher = launcher_for(Course.open(root))
    atexit.register(launcher.close)
    return launcher
