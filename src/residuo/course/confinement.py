"""Starting the sandbox for a course, which may do without confinement only if it says so."""

from ..errors import UsageError
from ..sandbox.guards import GUARDS, missing_confinement
from ..sandbox.launcher import Launcher
from .folder import CONFIG, Course


def launcher_for(course: Course, own_code: bool = False) -> Launcher:
    """`own_code` says that only the course's own solutions will run."""
    missing = missing_confinement()
    if missing and not (own_code or course.settings.allow_unconfined):
        raise UsageError(
            f"Notebooks would run with all of your access, because {missing}. "
            f"To accept that, add `c.Residuo.allow_unconfined = True` to {CONFIG}."
        )
    folders = ("graders", "reference", "datasets", "results", "submitted")
    hidden = [course.root, *(course.root / folder for folder in folders)]
    return Launcher(() if missing else GUARDS, hidden, course.settings.memory_mb)
