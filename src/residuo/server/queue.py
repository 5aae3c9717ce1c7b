"""Which queued run goes next, so that nobody can keep the others waiting."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

SLOW = 3  # seconds, after which a run leaves its core's place to another


@dataclass(frozen=True)
class Waiting:
    run: int
    assignment: str
    owner: str
    fresh: bool  # a student waits for it; the others are a class's download, or a regrade


class Queue:
    """Each student has one run at a time, in turn. Slow ones go on beside the others."""

    def __init__(self, jobs: int) -> None:
        self.jobs, self.most = jobs, 4 * jobs + 2
        self.running: dict[int, tuple[Waiting, float]] = {}  # by run, with its start
        self._served: dict[str, float] = {}  # when each owner's last run started
        self._slow: set[str] = set()  # the owners whose last run was

    def take(self, waiting: Iterable[Waiting]) -> Waiting | None:
        now, running = time.monotonic(), list(self.running.values())
        quick = [each for each, start in running if now - start < SLOW]
        busy = {each.owner for each, _ in running}
        crowded = (
            len(running) - len(quick) + sum(e.owner in self._slow for e in quick) >= self.most // 2
        )
        # The class's work keeps to the cores, and leaves room for a student who comes meanwhile.
        full = sum(not each.fresh for each, _ in running) >= self.jobs or len(quick) >= self.jobs
        if len(running) >= self.most or sum(each.fresh for each in quick) >= self.jobs:
            return None
        free = (
            each
            for each in waiting
            if each.owner not in busy
            and not (full and not each.fresh)
            and not (crowded and each.owner in self._slow)
        )
        chosen = min(free, key=lambda e: (not e.fresh, self._served.get(e.owner, 0)), default=None)
        if chosen:
            self.running[chosen.run], self._served[chosen.owner] = (chosen, now), now
        return chosen

    def release(self, run: int) -> None:
        done, start = self.running.pop(run)
        (self._slow.add if time.monotonic() - start >= SLOW else self._slow.discard)(done.owner)
