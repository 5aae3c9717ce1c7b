"""A varied class gets the same results whether or not its given cells are run once for all."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from residuo.judge.results import Status
from residuo.sandbox.prefix import Prefix
from tests.solved.homework import Homework, course_with, sales

pytestmark = pytest.mark.slow

SOLVED = """
import random
from pathlib import Path
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
---
HERE = Path.cwd()
sales = pd.read_csv(HERE / "sales.csv").dropna()
sales.to_csv("clean.csv", index=False)
rng = np.random.default_rng(3)
noise = np.random.normal(size=3), random.random(), rng.random()
def revenue(rows):
    return rows.units * rows.price
sales.head()
---
sales.units.hist();
---
# exercise: mean
mean = revenue(sales).mean()
---
# exercise: above
above = (revenue(pd.read_csv(HERE / "clean.csv")) > mean).mean()
---
# exercise: spread
def spread(values):
    return np.max(values) - np.min(values)

spread(sales.price)
---
# exercise: width
width = spread(sales.units) * mean
---
# exercise: plot
plt.scatter(sales.units, sales.price)
"""
ANSWERS = [
    {},
    {"mean": "mean = revenue(sales).median()"},
    {"mean": "", "plot": "plt.plot(sales.units)"},
    {"mean": "mean = 1 / 0"},
    {"mean": "sales['price'] = 1\nmean = revenue(sales).mean()"},
    {"mean": "(HERE / 'clean.csv').write_text('units,price')\nmean = revenue(sales).mean()"},
    {"mean": "print(noise, random.random(), rng.random())\nmean = np.random.rand()"},
    {"mean": "del sales\nmean = (", "above": "above = 0.5"},
    {"spread": "def spread(values):\n    return np.std(values)"},
    {
        "spread": "def spread(values):\n    return values.no",
        "mean": "mean = sales.units.sum()",
    },
    {"above": "import os\nos._exit(3)"},
    {"above": "above = (revenue(pd.read_csv('C:/me/sales.csv').dropna()) > mean).mean()"},
    {"width": "width = sales.append(sales).units.pipe(spread) * mean"},
    {},
]
# In the given cells: what a student finds, and what they put in its place.
EDITS = [
    (".dropna()", ".fillna(0)"),
    ("sales.units.hist();", ""),
    ("sales.head()", "sales.tail()"),
    ("import numpy as np", ""),
]


def edited(work, old, new):
    document = json.loads(work)
    for cell in document["cells"]:
        cell["source"] = "".join(cell["source"]).replace(old, new)
    return json.dumps(document).encode()


def in_full(result):
    """But for the addresses with which objects are printed, which no two runs share."""
    return re.sub(r" at 0x\w+", "", repr(result))


def test_results_are_identical(tmp_path, launcher, monkeypatch):
    course = course_with(tmp_path / "course", SOLVED, {"sales.csv": sales()})
    made = Homework(course, launcher)
    works = [made.work(**answers) for answers in ANSWERS]
    works += [edited(work, *edit) for edit in EDITS for work in works[:2]]

    def graded():
        grader = Homework(course, launcher).notebook_grader
        with ThreadPoolExecutor(2) as threads:
            return list(threads.map(lambda work: grader.grade(launcher, work, True), works))

    forks, launch = [], Prefix.launch
    monkeypatch.setattr(Prefix, "launch", lambda *given: forks.append(1) or launch(*given))
    shared = graded()
    assert len(forks) > len(works)  # second runs too
    forks.clear()
    monkeypatch.setattr(launcher, "prefixes", None)
    plain = graded()
    assert forks == []
    assert list(map(in_full, shared)) == list(map(in_full, plain))
    verdicts = [verdict for result in shared for verdict in result.exercises]
    assert {Status.PASSED, Status.ERROR, Status.NOT_ATTEMPTED} < {each.status for each in verdicts}
    assert any(each.follows_from for each in verdicts)
    assert shared[0].score == shared[len(ANSWERS) - 1].score == 5
