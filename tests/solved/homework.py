"""Solved notebooks for tests, and simulated students' copies of their releases."""

import io
import re

import numpy as np
import pandas as pd

from residuo.course.assignment import load_assignment
from residuo.course.cells import as_bytes, cell, wrapped
from residuo.course.notebooks import notebook, reference_answers
from residuo.course.scaffold import make_course
from residuo.judge.notebook_grader import NotebookGrader
from tests.simulated import write


def document(text):
    """Cells are parted by `---`. One that starts with `:` is text."""
    parts = [part.strip("\n") for part in re.split(r"(?m)^---$", text)]
    cells = [
        cell("markdown", part[1:], f"c{n}") if part[:1] == ":" else cell("code", part, f"c{n}")
        for n, part in enumerate(parts)
    ]
    return wrapped(cells)


def course_with(root, text, files={}, settings=""):  # noqa: B006
    """The notebook is the assignment `hw`, put in place without verifying it."""
    course = make_course(root, "en", seed=7, names=[])
    made = document(text)
    made["metadata"]["residuo"] = {"files": list(files)}
    for name, content in {**files, "hw.ipynb": as_bytes(made)}.items():
        write(root / "assignments" / "hw" / name, content)
    with (root / "nbgrader_config.py").open("a") as file:
        file.write(settings)
    return course.open(root)


class Homework:
    def __init__(self, course, launcher):
        self.assignment = load_assignment(course, "hw")
        self.notebook_grader, self.launcher = NotebookGrader(course, self.assignment), launcher

    def work(self, **answers):
        return as_bytes(notebook(self.assignment, reference_answers(self.assignment) | answers))

    def grade(self, **answers):
        return self.notebook_grader.grade(self.launcher, self.work(**answers), pictures=False)


def sales():
    rng = np.random.default_rng(1)
    table = pd.DataFrame(
        {
            "day": pd.date_range("2025-01-01", periods=90).strftime("%d/%m/%Y"),
            "shop": rng.choice(["North", " north", "SOUTH", "South ", "East"], 90),
            "units": rng.poisson(20, 90).astype(float),
            "price": rng.uniform(2, 9, 90).round(2),
        }
    )
    table.loc[[3, 40, 77], "units"] = np.nan
    table.to_csv(text := io.StringIO(), index=False)
    return text.getvalue()


SALES = """\
:# Sales
---
%matplotlib inline
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

df = pd.read_csv("sales.csv")
---
:## 1. Text
Tidy `shop` in `df`, in title case, and make `day` a date.
---
# exercise: tidy points=2
df["shop"] = df["shop"].str.strip().str.title()
df["day"] = pd.to_datetime(df["day"], dayfirst=True)
---
:## 2. Gaps
Drop the rows of `df` that have gaps.
---
# exercise: gaps
df.dropna(inplace=True)
---
:## 3. Months
As in exercise 2, use `df`. Put the mean units of each month in `monthly`.
---
# exercise: monthly
df["month"] = df.day.dt.month
monthly = df.set_index("day").units.resample("MS").mean()
---
:## 4. Best days
Put the rows with more than 24 units in `best`, sorted by price from highest to lowest.
---
# exercise: best
best = df[df.units > 24].sort_values("price", ascending=False)
---
:## 5. Groups
Put two k-means clusters of `price` in `labels`, with `random_state=0` and `n_init=10`.
---
# exercise: groups
km = KMeans(2, random_state=0, n_init=10).fit(df[["price"]])
labels = km.labels_
---
:## 6. Spread
Put their inertia in `inertia`.
---
# exercise: inertia
inertia = km.inertia_
---
:## 7. Chart
Draw `monthly`.
---
# exercise: chart
monthly.plot()
---
:## 8. Why
Unlike exercise 7, this one is in words.
---
:<!-- exercise: why points=2 rubric="1: Says why; 1: Is brief" -->
Because of the season.
"""
