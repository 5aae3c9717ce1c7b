"""In a large sample another method comes as near to the expected value as a rounding does."""

import pytest

from tests.courses import by_id, said
from tests.solved.homework import Homework, course_with

NOTEBOOK = """\
import numpy as np
import pandas as pd
from scipy import stats

x = pd.Series(np.random.default_rng(1).normal(50, 10, 1500))
---
:Put the sample standard deviation of `x` in `sd`.
---
# exercise: sd
sd = x.std()
---
:Put the lower limit of the 95% t interval for the mean in `low`.
---
# exercise: low
low = x.mean() - stats.t.ppf(0.975, len(x) - 1) * sd / np.sqrt(len(x))
"""


@pytest.fixture(scope="module")
def homework(tmp_path_factory, launcher):
    return Homework(course_with(tmp_path_factory.mktemp("near") / "course", NOTEBOOK), launcher)


def test_dividing_by_n_is_charged_once(homework):
    verdicts = by_id(homework.grade(sd="sd = np.std(x)"))
    assert (verdicts["sd"].score, verdicts["low"].score) == (0, 1)
    assert "dividing by n" in said(verdicts["sd"].message)


def test_another_confidence_level_needs_review(homework):
    code = "low = x.mean() - stats.t.ppf(0.97, len(x) - 1) * sd / np.sqrt(len(x))"
    verdict = by_id(homework.grade(low=code))["low"]
    assert verdict.score is None
    assert "`q=0.97`" in said(verdict.message)


def test_rounding_on_the_way_passes(homework):
    code = "low = round(x.mean(), 2) - 1.96 * sd / np.sqrt(len(x))"
    assert homework.grade(sd="sd = round(x.std(), 2)", low=code).score == 2


def test_a_formatted_number_passes(homework):
    assert by_id(homework.grade(sd="sd = f'{x.std():.3f}'"))["sd"].score == 1
