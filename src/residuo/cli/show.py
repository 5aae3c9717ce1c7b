"""What commands print. Results go to stdout; progress and remarks go to stderr."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..judge.results import Status
from ..messages import wording
from ..messages.staff import translate

if TYPE_CHECKING:
    from ..grading.preview import Move
    from ..store.student_grades import StudentGrade

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)
MOST_DRAWN_ROWS = 300  # rich takes about a second to lay out a thousand
SIGNS = {
    Status.PASSED: ("✓", "green"),
    Status.PARTIAL: ("~", "yellow"),
    Status.NOT_ATTEMPTED: ("·", "dim"),
    Status.MANUAL: ("?", "cyan"),
    Status.GRADER_ERROR: ("?", "magenta"),
}


def printable(text: str) -> str:
    """Students' text must not reach the terminal as escape codes."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else " " for character in text)


def say(line: str) -> None:
    out.print(printable(line))


def say_all(lines: Iterable[str]) -> None:
    """In one write, which matters for a long roster."""
    out.out("".join(f"{printable(line)}\n" for line in lines), end="")


def remarks(lines: Iterable[str]) -> None:
    err.out("".join(f"{printable(line)}\n" for line in lines), end="")


def table(columns: Sequence[str], rows: Iterable[Sequence[Any]], title: str | None = None) -> None:
    """`columns` are entries of the catalogue's table `terminal.column`."""
    headers = [translate(f"terminal.column.{column}") for column in columns]
    rows = list(rows)
    if len(rows) > MOST_DRAWN_ROWS:
        _plain_table(headers, rows, title)
        return
    made = Table(*headers, title=title and Text(title), box=box.SIMPLE_HEAD, title_justify="left")
    for row in rows:
        made.add_row(
            *(cell if isinstance(cell, Text) else Text(printable(str(cell))) for cell in row)
        )
    for column in made.columns:
        column.overflow = "fold"
    out.print(made, soft_wrap=False)


def _plain_table(headers: Sequence[str], rows: Sequence[Sequence[Any]], title: str | None) -> None:
    """One line for each row, with no colour and no folding."""
    lines = [[printable(str(cell)) for cell in row] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    if title:
        say(title)
    say_all("  ".join(map(set_cell_size, line, widths)).rstrip() for line in lines)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def points(score: float | None, most: float) -> str:
    return f"{'–' if score is None else format(score, '.10g')} / {most:.10g}"


def verdicts(student_grades: Sequence["StudentGrade"], language: str) -> None:
    words = wording(language)
    for each in student_grades:
        rows = [
            (
                s.verdict.id,
                translate(f"terminal.verdict.{s.status}"),
                points(s.points, s.maximum),
                s.verdict.crash or words(s.verdict.message),
            )
            for s in each.scores
        ]
        title = f"{each.student}: {points(each.so_far, each.maximum)} ({_state(each)})"
        table(["exercise", "verdict", "points", "message"], rows, printable(title))
        for note in each.notes:
            say(words(note))


def scores(student_grades: Sequence["StudentGrade"]) -> None:
    rows = []
    has_sections = any(each.work and each.work.person.section for each in student_grades)
    for each in student_grades:
        name = f"{each.name} ({each.group})" if each.group else each.name
        signs = Text.assemble(*(SIGNS.get(score.status, ("✗", "red")) for score in each.scores))
        so_far = points(each.so_far if each.begun else None, each.maximum)
        section = [each.work.person.section if each.work else ""] if has_sections else []
        rows.append((name, *section, so_far, signs, _status(each)))
    title = student_grades[0].result.title if student_grades else None
    who = ["student", "section"] if has_sections else ["student"]
    table([*who, "score", "exercises", "status"], rows, title)
    out.print(translate("terminal.scores.legend"))


def _state(each: "StudentGrade") -> str:
    return translate(f"terminal.state.{each.state}")


def _status(each: "StudentGrade") -> str:
    if each.total is not None:
        return translate("terminal.scores.by_hand", state=_state(each))
    parts = [_state(each)]
    if each.days_late:
        parts.append(translate("terminal.scores.late", n=each.days_late))
    if each.slip_days:
        parts.append(translate("lateness.slip_days", n=each.slip_days))
    return ", ".join(parts)


def moves(assignment: str, found: Sequence["Move"]) -> None:
    say(
        translate(
            "terminal.scores.changes" if found else "terminal.scores.no_change", name=assignment
        )
    )
    for move in found:
        say(f"  {move.student}: {move.before} → {move.after}; {'; '.join(move.causes)}")


def as_json(student_grades: Sequence["StudentGrade"], language: str) -> None:
    from ..pages.items import as_item

    print(
        json.dumps(
            [as_item(each, wording(language), for_staff=True) for each in student_grades], indent=1
        )
    )
