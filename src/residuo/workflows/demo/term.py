"""Taking one assignment through release, hand-in, grading, export and report."""

from collections.abc import Callable

from ...atomic import write_atomically
from ...course.folder import Course
from ...judge.autograder import SuiteAutograder
from ...sandbox.launcher import Launcher
from ...store.standings import Standing
from ..export import Export, export, write_report
from ..grade import grade_class
from ..keeping import current, open_term
from ..pool import local_pool
from ..release.bundle import write_release
from .simulate import simulated_class


def play(
    course: Course,
    name: str,
    size: int,
    launcher: Launcher,
    jobs: int,
    progress: Callable[[int, int], None],
) -> list[Standing]:
    autograder = SuiteAutograder(course, name)
    for student, content in simulated_class(autograder.assignment, size):
        write_atomically(course.work("submitted", student, name) / f"{name}.ipynb", content)
    with open_term(course) as term:
        write_release(term, autograder)
        pool = local_pool(autograder, launcher, jobs)
        standings = grade_class(
            term, current(term, name), autograder, pool, progress=progress
        ).standings
        export(term, name, Export(course.root / "reports" / f"{name}.csv"))
        write_report(term, standings)
    return standings
