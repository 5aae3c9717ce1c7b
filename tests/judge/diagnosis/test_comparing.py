"""A wrong answer is told how its calls differ from the solution's, and right code is not blamed."""

import re

import pytest

from residuo.authoring.exercises import Kind
from residuo.course.solutions import Solution
from residuo.judge.diagnosis import comparing
from residuo.judge.diagnosis.comparing import Target, differences
from residuo.judge.diagnosis.rules.sole import sole_difference
from residuo.messages import LANGUAGES, wording
from tests.judge.diagnosis.homework import SETUP, TASKS

WRONG = [(task.solution, code, hints) for task in TASKS for code, hints in task.wrong.items()]
RIGHT = [(task.solution, code) for task in TASKS for code in (task.solution, *task.right)]


def compared(solution, code, earlier=("", ""), answers=()):
    """`earlier` has the cell before the solution, and the one before the student's."""
    target = Target(Kind.PLOT, ())
    if re.search(r"\br = |^def r\(", solution, re.MULTILINE):
        kind = Kind.FUNCTION if "def r(" in solution else Kind.VARIABLE
        target = Target(kind, ("r",), answers)
    lines = {line.strip() for line in f"{earlier[1]}\n{code}".split("\n")}
    cells = [SETUP, earlier[1], code]
    return differences(cells, Solution(solution, (SETUP, earlier[0])), target, lines)


def codes(found):
    return [phrase.code.removeprefix("calls.") for each in found for phrase in each.hint]


@pytest.mark.parametrize(("solution", "code", "hints"), WRONG)
def test_a_wrong_answer_is_told_what_differs(solution, code, hints):
    assert codes(compared(solution, code)) == hints.split()


@pytest.mark.parametrize(("solution", "code"), RIGHT)
def test_a_right_answer_in_other_words_is_not_blamed(solution, code, monkeypatch):
    """As if it had a mistake elsewhere, which the rule for a sole difference would not allow."""
    others = [rule for rule in comparing.LAST_RESORTS if rule is not sole_difference]
    monkeypatch.setattr(comparing, "LAST_RESORTS", others)
    assert codes(compared(solution, code)) == []


def test_what_is_shown_at_once_holds_only_the_students_own_words():
    defaults = {"n", "5", "test_size", "0", "25", "confidence", "q", "popmean"}
    for solution, code, _ in WRONG:
        for difference in compared(solution, code):
            details = " ".join(text for phrase in difference.hint for _, text in phrase.details)
            foreign = set(re.findall(r"\w+", details)) - set(re.findall(r"\w+", code))
            assert foreign <= defaults | {"intercept", "statistic"}, code
            assert all(phrase.code.startswith("solution.") for phrase in difference.answer)
            assert all(wording(each)(difference.hint + difference.answer) for each in LANGUAGES)


def test_the_line_is_the_one_with_the_call_even_in_a_helper_or_a_chain():
    solution = "def r(x):\n    return np.std(x, ddof=1)"
    helped = "def spread(v):\n    return np.std(v)\ndef r(values):\n    return spread(values)"
    assert [each.line for each in compared(solution, helped)] == ["return np.std(v)"]
    chain = "r = (df\n  .pay\n  .mean()\n  .round(2))"
    assert [each.line for each in compared("r = df.pay.median()", chain)] == [".mean()"]


def test_an_earlier_answer_is_not_judged_again():
    earlier = "clean = df[df.age > 0].dropna()", "mine = df[df.age != -1]\nclean = mine"
    found = compared("r = clean.pay.median()", "r = mine.pay.mean()", earlier, ("clean",))
    assert codes(found) == ["function"]


def test_going_back_to_the_table_from_before_the_cleaning_is_named():
    earlier = "clean = df[df.age > 0]", "clean = df[df.age >= 1]"
    [found] = compared("r = clean.pay.mean()", "r = df.pay.mean()", earlier, ("clean",))
    assert wording("en")(found.hint).startswith("Your code starts from `df`")


def test_nothing_is_said_to_be_missing_from_code_that_cannot_be_read():
    assert compared("r = df[df.age > 3].pay.mean()", "r = from_elsewhere.pay.mean()") == []


@pytest.mark.parametrize(
    "code",
    [
        "r = (",
        "r = " + "(" * 500 + "1" + ")" * 500,
        "r = df" + ".a" * 5000,
        "def f(x):\n    return f(x) + f(x) + f(x) + f(x) + f(x) + f(x)\nr = f(df)",
        "f = lambda x: f(x)\nr = f(1)",
        "x = df.pay\n" + "x = x + x\n" * 1000 + "r = x",
        "r = 9 ** 9 ** 9 * 1e308 * 1e308 / 0 + df.filter().columns.eq()",
    ],
    ids=range(7),
)
def test_odd_or_endless_code_gets_no_hint(code):
    assert compared("r = df.pay.median()", code) == []
