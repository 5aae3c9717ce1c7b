"""All that runs behind the site, started and stopped together."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from filelock import Timeout

from ...course.folder import Course
from ...errors import UsageError
from ...sandbox.guards import missing_confinement
from ...store.database import database_file, open_store
from ...store.lock import lock_of
from ..format_1 import is_format_1
from ..handing import is_released
from ..keeping import open_term
from ..links import has_students
from . import errands
from .board import Board
from .clerk import Clerk, Work
from .graders import Graders
from .live import Live
from .outbox import Outbox
from .process import logged
from .progress import grader_changed, progress
from .turns import Turns

QUIET = 5  # seconds with no new fact, after which the mirror and the feedback files catch up
LAST_WAIT = 60  # for that, when the site stops; whatever is left, the next command does
RETRY = 15  # seconds between two tries at taking in a changed grader


class Service:
    def __init__(self, live: Live, jobs: int, scheduler: str | None) -> None:
        self.live, self.jobs, self.turns = live, jobs, Turns()
        # Why students cannot hand in here. A cluster's workers answer for themselves.
        self.unconfined = None if scheduler else missing_confinement()
        self.clerk = Clerk(live.folder, lambda: self.graders.wake())
        self._regraded: dict[str, float] = {}
        self.graders = Graders(live, jobs, scheduler, self.regrade)
        self.outbox = Outbox(live)
        self._stopping = threading.Event()
        self._loops = [
            threading.Thread(target=self._repeat, args=[step], daemon=True)
            for step in (self._keep_up, self.outbox.flush)
        ]
        for loop in self._loops:
            loop.start()

    def close(self) -> None:
        self._stopping.set()
        self._loops[0].join()
        self.graders.close()
        try:
            wait(self._catch_up(stopping=True), LAST_WAIT)
        finally:
            self.clerk.close()
            self.outbox.close()

    def regrade(self, name: str) -> None:
        with self.live:
            if time.monotonic() < self._regraded.get(name, 0) or self.clerk.pending(
                "handins", name
            ):
                return
            self._regraded[name] = time.monotonic() + RETRY
        self._unasked("handins", name, partial(errands.take_in, name, errands.Delivery()))

    def _repeat(self, step: Callable[[], None]) -> None:
        while not self._stopping.wait(1):
            with logged():
                step()

    def _keep_up(self) -> None:
        self._catch_up(stopping=False)
        with self.live as live:
            live.refresh()
            expected = not self.unconfined and has_students(live.term.store)
            boards = [board for board in live.boards() if expected and _is_open(board)]
            for board in (board for board in live.boards() if expected and _is_stuck(board)):
                self.regrade(board.name)
            self.graders.keep_warm(
                {b.name: b.ledger.grader.digest for b in boards if b.ledger.grader}
            )

    def _catch_up(self, stopping: bool) -> list[Future[None]]:
        with self.live as live:
            due = [
                name
                for name, last in live.unsettled.items()
                if stopping
                or (time.monotonic() - last > QUIET and not self.clerk.pending("upkeep", name))
            ]
            for name in due:
                del live.unsettled[name]
        return [self._unasked("upkeep", name, partial(errands.catch_up, name)) for name in due]

    def _unasked(self, kind: str, name: str, work: Work) -> Future[None]:
        language = self.live.term.course.settings.language
        return self.clerk.send(self.clerk.open(kind, name, None), language, work)


def _is_open(board: Board) -> bool:
    policy, now = board.term.policy(board.ledger), datetime.now(UTC)
    return is_released(board.term, board.name) and now < (policy.closes or now + timedelta(1))


def _is_stuck(board: Board) -> bool:
    """Whether a hand-in has no run that counts, or failed under a grader since changed."""
    ledger = board.ledger
    if any(a.is_from_site for a in ledger.unqueued()):
        return True
    return any(each.result.retry for each in board.standings) and grader_changed(board)


@contextmanager
def open_service(folder: Path, jobs: int, scheduler: str | None = None) -> Iterator[Service]:
    course = Course.open(folder)
    with ExitStack() as stack:
        try:
            stack.enter_context(lock_of(course, "site").acquire(blocking=False))
        except Timeout:
            raise UsageError(
                "This course's site is already running. For another link to it, run "
                "`residuo invite NAME --role teacher`."
            ) from None
        if is_format_1(course):
            with open_term(course):
                pass
        live = Live(
            folder.resolve(), course, stack.enter_context(open_store(database_file(course)))
        )
        live.refresh()
        for fault in live.faults.values():
            raise UsageError(fault)
        for board in live.boards():
            # Asking now also spares the first page the wait.
            if progress(board).students or live.term.folders.get(board.name):
                live.unsettled[board.name] = -QUIET
        service = Service(live, jobs, scheduler)
        stack.callback(service.close)
        yield service
