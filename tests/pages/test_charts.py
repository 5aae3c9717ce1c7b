from dataclasses import replace

import pytest

from residuo.judge.results import Status
from residuo.pages.charts import histogram, pass_rates
from residuo.store.scores import Score

from .simulated import student_grade, verdict


@pytest.mark.parametrize(
    ("points", "out_of", "edges"),
    [
        (0, 20, (0, 2)),
        (2, 20, (2, 4)),
        (20, 20, (18, 20)),
        (0.3, 1, (0.3, 0.4)),
        (23, 20, (22.5, 25)),
        (0, 0, (0, 0.1)),
    ],
)
def test_a_score_falls_in_one_bin(points, out_of, edges):
    bins = histogram([student_grade(Score(replace(verdict(), max_score=out_of), points))])
    assert [(bin.low, bin.high) for bin in bins if bin.total] == [pytest.approx(edges)]


def test_answers_that_wait_do_not_lower_the_pass_rate():
    [bar] = pass_rates(
        [student_grade(verdict(status)) for status in Status if status != "withheld"]
    )
    assert (bar.counts[Status.PASSED], bar.judged, bar.total) == (1, 6, 8)
