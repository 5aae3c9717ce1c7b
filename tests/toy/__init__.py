"""A small assignment with every kind of exercise, for testing the engine."""

import json
import shutil
from pathlib import Path

from residuo.course.assignment import load_assignment
from residuo.course.cells import as_bytes, cell
from residuo.course.notebooks import notebook
from residuo.course.scaffold import make_course

RIGHT = {
    "squares": "def squares(v):\n    return sum(v * v)",
    "table": "table = pd.read_csv('points.csv')",
    "spread": "def spread(v):\n    return np.min(v), np.max(v)",
    "scatter": "plt.scatter(x, y)\nplt.show()",
    "trend": "trend = 'up'",
    "reason": "It goes up on the whole.",
    "doubt": "Whether it keeps going up.",
}
FULL_MARKS = dict.fromkeys(RIGHT, "passed") | {"reason": "manual", "doubt": "manual"}


def make_toy_course(folder):
    course = make_course(folder, "en", seed=987654321)
    for part in "assignments", "graders", "reference", "datasets":
        shutil.copytree(Path(__file__).with_name(part), folder / part, dirs_exist_ok=True)
    return course


class Notebooks:
    """Makes a right notebook, with some answers replaced and other cells put among them."""

    def __init__(self, course):
        self.assignment = load_assignment(course, "toy")

    def document(self, *, first=(), middle=(), last=(), **answers):
        made = notebook(self.assignment, RIGHT | answers)
        cells = made["cells"]
        centre = next(i for i, found in enumerate(cells) if found["id"] == "table-answer")
        for place, sources in (len(cells), last), (centre, middle), (0, first):
            sources = [sources] if isinstance(sources, str) else sources
            cells[place:place] = [cell("code", s, f"x{place}-{i}") for i, s in enumerate(sources)]
        return json.loads(json.dumps(made))

    def __call__(self, **changes):
        return as_bytes(self.document(**changes))

    def edited(self, edit, **changes):
        """`edit` gets the document, and its cells by id."""
        made = self.document(**changes)
        edit(made, {found["id"]: found for found in made["cells"]})
        return as_bytes(made)


def statuses(result):
    return {verdict.id: str(verdict.status) for verdict in result.exercises}
