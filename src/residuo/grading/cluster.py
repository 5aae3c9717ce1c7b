"""Grading on a Dask cluster. Each worker is sent the course once, so it shares no files with us."""

import io
import logging
import platform
import shutil
import tempfile
import threading
import zipfile
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, cast

from traitlets.config import Config

from ..archives import zipped
from ..course.confinement import launcher_for
from ..course.folder import Course, Settings
from ..course.loader import FOLDERS
from ..errors import UsageError
from ..judge.autograder import Autograder, grade_one, open_autograder
from ..judge.fingerprint import BASE, files_digest, judging_digest, library_versions
from ..judge.reading import Submission
from ..judge.results import Result
from ..messages.staff import translate
from ..sandbox.launcher import Launcher
from .pool import Pool
from .snapshots import suite_files

PATIENCE = 20  # seconds to wait for the scheduler, and then for its first worker
RETRIES = 3  # a worker that is shutting down fails the tasks that it holds


@dataclass
class Parcel:
    """A course as a worker's plugin, which Dask also gives to workers that join later."""

    assignment: str
    settings: Settings
    written: dict[str, Any]  # as the settings file has them
    archive: bytes
    classic: Autograder | None  # it is plain data, so it needs no archive
    digests: tuple[str, str]  # of the engine and of the assignment

    def setup(self, worker: Any) -> None:
        # Dask clears this folder even after a worker that was killed.
        self.root = Path(tempfile.mkdtemp(dir=worker.local_directory)).resolve()
        self.lock, self.stack = threading.Lock(), ExitStack()
        self.stack.callback(shutil.rmtree, self.root, ignore_errors=True)
        self.opened: tuple[Autograder, Launcher] | None = None

    def teardown(self, worker: Any) -> None:
        self.stack.close()

    def open(self) -> tuple[Autograder, Launcher]:
        """Left to the first task, because `setup` must not keep the worker's event loop waiting."""
        with self.lock:
            if not self.opened or not self.opened[1].alive:
                course = Course(self.root, self.settings, Config({"Residuo": self.written}))
                if _versions(course) != self.digests[0]:
                    raise UsageError(translate("cluster.differs"))
                zipfile.ZipFile(io.BytesIO(self.archive)).extractall(self.root)
                launcher = self.stack.enter_context(launcher_for(course))
                autograder = self.classic or open_autograder(course, self.assignment)
                if autograder.digest != self.digests[1]:
                    raise UsageError(
                        translate(
                            "cluster.other_files", name=self.assignment, folders=", ".join(FOLDERS)
                        )
                    )
                self.opened = autograder, launcher
            return self.opened


@contextmanager
def cluster_pool(
    course: Course, autograder: Autograder, address: str, user: str = ""
) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker, WorkerPlugin
    except ImportError:
        raise UsageError(translate("terminal.option.scheduler")) from None

    class Plugin(Parcel, WorkerPlugin):
        pass

    plugin = _pack(Plugin, course, autograder)
    # One name for each course and user, so that a run replaces what an interrupted one left.
    name = f"residuo-{files_digest({platform.node() + user: bytes(course.root)})}"
    for log in "distributed", "distributed.client":
        logging.getLogger(log).setLevel(logging.CRITICAL)  # we report faults, in one line
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(translate("cluster.no_scheduler", address=address)) from error
    with client:
        try:
            _deliver(client, plugin, name)
            executor = client.get_executor(pure=False, retries=RETRIES)
            yield Pool(executor, partial(_grade, name), max(sum(client.nthreads().values()), 1))
        except KilledWorker as error:
            raise OSError(translate("cluster.dying")) from error
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise OSError(translate("cluster.lost", address=address)) from error
        finally:
            with suppress(Exception):  # the cluster may be gone
                client.unregister_worker_plugin(name)


def _deliver(client: Any, plugin: Parcel, name: str) -> None:
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        raise UsageError(translate("cluster.no_workers")) from None
    try:
        client.register_plugin(plugin, name=name)
    except (ImportError, AttributeError) as error:
        raise UsageError(translate("cluster.no_load", cause=error)) from error


def _pack(kind: type[Parcel], course: Course, autograder: Autograder) -> Parcel:
    assignment = autograder.blank.assignment
    is_suite = assignment in course.assignments
    files = dict(suite_files(course, assignment, autograder.reach)) if is_suite else {}
    digests = _versions(course), autograder.digest
    settings = course.settings, dict(course.config.Residuo)
    return kind(assignment, *settings, zipped(files), None if is_suite else autograder, digests)


def _versions(course: Course) -> str:
    """Of the engine, and of the usual libraries in the environment in which notebooks run."""
    return judging_digest() + repr(library_versions(course.environment, BASE))


def _grade(plugin: str, submission: Submission) -> Result:
    from distributed import get_worker

    parcel = cast(Parcel, get_worker().plugins[plugin])
    return grade_one(*parcel.open(), submission)
