"""Functions that take nothing, work in place or yield, and several that share a cell."""

import io
import zipfile

import numpy as np
import pytest

from residuo.judge.disclosure import disclosed
from residuo.messages import wording
from residuo.protocol.encoding import decode
from residuo.release.selfcheck import pack_self_check
from residuo.release.verify.proof import verify
from residuo.selfcheck import checking
from tests.courses import by_id
from tests.solved.homework import Homework, course_with

FUNCTIONS = """\
import numpy as np
heights = np.array([10.1, 16.0, 10.1, 29.9, 12.0, 4.9, 23.3])
---
:`tall` returns the heights above 10.
---
# exercise: tall
def tall():
    return heights[heights > 10]
---
:`mean_tall` returns their mean.
---
# exercise: mean
def mean_tall():
    return tall().mean()

mean_tall()
---
:Write `centre` and `scale`, which centres too.
---
# exercise: both points=4
def _spread(x):
    return x.std()

def scale(x):
    return centre(x) / _spread(x)

def centre(x):
    return x - x.mean()
---
v = np.array([1.0, 4, 9])
centre(v), scale(v)
---
:`clip(values, top)` lowers the values to `top`, in place.
---
# exercise: clip
def clip(values, top):
    values[values > top] = top
---
clip(np.array([1.0, 4, 9]), 5.0)
---
:`powers(base)` yields 1, `base`, its square, and so on for ever.
---
# exercise: powers
def powers(base):
    power = 1
    while True:
        yield power
        power *= base
---
next(powers(2))
---
:Add half a metre to `heights`.
---
# exercise: grown
heights = heights + 0.5
"""
CENTRE = "def centre(x):\n    return x - np.mean(x)\n"
SCALE = "def scale(x):\n    return centre(x) / np.std(x)\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return course_with(tmp_path_factory.mktemp("functions") / "course", FUNCTIONS)


@pytest.fixture(scope="module")
def homework(course, launcher):
    return Homework(course, launcher)


def scores(result):
    return {verdict.id: verdict.score for verdict in result.exercises}


def test_other_right_ways_pass(homework):
    result = homework.grade(
        tall="def tall():\n    return np.array([h for h in heights if h > 10])",
        mean="def mean_tall():\n    return sum(tall()) / len(tall())",
        both=CENTRE + SCALE,
        clip="def clip(values, top):\n    return np.minimum(values, top, out=values)",
        powers="import itertools\npowers = lambda base: (base**n for n in itertools.count())",
        grown="",
    )
    assert scores(result) == {"tall": 1, "mean": 1, "both": 4, "clip": 1, "powers": 1, "grown": 0}


def test_each_mistake_is_charged_once(homework):
    result = homework.grade(
        tall="def tall():\n    return heights[heights > 11]",
        both=CENTRE.replace("mean", "max") + SCALE,
        clip="def clip(values, top):\n    return np.minimum(values, top)",
        powers="def powers(base):\n    yield from [1, base, base**2]",
    )
    assert scores(result) == {"tall": 0, "mean": 1, "both": 2, "clip": 0, "powers": 0, "grown": 1}
    found = by_id(disclosed(result))
    assert found["mean"].follows_from == ("tall",)
    assert (found["both"].status, found["both"].follows_from) == ("partial", ())
    assert wording("en")(found["both"].message).startswith("`centre`: ")
    assert "leaves in its arguments" in wording("en")(found["clip"].message)
    assert found["tall"].example is None
    assert "arguments" not in wording("en")(by_id(result)["tall"].message)


def test_a_typed_in_result_needs_review_and_a_missing_part_costs_its_share(homework):
    typed = "def mean_tall():\n    mean = 16.9\n    return mean"
    found = by_id(homework.grade(mean=typed, both=CENTRE))
    assert (found["mean"].status, found["both"].score) == ("manual", 2)


def test_the_self_check_tries_each_part_and_what_works_in_place(homework, monkeypatch, capsys):
    with zipfile.ZipFile(io.BytesIO(pack_self_check(homework.notebook_grader))) as archive:
        packed = decode(archive.read("selfcheck/examples.json"))
    monkeypatch.setattr(checking, "packed", lambda: packed)
    clip = "def clip(values, top):\n    values.clip(max=top, out=values)\n"
    checks = "self_check('both')\nself_check('clip')"
    code = CENTRE + SCALE.replace("np.std", "np.var") + clip + checks
    exec(code, {"np": np, "self_check": checking.self_check})
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("✘ `centre`: ") and lines[1].startswith("`scale`: ")
    assert lines[-1].startswith("✔")


@pytest.mark.slow
def test_the_notebook_verifies(course, launcher):
    assert verify(course, "hw", launcher, 1, seeds=2, strength=True).faults == ()


def test_a_default_that_the_notebook_never_replaces_is_varied(tmp_path, launcher):
    solution = "def top(x, share=0.25):\n    return np.quantile(x, 1 - share)"
    text = f"import numpy as np\n---\n# exercise: top\n{solution}\n---\ntop(np.arange(9.0) ** 2)"
    homework = Homework(course_with(tmp_path / "course", text), launcher)
    assert homework.grade().score == 1
    assert homework.grade(top=solution.replace("1 - share", "0.75")).score == 0
