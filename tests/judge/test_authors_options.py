"""Ruled-out calls, and a listed mistake that its inputs cannot tell from other slips."""

import pytest

from residuo.judge.autograder import grade_one, open_autograder
from tests.courses import by_id, said
from tests.toy import Notebooks, make_toy_course

RULES = """
squares.rule_out("numpy.dot", "numpy.square", "numpy.ndarray.dot", "pandas.Series.pow",
                 "pandas.Series.var", "scipy.stats.norm.ppf", "sklearn",
                 credit=0.25, en="Add them up yourself.")
table.rule_out("pandas.read_table", en="Use `read_csv`.")


@spread.mistake("no-data", en="You divided by zero.")
def undefined(v):
    return np.nan, np.nan
"""


@pytest.fixture(scope="module")
def verdict_on(tmp_path_factory, launcher):
    course = make_toy_course(tmp_path_factory.mktemp("rules") / "course")
    with (course.root / "graders/toy.py").open("a") as file:
        file.write(RULES)
    autograder, toy = open_autograder(course, "toy"), Notebooks(course)
    return lambda id, code: by_id(grade_one(autograder, launcher, {"": toy(**{id: code})}, False))[
        id
    ]


@pytest.mark.parametrize(
    "code",
    [
        "def squares(v): return np.dot(v, v)",
        "from functools import partial\nf = partial(np.dot)\ndef squares(v): return f(v, v)",
        "def squares(v): return len(v) * (pd.Series(v).var(ddof=0) + v.mean() ** 2)",
        "from numpy import dot as mine\ndef squares(v): return mine(v, v)",
        "def squares(v):\n    import numpy as n\n    f = n.square\n    return f(v).sum()",
        "def helper(v): return v.dot(v)\ndef squares(v): return helper(v)",
        "def squares(v): return (v + 0).dot(v)",
        "def squares(v): return pd.Series(v).pow(2).sum()",
        "from scipy import stats\ndef squares(v): return v @ v + stats.norm.ppf(0.5)",
        "from sklearn.metrics import mean_squared_error as e\n"
        "squares = lambda v: len(v) * e(v, 0 * v)",
        "def squares(v): return getattr(pd.Series(v), 'pow')(2).sum()",
    ],
)
def test_a_ruled_out_call_is_found_under_any_name(verdict_on, code):
    verdict = verdict_on("squares", code)
    assert (verdict.score, verdict.mistake) == (0.5, "ruled-out")
    assert said(verdict.message).endswith("Add them up yourself.")


@pytest.mark.parametrize(
    "code",
    [
        "def squares(v): return v @ v\nprint(np.dot(x, x), squares(x))",
        "def dot(a, b): return sum(a * b)\ndef squares(v): return dot(v, v)  # not np.dot",
        "def squares(v):\n    assert np.isclose(v @ v, np.dot(v, v))\n"
        "    print(v.dot(v))\n    return v @ v",
        "def squares(v): return np.linalg.norm(v) ** 2",
        "from scipy import stats\ndef squares(v): return v @ v + stats.t.ppf(0.5, 3)",
    ],
)
def test_checking_with_it_a_namesake_and_a_librarys_own_use_are_fine(verdict_on, code):
    assert verdict_on("squares", code).status == "passed"


def test_a_variable_may_not_come_from_it(verdict_on):
    read = "other = pd.read_table('points.csv', sep=',')\n"
    assert verdict_on("table", read + "table = other.copy()").mistake == "ruled-out"
    kept = "kept = []\nkept.append(pd.read_table('points.csv', sep=','))\ntable = kept[0]"
    assert verdict_on("table", kept).mistake == "ruled-out"
    assert verdict_on("table", read + "table = pd.read_csv('points.csv')").status == "passed"


def test_a_mistake_that_many_slips_would_match_is_not_stated_as_fact(verdict_on):
    verdict = verdict_on("spread", "def spread(v): return np.log(-1), np.sqrt(-1)")
    assert "Several mistakes give such a result" in said(verdict.message)
