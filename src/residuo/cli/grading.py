"""Commands that grade notebooks."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import UsageError
from ..results import Standing, State
from ..run.guards import launcher_for
from . import show
from .options import CORES, Assignment, Jobs, Json, Timeout, here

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
