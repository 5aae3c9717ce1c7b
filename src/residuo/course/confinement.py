"""Starting the sandbox for a course, which may do without confinement only if it says so."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import UsageError
from ..messages.staff import translate
from ..sandbox.guards import GUARDS, Lack, missing_confinement
from ..sandbox.launcher import Launcher
from .folder import CONFIG, Course

_started: list[Launcher] = []  # by `launcher_for`, oldest first
_lock = threading.Lock()


def launcher_for(course: Course, own_code: bool = False) -> Launcher:
    """Starts the sandbox. `own_code` says that only the course's own solutions will run."""
    launcher = _start(course, own_code)
    with _lock:
        _started[:] = [*(other for other in _started if other.alive), launcher]
    return launcher


@contextmanager
def shared_launcher(course: Course) -> Iterator[Launcher]:
    """A launcher for the course's own solutions: one that this process has open, or a new one.

    Starting one takes seconds, and most commands have done so before they load an assignment.
    """
    with _lock:
        suitable = [each for each in _started if suits(each, course)]
    if suitable:
        yield suitable[-1]
    else:
        with _start(course, own_code=True) as launcher:
            yield launcher


def suits(launcher: Launcher, course: Course) -> bool:
    """Whether it is running, with the course's Python and its limit of memory."""
    has_same_memory = launcher.memory_mb == course.settings.memory_mb
    return launcher.alive and has_same_memory and launcher.environment == course.environment


def way_out(lack: Lack) -> str:
    """What a teacher can do on a system that offers no confinement."""
    return translate("unconfined.steps", advice=translate(f"lack.{lack}"))


def _start(course: Course, own_code: bool) -> Launcher:
    missing = missing_confinement()
    if missing and not (own_code or course.settings.allow_unconfined):
        raise UsageError(translate("unconfined.refusal", way_out=way_out(missing), file=CONFIG))
    folders = ("graders", "reference", "datasets", "results", "submitted")
    hidden = [course.root, *(course.root / folder for folder in folders)]
    if course.settings.python:
        course.environment.require_libraries()
    guards = () if missing else GUARDS
    return Launcher(guards, hidden, course.settings.memory_mb, environment=course.environment)
