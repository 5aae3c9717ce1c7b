"""One running worker, held to its limits of time, memory, threads and disk."""

import shutil
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from ..compare.records import Script
from ..compare.values import Malformed
from .channel import Channel
from .launcher import Launcher, kill_tree
from .limits import MAX_DISK_BYTES, Ended, Limit, Usage, measure
from .steps import SIZE, last_step, step_file

TICK = 0.05
SLACK = 1.25
MAX_WRITTEN = 4 * MAX_DISK_BYTES  # in all, which counts files that are deleted but still open
# Time spent waiting for a core or for the disk is the machine's doing. Only Linux tells it apart.
WAITING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) if sys.platform == "linux" else ()
BROKEN = (EOFError, OSError, Malformed, psutil.Error)


class Worker:
    def __init__(self, launcher: Launcher, files: Mapping[str, bytes], script: Script) -> None:
        self.launcher = launcher
        self.scratch = Path(tempfile.mkdtemp(dir=launcher.scratch))
        for name, content in files.items():
            (self.scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (self.scratch / name).write_bytes(content)
        step_file(self.scratch).write_bytes(bytes(SIZE))
        self.link, self.process = launcher.launch(self.scratch)
        self.channel = Channel(self.link)
        self.link.settimeout(None)
        try:
            self.channel.send(script)
            self.channel.receive()
            with self.process.oneshot():
                self.start, self.cpu = self._usage(), sum(self.process.cpu_times()[:2])
        except BROKEN as error:
            self.close()
            raise launcher.failure() from error
        self.link.settimeout(TICK)
        self.channel.tick = self._watch
        self.spent = self.deadline = 0.0
        self.looked = time.monotonic()
        self.step = 0

    def close(self) -> None:
        self._kill()
        self.link.close()
        shutil.rmtree(self.scratch, ignore_errors=True)
        with suppress(OSError):
            step_file(self.scratch).unlink()

    def ask(self, request: tuple[Any, ...], seconds: float) -> Any:
        """The reply. If it ends instead, `step` is the statement that it says it had reached."""
        self.step, self.deadline = 0, self.spent + seconds
        try:
            self.channel.send(request)
            reply = self.channel.receive()
            if isinstance(reply, str) and reply in list(Limit):
                raise Ended(Limit(reply))
            return reply
        except (Ended, *BROKEN) as error:
            self._kill()
            if not self.launcher.alive:
                raise self.launcher.failure() from error
            self.step = last_step(self.scratch)
            raise Ended(error.limit if isinstance(error, Ended) else Limit.CRASH) from error

    def _kill(self) -> None:
        kill_tree(self.process, alone="seccomp" in self.launcher.confinement)

    def _usage(self) -> Usage:
        return measure(self.process.memory_info().rss, self.process.num_threads(), self.scratch)

    def _watch(self) -> None:
        """Charges processor time, and time asleep; never time that the machine made it wait."""
        now = time.monotonic()
        if now - self.looked < TICK:
            return
        with self.process.oneshot():
            cpu, usage = sum(self.process.cpu_times()[:2]), self._usage()
            asleep = self.process.status() not in WAITING
        # A suspended grader comes back to a long gap, which is not the student's either.
        self.spent += max(cpu - self.cpu, min(now - self.looked, 2 * TICK) * asleep)
        self.cpu, self.looked = cpu, now
        if limit := usage.beyond(self.start, self.launcher.memory_mb, SLACK):
            raise Ended(limit)
        if sys.platform == "linux" and self.process.io_counters().write_bytes > MAX_WRITTEN:
            raise Ended(Limit.DISK)
        if self.spent > self.deadline:
            raise Ended(Limit.TIME)
