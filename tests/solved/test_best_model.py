"""A model is scored on data that students never get."""

import numpy as np
import pandas as pd
import pytest

from residuo.compare.problems import Problem
from residuo.course.solved.scoring import METRICS, Scale, usual_metric
from residuo.judge.disclosure import disclosed
from residuo.messages import wording
from residuo.release.verify.proof import verify
from tests.simulated import write
from tests.solved.homework import Homework, course_with

BEST = """\
import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
houses = pd.read_csv("train.csv")
---
:Put the best model of `price` that you can build in `best`.
---
# exercise: best points=10 hidden=test.csv target=price
best = LinearRegression()
best.fit(houses[["area", "age"]], houses.price)
"""


def houses(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"area": rng.uniform(40, 200, 60), "age": rng.uniform(0, 80, 60)})
    table["price"] = 2 * table.area - 2 * table.age + rng.normal(0, 5, 60)
    return table.round(1).to_csv(index=False)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("best") / "course"
    course = course_with(root, BEST, {"train.csv": houses(1)})
    write(root / "assignments/hw/test.csv", houses(2))
    copy = root / "assignments/hw/hw.ipynb"
    copy.write_text(copy.read_text().replace('"files":', '"test_data": ["test.csv"], "files":'))
    return course


@pytest.fixture(scope="module")
def homework(course, launcher):
    return Homework(course, launcher)


@pytest.mark.parametrize(
    "answer",
    [
        "import statsmodels.formula.api as smf\nbest = smf.ols('price ~ area + age', houses).fit()",
        "def best(table):\n    return 2 * (table.area - table.age)",
    ],
)
def test_any_model_or_function_that_comes_near_earns_full_marks(homework, answer):
    assert homework.grade(best=answer).score == 10


def test_a_weaker_model_earns_a_share_and_sees_no_hidden_row(homework):
    result = homework.grade(best="best = LinearRegression().fit(houses[['area']], houses.price)")
    [verdict], [seen] = result.exercises, disclosed(result).exercises
    assert 3 < verdict.score < 8 and verdict.example is None
    assert [phrase.code for phrase in verdict.message] == ["model.score"]
    assert "RMSE" in wording("en")(verdict.message)
    assert not any(phrase.details for phrase in seen.message)


@pytest.mark.slow
def test_a_model_of_columns_that_the_student_prepared_needs_review(homework):
    answer = "best = LinearRegression().fit(houses[['area', 'age']] / 100, houses.price)"
    assert homework.grade(best=answer).exercises[0].status == "manual"
    answer = "best = LinearRegression().fit(houses[['area']].add_prefix('m_'), houses.price)"
    assert homework.grade(best=answer).exercises[0].status == "manual"


@pytest.mark.slow
def test_the_targets_are_out_of_the_students_reach(homework):
    answer = "def best(table):\n    return pd.read_csv('test.csv').price[: len(table)]"
    assert not homework.grade(best=answer).score


@pytest.mark.slow
def test_the_notebook_verifies(course, launcher):
    assert verify(course, "hw", launcher, 1, seeds=2, strength=True).faults == ()


def test_classes_are_scored_between_the_commonest_and_the_teachers():
    targets = pd.Series([0] * 12 + [1] * 8)
    assert usual_metric(targets, targets) is METRICS["accuracy"]
    scale = Scale(METRICS["accuracy"], targets, targets)
    scale.check(targets * 0.6 + 0.2, targets.to_frame())  # probabilities
    for predictions, credit in ([0] * 20, 0), ([0] * 16 + [1] * 4, 0.56), ([0] * 19, 0):
        with pytest.raises(Problem) as refusal:
            scale.check(predictions, targets.to_frame())
        assert refusal.value.credit == credit
