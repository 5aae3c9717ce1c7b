"""Telling a teacher, after a change on the site, whose grades it has moved."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..marking.grade_moves import Grades, moved_grades
from ..server.task_runner import Outcome, Task
from ..term import Remark
from .context import service


@contextmanager
def reporting_moves(task: Task) -> Iterator[list[str]]:
    """Gives the task its outcome: the lines that the block adds, and then each grade that moved.

    Every assignment is compared, since slip days and the time zone reach from one to another.
    """
    before = _all_grades()
    lines: list[str] = []
    yield lines
    service.course_state.refresh()
    lines += moved_grades(before, _all_grades())
    service.task_runner.report(task, Outcome(remarks=tuple(map(Remark, lines))))


def _all_grades() -> Grades:
    return {each.name: each.student_grades for each in service.course_state.grade_caches()}
