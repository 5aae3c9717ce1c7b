"""Commands for the rest of the term: where the grades go."""

from pathlib import Path
from typing import Annotated

import typer

from ..messages.staff import translate
from . import show
from .options import Assignment, OnTime, Title, here, opened

app = typer.Typer()


@app.command()
def export(
    output: Annotated[
        Path, typer.Option("-o", "--output", help="Scores as .csv or .xlsx; feedback as .zip.")
    ],
    assignment: Annotated[str | None, typer.Argument(help="By default, the whole term.")] = None,
    into: Annotated[
        Path | None, typer.Option(metavar="WORKSHEET", help="Moodle's or Canvas's, to fill in.")
    ] = None,
    title: Title = None,
    on_time: OnTime = False,
    force: Annotated[bool, typer.Option("--force", help="Replace a file of your own.")] = False,
) -> None:
    """Write the scores, or fill the LMS's own worksheet."""
    from ..reports.export import Export, export

    with opened(here(*filter(None, [assignment]))) as term:
        export(term, assignment, Export(output, into, title, on_time, force))
    show.say(translate("terminal.scores.wrote", path=output))
    raise typer.Exit(term.needs_attention)


@app.command()
def report(assignment: Assignment) -> None:
    """Write the class report: scores, common mistakes and what needs attention."""
    from ..reports.export import final_grades, write_report
    from ..sync.opening import current

    with opened(here(assignment)) as term:
        page = write_report(term, final_grades(term, current(term, assignment)))
    show.say(translate("terminal.scores.wrote", path=page))
