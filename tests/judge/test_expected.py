"""After publication a wrong value stands beside the right one, and before it never does."""

import pytest

from residuo.judge.disclosure import disclosed
from residuo.pages.feedback import render_feedback
from residuo.store.student_grades import StudentGrade
from tests.courses import by_id, said
from tests.solved.homework import Homework, course_with

pytestmark = pytest.mark.slow

SOLVED = """\
import numpy as np
import pandas as pd

df = pd.DataFrame({"x": np.arange(30) * 1.37, "shop": ["north", "south", "east"] * 10})
---
:Store the mean of x in `mean`.
---
# exercise: mean
mean = df.x.mean()
---
:Store three times that in `triple`.
---
# exercise: triple
triple = 3 * mean
---
:Store x plus one in `shifted`.
---
# exercise: shifted
shifted = df.x + 1
---
:Show the total of x for each shop.
---
# exercise: totals
df.groupby("shop").x.sum()
---
:Store the smallest and the largest x in `low` and `high`.
---
# exercise: range
low, high = df.x.min(), df.x.max()
---
:Which one resists outliers? Store its letter in `pick`.

a) The mean
b) The median
---
# exercise: pick options=a,b
pick = "b"
"""
WRONG = {
    "mean": "mean = df.x.mean() + 1",
    "triple": "triple = 4 * mean",
    "shifted": "shifted = df.x + 1\nshifted[15] = 0",
    "totals": "df.groupby('shop').x.max()",
    "range": "# not yet",
    "pick": "pick = 'a'",
}


@pytest.fixture(scope="module")
def homework(tmp_path_factory, launcher):
    return Homework(course_with(tmp_path_factory.mktemp("expected"), SOLVED), launcher)


def page(result):
    return render_feedback(StudentGrade.unrecorded("ana", result), "en")


def test_each_kind_of_wrong_answer_shows_the_right_one_but_only_after_publication(homework):
    result = homework.grade(**WRONG)
    sides = {id: (v.example.got, v.example.expected) for id, v in by_id(result).items()}
    assert sides["mean"] == ("20.865", "19.865")
    assert sides["triple"] == ("83.46", "59.595")
    assert "comes from your own `mean`" in said(by_id(result)["triple"].message)
    assert [side.split() for side in sides["shifted"]] == [["x", "15", "0"], ["x", "15", "21.55"]]
    assert "east" in sides["totals"][1] and "212.35" in sides["totals"][1]
    assert sides["range"] == ("—", "low: 0\nhigh: 39.73")
    assert sides["pick"] == ("'a': The mean", "'b': The median")
    secrets = "19.865", "59.595", "21.55", "212.35", "The median"
    assert all(secret in page(result) for secret in secrets)
    early = disclosed(result)
    assert not any(verdict.example for verdict in early.exercises)
    assert not any(secret in repr(early.exercises) + page(early) for secret in secrets)


def test_a_key_is_not_shown_to_an_answer_that_follows_and_is_marked_after_own_draws(homework):
    found = by_id(homework.grade(mean="mean = df.x.sample(7).mean() + 100"))
    assert found["mean"].example.expected == "≈ 19.865"
    assert found["triple"].score == 1 and found["triple"].example is None


def test_a_crashed_cell_is_named_before_publication_whichever_option_is_right(homework):
    crash = "mean = df.x.mean()\nimport os\nos._exit(1)"
    right, wrong = (
        disclosed(homework.grade(mean=crash, pick=f"pick = '{option}'\npick += 1")).notes
        for option in "ba"
    )
    assert right == wrong
    assert said(right[0]) == "Cell 3 failed. The code ended or crashed Python itself."
    assert "TypeError" in said(right[1])
