"""Taking one assignment through release, submission, grading, export and report."""

from collections.abc import Callable

from ...atomic import write_atomically
from ...course.folder import Course
from ...grading.pool import local_pool
from ...grading.whole_class import grade_class
from ...judge.autograder import SuiteAutograder
from ...release.bundle import write_release
from ...reports.export import Export, export, write_report
from ...sandbox.launcher import Launcher
from ...store.student_grades import StudentGrade
from ...sync.opening import current, open_term
from .simulate import simulated_class


def play(
    course: Course,
    name: str,
    size: int,
    launcher: Launcher,
    jobs: int,
    progress: Callable[[int, int], None],
) -> list[StudentGrade]:
    autograder = SuiteAutograder(course, name)
    for student, content in simulated_class(autograder.assignment, size):
        write_atomically(course.work("submitted", student, name) / f"{name}.ipynb", content)
    with open_term(course) as term:
        write_release(term, autograder)
        pool = local_pool(autograder, launcher, jobs)
        student_grades = grade_class(
            term, current(term, name), autograder, pool, progress=progress
        ).student_grades
        export(term, name, Export(course.root / "reports" / f"{name}.csv"))
        write_report(term, student_grades)
    return student_grades
