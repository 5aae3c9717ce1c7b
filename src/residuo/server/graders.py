"""Working through the runs that the store has queued, whoever queued them."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import NamedTuple

from ..store.lock import is_held, queue_lock
from ..submissions.files import read_submission
from .course_state import CourseState
from .jobs import Cluster, Done, Job, Outdated, run_here, warm
from .process import Died, Process, logged
from .queue import Queue, Waiting

LIFE = 500  # jobs, after which a process is replaced
IDLE, RETRY = 600, 3  # seconds until a spare process ends, and until a fault is tried again
TRIES = 3  # of a submission under which the process dies, before it is left to a person
KEPT_WARM = 2  # processes, while students can hand in


class Stall(NamedTuple):
    grader: str
    cause: str
    until: float


class Graders:
    def __init__(
        self,
        course_state: CourseState,
        jobs: int,
        scheduler: str | None,
        regrade: Callable[[str], None],
    ) -> None:
        """`regrade` is asked for an assignment whose grader has changed."""
        self.course_state, self.regrade, self.queue = course_state, regrade, Queue(jobs)
        self.stalls: dict[str, Stall] = {}  # by assignment
        self.cluster = Cluster(scheduler) if scheduler else None
        self._load = Counter({Process(LIFE): 0 for _ in range(jobs)})  # the calls under way
        self._warmed: dict[Process, set[tuple[str, str]]] = {each: set() for each in self._load}
        self._deaths: Counter[int] = Counter()
        self._last, self._stopping = time.monotonic(), False
        self._woken, self._threads = threading.Event(), ThreadPoolExecutor(self.queue.most + 1)
        self._dispatcher = threading.Thread(target=self._dispatch, daemon=True)
        self._dispatcher.start()

    def wake(self) -> None:
        self._woken.set()

    def close(self) -> None:
        self._stopping = True
        self.wake()
        self._dispatcher.join()
        for process in self._load:
            process.close()
        if self.cluster:
            self.cluster.close()
        self._threads.shutdown(cancel_futures=True)

    def keep_warm(self, graders: dict[str, str]) -> None:
        """For these assignments, by their digests. It loads one at a time, and only while idle."""
        if self.cluster or self.queue.running or any(self._load.values()):
            return
        for number, process in enumerate(self._load):
            warmed, wanted = self._warmed[process], bool(graders) and number < KEPT_WARM
            if not process.is_running:
                warmed.clear()
            if not wanted and time.monotonic() - self._last > IDLE:
                process.rest()
            for name, digest in graders.items() if wanted else ():
                if (name, digest) not in warmed:
                    warmed.add((name, digest))
                    self._threads.submit(
                        self._warm, process, Job(self.course_state.folder, name, digest, {}, True)
                    )
                    return

    def _warm(self, process: Process, job: Job) -> None:
        with suppress(Exception), self._using(process):  # a submission would show the same fault
            process.call(warm, job)

    def _dispatch(self) -> None:
        while not self._stopping:
            self._woken.clear()
            with logged(), self.course_state:
                while chosen := self.queue.take(self._waiting()):
                    self._threads.submit(self._grade, chosen)
            self._woken.wait(0.25 if self.queue.running else 1)

    def _waiting(self) -> Iterator[Waiting]:
        for grade_cache in self.course_state.grade_caches():
            records, stall = grade_cache.records, self.stalls.get(grade_cache.name)
            if not (runs := list(records.queue())):
                self.stalls.pop(grade_cache.name, None)
            elif not (stall and stall.grader == runs[0].grader and time.monotonic() < stall.until):
                taken = is_held(queue_lock(self.course_state.term.course, grade_cache.name))
                for run in runs:
                    attempt = records.attempts[run.attempt]
                    fresh = attempt.is_from_site and not records.done(attempt)
                    if fresh or not taken:
                        yield Waiting(run.id, grade_cache.name, attempt.owner, fresh)

    def _grade(self, waiting: Waiting) -> None:
        name, digest = waiting.assignment, ""
        try:
            with self.course_state as course_state:
                term, records = course_state.term, course_state.grade_cache(name).records
                if not (run := next((r for r in records.queue() if r.id == waiting.run), None)):
                    return
                attempt, grader, digest = records.attempts[run.attempt], records.grader, run.grader
            assert grader
            submission = read_submission(term.course, term.store, attempt)
            try:
                done = self._run(
                    Job(course_state.folder, name, digest, submission, attempt.is_from_site)
                )
            except Died as error:
                self._deaths[waiting.run] += 1
                if self._stopping or self._deaths[waiting.run] < TRIES:
                    return
                done = Done(grader.blank.failed(error), "", term.course.settings.timeout)
            with course_state, course_state.writing(name) as grade_cache:
                run = grade_cache.records.queued(grade_cache.records.attempts[attempt.id])
                if run and run.id == waiting.run:  # or a command has done it, or queued another
                    run.timeout = done.timeout
                    grade_cache.records.finish(run, done.result, done.engine)
            self.stalls.pop(name, None)
        except Exception as error:
            self.stalls[name] = Stall(digest, str(error), time.monotonic() + RETRY)
            if isinstance(error, Outdated):
                self.regrade(name)
        finally:
            with self.course_state:
                self.queue.release(waiting.run)
            self._last = time.monotonic()
            self.wake()

    def _run(self, job: Job) -> Done:
        if self.cluster:
            return self.cluster.run(job)
        with self._using(None) as process:
            return process.call(run_here, job)

    @contextmanager
    def _using(self, process: Process | None) -> Iterator[Process]:
        """By default the least busy, and of those one that need not start."""
        with self.course_state:
            process = process or min(self._load, key=lambda p: (self._load[p], not p.is_running))
            self._load[process] += 1
        try:
            yield process
        finally:
            with self.course_state:
                self._load[process] -= 1
