"""A plain nbgrader course with two assignments, and simulated students who each differ."""

import json
import random
from pathlib import Path
from textwrap import indent

from residuo.atomic import write_atomically
from residuo.course.cells import as_bytes, cell, wrapped

from .measure import run

GIVEN = """\
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression

rng = np.random.default_rng(0)
data = pd.DataFrame(rng.normal(size=(200, 3)), columns=["a", "b", "c"])
data["count"] = rng.poisson(np.exp(0.5 + 0.8 * data.a))
data["label"] = rng.random(200) < 1 / (1 + np.exp(-2 * data.b))"""

# Each exercise: its function's body, a slip that a student may make in it, and its test.
FITS = {
    "poisson": (
        "family = sm.families.Poisson()\n"
        "return sm.GLM(data['count'], sm.add_constant(data.a), family=family).fit()",
        ("Poisson", "Gaussian"),
        "assert abs(poisson(data).params['a'] - 0.8) < 0.15",
    ),
    "logistic": (
        "return LogisticRegression().fit(data[['b']], data.label)",
        ("'b'", "'c'"),
        "assert logistic(data).coef_[0, 0] > 1",
    ),
}
SCATTER = {
    "scatter": (
        "figure, axes = plt.subplots()\naxes.scatter(data.a, data['count'], alpha=ALPHA)\n"
        "axes.set(xlabel='a', ylabel='count')\nreturn axes",
        ("xlabel='a'", "xlabel='x'"),
        "assert scatter(data).get_xlabel() == 'a'",
    )
}
PANELS = {
    name: (
        f"figure, grid = plt.subplots({rows}, {columns}, figsize=(10, {3 * rows}))\n"
        "for axes, column in zip(grid.flat, ['a', 'b', 'c', 'count']):\n"
        f"    axes.{drawing}\n    axes.set_title(column)\nreturn figure",
        ("set_title(column)", "set_title('plot')"),
        f"assert {name}(data).axes[1].get_title() == 'b'",
    )
    for name, rows, columns, drawing in [
        ("histograms", 2, 2, "hist(data[column], bins=20, alpha=ALPHA)"),
        ("scatters", 1, 3, "scatter(data[column], data['count'], alpha=ALPHA)"),
        ("profiles", 1, 3, "plot(np.sort(data[column]), alpha=ALPHA)"),
    ]
}
ASSIGNMENTS = {"light": FITS | SCATTER, "plots": FITS | PANELS}


def make_course(root: Path, name: str, students: int) -> list[bytes]:
    """Returns the submissions: the release, filled in."""
    exercises = ASSIGNMENTS[name]
    cells = [cell("markdown", f"# {name}", "title"), cell("code", GIVEN, "given")]
    for id, (body, _, test) in exercises.items():
        solution = f"### BEGIN SOLUTION\n{body.replace('ALPHA', '1')}\n### END SOLUTION"
        cells.append(cell("code", _function(id, solution), id, solution=True))
        cells.append(cell("code", test, f"{id}-test", points=2))
    write_atomically(root / "nbgrader_config.py", "c = get_config()\n")
    write_atomically(root / "source" / name / f"{name}.ipynb", as_bytes(wrapped(cells)))
    run(root, "nbgrader", "generate_assignment", name)
    release = (root / "release" / name / f"{name}.ipynb").read_bytes()
    submissions = []
    for number in range(students):
        rng, made = random.Random(number), json.loads(release)
        for found in made["cells"]:
            if (id := found["metadata"].get("nbgrader", {}).get("grade_id")) in exercises:
                body, slip, _ = exercises[id]
                body = body.replace(*slip) if rng.random() < 0.2 else body
                body = f"# simulated {number}\n{body.replace('ALPHA', f'{rng.uniform(0.3, 1):.3}')}"
                found["source"] = _function(id, body)
        submissions.append(as_bytes(made))
        folder = root / "submitted" / f"simulated-{number:04}" / name
        write_atomically(folder / f"{name}.ipynb", submissions[-1])
    return submissions


def _function(name: str, body: str) -> str:
    return f"def {name}(data):\n{indent(body, '    ')}"
