"""Which names and cells of a notebook an answer can reach."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..protocol.records import CellRun


@dataclass(frozen=True)
class Reach:
    names: frozenset[str]
    cells: frozenset[int]


def reach(runs: Sequence[CellRun], names: Collection[str], in_place: bool = False) -> Reach:
    """It errs towards more. Functions may stand above what they call, hence the second round.

    `in_place` says that a right answer would have changed its arguments.
    """
    tainted, cells = set(names), set()
    for _ in range(2):
        for cell, run in enumerate(runs):
            if not tainted.isdisjoint(run.needs):
                cells.add(cell)
                tainted.update(run.binds, run.lent * in_place)
    return Reach(frozenset(tainted), frozenset(cells))
