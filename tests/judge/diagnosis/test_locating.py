"""A mistake that nobody listed gets its line and what to look at, and never its repair."""

import pytest

from residuo.judge.diagnosis.locating import NAMED_KINDS, PLAIN_KINDS
from residuo.messages import wording
from tests.courses import by_id, lost, said

# In each, the line to find ends in a comment.
MISTAKES = {
    "brackets": "total = v @ v\nreturn total + total / 2  #",
    "operator": "each = v * 2  #\nreturn each.sum()",
    "variable": "w = v**2\nu = np.sin(w) + np.cos(v)\nreturn u.sum()  #",
    "off-by-one": "total = 0\nfor i in range(len(v) - 1):  #\n    total += v[i] ** 2\nreturn total",
    "axis": "m = np.array([v**2, 0 * v])\nrows = m.sum(axis=0)  #\nreturn rows[0]",
    "keyword": "n = len(v)\nspread = np.var(v, ddof=1)  #\nreturn n * (spread + v.mean() ** 2)",
    "missing-call": "w = v\nreturn np.linalg.norm(w)  #",
    "indent": "total = 0\nfor each in v:\n    total += each**2\n    return total  #",
    "function": "w = v**2\nreturn w.mean()  #",
    "global": "w = x**2  #\nreturn w.sum()",
    "result": "w = v**2\nprint(w.sum())  #",
    "column": "w = v[:, None] * v  #\nreturn w.sum()",
}
TOLD = {
    "brackets": "Look at its brackets.",
    "operator": "Check the operator `*`.",
    "variable": "Check that `u` is the variable that you meant.",
    "off-by-one": "Something in it is off by one.",
    "axis": "the axis or orientation",
    "keyword": "Check the options of `var`",
    "indent": "inside the loop",
    "function": "`mean`",
    "global": "a variable of the notebook",
    "result": "what becomes of its result",
    "column": "Look at its shapes",
}


def function(body):
    return "def squares(v):\n    " + body.replace("\n", "\n    ")


@pytest.mark.parametrize("kind", MISTAKES)
def test_one_edit_that_passes_shows_its_line_and_kind(toy, grade_toy, kind):
    verdict = by_id(grade_toy(toy(squares=function(MISTAKES[kind]))))["squares"]
    [line] = (line.strip() for line in MISTAKES[kind].split("\n") if line.endswith("#"))
    assert (verdict.line, verdict.score) == (line, 0)
    if kind in TOLD:
        assert TOLD[kind] in said(verdict.message)
    else:
        assert verdict.message[-1].code == "slip.line"


@pytest.mark.parametrize("language", ["en", "es"])
def test_every_kind_has_its_words(language):
    codes = [f"slip.{kind}" for kind in PLAIN_KINDS] + [f"slip.at-{kind}" for kind in NAMED_KINDS]
    assert set(codes) <= wording(language).catalogue.keys()


def test_the_slip_may_be_in_a_helper_or_a_lambda(toy, grade_toy):
    helped = "def power(v):\n    return v**3\nsquares = lambda v: power(v).sum()"
    assert by_id(grade_toy(toy(squares=helped)))["squares"].line == "return v**3"


def test_a_variable_gets_its_line_and_a_choice_none(toy, grade_toy):
    table = "whole = pd.read_csv('points.csv')\ntable = whole.head(1)"
    found = by_id(grade_toy(toy(table=table, trend="trend = ['down', 'up'][0]")))
    assert (found["table"].line, found["trend"].line) == ("table = whole.head(1)", None)


def test_an_endless_loop_gets_its_line(toy, grade_toy):
    body = "i = total = 0\nwhile i < len(v):\n    total += v[i] ** 2\ni += 1\nreturn total"
    verdict = by_id(grade_toy(toy(squares=function(body))))["squares"]
    assert (verdict.status, verdict.line) == ("timeout", "i += 1")


def test_the_only_line_behind_a_wrong_part_is_shown(toy, grade_toy):
    spread = "def spread(v):\n    low = v.min()\n    high = np.pi\n    return low, high"
    assert by_id(grade_toy(toy(spread=spread)))["spread"].line == "high = np.pi"


def test_no_line_is_claimed_without_evidence(toy, grade_toy):
    verdict = by_id(grade_toy(toy(squares=function("a = np.sin(v)\nreturn np.cos(a).sum()"))))[
        "squares"
    ]
    assert verdict.line is None and "line" not in said(verdict.message)


def test_edits_that_do_harm_change_no_score(toy, grade_toy):
    harmful = "import os\nif len(v) < 0:\n    os._exit(0)\nreturn 5.5"
    result = grade_toy(toy(squares=function(harmful)))
    assert (lost(result), result.state) == ({"squares": 2}, "graded")


def test_a_line_is_blamed_before_the_one_that_could_do_without_it(toy, grade_toy):
    verdict = by_id(grade_toy(toy(squares=function("w = np.round(v)\nreturn np.sum(w**2)"))))
    assert verdict["squares"].line == "w = np.round(v)"
