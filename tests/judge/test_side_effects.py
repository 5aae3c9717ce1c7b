"""A right answer does not pay for what an earlier one did to the data or to a generator."""

import pytest

from residuo.judge.disclosure import disclosed
from tests.courses import by_id, lost, said
from tests.solved.homework import Homework, course_with

NOTEBOOK = """\
import numpy as np

rng = np.random.default_rng(5)
np.random.seed(5)
v = np.array([3.0, 8.0, 4.0, 17.0, 9.5, 1.0, 2.0])
---
# exercise: centred
def centred(values):
    return values - values.mean()
---
centred(v)
---
# exercise: middle
middle = np.median(v)
---
# exercise: first
first = v[0] * v[1]
---
# exercise: draws
draws = rng.normal(size=5) + np.random.normal(size=5)
---
# exercise: more
more = rng.normal(size=3) + np.random.normal(size=3)
"""
DRAW = "draws = (rng.normal(size={}) + np.random.normal(size={}))"


@pytest.fixture(scope="module")
def homework(tmp_path_factory, launcher):
    return Homework(course_with(tmp_path_factory.mktemp("effects") / "course", NOTEBOOK), launcher)


@pytest.mark.parametrize(
    ("cause", "code", "later"),
    [
        (
            "centred",
            "def centred(values):\n    values -= values.mean()\n    return values",
            "first",
        ),
        ("middle", "v.sort()\nmiddle = v[3]", "first"),
        ("middle", "mine = v\nmine.sort()\nmiddle = mine[3]", "first"),
        ("middle", "def mid(a):\n    a.sort()\n    return a[3]\nmiddle = mid(v)", "first"),
        ("middle", "v = np.sort(v)\nmiddle = v[3]", "first"),
        ("draws", DRAW.format(9, 9) + "[:5]", "more"),
        ("first", "np.random.normal()\nfirst = v[:2].prod()", "draws"),
    ],
)
def test_a_right_answers_side_effect_costs_nothing(homework, cause, code, later):
    result = homework.grade(**{cause: code})
    assert lost(result) == {}
    assert cause in by_id(result)[later].follows_from
    assert by_id(result)[cause].follows_from == ()


@pytest.mark.parametrize(("code", "score"), [(DRAW.format(5, 1), None), ("draws = ...", 0)])
def test_drawing_another_number_of_values_costs_no_later_answer(homework, code, score):
    verdicts = by_id(homework.grade(draws=code))
    assert (verdicts["draws"].score, verdicts["more"].score) == (score, 1)


def test_a_mistake_of_its_own_is_still_charged(homework):
    result = homework.grade(middle="v.sort()\nmiddle = v[3]", first="first = v[0] + v[1]")
    assert lost(result) == {"first": 1}


def test_the_student_is_told_of_the_side_effect(homework):
    first = by_id(homework.grade(middle="v.sort()\nmiddle = v[3]"))["first"]
    assert "changes shared data" in said(first.message)


CHOICE = """\
import numpy as np

v = np.array([3.0, 8.0, 4.0, 17.0, 9.5, 1.0, 2.0])
---
# exercise: pick options=mean,median
pick = "median"
---
# exercise: centre
centre = getattr(np, pick)(v) * 1.5
---
# exercise: large
large = v[v > 3]
---
# exercise: total
total = large.sum()
"""
# Right only if its process holds the text of the choice's solution.
SPY = """\
import gc
texts = [t for o in gc.get_objects() if type(o) is dict for t in list(o.values()) if type(t) is str]
texts += [t for o in gc.get_objects() if type(o) is dict for t in list(o) if type(t) is str]
knows = any(t.endswith('med' + 'ian' + '"') and t.startswith('pick') for t in texts)
total = large.sum() * knows"""


@pytest.fixture(scope="module")
def with_choice(tmp_path_factory, launcher):
    return Homework(course_with(tmp_path_factory.mktemp("choice") / "course", CHOICE), launcher)


@pytest.mark.parametrize(
    "centre", ["centre = ...", "centre = getattr(np, pick)(v) * 1.5", "centre = 6 * v[5]"]
)
def test_an_exercise_that_uses_a_choice_is_withheld_with_it(with_choice, centre):
    results = [with_choice.grade(pick=f"pick = '{p}'", centre=centre) for p in ("median", "mean")]
    for result in results:
        statuses = [verdict.status for verdict in disclosed(result).exercises]
        assert statuses == ["withheld", "withheld", "passed", "passed"]
    assert by_id(results[1])["centre"].score == by_id(results[0])["centre"].score


PASSED_ON = """\
import numpy as np
v = np.array([3.0, 8.0, 4.0, 17.0])
def centre_of(values):
    return getattr(np, pick)(values)
---
# exercise: pick options=mean,median
pick = "median"
---
# exercise: summary
def summary(values, how):
    return getattr(np, how)(values)
---
summary(v, pick)
---
# exercise: centre
centre = centre_of(v)
---
# exercise: double
def double(values):
    return 2 * values
double(v)
"""


def test_a_choice_is_followed_through_the_teachers_functions(tmp_path, launcher):
    """`summary` gets the right option as a hidden input, and must not pass it on to `double`."""
    result = Homework(course_with(tmp_path / "course", PASSED_ON), launcher).grade(
        pick="pick = 'mean'",
        summary="def summary(values, how):\n    np.told = how\n    return np.median(values)",
        centre="centre = np.median(v)",
        double="def double(values):\n    return values * (2 + (np.told == 'median'))",
    )
    statuses = [verdict.status for verdict in disclosed(result).exercises]
    assert statuses == ["withheld", "withheld", "withheld", "passed"]
    assert by_id(result)["summary"].status == "passed"


def test_a_second_run_for_another_exercise_does_not_hold_the_choice(with_choice):
    answers = {"pick": "pick = 'mean'", "large": "large = v[v > 2]"}
    assert by_id(with_choice.grade(**answers, total=SPY))["total"].score == 0
    finds_others = SPY.replace("'med' + 'ian' + '\"'", "'v > ' + '3]'").replace("'pick'", "'large'")
    assert by_id(with_choice.grade(**answers, total=finds_others))["total"].score == 1


@pytest.mark.slow
def test_the_time_that_a_choices_second_runs_take_shows_in_no_other_verdict(
    with_choice, monkeypatch
):
    monkeypatch.setattr("residuo.sandbox.session.MIN_BUDGET", 6)
    monkeypatch.setattr("residuo.sandbox.session.BUDGET_IN_TIMEOUTS", 0)
    grader = with_choice.notebook_grader
    monkeypatch.setattr(grader, "course", grader.course.with_timeout(1))
    stalls = "while pick != 'mean': pass\n" * 6 + "centre = len(pick)"
    result = with_choice.grade(pick="pick = 'mean'", centre=stalls, large="large = v[v > 2]")
    assert by_id(result)["total"].status == "passed"
