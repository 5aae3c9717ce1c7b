"""Before publication, a right and a wrong yes or no look the same."""

from dataclasses import replace

import pytest

from residuo.judge.disclosure import disclosed
from residuo.judge.results import Status
from residuo.release.selfcheck import pack_self_check
from tests.solved.homework import Homework, course_with

SOLVED = """\
import numpy as np
v = np.arange(40.0) ** 1.5
---
:Put the mean in `mean`.
---
# exercise: mean
mean = v.mean()
---
:Put in `large` whether it is over the limit.
---
# exercise: large
large = mean > LIMIT
---
:Put the cost in `cost`.
---
# exercise: cost
cost = mean * (2 if large else 3)
---
:Show whether the median is over the limit.
---
# exercise: shown
np.median(v) > LIMIT
---
:Print whether the deviation is over the limit.
---
# exercise: printed
print("Over it:", v.std() > LIMIT)
---
:Write `decide()`, which gives your decision.
---
# exercise: decide
def decide():
    return "reject" if mean > LIMIT else "do not reject"
---
decide()
---
:Put in `mask` which values are over 50.
---
# exercise: mask
mask = v > 50
---
:Write `is_even(n)`.
---
# exercise: even
def is_even(n):
    return n % 2 == 0
---
is_even(2), is_even(3), is_even(8), is_even(11)
"""


@pytest.mark.slow
def test_nothing_that_a_student_sees_depends_on_the_right_answer(tmp_path, launcher):
    answers = {
        "large": "large = mean > 1",
        "shown": "np.median(v) > 1",
        "printed": "print('Over:', v.std() > 1)",
        "decide": "def decide():\n    return 'reject' if mean > 1 else 'do not reject'",
    }
    seen, scores, self_checks = [], [], set()
    for limit in "10", "1000":
        homework = Homework(course_with(tmp_path / limit, SOLVED.replace("LIMIT", limit)), launcher)
        result = homework.grade(**answers)
        scores.append(result.score)
        seen.append(replace(disclosed(result), cells=()))
        self_checks.add(pack_self_check(homework.notebook_grader))
    assert scores == [8, 4]
    assert seen[0] == seen[1]
    assert len(self_checks) == 1
    shown = [each.id for each in seen[0].exercises if each.status is not Status.WITHHELD]
    assert shown == ["mean", "mask", "even"]
    assert not any("large" in cell for cell in homework.notebook_grader.solutions["mask"].setup)


@pytest.mark.slow
@pytest.mark.parametrize("shows", ["print({!r})", "{!r}", "picked = {!r}\npicked"])
def test_an_option_that_is_only_shown_is_never_judged_in_public(tmp_path, launcher, shows):
    task = ":Which is robust? Show its letter.\n\na) The mean\n\nb) The median\n\nc) The range"
    solved = f"import numpy as np\n---\n{task}\n---\n# exercise: which\n{shows.format('b')}\n"
    homework = Homework(course_with(tmp_path, solved), launcher)
    right, wrong = (homework.grade(which=shows.format(letter)) for letter in "ba")
    assert right.exercises[0].score != 0 and wrong.exercises[0].score != 1
    [of_right], [of_wrong] = disclosed(right).exercises, disclosed(wrong).exercises
    assert (of_right.status, of_right.score) == (of_wrong.status, of_wrong.score)
