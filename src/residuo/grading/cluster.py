"""Grading on a Dask cluster. Each task carries the course, so workers share no files with us."""

import atexit
import io
import shutil
import tempfile
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from traitlets.config import Config

from ..course.folder import Course, Settings
from ..course.loader import FOLDERS
from ..errors import UsageError
from ..intake.submitted import files_in
from ..record.fingerprint import judging_digest
from ..release.selfcheck import zipped
from ..run.guards import launcher_for
from ..run.launcher import Launcher
from .handins import Handin
from .paper import Graded, Paper, grade_one, open_paper
from .pool import Pool

KEPT = 3  # courses that a worker keeps warm
_unpacking = threading.Lock()
_unpacked: dict["Parcel", tuple[Paper, Launcher, Path]] = {}


@dataclass(frozen=True)
class Parcel:
    """A course on its way to a worker, and the task that grades one hand-in of it there."""

    assignment: str
    archive: bytes
    settings: str
    replaceable: tuple[str, ...]  # the support files that students may replace
    engine: str

    def __call__(self, student: str, handin: Handin) -> Graded:
        with _unpacking:
            _unpacked[self] = _unpacked.pop(self) if self in _unpacked else _unpack(self)
            paper, launcher, _ = _unpacked[self]
            _close(keep=KEPT)
        return grade_one(paper, launcher, student, handin)


@contextmanager
def cluster_pool(course: Course, assignment: str, address: str) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError(
            '--scheduler needs Dask: install Residuo with its "cluster" extra.'
        ) from None
    try:
        client = Client(address, timeout=20, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise UsageError(f"The scheduler at {address} has no workers.") from None
        threads = sum(client.nthreads().values())
        yield Pool(client.get_executor(pure=False), _pack(course, assignment), threads)


def _pack(course: Course, assignment: str) -> Parcel:
    folders = {name: course.root / name for name in (*FOLDERS, "assignments")}
    if assignment not in course.assignments:
        folders = {
            f"source/{assignment}": course.stage("source") / assignment,
            f"release/{assignment}": course.stage("release") / assignment,
        }
    files = {
        f"{name}/{file.relative_to(folder).as_posix()}": file.read_bytes()
        for name, folder in folders.items()
        for file in sorted(files_in(folder))
    }
    own = course.config.Autograde.get("exclude_overwriting", {}).get(assignment, ())
    settings = course.settings.model_dump_json()
    return Parcel(assignment, zipped(files), settings, tuple(own), judging_digest())


def _unpack(parcel: Parcel) -> tuple[Paper, Launcher, Path]:
    if parcel.engine != judging_digest():
        raise UsageError(
            "A worker has another version of Residuo or of its libraries than this machine."
        )
    root = Path(tempfile.mkdtemp(prefix="residuo-course-")).resolve()
    zipfile.ZipFile(io.BytesIO(parcel.archive)).extractall(root)
    config = Config(Autograde={"exclude_overwriting": {parcel.assignment: parcel.replaceable}})
    course = Course(root, Settings.model_validate_json(parcel.settings), config)
    return open_paper(course, parcel.assignment), launcher_for(course), root


@atexit.register
def _close(keep: int = 0) -> None:
    while len(_unpacked) > keep:
        _, launcher, root = _unpacked.pop(next(iter(_unpacked)))
        launcher.close()
        shutil.rmtree(root, ignore_errors=True)
