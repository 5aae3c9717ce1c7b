from tests.courses import by_id
from tests.solved.homework import Homework, course_with

CENTRING = """\
:# Centring
---
import numpy as np
values = np.array([3.0, 1.0, 4.0, 1.5, 9.0, 2.6])
---
:Write `centre(v)`, which centres `v` in place and returns its former mean.
---
# exercise: centre
def centre(v):
    mean = v.mean()
    v -= mean
    return mean
---
centre(values)
---
:Put the largest of `values` in `largest`.
---
# exercise: largest
largest = values.max()
"""


def test_an_answer_that_fails_to_change_its_argument_costs_no_later_one(tmp_path, launcher):
    homework = Homework(course_with(tmp_path / "course", CENTRING), launcher)
    found = by_id(homework.grade(centre="def centre(v):\n    return np.median(v)"))
    assert (found["centre"].score, found["largest"].follows_from) == (0, ("centre",))
    assert found["largest"].status == "passed"
