"""Taking one assignment through release, hand-in, grading, export and report."""

from collections.abc import Callable

from ..atomic import write_atomically
from ..course.folder import Course
from ..export.tables import write_scores
from ..grading.grade import grade_class
from ..grading.outputs import write_report
from ..grading.paper import SuitePaper
from ..grading.pool import local_pool
from ..release.bundle import write_release
from ..results import Standing
from ..run.launcher import Launcher
from .simulate import simulated_class


def play(
    course: Course,
    name: str,
    size: int,
    launcher: Launcher,
    jobs: int,
    progress: Callable[[int, int], None],
) -> list[Standing]:
    paper = SuitePaper(course, name)
    write_release(course, paper.examiner)
    for student, content in simulated_class(paper.assignment, size):
        write_atomically(course.work("submitted", student, name) / f"{name}.ipynb", content)
    run = grade_class(course, paper, local_pool(paper, launcher, jobs), progress=progress)
    write_scores(course.root / "reports" / f"{name}.csv", run.standings)
    write_report(course, name, run.standings)
    return run.standings
