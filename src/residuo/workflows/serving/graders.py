"""Working through the runs that the store has queued, whoever queued them."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from typing import NamedTuple

from ...store.facts import Attempt, Run
from ...store.lock import is_held, queue_lock
from ..handins import read_handin
from .jobs import Cluster, Done, Job, Outdated, run_here
from .live import Live
from .process import Process, logged

LIFE = 500  # jobs, after which a process is replaced
IDLE, RETRY = 300, 20  # seconds until a spare process ends, and until a fault is tried again
TRIES = 2  # of a hand-in on which the process dies, before it is left to a person


class Stall(NamedTuple):
    grader: str
    cause: str
    until: float


class Graders:
    def __init__(
        self, live: Live, jobs: int, scheduler: str | None, regrade: Callable[[str], None]
    ) -> None:
        """`regrade` is asked for an assignment whose grader has changed."""
        self.live, self.regrade = live, regrade
        self.stalls: dict[str, Stall] = {}  # by assignment
        self._cluster = Cluster(scheduler) if scheduler else None
        self._processes = [Process(LIFE) for _ in range(jobs)]
        self._running: set[int] = set()
        self._deaths: Counter[int] = Counter()
        self._woken, self._stopping = threading.Event(), False
        self._threads = [
            threading.Thread(target=self._work, args=[process], daemon=True)
            for process in self._processes
        ]
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        self._woken.set()

    def close(self) -> None:
        self._stopping = True
        self.wake()
        for process in self._processes:
            process.close()
        if self._cluster:
            self._cluster.close()
        for thread in self._threads:
            thread.join(5)

    def _work(self, process: Process) -> None:
        last = time.monotonic()
        while not self._stopping:
            with logged():
                if run := self._take():
                    self._grade(process, run)
                    last = time.monotonic()
                    continue
            if time.monotonic() - last > IDLE and process is not self._processes[0]:
                process.stop()
            if self._woken.wait(1) and not self._stopping:
                self._woken.clear()

    def _take(self) -> Run | None:
        with self.live as live:
            for board in live.boards():
                free = (run for run in board.ledger.queue() if run.id not in self._running)
                if not (run := next(free, None)):
                    self.stalls.pop(board.name, None)
                elif not self._is_stalled(run) and not is_held(
                    queue_lock(live.term.course, board.name)
                ):
                    self._running.add(run.id)
                    return run
        return None

    def _is_stalled(self, run: Run) -> bool:
        stall = self.stalls.get(run.assignment)
        return bool(stall and stall.grader == run.grader and time.monotonic() < stall.until)

    def _grade(self, process: Process, run: Run) -> None:
        with self.live as live:
            term, name, id, digest = live.term, run.assignment, run.id, run.grader
            ledger = live.board(name).ledger
            attempt, grader = ledger.attempts[run.attempt], ledger.grader
        assert grader
        try:
            job = Job(live.folder, name, digest, read_handin(term.course, term.store, attempt))
            try:
                done = self._cluster.run(job) if self._cluster else process.call(run_here, job)
            except (BrokenProcessPool, SystemExit) as error:
                self._deaths[id] += 1
                if self._stopping or self._deaths[id] < TRIES:
                    return
                done = Done(grader.blank.failed(error), "", run.timeout)
            self._record(name, attempt, id, done)
            self.stalls.pop(name, None)
        except Exception as error:
            was_stalled = self._is_stalled(run)
            self.stalls[name] = Stall(digest, str(error), time.monotonic() + RETRY)
            if isinstance(error, Outdated) and not was_stalled:
                self.regrade(name)
        finally:
            self._running.discard(id)

    def _record(self, name: str, attempt: Attempt, id: int, done: Done) -> None:
        with self.live as live, live.writing(name) as board:
            run = board.ledger.queued(attempt)
            if run and run.id == id:  # or else a command has done it, or queued another
                run.timeout = done.timeout
                board.ledger.finish(run, done.result, done.engine)
