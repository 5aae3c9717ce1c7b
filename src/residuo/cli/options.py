"""Arguments and options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..course.folder import Course

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

Assignment = Annotated[str, Argument(help="The assignment's name.", show_default=False)]
Assignments = Annotated[list[str] | None, Argument(help="By default, all.", show_default=False)]
Student = Annotated[str, Argument(help="An id, a name or an email address.")]
Jobs = Annotated[int, Option(min=1, help="How many notebooks run at once.")]
Json = Annotated[bool, Option("--json", help="Print the results as JSON.")]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="For one cell or one call.")]


def here(*assignments: str) -> Course:
    """The course in the current folder, which must have these assignments."""
    course = Course.open(Path.cwd())
    for name in assignments:
        course.require(name)
    return course
