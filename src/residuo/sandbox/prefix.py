"""Running the teacher's leading cells once, and forking each student's worker from there.

No student's code ever reaches the process that forks. `inside/fork_point.py` is its side.
"""

import os
import shutil
import signal
import socket
import tempfile
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from select import select

import psutil

from ..protocol.records import CellRun, Script
from .fork_folders import OWN_FOLDER_HANDLE, forks_folder
from .launcher import Launcher, fork_through
from .limits import Ended
from .prefix_cells import does_nothing, prefix_length, prefix_script
from .work_folders import Files, version_of
from .worker import Worker

FORK_TIMEOUT = 60  # seconds


def prefix_for(launcher: Launcher, script: Script, files: Files, timeout: float) -> "Prefix | None":
    """None if the script starts with no cells that can be shared."""
    if launcher.prefixes is None:
        return None
    start = prefix_script(script, prefix_length(script))
    if all(map(does_nothing, start.cells)):
        return None
    key = start, version_of(files), timeout
    return launcher.prefixes.get(key, lambda: _run(launcher, start, files, timeout))


class Prefix:
    """A confined process that has run the cells. It ends when no cache or worker refers to it."""

    def __init__(self, worker: Worker, runs: Sequence[CellRun]) -> None:
        weakref.finalize(self, _end, worker)
        self.worker = worker
        self.runs = runs
        self.seconds = worker.spent
        self.usage_at_start = worker.usage_at_start
        self.lock = threading.Lock()
        self.forks = forks_folder(worker.scratch)
        self.folder = worker.scratch.rename(self.forks / "prefix")
        # The cells may have kept a full path. Through this link it leads each fork to its own copy.
        worker.scratch.symlink_to(f"/proc/self/fd/{OWN_FOLDER_HANDLE}")
        worker.link.settimeout(FORK_TIMEOUT)

    @property
    def alive(self) -> bool:
        """Its forks die with it, through no fault of their own."""
        with self.lock:
            has_hung_up, _, _ = select([self.worker.link], [], [], 0)
        return not has_hung_up

    def copy_folder(self) -> Path:
        """A folder for one fork, with the files as the cells left them."""
        copy = Path(tempfile.mkdtemp(dir=self.forks))
        return shutil.copytree(self.folder, copy, symlinks=True, dirs_exist_ok=True)

    def launch(self, scratch: Path) -> tuple[socket.socket, psutil.Process]:
        """A new worker in that folder: the link to it, and its process."""
        try:
            with self.lock:
                link, pid = fork_through(self.worker.link, scratch)
            process = psutil.Process(pid)
            if process.ppid() != self.worker.process.pid:  # or the grader would kill a stranger
                raise psutil.NoSuchProcess(pid)
        except (OSError, ValueError, psutil.Error) as error:
            raise self.worker.launcher.failure() from error
        return link, process


def _run(launcher: Launcher, script: Script, files: Files, timeout: float) -> Prefix | None:
    """The prefix of all of these cells or, failing that, of as many as can be shared."""
    worker = Worker(launcher, files, script, forks=True)
    try:
        runs = _forkable_runs(worker, len(script.cells), timeout)
        is_whole = len(runs) == len(script.cells)
        if is_whole:
            worker.start_forking()
    except BaseException:
        _end(worker)
        raise
    if is_whole:
        return Prefix(worker, runs)
    _end(worker)
    return _run(launcher, prefix_script(script, len(runs)), files, timeout) if runs else None


def _forkable_runs(worker: Worker, cells: int, timeout: float) -> list[CellRun]:
    """Up to the last cell after which a fork is as good as a plain run.

    A cell that fails is left to each student's own run, which knows the rest of the notebook.
    """
    runs: list[CellRun] = []
    forkable = 0
    with suppress(Ended):
        for cell in range(cells):
            [run] = worker.ask([("run", cell, {}, None)], timeout)
            if not isinstance(run, CellRun) or run.failures:
                break
            runs.append(run)
            if worker.ask([("can-fork",)], timeout) == [True]:
                forkable = len(runs)
    return runs[:forkable]


def _end(worker: Worker) -> None:
    """With every process that it has started, none of which can leave its group."""
    with suppress(OSError):
        if worker.process.is_running():
            os.killpg(worker.process.pid, signal.SIGKILL)
    worker.close()
    with suppress(OSError):
        worker.scratch.unlink()
    shutil.rmtree(forks_folder(worker.scratch), ignore_errors=True)
