"""An assignment ready for grading, whether it has a Residuo suite or nbgrader's test cells."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

from ..course.assignment import load_assignment
from ..course.folder import Course
from ..course.notebooks import as_bytes, notebook
from ..errors import UsageError
from ..intake.notebook import Unreadable
from ..judge.examiner import Examiner
from ..judge.wording import Wording
from ..record.autograded import autograded_notebook
from ..results import Result, State, Status
from ..run.launcher import Launcher, LaunchError

Notebooks = dict[str, dict[str, Any]]  # in nbgrader's format, by name


@dataclass(frozen=True)
class Graded:
    result: Result
    autograded: dict[str, bytes]  # by file name


class Paper(Protocol):
    say: Wording
    digest: str
    blank: Result

    def sources(self) -> Notebooks: ...

    def examine(
        self, launcher: Launcher, student: str, files: Mapping[str, bytes], pictures: bool
    ) -> tuple[Result, Notebooks]: ...


class SuitePaper:
    def __init__(self, course: Course, name: str) -> None:
        self.examiner = Examiner(course, load_assignment(course, name))
        self.assignment, self.say = self.examiner.assignment, self.examiner.say
        self.digest, self.blank = self.assignment.digest, self.examiner.blank
        for file, content in self.assignment.files.items():
            released = course.stage("release") / name / file
            if released.is_file() and released.read_bytes() != content:
                raise UsageError(
                    f"The course's {file} is not the one released with {name}. Put that one back "
                    f"with `residuo data`, or run `residuo release {name}` to grade with this one."
                )

    def sources(self) -> Notebooks:
        return {self.assignment.name: notebook(self.assignment)}

    def examine(
        self, launcher: Launcher, student: str, files: Mapping[str, bytes], pictures: bool
    ) -> tuple[Result, Notebooks]:
        [content] = files.values()
        result = self.examiner.examine(launcher, student, content, pictures)
        return result, {self.assignment.name: autograded_notebook(result)}


def open_paper(course: Course, name: str) -> Paper:
    if name in course.assignments:
        return SuitePaper(course, name)
    course.require(name)
    from ..classic.paper import ClassicPaper

    return ClassicPaper(course, name)


def grade_one(
    paper: Paper,
    launcher: Launcher,
    student: str,
    handin: Mapping[str, bytes] | Unreadable,
    pictures: bool = True,
) -> Graded:
    """Whatever goes wrong with one hand-in leaves it waiting for a person, and costs no other."""
    try:
        if isinstance(handin, Unreadable):
            raise handin
        result, notebooks = paper.examine(launcher, student, handin, pictures)
    except LaunchError:
        raise
    except Exception as error:
        if isinstance(error, Unreadable):
            state, status = State.UNREADABLE, Status.MANUAL
            note = paper.say(f"unreadable-{error.code}", **error.details)
        else:
            state, status = State.NEEDS_REVIEW, Status.GRADER_ERROR
            note = paper.say("grader-error", cause=repr(error)[:200])
        held = tuple(
            replace(v, status=status, score=None, message=note) for v in paper.blank.exercises
        )
        result = replace(paper.blank, student=student, status=state, exercises=held, notes=(note,))
        notebooks = paper.sources()
    return Graded(result, {f"{name}.ipynb": as_bytes(made) for name, made in notebooks.items()})
