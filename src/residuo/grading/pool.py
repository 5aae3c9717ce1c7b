"""Grading many hand-ins at once, in this machine's threads or on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from itertools import islice

from ..run.launcher import Launcher
from .handins import Handin
from .paper import Graded, Paper, grade_one


@dataclass(frozen=True)
class Pool:
    executor: Executor
    task: Callable[[str, Handin], Graded]
    width: int

    def grade(self, handins: Iterable[tuple[str, Handin]]) -> Iterator[tuple[int, Graded]]:
        """Each result with its position, as it finishes. Only a few hand-ins are held in memory."""
        waiting = enumerate(handins)
        running: dict[Future[Graded], int] = {}
        try:
            while True:
                for position, handin in islice(waiting, 2 * self.width - len(running)):
                    running[self.executor.submit(self.task, *handin)] = position
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        finally:
            for future in running:
                future.cancel()
            self.executor.shutdown(wait=False)


def local_pool(paper: Paper, launcher: Launcher, jobs: int, pictures: bool = True) -> Pool:
    """Threads are enough: the notebooks' work is done in other processes."""
    task = partial(grade_one, paper, launcher, pictures=pictures)
    return Pool(ThreadPoolExecutor(jobs), task, jobs)
