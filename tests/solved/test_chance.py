"""Random answers are right within the spread of the solution's own runs."""

import pytest

from residuo.course.assignment import load_assignment
from residuo.course.solved.runner import SolutionRunner
from residuo.release.verify.proof import verify
from tests.courses import by_id, said
from tests.solved.homework import Homework, course_with

pytestmark = pytest.mark.slow

START = """\
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

made = np.random.default_rng(5)
df = pd.DataFrame({"x": made.normal(10, 2, 200), "kind": made.choice(["a", "b"], 200)})
df["y"] = 3 * df.x + made.normal(0, 4, 200)
v = df.y.to_numpy()
---
"""
NAMED = """\
:Put the means of bootstrap samples of `v` in `means`, and draw their histogram.
---
# exercise: means answer=means
means = np.random.choice(v, (2000, len(v))).mean(axis=1)
---
# exercise: histogram
plt.hist(means)
---
:Put the 95% percentile interval in `ends`.
---
# exercise: ends
ends = np.percentile(means, [2.5, 97.5])
---
:Put the bootstrap's standard error of the mean in `error`.
---
# exercise: error
error = np.random.default_rng(41).choice(v, (1000, len(v))).mean(axis=1).std()
---
:Keep a quarter of the rows for testing, in `X_train`, `X_test`, `y_train` and `y_test`.
---
# exercise: split
X_train, X_test, y_train, y_test = train_test_split(df[["x"]], df.y, test_size=0.25)
---
:Put a regression in `model`.
---
# exercise: model
model = LinearRegression().fit(X_train, y_train)
---
:Put its score on the test rows in `score`.
---
# exercise: score
score = model.score(X_test, y_test)
---
:Put 10 random rows of `df` in `some`.
---
# exercise: some
some = df.sample(10, random_state=3)
---
:Put the mean of five random values of `v`, less that of `v`, in `gap`.
---
# exercise: gap
gap = np.random.choice(v, 5).mean() - v.mean()
---
:Write `bootstrap_error(values)`.
---
# exercise: function
def bootstrap_error(values):
    return np.random.choice(values, (500, len(values))).mean(axis=1).std()
---
bootstrap_error(v)
---
:Draw a histogram of the medians of bootstrap samples.
---
# exercise: medians
plt.hist(np.median(np.random.choice(v, (500, len(v))), axis=1))
"""
SPLIT = "X_train, X_test, y_train, y_test = "
OWN_DRAWS = {
    "means": "means = [np.mean(np.random.choice(v, len(v))) for _ in range(500)]",
    "error": "error = np.std([df.y.sample(frac=1, replace=True).mean() for _ in range(700)])",
    "split": SPLIT + "train_test_split(df[['x']].values, v, train_size=0.75, random_state=9)",
    "some": "some = df.iloc[np.random.permutation(200)[:10]].reset_index(drop=True)",
    "function": "def bootstrap_error(values):\n    rng = np.random.default_rng(8)\n"
    "    return np.std([rng.choice(values, len(values)).mean() for _ in range(800)])",
    "medians": "plt.hist([np.median(np.random.choice(v, 200)) for _ in range(300)], bins=9)",
}


def homework_of(factory, launcher, cells):
    return Homework(course_with(factory.mktemp("chance") / "course", START + cells), launcher)


@pytest.fixture(scope="module")
def named(tmp_path_factory, launcher):
    return homework_of(tmp_path_factory, launcher, NAMED)


def scores(result):
    """Those that are not full marks. None is a review."""
    return {each.id: each.score for each in result.exercises if each.score != each.max_score}


def test_other_draws_pass_and_so_does_what_follows_from_them(named):
    result = named.grade(**OWN_DRAWS)
    assert scores(result) == {"gap": None}
    assert "mistake" not in said(by_id(result)["score"].message)


def test_other_quantities_fail(named):
    result = named.grade(
        means="means = np.random.choice(v, (2000, 50)).mean(axis=1)",
        error="error = np.random.choice(v, (1000, len(v))).mean(axis=1).var()",
        split=OWN_DRAWS["split"],
        score="score = model.score(X_train, y_train)",
        some="some = df.sample(12)",
        function="def bootstrap_error(values):\n    return np.random.choice(values, 500).std()",
        medians="plt.hist(np.random.choice(v, 500))",
    )
    wrong = "means", "error", "score", "some", "function", "medians"
    assert scores(result) == dict.fromkeys(wrong, 0) | {"gap": None}


