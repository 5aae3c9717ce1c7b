"""Simulated grades, built straight from the result types."""

from base64 import b64encode
from io import BytesIO

from PIL import Image

from residuo.judge.results import Result, State, Status, Verdict
from residuo.messages.phrases import verbatim
from residuo.store.scores import Score
from residuo.store.student_grades import StudentGrade


def png(shade=0):
    file = BytesIO()
    Image.new("L", (900, 60), shade).save(file, "png")
    return b64encode(file.getvalue()).decode()


def words(text):
    return verbatim({"en": text})


def verdict(status=Status.PASSED, id="mse", **fields):
    scores = {Status.PASSED: 4, Status.PARTIAL: 1.5, Status.MANUAL: None, Status.GRADER_ERROR: None}
    fields.setdefault("title", f"Title of {id}")
    fields["message"] = words(fields.get("message", ""))
    return Verdict(id, status=status, score=scores.get(status, 0), max_score=4, **fields)


def student_grade(*work, name="Simulated 1", state=State.GRADED, notes=(), cells=(), **fields):
    """`work` holds verdicts, or scores where a person has had a say."""
    scores = tuple(
        item
        if isinstance(item, Score)
        else Score(item, None if state == "unreadable" else item.score)
        for item in work
    )
    result = Result(
        "descent",
        fields.pop("title", "Gradient descent"),
        state,
        tuple(score.verdict for score in scores),
        tuple(map(words, notes)),
        cells=cells,
    )
    student = fields.pop("student", name.lower().replace(" ", "-"))
    return StudentGrade(student, name, result, scores, **fields)
