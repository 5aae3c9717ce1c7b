"""What a whole run tells a student about wrong answers to a teacher's own notebook."""

import pytest

from residuo.judge.disclosure import disclosed
from tests.courses import by_id, said
from tests.solved.homework import Homework, course_with, sales

NOTEBOOK = """\
import matplotlib.pyplot as plt
import pandas as pd
from scipy import stats

df = pd.read_csv("sales.csv").dropna()
---
:Do expensive days sell less? Put the p-value of Welch's test in `p`.
---
# exercise: welch answer=p
dear, cheap = df[df.price > 5].units, df[df.price <= 5].units
p = stats.ttest_ind(dear, cheap, equal_var=False, alternative="less").pvalue
---
:Put the number of days that did not have the highest price in `days`.
---
# exercise: days answer=days
days = len(df[df.price < df.price.max()])
---
:Draw units against price, for the shop in the east.
---
# exercise: east answer=figure
east = df[df.shop == "East"]
plt.scatter(east.price, east.units)
"""
TEST = "t, p = stats.ttest_ind(df[df.price > 5].units, df[df.price <= 5].units)"
PLOT = "plt.scatter(df['price'], df['units'])"


@pytest.fixture(scope="module")
def result(tmp_path_factory, launcher):
    course = course_with(tmp_path_factory.mktemp("hw") / "course", NOTEBOOK, {"sales.csv": sales()})
    return Homework(course, launcher).grade(welch=TEST, days="days = len(df)", east=PLOT)


def test_two_differences_are_both_told_with_their_line(result):
    verdict = by_id(result)["welch"]
    told = said(verdict.message)
    assert (verdict.line, verdict.score) == (TEST, 0)
    assert "two-sided" in told and "same variance" in told and "alternative='less'" in told


def test_the_solution_is_not_given_away_before_publication(result):
    told = said(by_id(disclosed(result))["welch"].message)
    assert "two-sided" in told
    assert not any(word in told for word in ("less", "equal_var", "solution"))


def test_a_plot_gets_its_line(result):
    verdict = by_id(result)["east"]
    assert verdict.line == PLOT and "uses all the rows" in said(verdict.message)


def test_subtracting_one_from_a_count_is_not_offered_as_its_repair(result):
    verdict = by_id(result)["days"]
    assert verdict.score == 0 and "small change" not in said(verdict.message)
