"""What commands print. Results go to stdout; progress and remarks go to stderr."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from ..course.folder import Course
from ..results import Result, Standing, Status

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)
SIGNS = {
    Status.PASSED: ("✓", "green"),
    Status.PARTIAL: ("~", "yellow"),
    Status.NOT_ATTEMPTED: ("·", "dim"),
    Status.MANUAL: ("?", "cyan"),
    Status.GRADER_ERROR: ("?", "magenta"),
}
LEGEND = "✓ passed   ~ partial   ✗ wrong, error or timeout   · not attempted   ? waits for a person"


def printable(text: str) -> str:
    """Students' text must not reach the terminal as escape codes."""
    return "".join(character if character.isprintable() else " " for character in text)


def remarks(lines: Iterable[str]) -> None:
    for line in lines:
        err.print(printable(line))


def table(headers: Sequence[str], rows: Iterable[Sequence[Any]], title: str | None = None) -> None:
    made = Table(*headers, title=title and Text(title), box=box.SIMPLE_HEAD, title_justify="left")
    for row in rows:
        made.add_row(
            *(cell if isinstance(cell, Text) else Text(printable(str(cell))) for cell in row)
        )
    for column in made.columns:
        column.overflow = "fold"
    out.print(made, soft_wrap=False)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def points(score: float | None, most: float) -> str:
    return f"{'–' if score is None else format(round(score, 2), 'g')} / {most:g}"


def verdicts(result: Result) -> None:
    rows = [(v.id, v.status, points(v.score, v.max_score), v.message) for v in result.exercises]
    title = f"{result.student}: {points(result.score, result.max_score)} ({result.status})"
    table(["Exercise", "Verdict", "Points", "Message"], rows, printable(title))
    for note in result.notes:
        out.print(printable(note))


def scores(standings: Sequence[Standing]) -> None:
    rows = []
    for standing in standings:
        result = standing.result
        signs = Text.assemble(*(SIGNS.get(mark.status, ("✗", "red")) for mark in standing.marks))
        late = f", {standing.days_late} d late" if standing.days_late else ""
        rows.append(
            (
                standing.name,
                points(standing.so_far if standing.begun else None, result.max_score),
                signs,
                f"{result.status}{late}",
            )
        )
    table(["Student", "Score", "Exercises", "Status"], rows, standings[0].result.title)
    out.print(LEGEND)


def as_json(standings: Sequence[Standing]) -> None:
    items = [
        {
            "student": standing.result.student,
            "assignment": standing.result.assignment,
            "status": standing.result.status,
            "score": standing.so_far,
            "max_score": standing.result.max_score,
            "late_penalty": standing.penalty,
            "confinement": standing.result.confinement,
            "notes": standing.result.notes,
            "exercises": [
                {
                    "id": mark.verdict.id,
                    "status": mark.status,
                    "score": mark.score,
                    "max_score": mark.verdict.max_score,
                    "mistake": mark.verdict.mistake,
                    "message": mark.comment or mark.verdict.message,
                }
                for mark in standing.marks
            ],
        }
        for standing in standings
    ]
    print(json.dumps(items, indent=1))


def summary(
    course: Course, graded: int, standings: Sequence[Standing], missing: Sequence[str]
) -> None:
    waiting = sum(bool(standing.waiting) for standing in standings)
    lines = {
        f"Graded {graded}; {len(standings) - graded} were unchanged.": True,
        f"Feedback is in {course.stage('feedback')}.": True,
        f"{waiting} wait for a person: run `residuo formgrader`.": waiting,
        f"Nothing came from: {', '.join(missing)}.": missing,
    }
    remarks(line for line, applies in lines.items() if applies)
