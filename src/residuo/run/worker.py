"""One running worker, held to its limits of time, memory, threads and disk."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any

import psutil

from ..wire.channel import Channel
from ..wire.protocol import Script
from ..wire.values import Malformed
from .launcher import Launcher, kill_tree

TICK = 0.05
MAX_THREADS = 64
MAX_DISK_BYTES = 300_000_000
MAX_FILES = 2_000
# Time spent waiting for a core or for the disk is the machine's doing. Only Linux tells it apart.
WAITING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) if sys.platform == "linux" else ()


class Limit(StrEnum):
    """Why a worker ended. The values stand in `Raised.kind`, where no class name can be these."""

    TIME = "limit-time"
    BUDGET = "limit-budget"
    MEMORY = "limit-memory"
    DISK = "limit-disk"
    THREADS = "limit-threads"
    CRASH = "limit-crash"


class Ended(Exception):
    def __init__(self, limit: Limit) -> None:
        self.limit = limit


class Worker:
    def __init__(self, launcher: Launcher, files: Mapping[str, bytes], script: Script) -> None:
        self.launcher = launcher
        self.scratch = Path(tempfile.mkdtemp(dir=launcher.scratch))
        for name, content in files.items():
            (self.scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (self.scratch / name).write_bytes(content)
        self.link, self.process = launcher.launch(self.scratch)
        self.channel = Channel(self.link)
        self.link.settimeout(None)
        try:
            self.channel.receive()
            self.channel.send(script)
            self.max_memory = self.process.memory_info().rss + launcher.memory_mb * 2**20
            self.max_disk = MAX_DISK_BYTES + sum(map(len, files.values()))
            self.max_files = MAX_FILES + len(files)
            self.cpu = sum(self.process.cpu_times()[:2])
        except (EOFError, OSError, psutil.Error) as error:
            self.close()
            raise launcher.failure() from error
        self.link.settimeout(TICK)
        self.channel.tick = self._watch
        self.spent = self.deadline = 0.0
        self.looked = time.monotonic()
        self.step = 0

    def close(self) -> None:
        kill_tree(self.process, alone="seccomp" in self.launcher.confinement)
        self.link.close()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def ask(self, request: tuple[Any, ...], seconds: float) -> Any:
        """The reply. Meanwhile `step` follows the statement that the worker says it has reached."""
        self.step, self.deadline = 0, self.spent + seconds
        try:
            self.channel.send(request)
            while type(reply := self.channel.receive()) is int:
                self.step = reply
        except (EOFError, OSError, Malformed, psutil.Error) as error:
            if self.launcher.closed:
                raise self.launcher.failure() from error
            raise Ended(Limit.CRASH) from error
        return reply

    def _watch(self) -> None:
        """Charges processor time, and time asleep; never time that the machine made it wait."""
        now = time.monotonic()
        if now - self.looked < TICK:
            return
        with self.process.oneshot():
            cpu = sum(self.process.cpu_times()[:2])
            asleep = self.process.status() not in WAITING
            # A suspended grader comes back to a long gap, which is not the student's either.
            self.spent += max(cpu - self.cpu, min(now - self.looked, 2 * TICK) * asleep)
            self.cpu, self.looked = cpu, now
            if self.process.memory_info().rss > self.max_memory:
                raise Ended(Limit.MEMORY)
            if self.process.num_threads() > MAX_THREADS:
                raise Ended(Limit.THREADS)
        if self.spent > self.deadline:
            raise Ended(Limit.TIME)
        if self._fills_the_disk():
            raise Ended(Limit.DISK)

    def _fills_the_disk(self) -> bool:
        files = size = 0
        folders = [str(self.scratch)]
        try:
            if sys.platform == "linux":  # this also sees files that were deleted but are still open
                size = self.process.io_counters().write_bytes
            stored = 0
            for folder in folders:
                with os.scandir(folder) as entries:
                    for entry in entries:
                        files += 1
                        stored += entry.stat(follow_symlinks=False).st_size
                        if files > self.max_files or stored > self.max_disk:
                            return True
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
        except FileNotFoundError:
            pass
        except OSError:  # a folder made unreadable, or nested too deep to name, could hide anything
            return True
        return size > 4 * self.max_disk
