"""An assignment ready for grading, whether it has a Residuo suite or nbgrader's test cells."""

import os
import shlex
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from ..contents import holds
from ..course.assignment import load_assignment
from ..course.editions import refuse_per_student
from ..course.folder import Course
from ..course.loader import FOLDERS
from ..course.notebooks import notebook
from ..errors import UsageError
from ..messages.staff import translate
from ..sandbox.launcher import Launcher, LaunchError
from .classic.autograder import ClassicAutograder
from .fingerprint import grader_digest, imported_by
from .guides import suite_guides
from .notebook_grader import NotebookGrader
from .projects.autograder import ProjectAutograder
from .reading import Submission, Unreadable
from .results import Guide, Result, State, Status


class Autograder(Protocol):
    """What the rest of Residuo needs of an assignment, whichever way it was written."""

    inputs: list[str]  # what `grader_digest` needs to know
    reach: list[Path]  # the files that its code may open
    digest: str
    imports: set[str]  # of the course's own code
    timeout: float
    blank: Result

    def sources(self) -> dict[str, dict[str, Any]]:
        """The notebooks that students get, in nbgrader's format, by name."""

    def guides(self) -> dict[str, Guide]:
        """By exercise."""

    def grade(self, launcher: Launcher, files: Mapping[str, bytes], pictures: bool) -> Result: ...


class SuiteAutograder:
    """The autograder of an assignment that is a suite or a solved notebook."""

    def __init__(self, course: Course, name: str) -> None:
        self.notebook_grader = NotebookGrader(course, load_assignment(course, name))
        self.assignment, self.blank = self.notebook_grader.assignment, self.notebook_grader.blank
        self.inputs, self.timeout = self.assignment.inputs, course.settings.timeout
        self.reach = self.notebook_grader.key_store.files
        self.digest = grader_digest(course, name, self.inputs)
        self.imports = imported_by(self.assignment.code.sources.values()) - set(FOLDERS)

    def require_released_data(self) -> None:
        name = self.assignment.name
        for file, content in self.assignment.files.items():
            released = self.notebook_grader.course.stage("release") / name / file
            if released.is_file() and not holds(released, content):
                root, own = self.assignment.code.root, self.assignment.data_file(file)
                copy = shlex.quote(os.path.relpath(released, root))
                raise UsageError(
                    translate(
                        "dataset.not_released",
                        file=own,
                        name=name,
                        quoted=shlex.quote(own),
                        copy=copy,
                    )
                )

    def sources(self) -> dict[str, dict[str, Any]]:
        return {self.assignment.name: notebook(self.assignment)}

    def guides(self) -> dict[str, Guide]:
        return suite_guides(self.assignment)

    def grade(self, launcher: Launcher, files: Mapping[str, bytes], pictures: bool) -> Result:
        [content] = files.values()
        return self.notebook_grader.grade(launcher, content, pictures)


OwnAutograder = SuiteAutograder | ProjectAutograder


def load_autograder(course: Course, name: str) -> Autograder:
    course.require(name)
    if name not in course.assignments:
        refuse_per_student(course, name)
        return ClassicAutograder(course, name)
    return own_autograder(course, name)


def own_autograder(course: Course, name: str) -> OwnAutograder:
    """Of one of `Course.assignments`, which Residuo itself releases."""
    if course.is_project(name):
        refuse_per_student(course, name)
        return ProjectAutograder(course, name)
    return SuiteAutograder(course, name)


def open_autograder(course: Course, name: str) -> Autograder:
    """Loads one to record grades with, which must have the data that students were given."""
    autograder = load_autograder(course, name)
    if isinstance(autograder, SuiteAutograder):
        autograder.require_released_data()
    return autograder


def grade_one(
    autograder: Autograder, launcher: Launcher, submission: Submission, pictures: bool = True
) -> Result:
    """Whatever goes wrong with one submission sends it to review, and costs no other."""
    try:
        if isinstance(submission, Unreadable):
            raise submission
        result = autograder.grade(launcher, submission, pictures)
        return replace(result, imports=tuple(sorted(autograder.imports.union(result.imports))))
    except LaunchError:
        raise
    except Unreadable as error:
        return autograder.blank.held(State.UNREADABLE, Status.MANUAL, error.message)
    except Exception as error:
        return autograder.blank.failed(error)
