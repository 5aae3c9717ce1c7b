"""Grading notebooks without recording anything."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ..course.folder import Course
from ..intake.notebook import Unreadable, read_file
from ..results import Result
from ..run.launcher import Launcher
from .handins import Handin
from .paper import open_paper
from .pool import local_pool


def check(
    course: Course,
    assignment: str,
    notebooks: Sequence[Path],
    launcher: Launcher,
    jobs: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Result]:
    pool = local_pool(open_paper(course, assignment), launcher, jobs, pictures=False)
    results = {}
    for position, graded in pool.grade((path.stem, _handin(path)) for path in notebooks):
        results[position] = graded.result
        progress(len(results), len(notebooks))
    return [results[position] for position in sorted(results)]


def _handin(path: Path) -> Handin:
    try:
        return {path.name: read_file(path)}
    except Unreadable as cause:
        return cause
