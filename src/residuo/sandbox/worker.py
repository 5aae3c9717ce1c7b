"""One running worker, held to its limits of time, memory, threads and disk."""

import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psutil

from ..protocol.encoding import Malformed
from ..protocol.records import Script
from .channel import Channel
from .launcher import Launcher, kill_tree
from .limits import MAX_DISK_BYTES, Ended, Limit, Usage, measure
from .steps import SIZE, last_step, step_file
from .work_folders import Files, KeptBack, needed_by

TICK = 0.05  # seconds between two looks at a worker
SLACK = 1.25  # a worker checks the limits itself, which blames the right statement
MAX_WRITTEN = 4 * MAX_DISK_BYTES  # in all, which counts files that are deleted but still open
# Time spent waiting for a core or for the disk is the machine's doing. Only Linux tells it apart.
WAITING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) if sys.platform == "linux" else ()
BROKEN = (EOFError, OSError, Malformed, psutil.Error)

Request = tuple[Any, ...]


class Worker:
    """The grader's handle on one worker, which has its own folder with `files` in it."""

    def __init__(self, launcher: Launcher, files: Files, script: Script) -> None:
        self.launcher = launcher
        self.asked = 1  # how many requests the last batch had
        self.turn = 0
        self.step = 0
        self.spent = 0.0  # the seconds charged to it so far
        self.deadline = 0.0
        files = needed_by(script, files)
        kept_back = tuple(name for name, file in files.items() if isinstance(file, KeptBack))
        self.scratch = launcher.folders.make(files)
        step_file(self.scratch).write_bytes(bytes(SIZE))
        self.link, self.process = launcher.launch(self.scratch)
        self.channel = Channel(self.link)
        self.link.settimeout(None)
        try:
            self.channel.send((script, kept_back))
            self.channel.receive()
            with self.process.oneshot():
                self.usage_at_start = self._usage()
                self.cpu = self._cpu_seconds()
        except BROKEN as error:
            self.close()
            raise launcher.failure() from error
        self.link.settimeout(TICK)
        self.channel.tick = self._watch
        self.last_look = time.monotonic()

    def close(self) -> None:
        """Ends it. Then `turn` and `step` are the request and statement that it had reached."""
        self._kill()
        self.link.close()
        shutil.rmtree(self.scratch, ignore_errors=True)
        with suppress(OSError):
            turn, self.step = last_step(self.scratch)
            self.turn = min(turn, self.asked - 1)
            step_file(self.scratch).unlink()

    def ask(self, requests: Sequence[Request], seconds: float) -> list[Any]:
        """Replies to the first of these, or to more. All but the last of them took no time.

        Raises `Ended` if the worker reaches a limit or breaks off.
        """
        self.deadline = self.spent + seconds
        self.asked = len(requests)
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
        last = replies[-1]
        if isinstance(last, str) and last in list(Limit):
            raise Ended(Limit(last))
        return replies

    def _kill(self) -> None:
        kill_tree(self.process, alone="seccomp" in self.launcher.confinement)

    def _usage(self) -> Usage:
        return measure(self.process.memory_info().rss, self.process.num_threads(), self.scratch)

    def _cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    def _watch(self) -> None:
        """Charges processor time, and time asleep; never time that the machine made it wait."""
        now = time.monotonic()
        if now - self.last_look < TICK:
            return
        with self.process.oneshot():
            cpu = self._cpu_seconds()
            usage = self._usage()
            is_asleep = self.process.status() not in WAITING
        # A suspended grader comes back to a long gap, which is not the student's either.
        slept = min(now - self.last_look, 2 * TICK) if is_asleep else 0
        self.spent += max(cpu - self.cpu, slept)
        self.cpu = cpu
        self.last_look = now
        if limit := usage.beyond(self.usage_at_start, self.launcher.memory_mb, SLACK):
            raise Ended(limit)
        if sys.platform == "linux" and self.process.io_counters().write_bytes > MAX_WRITTEN:
            raise Ended(Limit.DISK)
        if self.spent > self.deadline:
            raise Ended(Limit.TIME)
