"""Simulated grades, built straight from the result types."""

from base64 import b64encode
from io import BytesIO

from PIL import Image

from residuo.results import Mark, Result, Standing, State, Status, Verdict


def png(shade=0):
    file = BytesIO()
    Image.new("L", (900, 60), shade).save(file, "png")
    return b64encode(file.getvalue()).decode()


def verdict(status=Status.PASSED, id="mse", **fields):
    scores = {Status.PASSED: 4, Status.PARTIAL: 1.5, Status.MANUAL: None, Status.GRADER_ERROR: None}
    fields.setdefault("title", f"Title of {id}")
    return Verdict(id, status=status, score=scores.get(status, 0), max_score=4, **fields)


def standing(*work, name="Simulated 1", state=State.GRADED, notes=(), cells=(), **fields):
    """`work` holds verdicts, or marks where a person has had a say."""
    marks = tuple(
        item
        if isinstance(item, Mark)
        else Mark(item, None if state == "unreadable" else item.score)
        for item in work
    )
    result = Result(
        fields.pop("student", name.lower().replace(" ", "-")),
        "descent",
        fields.pop("title", "Gradient descent"),
        state,
        tuple(mark.verdict for mark in marks),
        notes,
        cells=cells,
    )
    return Standing(name, result, marks, **fields)
