"""Commands for the rest of the term: who is in the class, extensions, and where grades go."""

from pathlib import Path
from typing import Annotated

import typer

from ..record.lock import locked
from . import show
from .options import Assignment, Student, here

app = typer.Typer()


@app.command()
def roster(file: Annotated[Path | None, typer.Argument(help="CSV or xlsx.")] = None) -> None:
    """Take in a class list, and show who has not submitted."""
    course = here()
    from ..intake.submitted import submissions
    from ..term.roster import Roster, import_roster

    with locked(course):
        people = import_roster(course, file) if file else Roster.load(course)
    show.out.print(f"The roster has {len(people.enrolled)} students.")
    for name in course.every_assignment:
        if found := submissions(course, name):
            missing = people.missing(submission.student for submission in found)
            show.out.print(
                show.printable(
                    f"{name}: {len(found)} submitted; missing: {', '.join(missing) or 'nobody'}"
                )
            )


@app.command()
def extend(
    assignment: Assignment,
    student: Student,
    until: Annotated[str, typer.Argument(help='Such as 2027-03-08 or "2027-03-08 18:00".')],
) -> None:
    """Give one student a later due date, before or after they submit."""
    course = here(assignment)
    from ..grading.standings import refresh
    from ..term.deadlines import grant_extension

    with locked(course):
        moment = grant_extension(course, assignment, student, until)
        refresh(course, assignment)
    show.out.print(
        f"{show.printable(student)} has until {moment:%Y-%m-%d %H:%M %Z} for {assignment}."
    )


@app.command()
def export(
    output: Annotated[
        Path, typer.Option("-o", "--output", help="Scores as .csv or .xlsx; feedback as .zip.")
    ],
    assignment: Annotated[str | None, typer.Argument(help="By default, the whole term.")] = None,
    into: Annotated[
        Path | None, typer.Option(metavar="WORKSHEET", help="Moodle's or Canvas's, to fill in.")
    ] = None,
) -> None:
    """Write the scores, or fill the LMS's own worksheet."""
    course = here(*filter(None, [assignment]))
    from ..grading.outputs import export

    with locked(course):
        left_out = export(course, assignment, output, into)
    show.remarks(left_out)
    show.out.print(f"Wrote {output}.")
    raise typer.Exit(bool(left_out))


@app.command()
def report(assignment: Assignment) -> None:
    """Write the class report: scores, common mistakes and what needs attention."""
    course = here(assignment)
    from ..grading.outputs import graded_standings, write_report

    with locked(course):
        page = write_report(course, assignment, graded_standings(course, assignment))
    show.out.print(f"Wrote {page}.")
