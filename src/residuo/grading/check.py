"""Grading notebooks without recording anything."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ..course.folder import Course
from ..judge.autograder import open_autograder
from ..judge.reading import Submission, Unreadable, read_file
from ..judge.results import Result
from ..sandbox.launcher import Launcher
from .pool import local_pool


def check(
    course: Course,
    assignment: str,
    notebooks: Sequence[Path],
    launcher: Launcher,
    jobs: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Result]:
    pool = local_pool(open_autograder(course, assignment), launcher, jobs, pictures=False)
    submissions = map(_submission, [path.absolute() for path in notebooks])
    return pool.grade_in_order(submissions, lambda done: progress(done, len(notebooks)))


def _submission(path: Path) -> Submission:
    try:
        return {path.name: read_file(path)}
    except Unreadable as cause:
        return cause
