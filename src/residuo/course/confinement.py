"""Starting the sandbox for a course, which may do without confinement only if it says so."""

from ..errors import UsageError
from ..messages.staff import told
from ..sandbox.guards import GUARDS, Lack, missing_confinement
from ..sandbox.launcher import Launcher
from .folder import CONFIG, Course


def launcher_for(course: Course, own_code: bool = False) -> Launcher:
    """`own_code` says that only the course's own solutions will run."""
    missing = missing_confinement()
    if missing and not (own_code or course.settings.allow_unconfined):
        raise UsageError(told("unconfined.refusal", way_out=way_out(missing), file=CONFIG))
    folders = ("graders", "reference", "datasets", "results", "submitted")
    hidden = [course.root, *(course.root / folder for folder in folders)]
    return Launcher(() if missing else GUARDS, hidden, course.settings.memory_mb)


def way_out(lack: Lack) -> str:
    return told("unconfined.steps", advice=told(f"lack.{lack}"))
