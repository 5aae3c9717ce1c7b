"""Which confinement this system offers, and whether a course may do without."""

import sys
from functools import cache

from ..course.folder import CONFIG, Course
from ..errors import UsageError
from .launcher import Launcher

GUARDS = ("landlock", "seccomp", "rlimits")


@cache
def missing_confinement() -> str | None:
    """Why notebooks cannot be confined here, or None if they can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    try:
        import py_landlock

        py_landlock.get_abi_version()
    except Exception:
        return "this kernel or container offers no Landlock (Linux 5.13 or later does)"
    try:
        import pyseccomp  # noqa: F401
    except Exception:
        return "the system library libseccomp is not installed"
    return None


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
