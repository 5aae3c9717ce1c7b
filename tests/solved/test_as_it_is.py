"""An untagged notebook with its handout, and simulated students who worked in that handout."""

import pytest

from residuo.course.assignment import load_assignment
from residuo.course.cells import as_bytes
from residuo.course.scaffold import make_course
from residuo.judge.notebook_grader import NotebookGrader
from residuo.release.adopting import adopt
from tests.simulated import write
from tests.solved.homework import document, sales

HANDOUT = """\
import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("sales.csv")
---
df = df.sort({old})
---
:Write each `shop` in title case, with no spaces around it.
---
{tidy}
---
:Add a column `revenue`, the units times the price.
---
{revenue}
---
:Which shop has the highest revenue?
---
{best}
---
:Draw the revenue against the units, and calculate their correlation.
---
{relation}
---
:Put the number of days in `days`.
---
days = {days}
"""
SOLVED = {
    "tidy": "df['shop'] = df.shop.str.strip().str.title()",
    "revenue": "df['revenue'] = df.units * df.price\ndf.head()",
    "best": "df.groupby('shop').revenue.sum().sort_values(ascending=False).head(1)",
    "relation": "plt.scatter(df.units, df.revenue)\nprint('r =', df.units.corr(df.revenue))",
    "days": "len(df)",
}


def filled(**answers):
    return HANDOUT.format(old="'price'", **answers)


@pytest.fixture(scope="module")
def scores(tmp_path_factory, launcher):
    home = tmp_path_factory.mktemp("as-it-is")
    write(home / "sales.csv", sales())
    solved = filled(**SOLVED).replace("df.sort(", "df.sort_values(")
    blank = filled(**dict.fromkeys(SOLVED, ""))
    files = [
        write(home / f"{n}.ipynb", as_bytes(document(t))) for n, t in enumerate([solved, blank])
    ]
    course = make_course(home / "course", "en", seed=7, names=[])
    adoption = adopt(course, "hw", files[0], launcher, jobs=1, handout=files[1])
    assert not adoption.proof.faults
    course = course.open(course.root)
    grader = NotebookGrader(course, load_assignment(course, "hw"))

    def grade(**answers):
        work = as_bytes(document(filled(**SOLVED | answers)))
        verdicts = grader.grade(launcher, work, pictures=False).exercises
        return dict(zip(SOLVED, (verdict.score for verdict in verdicts), strict=True))

    return grade


ALL_RIGHT = dict.fromkeys(SOLVED, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answers", "lost"),
    [
        ({}, {}),  # the given cell that only ran with an older pandas runs as it was mended
        ({"best": "df.groupby('shop').revenue.sum().idxmax()"}, {}),
        ({"best": "df.groupby('shop').revenue.sum().sort_values(ascending=False)"}, {}),
        ({"best": "df.groupby('shop').revenue.sum().idxmin()"}, {"best": 0}),
        ({"tidy": "df['shop'] = df.shop.str.strip().str.lower()"}, {"tidy": 0}),
        ({"tidy": "df.shop.str.strip().str.title()"}, {"tidy": 0}),
        ({"revenue": "df['revenue'] = df.units + df.price\ndf.head()"}, {"revenue": 0}),
        ({"revenue": ""}, {"revenue": 0}),
        ({"relation": "plt.scatter(df.units, df.revenue)"}, {"relation": 0.5}),
        ({"days": ""}, {"days": 0}),
    ],
)
def test_each_mistake_costs_its_own_exercise(scores, answers, lost):
    assert scores(**answers) == ALL_RIGHT | lost
