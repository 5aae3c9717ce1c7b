"""Making the demo's course, and taking each of its assignments from release to grades."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ...archives import write_zip
from ...atomic import write_atomically
from ...course.assignment import Assignment
from ...course.folder import CONFIG, Course
from ...course.scaffold import make_course
from ...errors import Faults
from ...grading.pool import local_pool
from ...grading.whole_class import grade_class
from ...integrations.submitted import TIMESTAMP
from ...judge.autograder import SuiteAutograder
from ...release.adopting import adopt
from ...release.bundle import write_release
from ...reports.export import Export, export, write_report
from ...sandbox.launcher import Launcher
from ...store.student_grades import StudentGrade
from ...sync.opening import current, open_term
from ...term import ROSTER
from .homework import HOMEWORK, homework_choices, write_homework
from .people import class_list
from .returning import return_grades
from .simulate import simulated_class
from .weeks import Week

EXAMPLE = "example"  # the folder of files with which a teacher can go through the steps herself
SHARE_LATE = 0.07


def make_demo_course(folder: Path, language: str, zone: str, size: int) -> Course:
    """The bundled course, with a roster."""
    course = make_course(folder, language, seed=1, timezone=zone)
    write_atomically(course.root / ROSTER, class_list(size, language))
    return course


def with_dates(course: Course, weeks: Sequence[Week]) -> Course:
    """Writes the due dates in its settings. Their assignments must all exist by now."""
    lines = ["", "# The demo's dates.", "c.Residuo.late_penalty_per_day = 0.1", "c.Residuo.due = {"]
    lines += [f'    "{week.name}": "{week.due:%Y-%m-%d %H:%M}",' for week in weeks]
    with (course.root / CONFIG).open("a", encoding="utf-8") as settings:
        settings.write("\n".join([*lines, "}", ""]))
    return Course.open(course.root)


def adopt_homework(course: Course, launcher: Launcher, jobs: int) -> None:
    """Makes an assignment of the plain notebook, as `residuo new --from` would."""
    notebook = write_homework(course.root / EXAMPLE, course.settings.language)
    if faults := adopt(course, HOMEWORK, notebook, launcher, jobs).proof.faults:
        raise Faults(faults)


def play(
    course: Course,
    week: Week,
    size: int,
    launcher: Launcher,
    jobs: int,
    progress: Callable[[int, int], None],
    is_published: bool,
) -> list[StudentGrade]:
    """Releases the assignment, grades what the class submits, and writes its reports."""
    name = week.name
    autograder = SuiteAutograder(course, name)
    notebooks = _notebooks(autograder.assignment, week, size)
    for student, content in notebooks.items():
        _submit(course, week, student, content)
    if name == HOMEWORK:
        _write_example_class(course, notebooks, size)
    with open_term(course) as term:
        write_release(term, autograder)
        records, pool = current(term, name), local_pool(autograder, launcher, jobs)
        grades = grade_class(term, records, autograder, pool, progress=progress).student_grades
        if is_published:
            grades = return_grades(term, records, grades)
        export(term, name, Export(course.root / "reports" / f"{name}.csv"))
        write_report(term, grades)
    return grades


def _notebooks(assignment: Assignment, week: Week, size: int) -> dict[str, bytes]:
    """By student. The first of the class is the last to submit, so that a visitor can be her."""
    choices = homework_choices(assignment) if week.name == HOMEWORK else None
    notebooks = list(simulated_class(assignment, size, choices, some_damaged=False))
    return dict(notebooks[-math.ceil(size * week.share_submitted) :])


def _submit(course: Course, week: Week, student: str, notebook: bytes) -> None:
    rng, now = random.Random(f"{week.name} {student}"), datetime.now(UTC)
    is_late = week.due < now and rng.random() < SHARE_LATE
    gap = timedelta(minutes=rng.randrange(5, 2 * 24 * 60))
    moment = week.due + gap if is_late else min(week.due, now) - gap
    folder = course.work("submitted", student, week.name)
    write_atomically(folder / f"{week.name}.ipynb", notebook)
    write_atomically(folder / TIMESTAMP, f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC".encode())


def _write_example_class(course: Course, notebooks: Mapping[str, bytes], size: int) -> None:
    folder = course.root / EXAMPLE
    write_atomically(folder / "class.csv", class_list(size, course.settings.language))
    with (folder / "submissions.zip").open("wb") as file:
        write_zip(file, {f"{student}.ipynb": content for student, content in notebooks.items()})
