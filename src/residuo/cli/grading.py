"""Commands that grade notebooks."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from ..errors import UsageError
from ..record.lock import locked
from ..results import Standing, State
from ..run.guards import launcher_for
from . import show
from .options import CORES, Assignment, Jobs, Json, Student, Timeout, here

app = typer.Typer()


@app.command()
def check(
    assignment: Assignment,
    notebooks: Annotated[list[Path], typer.Argument(show_default=False)],
    json: Json = False,
    jobs: Jobs = CORES,
    timeout: Timeout = None,
) -> None:
    """Grade notebooks and record nothing."""
    course = here(assignment).with_timeout(timeout)
    for path in notebooks:
        if not path.is_file():
            raise UsageError(f"There is no file {path}.")
    with launcher_for(course) as launcher, show.progress("Checking") as advance:
        from ..grading.check import check

        results = check(course, assignment, notebooks, launcher, jobs, advance)
    if json:
        show.as_json([Standing.unrecorded(result) for result in results])
    else:
        for result in results:
            show.verdicts(result)
    raise typer.Exit(any(result.status is not State.GRADED for result in results))


@app.command()
def grade(
    assignment: Assignment,
    source: Annotated[Path | None, typer.Argument(help="An LMS download, folder or zip.")] = None,
    json: Json = False,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work too.")] = False,
    times: Annotated[
        Path | None, typer.Option(metavar="WORKSHEET", help="Moodle's, for submission times.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    jobs: Jobs = CORES,
    timeout: Timeout = None,
) -> None:
    """Take in SOURCE, grade what was submitted, record it and write the feedback."""
    course = here(assignment).with_timeout(timeout)
    for path in source, times:
        if path and not path.exists():
            raise UsageError(f"There is no file or folder {path}.")
    with ExitStack() as stack:
        launcher = None if scheduler else stack.enter_context(launcher_for(course))
        from ..grading.grade import grade_class
        from ..grading.intake import receive
        from ..grading.outputs import missing
        from ..grading.paper import open_paper
        from ..grading.pool import local_pool

        paper = open_paper(course, assignment)
        stack.enter_context(locked(course))
        remarks, attention = receive(course, assignment, source, times)
        show.remarks(remarks)
        if launcher:
            pool = local_pool(paper, launcher, jobs)
        else:
            from ..grading.cluster import cluster_pool

            pool = stack.enter_context(cluster_pool(course, paper, str(scheduler)))
        with show.progress("Grading") as advance:
            run = grade_class(course, paper, pool, force, progress=advance)
    (show.as_json if json else show.scores)(run.standings)
    unsettled = [s for s in run.standings if s.result.status is not State.GRADED]
    attention += [f"{s.name}: {' '.join(s.result.notes[:1])}" for s in unsettled]
    show.remarks([*run.changes, *attention])
    show.summary(course, run.graded, run.standings, missing(course, run.standings))
    raise typer.Exit(bool(attention))


@app.command()
def formgrader(
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8899,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
) -> None:
    """Grade written answers in nbgrader's formgrader, until Ctrl-C."""
    course = here()
    from ..gradebook.formgrader import serve_formgrader
    from ..grading.standings import refresh

    def announce(url: str) -> None:
        print(f"Formgrader: {url}\nPress Ctrl-C when you are done.", flush=True)

    serve_formgrader(course, port, browser, announce)
    with locked(course):
        for name in course.every_assignment:
            refresh(course, name)
    show.out.print("The feedback pages are up to date.")


@app.command()
def score(
    assignment: Assignment,
    student: Student,
    exercise: str,
    points: Annotated[str, typer.Argument(help="A number, or `auto` to take one back.")],
    comment: Annotated[str | None, typer.Option(help="Shown in the student's feedback.")] = None,
) -> None:
    """Score one answer by hand. It survives any regrading."""
    course = here(assignment)
    from ..grading.overrides import give_score

    with locked(course):
        show.scores([give_score(course, assignment, student, exercise, points, comment)])
