"""Telling a teacher, after a change on the site, whose grades it has moved."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..marking.grade_moves import Grades, moved_grades
from ..server.task_runner import Outcome, Task
from ..term import Remark
from . import task_pages
from .context import service

KIND = "moves"


@contextmanager
def reporting_moves() -> Iterator[Task]:
    """The task lists each grade that the block moves, on a page whose address names it.

    Every assignment is compared, since slip days and the time zone reach from one to another.
    """
    task, before = task_pages.begin(KIND), _all_grades()
    yield task
    service.course_state.refresh()
    if lines := moved_grades(before, _all_grades()):
        service.task_runner.report(task, Outcome(remarks=tuple(map(Remark, lines))))


def reported_moves() -> list[Task]:
    """For the page's `outcomes`."""
    task = task_pages.asked_for(KIND)
    return [task] if task else []


def _all_grades() -> Grades:
    return {each.name: each.student_grades for each in service.course_state.grade_caches()}
