"""An answer that never ends was attempted, whether or not it got as far as its name."""

import pytest

from residuo.judge.results import Status
from tests.solved.homework import Homework, course_with

SOLVED = """\
values = [3, 8, 5, 13]
---
:Put the sum of the values in `total`.
---
# exercise: total
total = sum(values)
---
:Write `spread(numbers)`, the largest less the smallest.
---
# exercise: spread
def spread(numbers):
    return max(numbers) - min(numbers)
---
spread(values), spread([1, 9, 4])
"""
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def homework(tmp_path_factory, launcher):
    course = course_with(tmp_path_factory.mktemp("endless"), SOLVED)
    return Homework(course.with_timeout(1), launcher)


def test_an_endless_loop_times_out_in_its_own_exercise_only(homework):
    total, spread = homework.grade(total="while True: pass", spread="").exercises
    assert (total.status, total.score, spread.status) == (Status.TIMEOUT, 0, Status.NOT_ATTEMPTED)
    total, spread = homework.grade(spread="while True: pass").exercises
    assert (total.status, spread.status, spread.score) == (Status.PASSED, Status.TIMEOUT, 0)
