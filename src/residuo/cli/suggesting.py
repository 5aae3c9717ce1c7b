"""The command that suggests scores for written answers."""

import json

import typer

from . import show
from .options import Assignment, Json, here, opened

app = typer.Typer()


@app.command()
def suggest(assignment: Assignment, as_json: Json = False) -> None:
    """Suggest a score for each written answer that has none. It records nothing."""
    from ..marking.suggestions import class_suggestions
    from ..sync.opening import current

    with opened(here(assignment)) as term:
        records = current(term, assignment)
        found = class_suggestions(records, term.student_grades(records))
    if as_json:
        print(json.dumps([each._asdict() for each in found], indent=1))
    elif not found:
        show.say(f"No written answer to {assignment} is waiting for a score.")
    else:
        rows = (
            (student, exercise, "–" if score is None else f"{score:g}", "yes" if confident else "")
            for student, exercise, score, confident in found
        )
        show.table(["Student", "Exercise", "Suggested", "Confident"], rows)
    if any(each.score is None for each in found):
        show.remarks(["Only plain text gets a suggestion, once a few answers have a score."])
