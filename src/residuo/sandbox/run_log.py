"""What the grader keeps of each cell's run. A worker cuts its own report, but may be subverted."""

from collections.abc import Sequence
from dataclasses import replace

from ..protocol.records import CellRun, Obstacle, Raised, Shown, Statement

MAX_PICTURE_BYTES = 32_000_000
MAX_DRAWN = 5_000_000  # numbers
MAX_TEXT = 20_000
MAX_TRACED = 2_000_000  # characters of the names in the whole trace
MAX_FAILURES = 21
MAX_SHOWN = 48_000_000  # characters of the values that the cells showed and assigned
SMALL_SHOWN = 20_000  # so few more are kept of each cell, even past that


class RunLog:
    """The runs of one notebook's cells, held to limits on each and on their sum."""

    def __init__(self) -> None:
        self.runs: list[CellRun] = []
        self.picture_bytes = self.drawn = self.traced = self.shown = 0

    def append(self, run: CellRun) -> None:
        self.picture_bytes += sum(map(len, run.images))
        if self.picture_bytes > MAX_PICTURE_BYTES:
            run = replace(run, images=(), notes=("figures-cut", *run.notes))
        self.traced += sum(map(_size, run.statements))
        statements = run.statements if self.traced <= MAX_TRACED else ()
        self.runs.append(
            replace(
                run,
                output=run.output[:MAX_TEXT],
                value=run.value[:MAX_TEXT],
                failures=tuple(map(_bounded_failure, run.failures[:MAX_FAILURES])),
                notes=tuple(note[:40] for note in run.notes[:20]),
                statements=statements,
                shown=self._bounded_shown(run.shown),
            )
        )
        self.drawn += sum(panel.size for panel in run.panels)
        if self.drawn > MAX_DRAWN:
            self._drop_largest_panels()

    def _bounded_shown(self, values: Sequence[Shown]) -> tuple[Shown, ...]:
        """The smallest are kept first, so that large tables do not cost a later answer."""
        room = max(MAX_SHOWN - self.shown, SMALL_SHOWN)
        kept = set()
        for each in sorted(values, key=lambda each: len(each.value)):
            size = 100 + len(each.value) + len(each.name) + len(each.label)
            if size <= room:
                room -= size
                self.shown += size
                kept.add(each)
        return tuple(each for each in values if each in kept)

    def _drop_largest_panels(self) -> None:
        """So that dense plots do not cost a later one."""
        panels = [(cell, panel) for cell, run in enumerate(self.runs) for panel in run.panels]
        for cell, panel in sorted(panels, key=lambda each: -each[1].size):
            if self.drawn <= MAX_DRAWN:
                return
            run = self.runs[cell]
            kept = tuple(other for other in run.panels if other is not panel)
            self.runs[cell] = replace(run, panels=kept, notes=tuple({*run.notes, "figures-lost"}))
            self.drawn -= panel.size


def _size(statement: Statement) -> int:
    texts = [*statement.reads, *statement.changes, *statement.ruled_out]
    texts += map(repr, statement.obstacles)
    return 10 + len(statement.lines) + sum(len(text) + 1 for text in texts)


def _bounded_failure(failure: Raised) -> Raised:
    return Raised(
        kind=failure.kind[:60],
        text=failure.text[:500],
        line=failure.line[:200],
        inside=failure.inside[:80],
        binds=tuple(name[:80] for name in failure.binds[:500]),
        too_early=failure.too_early,
        library=failure.library[:40],
        missing=failure.missing[:80],
        obstacles=_bounded_obstacles(failure.obstacles),
    )


def _bounded_obstacles(obstacles: Sequence[Obstacle]) -> tuple[Obstacle, ...]:
    return tuple(
        Obstacle(kind=each.kind[:40], line=each.line[:200], library=each.library[:40])
        for each in obstacles[:1]
    )
