"""A notebook being run. When its worker ends, a new one replays it without the step to blame."""

import errno
import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from ..compare.projections import Opaque
from ..compare.records import CellRun, Raised, Returned, Script, Version
from ..compare.values import Malformed, decode
from .launcher import Launcher
from .limits import Ended, Limit
from .worker import Worker

BUDGET_IN_TIMEOUTS, MIN_BUDGET = 10, 60
RESTART_COST = 1.0  # seconds of the budget, so that endless quick crashes end too
MAX_DRAWN_BYTES = 64_000_000
MAX_TEXT = 20_000


class Session:
    """`timeout` is for one cell or call. Past the notebook's budget, all is `Limit.BUDGET`."""

    def __init__(
        self, launcher: Launcher, script: Script, files: Mapping[str, bytes], timeout: float
    ) -> None:
        self.launcher, self.script, self.files, self.timeout = launcher, script, files, timeout
        self.budget = max(BUDGET_IN_TIMEOUTS * timeout, MIN_BUDGET)
        self.worker: Worker | None = None
        self.skips: list[dict[int, str]] = [{} for _ in script.cells]
        self.dropped: dict[int, Limit] = {}
        self.runs: list[CellRun] = []
        self.drawn = 0

    def __enter__(self) -> Self:
        try:
            self._ready()
        except BaseException:
            self._end()
            raise
        missed = len(self.script.cells) - len(self.runs)
        self.runs += [CellRun(failures=(Raised(Limit.BUDGET),))] * missed
        return self

    def __exit__(self, *_: object) -> None:
        self._end()

    @property
    def exhausted(self) -> bool:
        return self.budget <= 0

    def versions(self, name: str) -> list[Version]:
        reply = self._ask("versions", name)
        found = reply[:60] if isinstance(reply, tuple) else ()
        return [v for v in found if isinstance(v, Version) and 0 <= v.cell < len(self.runs)]

    def names(self) -> list[str]:
        reply = self._ask("names")
        return (
            [name[:80] for name in reply[:2000] if isinstance(name, str)]
            if isinstance(reply, tuple)
            else []
        )

    def call(self, name: str, version: int, arguments: str) -> Returned | Raised:
        reply = self._ask("call", name, version, arguments)
        return reply if isinstance(reply, Returned | Raised) else Raised(Limit.CRASH)

    def _ask(self, *request: Any) -> Any:
        try:
            return self._timed(request) if self._ready() else Raised(Limit.BUDGET)
        except Ended as ended:
            return Raised(ended.limit)

    def _timed(self, request: tuple[Any, ...]) -> Any:
        worker = self.worker
        assert worker
        before = worker.spent
        try:
            return _unless_starved(worker.ask(request, self.timeout))
        except Ended:
            self._end()
            raise
        finally:
            self.budget -= worker.spent - before

    def _ready(self) -> bool:
        """Whether a worker has run the whole notebook, and time is left."""
        while not self.worker and not self.exhausted:
            self.budget -= RESTART_COST
            self._replay()
        return not self.exhausted

    def _replay(self) -> None:
        pictures = self.script.pictures and len(self.runs) < len(self.script.cells)
        worker = self.worker = Worker(
            self.launcher, self.files, replace(self.script, pictures=pictures)
        )
        for cell, skip in enumerate(self.skips):
            try:
                run = self._run(cell)
            except Ended as ended:
                self._end()
                if worker.step in skip:
                    self.dropped[cell] = ended.limit
                skip[worker.step] = ended.limit
                return
            if cell == len(self.runs):
                self.runs.append(self._bounded(run))
            if self.exhausted:
                return

    def _run(self, cell: int) -> CellRun:
        if cell in self.dropped:
            return CellRun(failures=(Raised(self.dropped[cell]),))
        run = self._timed(("run", cell, self.skips[cell]))
        if not isinstance(run, CellRun):
            raise Ended(Limit.CRASH)
        return run

    def _bounded(self, run: CellRun) -> CellRun:
        """The worker cuts its output too, but the student can change the worker."""
        drawn = [a for p in run.panels for a in (*p.points, *p.lines, *p.bars, *p.shapes, *p.grids)]
        self.drawn += sum(array.nbytes + 200 for array in drawn) + sum(map(len, run.images))
        self.drawn += sum(
            len(repr((p.title, p.xlabel, p.ylabel, p.xticks, p.yticks))) + 500 for p in run.panels
        )
        if self.drawn > MAX_DRAWN_BYTES:
            run = replace(run, images=(), panels=(), notes=(*run.notes, "figures-cut"))
        failures = tuple(
            Raised(
                f.kind[:60],
                f.text[:500],
                f.line[:200],
                f.inside[:80],
                tuple(n[:80] for n in f.binds[:50]),
                f.too_early,
            )
            for f in run.failures[:21]
        )
        notes = tuple(note[:40] for note in run.notes[:20])
        return replace(
            run,
            output=run.output[:MAX_TEXT],
            value=run.value[:MAX_TEXT],
            failures=failures,
            notes=notes,
        )

    def _end(self) -> None:
        if self.worker:
            self.worker.close()
            self.worker = None


def _unless_starved(reply: Any) -> Any:
    """A notebook that is within its own limit is not to blame for a disk that is full."""
    for failure in reply.failures if isinstance(reply, CellRun) else [reply]:
        for number in errno.ENOSPC, errno.EDQUOT:
            if isinstance(failure, Raised) and failure.text.startswith(f"[Errno {number}]"):
                raise OSError(number, os.strerror(number))
    return reply


def value_of(encoded: str) -> Any:
    try:
        return decode(encoded)
    except Malformed:
        return Opaque("TooBig")
