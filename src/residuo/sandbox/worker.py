"""One running worker, held to its limits of time, memory, threads and disk."""

import shutil
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from ..protocol.encoding import Malformed
from ..protocol.records import Script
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

Request = tuple[Any, ...]


class Worker:
    def __init__(self, launcher: Launcher, files: Mapping[str, bytes], script: Script) -> None:
        self.launcher, self.asked = launcher, 1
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
        self.turn = self.step = 0

    def close(self) -> None:
        """From then on, `turn` and `step` are the request and statement it says it had reached."""
        self._kill()
        self.link.close()
        shutil.rmtree(self.scratch, ignore_errors=True)
        with suppress(OSError):
            turn, self.step = last_step(self.scratch)
            self.turn = min(turn, self.asked - 1)
            step_file(self.scratch).unlink()

    def ask(self, requests: Sequence[Request], seconds: float) -> list[Any]:
        """Replies to the first of these, or to more. All but the last of them took no time."""
        self.deadline, self.asked = self.spent + seconds, len(requests)
        try:
            self.channel.send(tuple(requests))
            count = self.channel.receive()
            if type(count) is not int or not 0 < count <= self.asked:
                raise Malformed("not a number of replies")
            replies = [self.channel.receive() for _ in range(count)]
        except BROKEN as error:
            if not self.launcher.alive:
                raise self.launcher.failure() from error
            raise Ended(Limit.CRASH) from error
        if isinstance(last := replies[-1], str) and last in list(Limit):
            raise Ended(Limit(last))
        return replies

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
