"""A homework of real size against its floor: python -m benchmarks.homework

Its first cell reads and cleans 300,000 rows, and five short exercises follow. A third of the
simulated students make one mistake, on which later answers may depend.
"""

import random
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from residuo.atomic import write_atomically
from residuo.course.assignment import load_assignment
from residuo.course.cells import as_bytes
from residuo.course.folder import Course
from residuo.course.notebooks import notebook, reference_answers
from residuo.course.scaffold import make_course

from .bundled import report
from .floor import floor
from .measure import prepare, run
from .variants import Homework, solved_notebook

ROWS = 300_000
TRIPS = """\
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

trips = pd.read_csv("trips.csv", parse_dates=["start"])
trips["zone"] = trips.zone.str.strip().str.lower()
trips = trips.dropna().drop_duplicates()
trips = trips[(trips.km > 0) & (trips.fare < 200)]
trips["hour"] = trips.start.dt.hour
trips.head()"""
EXERCISES = (
    (
        "Put the mean fare in `mean_fare`.",
        "mean_fare = trips.fare.mean()",
        "mean_fare = np.mean(trips['fare'])",
        "mean_fare = trips.fare.median()",
    ),
    (
        "Put the share of trips that cost more than that in `dear`.",
        "dear = (trips.fare > mean_fare).mean()",
        "dear = len(trips[trips.fare > mean_fare]) / len(trips)",
        "dear = (trips.fare < mean_fare).mean()",
    ),
    (
        "Put the mean distance of each zone in `by_zone`.",
        'by_zone = trips.groupby("zone").km.mean()',
        'by_zone = trips.groupby("zone")["km"].agg("mean")',
        'by_zone = trips.groupby("zone").km.sum()',
    ),
    (
        "Regress the fare on the distance, and put the slope in `slope`.",
        'slope = smf.ols("fare ~ km", trips).fit().params["km"]',
        "slope = np.polyfit(trips.km, trips.fare, 1)[0]",
        "slope = np.polyfit(trips.fare, trips.km, 1)[0]",
    ),
    (
        "Put the fare that this line predicts for 10 km in `predicted`.",
        "predicted = mean_fare + slope * (10 - trips.km.mean())",
        "predicted = mean_fare - slope * trips.km.mean() + slope * 10",
        "predicted = slope * 10",
    ),
)


def main(students: int = 100, rows: int = ROWS) -> None:
    prepare()
    with tempfile.TemporaryDirectory() as folder:
        course, notebooks = make_class(Path(folder), students, rows)
        least = floor(Path(folder), notebooks)
        report("homework", least, run(course.root, "residuo", "grade", "hw").seconds)


def make_class(folder: Path, students: int, rows: int) -> tuple[Course, list[bytes]]:
    """The teacher's files, and a course in which `hw` is made from them and not yet graded."""
    course = make_course(folder / "course", "en", seed=1, names=[])
    write_atomically(folder / "hw.ipynb", solved_notebook(Homework(TRIPS, EXERCISES), tag=""))
    _trips(rows).to_csv(folder / "trips.csv", index=False)
    run(course.root, "residuo", "new", "hw", "--from", folder / "hw.ipynb")
    assignment = load_assignment(course := course.open(course.root), "hw")
    choices, notebooks = random.Random(1), []
    for number in range(students):
        answers = reference_answers(assignment)
        mistaken = choices.choice(list(answers)) if number % 3 == 0 else None
        for id, (_, solution, reworded, wrong) in zip(answers, EXERCISES, strict=True):
            answers[id] = wrong if id == mistaken else choices.choice([solution, reworded])
        notebooks.append(as_bytes(notebook(assignment, answers)))
        submission = course.work("submitted", f"simulated-{number:03}", "hw") / "hw.ipynb"
        write_atomically(submission, notebooks[-1])
    return course, notebooks


def _trips(rows: int) -> pd.DataFrame:
    """Simulated taxi trips, with gaps and untidy names."""
    rng = np.random.default_rng(1)
    km = rng.gamma(2, 2.5, rows).round(2)
    minutes = pd.to_timedelta(rng.integers(0, 500_000, rows), unit="min")
    trips = pd.DataFrame(
        {
            "start": pd.Timestamp("2024-01-01") + minutes,
            "zone": rng.choice(["North", "north ", "South", " East", "WEST", "Centre"], rows),
            "km": km,
            "fare": (3 + 1.8 * km + rng.normal(0, 2, rows)).round(2),
            "passengers": rng.integers(1, 5, rows),
        }
    )
    trips.loc[rng.choice(rows, rows // 50), "fare"] = np.nan
    return trips


if __name__ == "__main__":
    typer.run(main)
