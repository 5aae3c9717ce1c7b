"""A long-lived process that runs calls one at a time, and is replaced when it dies or grows old."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager, suppress
from typing import ParamSpec, TypeVar

from ...startup import tune

P = ParamSpec("P")
T = TypeVar("T")
NICENESS = 5  # pages come first; waiting for a core costs a notebook none of its time

held = ExitStack()  # inside such a process: what it closes when it ends


class Process:
    def __init__(self, calls: int) -> None:
        self.life, self._left = calls, 0
        self._running: tuple[ProcessPoolExecutor, int] | None = None
        self._lock, self._closed = threading.Lock(), False

    def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Raises `BrokenProcessPool` if the process dies meanwhile."""
        if self._left <= 0:
            self.stop()
        try:
            with self._lock:
                if self._closed:
                    raise BrokenProcessPool("the site is stopping")
                if not self._running:
                    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _begin)
                    self._running, self._left = (pool, pool.submit(os.getpid).result()), self.life
                self._left -= 1
                future = self._running[0].submit(function, *args, **kwargs)
            return future.result()
        except BrokenProcessPool:
            self._left = 0
            raise

    def stop(self) -> None:
        """The next call starts another."""
        with self._lock:
            running, self._running = self._running, None
        if running:
            for child in multiprocessing.active_children():
                if child.pid == running[1]:
                    child.terminate()
            running[0].shutdown()

    def close(self) -> None:
        self._closed = True
        self.stop()


@contextmanager
def logged() -> Iterator[None]:
    """For a thread that must go on after an error, such as a full disk."""
    try:
        yield
    except Exception:
        logging.getLogger("residuo").exception("The site's background work failed.")


def _begin() -> None:
    tune()
    with suppress(AttributeError):  # Windows has none
        os.nice(NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the site, which then stops us
    signal.signal(signal.SIGTERM, _end)
    threading.Thread(target=_outlive_nobody, daemon=True).start()


def _outlive_nobody() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    _end()


def _end(*_: object) -> None:
    try:
        held.close()
    finally:
        os._exit(0)
