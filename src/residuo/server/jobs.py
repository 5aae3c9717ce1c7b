"""Grading one submission, in a process that keeps its fork server warm and its graders loaded."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..course.confinement import launcher_for
from ..course.folder import Course
from ..judge.fingerprint import engine_digest, grader_digest
from ..judge.reading import Submission
from ..judge.results import Result
from ..sandbox.guards import missing_confinement
from ..sandbox.launcher import Launcher
from .process import held

if TYPE_CHECKING:
    from ..grading.pool import Pool
    from ..judge.autograder import Autograder


class Outdated(Exception):
    """The course's files are no longer those of the grader that a run was queued under."""


@dataclass(frozen=True)
class Job:
    folder: Path
    assignment: str
    grader: str  # its digest
    submission: Submission
    from_student: bool = False  # and so it is confined, whatever the settings allow


class Done(NamedTuple):
    result: Result
    engine: str
    timeout: float


_papers: dict[str, "Autograder"] = {}
_launchers: list[Launcher] = []
# It loads for every thread, and it outlives them: a template ends with the thread that started it.
_loader = ThreadPoolExecutor(1)


def run_here(job: Job) -> Done:
    launcher, autograder = _loader.submit(_load, job).result()
    from ..judge.autograder import grade_one

    return _done(autograder, grade_one(autograder, launcher, job.submission))


def warm(job: Job) -> None:
    """So that the first student waits no longer than the others."""
    launcher, autograder = _loader.submit(_load, job).result()
    from ..judge.autograder import SuiteAutograder, grade_one

    if isinstance(autograder, SuiteAutograder):
        from ..course.notebooks import solved_notebook

        grade_one(autograder, launcher, {"": solved_notebook(autograder.assignment)})


def _load(job: Job) -> tuple[Launcher, "Autograder"]:
    course = _course(job)
    return _launcher(course), _autograder(course, job)


def _course(job: Job) -> Course:
    course = Course.open(job.folder)
    strict = course.settings.model_copy(update={"allow_unconfined": False})
    return replace(course, settings=strict) if job.from_student else course


class Cluster:
    """Runs jobs on Dask's workers, from any number of threads. They must confine every one."""

    def __init__(self, address: str) -> None:
        self.address, self._lock = address, threading.Lock()
        self._pools: dict[str, tuple[Autograder, Pool, ExitStack]] = {}

    def run(self, job: Job) -> Done:
        from ..grading.cluster import cluster_pool

        with self._lock:
            autograder = _autograder(course := _course(replace(job, from_student=True)), job)
            if (known := self._pools.get(job.assignment)) and known[0] is not autograder:
                self._pools.pop(job.assignment)[2].close()
            if job.assignment not in self._pools:
                stack = ExitStack()
                opened = cluster_pool(course, autograder, self.address, f"site {job.assignment}")
                self._pools[job.assignment] = autograder, stack.enter_context(opened), stack
            _, pool, stack = self._pools[job.assignment]
        try:
            return _done(autograder, pool.executor.submit(pool.task, job.submission).result())
        except BaseException as error:
            with self._lock:
                stack.close()
                self._pools = {k: v for k, v in self._pools.items() if v[2] is not stack}
            raise OSError(f"the cluster failed: {error!r}") from error

    def close(self) -> None:
        for *_, stack in list(self._pools.values()):
            stack.close()


def _launcher(course: Course) -> Launcher:
    if missing_confinement() and not course.settings.allow_unconfined:
        launcher_for(course)  # which says why not
    if _launchers and _launchers[0].alive and _launchers[0].memory_mb == course.settings.memory_mb:
        return _launchers[0]
    held.close()
    _launchers[:] = [held.enter_context(launcher_for(course))]
    return _launchers[0]


def _autograder(course: Course, job: Job) -> "Autograder":
    from ..judge.autograder import open_autograder

    autograder = _papers.get(job.assignment)
    if not autograder or autograder.digest != grader_digest(
        course, job.assignment, autograder.inputs
    ):
        autograder = _papers[job.assignment] = open_autograder(course, job.assignment)
    if autograder.digest != job.grader:
        raise Outdated
    return autograder


def _done(autograder: "Autograder", result: Result) -> Done:
    return Done(result, engine_digest(result.imports), autograder.timeout)
