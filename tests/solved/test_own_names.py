"""Students name their columns and their working as they like."""

import pytest

from tests.courses import by_id, lost
from tests.solved.homework import Homework, course_with

NOTEBOOK = """\
import pandas as pd

raw = pd.DataFrame({"g": [*"aaabbbb"], "v": [1.5, 2.25, 9.0, 4.0, 4.5, 30.0, None]})
---
:Put the number of complete rows in `n`.
---
# exercise: count answer=n
complete = raw.dropna()
n = len(complete)
---
:Put those with `v` under 20 in `clean`.
---
# exercise: clean
clean = complete[complete.v < 20]
---
:Put the mean, median and variance of `v` in each group in `summary`.
---
# exercise: summary
summary = clean.groupby("g").v.agg(["mean", "median", "var"])
---
:Put each group's greatest and least `v` in the columns `high` and `low` of `ends`.
---
# exercise: ends
ends = clean.groupby("g").v.agg(high="max", low="min")
"""
BY_GROUP = "summary = clean.groupby('g').v.agg(**{})"


@pytest.fixture(scope="module")
def homework(tmp_path_factory, launcher):
    return Homework(course_with(tmp_path_factory.mktemp("own") / "course", NOTEBOOK), launcher)


@pytest.mark.parametrize(
    ("code", "score"),
    [
        (BY_GROUP.format({"Spread": "var", "Mean of v": "mean", "Middle": "median"}), 1),
        ("summary = clean.groupby('g').agg({'v': ['var', 'mean', 'median']})", 1),
        (BY_GROUP.format({"Mean of v": "median", "Median of v": "mean", "Spread": "var"}), 0),
        (BY_GROUP.format({"Average": "mean", "Middle": "median", "Spread": "std"}), 0),
        (BY_GROUP.format({"avg": "var", "Middle": "median", "variance": "mean"}), 0),
        (BY_GROUP.format({"promedio": "median", "mediana": "mean", "Spread": "var"}), 0),
        (BY_GROUP.format({"avg": "mean", "mid": "median", "s2": "var"}) + ".reset_index()", 1),
        (BY_GROUP.format({"mean": "mean", "mid": "median", "s2": "var"}) + ".reset_index()", 1),
    ],
)
def test_columns_that_the_task_only_describes_go_by_their_values(homework, code, score):
    assert by_id(homework.grade(summary=code))["summary"].score == score


def test_columns_that_the_task_names_must_have_those_names(homework):
    assert lost(homework.grade(ends="ends = clean.groupby('g').v.agg(['max', 'min'])")) == {
        "ends": 1
    }


def test_working_that_a_right_answer_vouches_for_sends_nothing_to_review(homework):
    result = homework.grade(
        count="mine = raw.dropna()\nn = mine.size",
        clean="clean = mine[mine.v < 20]",
        summary="summary = mine.groupby('g').v.sum()",
    )
    assert lost(result) == {"count": 1, "summary": 1}


def test_another_name_for_a_wrong_answer_is_replaced_with_it(homework):
    result = homework.grade(
        clean="mine = complete[complete.v < 5]\nclean = mine",
        summary="summary = mine.groupby('g').v.agg(['mean', 'median', 'var'])",
        ends="ends = mine.groupby('g').v.agg(high='sum', low='size')",
    )
    assert lost(result) == {"clean": 1, "ends": 1}


REUSED = """\
import numpy as np

v = np.array([3.0, 8.0, 4.0, 17.0, 9.5, 1.0, 2.0])
X = v[:2]
---
# exercise: middle
middle = np.median(v)
---
# exercise: top
top = v.max()
---
# exercise: start
start = (v[:3] ** 2).sum()
"""


def test_a_reused_name_of_the_handouts_is_not_put_back_with_its_data(tmp_path, launcher):
    homework = Homework(course_with(tmp_path / "course", REUSED), launcher)
    result = homework.grade(
        middle="v.sort()\nmiddle = v[3]", top="X = v[:3]\ntop = v[-1:].max()", start="start = X @ X"
    )
    assert by_id(result)["start"].status == "passed"


def test_a_shared_helper_is_charged_once_after_an_earlier_mistake_too(homework):
    result = homework.grade(
        count="complete = raw.dropna()\nn = len(complete)\n"
        "def groups(t): return t[1:].groupby('g').v",
        clean="clean = complete[complete.v < 5]",
        summary="summary = groups(clean).agg(['mean', 'median', 'var'])",
        ends="ends = groups(clean).agg(high='max', low='min')",
    )
    assert [verdict.score for verdict in result.exercises] == [1, 0, 0, None]
