"""A class with per-student data against the same class without: python -m benchmarks.variants

Each is the first `residuo grade` of a new course. Every simulated student gives a right answer in
other words, or a wrong one, to some exercises, and gives the same answers in both classes.
"""

import random
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from residuo.atomic import write_atomically
from residuo.course.assignment import load_assignment
from residuo.course.cells import as_bytes, cell, wrapped
from residuo.course.folder import Course
from residuo.course.notebooks import notebook, reference_answers
from residuo.course.scaffold import make_course
from residuo.course.variant_numbers import number_for

from .measure import grading_times, prepare

TAG = "# per-student: seed\n"
WRONG, REWORDED = 0.2, 0.3  # the shares of all answers
HEIGHTS = "import numpy as np\nseed = 1\nx = np.random.default_rng(seed).normal(170, 9, 80)"
# Each exercise has its task, its solution, a right answer in other words, and a wrong one.
LIGHT = (
    ("Put the mean in `m`.", "m = x.mean()", "m = sum(x) / len(x)", "m = np.median(x)"),
    ("Put the variance in `v`.", "v = x.var(ddof=1)", "v = np.var(x, ddof=1)", "v = x.std()"),
    ("Put the range in `r`.", "r = np.ptp(x)", "r = max(x) - min(x)", "r = x.max()"),
)
HOUSES = """\
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

seed = 1
rng = np.random.default_rng(seed)
df = pd.DataFrame({"area": rng.gamma(9, 10, 400), "zone": rng.choice(["north", "south"], 400)})
df["price"] = 50 + 2 * df.area + 12 * (df.zone == "north") + rng.normal(0, 25, 400)
df.loc[rng.choice(400, 12), "price"] = np.nan
df.head()"""
REALISTIC = (
    (
        "Put the rows with no gaps in `clean`.",
        "clean = df.dropna()",
        "clean = df[df.price.notna()]",
        "clean = df.fillna(0)",
    ),
    (
        "Show the mean price of each zone.",
        'clean.groupby("zone").price.mean()',
        'clean.pivot_table("price", "zone").round(2)',
        'clean.groupby("zone").price.median()',
    ),
    (
        "Draw a histogram of the prices.",
        "plt.hist(clean.price)",
        "clean.price.hist(bins=20)",
        "plt.hist(clean.area)",
    ),
    (
        "Test whether the zones have the same mean price, and put the p-value in `p`.",
        'p = stats.ttest_ind(*(each for _, each in clean.groupby("zone").price), axis=0).pvalue',
        'north, south = (each for _, each in clean.groupby("zone").price)\n'
        "p = stats.ttest_ind(north, south, equal_var=False).pvalue",
        "p = stats.ttest_1samp(clean.price, 230).pvalue",
    ),
    (
        "Put a 95% confidence interval for the mean price in `interval`.",
        "interval = stats.t.interval(0.95, len(clean) - 1, clean.price.mean(), clean.price.sem())",
        "interval = tuple(stats.ttest_1samp(clean.price, 0).confidence_interval())",
        "interval = stats.t.interval(0.95, len(clean) - 1, clean.price.mean(), clean.price.std())",
    ),
    (
        "Regress the price on the area, and put the slope in `slope`.",
        'slope = smf.ols("price ~ area", clean).fit().params["area"]',
        "slope = np.polyfit(clean.area, clean.price, 1)[0]",
        "slope = np.polyfit(clean.price, clean.area, 1)[0]",
    ),
    (
        "Draw the price against the area.",
        "plt.scatter(clean.area, clean.price)",
        'clean.plot.scatter("area", "price")',
        "plt.scatter(clean.index, clean.price)",
    ),
    (
        "Write `rmse(y, fitted)`.",
        "def rmse(y, fitted):\n    return np.sqrt(np.mean((y - fitted) ** 2))\n\n"
        "rmse(clean.price, 2 * clean.area)",
        "def rmse(y, fitted):\n    return ((y - fitted) ** 2).mean() ** 0.5",
        "def rmse(y, fitted):\n    return np.mean((y - fitted) ** 2)",
    ),
)
BOOTSTRAP = (
    "Put the 95th percentile of 1000 bootstrap means of the price in `upper`.",
    "upper = np.quantile(rng.choice(clean.price, (1000, len(clean))).mean(axis=1), 0.95)",
    "means = [np.random.choice(clean.price, len(clean)).mean() for _ in range(1000)]\n"
    "upper = np.percentile(means, 95)",
    "upper = np.quantile(clean.price, 0.95)",
)


class Homework(NamedTuple):
    data: str  # its given cell
    exercises: Sequence[tuple[str, str, str, str]]


HOMEWORKS = {
    "light": Homework(HEIGHTS, LIGHT),
    "realistic": Homework(HOUSES, REALISTIC),
    "bootstrap": Homework(HOUSES, (*REALISTIC, BOOTSTRAP)),
}


def main(names: Annotated[list[str] | None, typer.Argument()] = None, students: int = 100) -> None:
    prepare()
    for name in names or HOMEWORKS:
        with tempfile.TemporaryDirectory() as folder:
            same, own = (
                _grading(make_class(Path(folder) / str(len(tag)), HOMEWORKS[name], tag, students))
                for tag in ("", TAG)
            )
        times = zip(("elapsed", "processor"), same, own, strict=True)
        told = (f"{kind} {a:.1f} s and {b:.1f} s, {b / a:.2f} times" for kind, a, b in times)
        print(f"{name}: {'; '.join(told)}", flush=True)


def make_class(root: Path, homework: Homework, tag: str, students: int) -> Course:
    """A course whose assignment `hw` has these submissions, and nothing stored of them."""
    course = make_course(root, "en", seed=1, names=[])
    write_atomically(root / "assignments" / "hw" / "hw.ipynb", solved_notebook(homework, tag))
    assignment = load_assignment(course := course.open(root), "hw")
    choices = random.Random(1)
    for student in (f"simulated-{n:03}" for n in range(students)):
        answers = reference_answers(assignment)
        for id, (_, solution, reworded, wrong) in zip(answers, homework.exercises, strict=True):
            shares = 1 - REWORDED - WRONG, REWORDED, WRONG
            [answers[id]] = choices.choices([solution, reworded, wrong], shares)
        tagged = assignment.per_student
        handout = assignment.with_number(number_for(tagged.salt, student)) if tagged else assignment
        submission = course.work("submitted", student, "hw") / "hw.ipynb"
        write_atomically(submission, as_bytes(notebook(handout, answers)))
    return course


def solved_notebook(homework: Homework, tag: str) -> bytes:
    cells = [cell("code", f"{tag}{homework.data}", "data")]
    for n, (task, solution, *_) in enumerate(homework.exercises, 1):
        cells.append(cell("markdown", task, f"task-{n}"))
        cells.append(cell("code", f"# exercise: q{n}\n{solution}", f"solution-{n}"))
    return as_bytes(wrapped(cells))


def _grading(course: Course) -> tuple[float, float]:
    """The seconds that it takes, and those of processor time in all its processes."""
    times = grading_times(course.root, "hw")
    return times["elapsed"], times["processor"]


if __name__ == "__main__":
    typer.run(main)