def test_a_result_with_no_draws_or_a_plot_with_no_values_needs_review(named):
    result = named.grade(
        error="error = v.std() / 200**0.5",
        some="some = df.head(10)",
        medians="plt.plot(np.sort(np.median(np.random.choice(v, (500, 200)), axis=1)))",
    )
    assert scores(result) == dict.fromkeys(["error", "some", "medians", "gap"])


def test_an_answer_that_nearly_anything_would_pass_for_is_left_to_a_person(named):
    manual = {each.id: each.manual for each in named.assignment.exercises if each.manual}
    assert list(manual) == ["gap"]
    assert "nearly anything would pass" in manual["gap"]


def test_the_other_runs_are_made_once(named, monkeypatch):
    monkeypatch.setattr(SolutionRunner, "_run", lambda *_: pytest.fail("it ran again"))
    load_assignment(named.notebook_grader.course, "hw")


def test_it_verifies(named, launcher):
    assert verify(named.notebook_grader.course, "hw", launcher, 1).faults == ()


SHOWN = """\
:Give a bootstrap interval for the mean of `v`.
---
# exercise: interval any_name
means = np.random.choice(v, (1000, len(v))).mean(axis=1)
print("Interval:", np.percentile(means, 2.5), np.percentile(means, 97.5))
---
:Test by simulation whether the mean is 20.
---
# exercise: test any_name
null = np.random.choice(v - v.mean() + 20, (1000, len(v))).mean(axis=1)
print("p-value:", np.mean(null >= v.mean()))
---
:Split the rows, with a quarter for testing.
---
# exercise: split any_name
train, test = train_test_split(df, test_size=0.25)
---
:Show the mean of `y` in the training rows.
---
# exercise: mean any_name
train.y.mean()
---
:With `np.random.seed(7)`, put the mean of 1000 random values of `v` in `seeded`.
---
# exercise: seeded
np.random.seed(7)
seeded = np.random.choice(v, 1000).mean()
---
:With `random_state=2`, put 10 rows in `rows`.
---
# exercise: rows
rows = df.sample(10, random_state=2)
"""


@pytest.fixture(scope="module")
def shown(tmp_path_factory, launcher):
    return homework_of(tmp_path_factory, launcher, SHOWN)


def test_results_under_any_name_pass_with_other_draws(shown):
    result = shown.grade(
        interval="b = [np.random.choice(v, 200).mean() for _ in range(900)]\n"
        "np.quantile(b, [0.025, 0.975]).round(2)",
        test="b = np.random.choice(v - v.mean(), (999, 200)).mean(axis=1)\n"
        "(1 + (b >= v.mean() - 20).sum()) / 1000",
        split="a = df.sample(frac=0.75, random_state=1)\nb = df.drop(a.index)",
        mean="print(a['y'].mean())",
        seeded="np.random.seed(7)\nseeded = df.y.sample(1000, replace=True, weights=v > 0).mean()",
    )
    assert scores(result) == {}


def test_other_results_and_other_seeds_do_not_pass(shown):
    result = shown.grade(
        interval="np.percentile(np.random.choice(v, 1000), [2.5, 97.5])",
        test="np.mean(np.random.choice(v, (999, 200)).mean(axis=1) >= v.mean())",
        split="train, test = train_test_split(df, test_size=0.5)",
        seeded="np.random.seed(8)\nseeded = np.random.choice(v, 1000).mean()",
        rows="rows = df.sample(10, random_state=3)",
    )
    assert scores(result) == {"interval": 0, "test": 0, "split": 0, "seeded": None, "rows": 0}


LONG = """\
:Leave out five of the values in `many`, at random.
---
many = pd.Series(made.normal(50, 5, 2000))
---
# exercise: fewer any_name
fewer = many.sample(1995)
"""


def test_a_long_random_sample_need_not_hold_the_extremes(tmp_path_factory, launcher):
    long = homework_of(tmp_path_factory, launcher, LONG)
    without_extremes = "kept = many.drop([many.idxmin(), many.idxmax()]).sample(1995)"
    assert scores(long.grade(fewer=without_extremes)) == {}
    assert scores(long.grade(fewer="kept = many.sample(1995) + 5")) == {"fewer": 0}
