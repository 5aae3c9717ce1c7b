"""A number that a student copies from a wrong result of their own is not charged again."""

import pytest

from residuo.judge.disclosure import disclosed
from residuo.judge.results import Status
from tests.solved.homework import Homework, course_with

SOLVED = """\
heights = [10.5, 16.25, -1, 12.75, 7.5]
---
:Put the heights that are above zero in `clean`.
---
# exercise: clean
clean = [height for height in heights if height > 0]
---
:Put their mean in `mean`.
---
# exercise: mean
mean = sum(clean) / len(clean)
"""
UNCLEANED = "clean = list(heights)"
SHOWN = "print(sum(clean) / len(clean))\n"


@pytest.mark.slow
def test_it_needs_review_only_if_it_was_shown_and_an_earlier_answer_is_wrong(tmp_path, launcher):
    homework = Homework(course_with(tmp_path, SOLVED), launcher)
    copied = homework.grade(clean=UNCLEANED, mean=f"{SHOWN}mean = 9.2")
    mean = copied.exercises[1]
    assert (mean.status, mean.score, mean.follows_from) == (Status.MANUAL, None, ("clean",))
    assert "11.75" not in repr(disclosed(copied))
    assert homework.grade(clean=UNCLEANED, mean=f"{SHOWN}mean = 4.4").exercises[1].score == 0
    assert homework.grade(mean="print(9.2)\nmean = 9.2").exercises[1].score == 0
