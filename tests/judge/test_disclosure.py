"""Before publication, trying again must give away no hidden input and no choice."""

from dataclasses import replace
from functools import cache

import pytest

from residuo.judge.autograder import grade_one, open_autograder
from residuo.judge.disclosure import disclosed
from residuo.messages import wording
from residuo.pages.feedback import render_feedback
from residuo.pages.items import as_item
from residuo.store.student_grades import StudentGrade
from tests.courses import by_id, filled_notebook, said
from tests.quiz import edit, quiz_course
from tests.simulated import write

KEEPS = "import os\nos.kept = []\ndef variance(v):\n    os.kept.append(v.tolist())\n    "
EXTRA = """
from residuo.authoring import Wrong, choice, variable


def second():
    return "b"


def total():
    return 1234.5


def table():
    return {"stated": 1.0, "unstated-key": 2.0}


pick = choice("pick", "pick", second, options=["a", "b", "c"], points=1)
later = variable("later", "later", total, points=2)
checked = variable("checked", "checked", total, points=1)
parts = variable("parts", "parts", table, points=1)


@checked.check
def near(got, expected):
    if got < 0:
        raise Wrong(en="A total cannot be negative.")
    if got != expected:
        raise Wrong(en=f"It should be {expected}.")
"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory, launcher):
    @cache
    def autograder(seed, right):
        course = quiz_course(tmp_path_factory.mktemp("seen"), f"c.Residuo.seed = {seed}\n")
        blocks = "".join(
            f'```python exercise="{id}"\n```\n\n' for id in ("pick", "later", "checked", "parts")
        )
        edit(course, "assignments/quiz.md", "## Why", f"## More, `stated`\n\n{blocks}## Why")
        file = course.root / "graders" / "quiz.py"
        write(file, file.read_text() + EXTRA.replace('return "b"', f"return {right!r}"))
        return course, open_autograder(course, "quiz")

    def see(seed=1, right="b", **answers):
        """The result as its student sees it, and all the text that is made from that."""
        course, opened = autograder(seed, right)
        result = disclosed(
            grade_one(opened, launcher, {"": filled_notebook(course, "quiz", None, answers)})
        )
        # Their own code differs, as they know.
        bare = replace(result, exercises=tuple(replace(v, answer="") for v in result.exercises))
        bare = replace(bare, cells=tuple(replace(cell, source="") for cell in result.cells))
        standing = StudentGrade.unrecorded("ana", bare)
        return by_id(
            result
        ), f"{as_item(standing, wording('en'))} {render_feedback(standing, 'en')}"

    return see


@pytest.mark.parametrize(
    "answers",
    [
        {"variance": "def variance(v):\n    print(v)"},
        {"variance": "def variance(v):\n    raise ValueError(v.tolist())"},
        {"variance": "def variance(v):\n    raise type(f'E{int(v[0] * 1e6)}', (Exception,), {})"},
        {"variance": "def variance(v):\n    return v"},
        {"variance": "def variance(v):\n    return {str(v): 1}"},
        {"variance": "def variance(v):\n    return [0] * int(v[0] * 10)"},
        {"variance": KEEPS + "return os.kept"},
        {
            "variance": KEEPS + "return v.var(ddof=1)",
            "mean": "def mean(v):\n    raise KeyError(os.kept)",
        },
        {
            "variance": KEEPS
            + "return 0\ndef variance(v):\n    os.kept.append(v.tolist())\n    return os.kept"
        },
        {"variance": KEEPS + "return os.kept\ndef variance(v):\n    raise NotImplementedError"},
        {"variance": KEEPS + "assert len(os.kept) < 2, os.kept\n    return v.var(ddof=1)"},
        {
            "variance": "def variance(v):\n    return 0",
            "mean": "def mean(v):\n    raise KeyError(variance(v), v)",
        },
    ],
)
def test_two_seeds_show_the_same(seen, answers):
    (verdicts, first), (_, second) = seen(1, **answers), seen(2, **answers)
    assert first == second
    assert any(verdicts[id].score == 0 for id in answers)


def test_a_wrong_function_gets_a_public_example_and_its_line(seen):
    verdict = seen(
        variance="def variance(v):\n    return ((v + v.mean()) ** 2).sum() / (len(v) - 1)"
    )[0]["variance"]
    assert verdict.example.inputs and verdict.line.startswith("return ((v +")
    assert "One small change at this line" in said(verdict.message)


@pytest.mark.parametrize(
    "others",
    [
        {},
        {"later": "later = 1234.5 if pick == 'never' else 0"},
        {"later": "later = 1234.5 if pick == 'b' and original != 'b' else 0"},
        {"later": "assert pick is None\nlater = 1234.5"},
    ],
)
def test_a_right_and_a_wrong_choice_look_the_same(seen, others):
    right, wrong = (seen(pick=f"pick = original = {option!r}", **others) for option in "ba")
    assert right[1] == wrong[1] and right[0]["pick"].score is None


PROBES = {
    "the pick in another cell, which a later answer reads": {
        "mean": "def mean(v):\n    return v.mean()\npick = 'b'\nhalf = 1234.5 / 2",
        "pick": "pick = 1 / 0",
        "later": "later = 2 * half",
    },
    "a helper that a right pick would vouch for": {
        "mean": "size = 5\ndef mean(v):\n    return v.sum() / size",
        "pick": "pick = 'b' * (size > 0)",
        "later": "later = size * 7",
    },
    "no option, but for a second run": {
        "mean": "def mean(v):\n    return round(v.mean(), 4)",
        "pick": "import numpy as np\npick = 'z' if mean(np.array([1 / 3])) == 0.3333 else 'b'",
    },
    "a dependence that only the imitation of pandas 2 has": {
        "mean": "import pandas as pd\ndef mean(v):\n    return v.mean()\n"
        "try:\n    is_older = pd.Series([1], ['x'])[0]\nexcept KeyError:\n    is_older = 0",
        "pick": "pick = 'b'\npick = pd.Series(['b'], ['x'])[0]\ndef chosen():\n    return pick",
        "later": "use = globals()['chosen'] if is_older else int\nlater = 1234.5 * bool(use)",
    },
    "a dependence that the trace cannot see": {
        "pick": "pick = 'b'",
        "later": "later = 1234.5 * (globals()['pi' + 'ck'] != 'b')",
    },
}


@pytest.mark.parametrize("probe", PROBES)
def test_a_notebook_looks_the_same_whichever_option_is_right(seen, probe):
    assert seen(right="b", **PROBES[probe]) == seen(right="c", **PROBES[probe])


def test_an_invalid_or_blank_choice_is_still_said(seen):
    assert "not one of the options" in said(seen(pick="pick = 'z'")[0]["pick"].message)
    assert "does not define" in said(seen(pick="pick = ...")[0]["pick"].message)


def test_no_expected_value_of_a_variable_shows(seen):
    verdicts, text = seen(later="later = 2469", checked="checked = 1", parts="parts = {'x': 1}")
    assert not any(secret in text for secret in ("1234", "twice", "unstated-key"))
    assert {said(verdicts[id].message) for id in ("checked", "parts")} == {said.say("values")}
    assert "cannot be negative" in seen(checked="checked = -1")[1]
    assert "ZeroDivisionError" in said(seen(later="later = 1 / 0")[0]["later"].message)
