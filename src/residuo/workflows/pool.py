"""Grading many hand-ins at once, in this machine's threads or on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from itertools import islice

from ..judge.paper import Paper, grade_one
from ..judge.reading import Handin
from ..judge.results import Result
from ..sandbox.launcher import Launcher


@dataclass(frozen=True)
class Pool:
    executor: Executor
    task: Callable[[Handin], Result]
    width: int

    def grade(self, handins: Iterable[Handin]) -> Iterator[tuple[int, Result]]:
        """Each result with its position, as it finishes. Only a few hand-ins are held in memory."""
        waiting = enumerate(handins)
        running: dict[Future[Result], int] = {}
        try:
            while True:
                for position, handin in islice(waiting, 2 * self.width - len(running)):
                    running[self.executor.submit(self.task, handin)] = position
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
