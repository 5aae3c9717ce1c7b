"""Commands that grade notebooks."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..course.confinement import launcher_for
from ..errors import UsageError
from ..judge.results import State
from . import show
from .options import JOBS, Assignment, Jobs, Json, OnTime, Scheduler, Timeout, Title, here, opened

if TYPE_CHECKING:
    from ..judge.autograder import Autograder
    from ..store.student_grades import StudentGrade
    from ..term import Term

app = typer.Typer()


@app.command()
def check(
    assignment: Assignment,
    notebooks: Annotated[list[Path], typer.Argument(show_default=False)],
    json: Json = False,
    jobs: Jobs = JOBS,
    timeout: Timeout = None,
) -> None:
    """Grade notebooks and record nothing."""
    course = here(assignment).with_timeout(timeout)
    for path in notebooks:
        if not path.is_file():
            raise UsageError(f"There is no file {path}.")
    with launcher_for(course) as launcher, show.progress("Checking") as advance:
        from ..grading.check import check
        from ..store.student_grades import StudentGrade

        results = check(course, assignment, notebooks, launcher, jobs, advance)
    student_grades = [
        StudentGrade.unrecorded(p.stem, r) for p, r in zip(notebooks, results, strict=True)
    ]
    (show.as_json if json else show.verdicts)(student_grades, course.settings.language)
    raise typer.Exit(any(result.state is not State.GRADED for result in results))


@app.command()
def grade(
    assignment: Annotated[
        str | None, typer.Argument(help="By default, all that have work.")
    ] = None,
    source: Annotated[Path | None, typer.Argument(help="An LMS download, folder or zip.")] = None,
    json: Json = False,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work too.")] = False,
    times: Annotated[
        Path | None, typer.Option(metavar="WORKSHEET", help="Moodle's, for times and groups.")
    ] = None,
    on_time: OnTime = False,
    title: Title = None,
    regroup: Annotated[
        bool,
        typer.Option(
            "--regroup", help="Use the groups of the roster or worksheet as they are now."
        ),
    ] = False,
    scheduler: Scheduler = None,
    jobs: Jobs = JOBS,
    timeout: Timeout = None,
) -> None:
    """Take in SOURCE, grade what was submitted, record it and write the feedback."""
    course = here(*filter(None, [assignment])).with_timeout(timeout)
    for path in source, times:
        if path and not path.exists():
            raise UsageError(f"There is no file or folder {path}.")
    if not assignment and (times or title):
        raise UsageError("--times and --title are about one assignment. Name it.")
    with ExitStack() as stack:
        launcher = None if scheduler else stack.enter_context(launcher_for(course))
        from ..grading.pool import local_pool
        from ..grading.whole_class import for_each_with_work, grade_class, summarise
        from ..judge.autograder import open_autograder
        from ..submissions.receiving import accept_undated, receive
        from ..sync.opening import current

        def graded(term: "Term", name: str, autograder: "Autograder") -> list["StudentGrade"]:
            records = current(term, name)
            receive(
                term,
                records,
                source,
                times,
                [title] if title else [name, autograder.blank.title],
                regroup,
            )
            if on_time:
                accept_undated(term, records)
            with ExitStack() as opening, show.progress(f"Grading {name}") as advance:
                if launcher:
                    pool = local_pool(autograder, launcher, jobs)
                else:
                    from ..grading.cluster import cluster_pool

                    pool = opening.enter_context(cluster_pool(course, autograder, str(scheduler)))
                grading = grade_class(term, records, autograder, pool, force, progress=advance)
            summarise(term, records, grading)
            handed_in = [s for s in grading.student_grades if s.state is not State.NOT_SUBMITTED]
            if not json:
                show.scores(handed_in)
            return handed_in

        if assignment:
            autograder = open_autograder(course, assignment)
            term = stack.enter_context(opened(course))
            student_grades = graded(term, assignment, autograder)
        else:
            term = stack.enter_context(opened(course))
            student_grades = for_each_with_work(
                term, lambda name: graded(term, name, open_autograder(course, name))
            )
        if json:
            show.as_json(student_grades, course.settings.language)
    raise typer.Exit(term.needs_attention)
