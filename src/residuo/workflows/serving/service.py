"""All that runs behind the site, started and stopped together."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from filelock import Timeout

from ...course.folder import Course
from ...errors import UsageError
from ...store.database import database_file, open_store
from ...store.lock import lock_of
from ..format_1 import is_format_1
from ..keeping import open_term
from . import errands
from .clerk import Clerk, Work
from .graders import Graders
from .live import Live
from .process import logged
from .progress import progress
from .turns import Turns

QUIET = 5  # seconds with no new fact, after which the mirror and the feedback files catch up
LAST_WAIT = 60  # for that, when the site stops; whatever is left, the next command does


class Service:
    def __init__(self, live: Live, jobs: int, scheduler: str | None) -> None:
        self.live, self.jobs, self.turns = live, jobs, Turns()
        self.graders = Graders(live, jobs, scheduler, self._regrade)
        self.clerk = Clerk(live.folder, self.graders.wake)
        self._stopping = threading.Event()
        self._upkeep = threading.Thread(target=self._keep_up, daemon=True)
        self._upkeep.start()

    def close(self) -> None:
        self._stopping.set()
        self._upkeep.join()
        self.graders.close()
        try:
            wait(self._catch_up(stopping=True), LAST_WAIT)
        finally:
            self.clerk.close()

    def _keep_up(self) -> None:
        while not self._stopping.wait(1):
            with logged():
                self._catch_up(stopping=False)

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

    def _regrade(self, name: str) -> None:
        self._unasked("handins", name, partial(errands.take_in, name, errands.Delivery()))

    def _unasked(self, kind: str, name: str, work: Work) -> Future[None]:
        language = self.live.term.course.settings.language
        return self.clerk.send(self.clerk.open(kind, name, None), language, work)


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
