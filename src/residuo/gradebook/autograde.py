"""Preprocessors that make plain `nbgrader autograde` hand our assignments to Residuo."""

import atexit
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.preprocessors import Preprocessor
from nbgrader.converters import Autograde

from ..course.confinement import launcher_for
from ..course.folder import Course
from ..grading.pool import local_pool
from ..grading.whole_class import grade_class
from ..judge.autograder import open_autograder
from ..sandbox.launcher import Launcher
from ..sync.opening import current, open_term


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
        autograder = open_autograder(course, assignment)
        pool = local_pool(autograder, _launcher(course.root), 1)
        with open_term(course) as term:
            grade_class(term, current(term, assignment), autograder, pool, only=student)
        # A group's work is shown under each member, and not under the group's own folder.
        shown = course.work("autograded", student, assignment) / f"{assignment}.ipynb"
        return nbformat.read(shown, 4) if shown.exists() else nbformat.v4.new_notebook()


@cache
def _launcher(root: Path) -> Launcher:
    launcher = launcher_for(Course.open(root))
    atexit.register(launcher.close)
    return launcher
