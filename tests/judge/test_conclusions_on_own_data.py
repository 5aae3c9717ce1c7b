"""A typed yes or no, and a change to the code that makes a student's own data."""

import pytest

from residuo.judge.disclosure import disclosed
from residuo.judge.results import Status
from residuo.messages import wording
from tests.judge.test_changed_given_code import grade, scores
from tests.solved.homework import Homework, course_with, sales

SOLVED = """\
import pandas as pd
df = pd.read_csv("sales.csv")
---
# per-student: number
number = 0
sample = df.sample(40, random_state=number)
---
:Show the mean price.
---
# exercise: mean any_name
mean = sample.price.mean()
---
:Show how far the highest price is above it.
---
# exercise: gap any_name
sample.price.max() - mean
---
:Set `dear` to True or False: is the mean over 10?
---
# exercise: dear any_name
dear = mean > 10
"""
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def homework(tmp_path_factory, launcher):
    course = course_with(tmp_path_factory.mktemp("own"), SOLVED, {"sales.csv": sales()})
    return Homework(course, launcher)


def test_a_yes_or_a_no_may_be_typed_but_not_both(homework):
    assert scores(grade(homework, dear="dear = False")) == [1, 1, 1]
    assert scores(grade(homework, dear="one = True\nother = False")) == [1, 1, None]


def test_a_wrong_one_is_shown_as_it_was_typed(homework):
    dear = grade(homework, dear="dear = True").exercises[-1]
    assert (dear.score, dear.example.got, dear.example.expected) == (0, "dear: True", "dear: False")


def test_one_that_is_read_off_a_wrong_result_is_not_charged(homework):
    for code in "dear = True", "print(mean)\ndear = True":
        dear = grade(homework, mean="mean = sample.units.mean()", dear=code).exercises[-1]
        assert (dear.status, dear.follows_from) == (Status.MANUAL, ("mean",))


def test_nor_is_a_choice_that_is_read_off_a_wrong_result(tmp_path, launcher):
    level = "level options=low,fair,high\nlevel = 'high' if mean > 10 else 'low'"
    solved = f"{SOLVED}---\n:Set `level` by the mean.\n---\n# exercise: {level}"
    homework = Homework(course_with(tmp_path, solved, {"sales.csv": sales()}), launcher)
    assert scores(grade(homework, level="level = 'high'"))[-1] == 0
    misled = grade(homework, mean="mean = sample.units.mean()", level="level = 'high'")
    level = misled.exercises[-1]
    assert (level.status, level.follows_from) == (Status.MANUAL, ("mean",))
    assert disclosed(misled).exercises[-1].status is Status.WITHHELD


def test_answers_on_other_data_go_to_review(homework):
    result = grade(homework, ("random_state=number", "random_state=20270101"))
    assert scores(result)[:2] == [None, None]
    assert "random_state=20270101" in wording("en")(result.exercises[1].message)
