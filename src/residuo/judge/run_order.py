"""Other orders in which a notebook may work, given how it failed from the top.

An order is a list of the cells' numbers in that first run.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..protocol.records import CellRun, Raised
from .submitted_notebook import SubmittedNotebook

MAX_MOVES = 20
QUOTED = re.compile(r"['\"]([^'\"]+)['\"]")


class Precedence(NamedTuple):
    """That one cell should run before another, which now stands above it."""

    first: int
    then: int


class Failure(NamedTuple):
    """A statement that failed for no cause of ours, with the names that it read."""

    cell: int
    raised: Raised
    reads: set[str]


def other_orders(notebook: SubmittedNotebook, runs: Sequence[CellRun]) -> list[list[int]]:
    """The likeliest first. None differs from the notebook's own unless something failed."""
    failures = list(_failures(runs))
    counts = [notebook.saved(cell).count for cell in range(len(runs))]
    needed = [each for failure in failures for each in _needed(failure, notebook.code, runs)]
    orders = [_moved(needed, runs)]
    unexpected = [failure for failure in failures if notebook.saved(failure.cell).ran_cleanly]
    counted = [each for failure in unexpected for each in _counted(failure, counts, runs)]
    if counted:
        orders.append(_moved(needed + counted, runs))
        # After a restart, counts with no gap are the whole history. Others are often stale.
        known = sorted(count for count in counts if count)
        is_whole_history = known == list(range(1, len(known) + 1))
        orders.insert(0 if is_whole_history else len(orders), _as_counted(counts))
    unfinished = {cell for failure in unexpected for cell in _unfinished(failure, notebook, runs)}
    orders.append(sorted(range(len(runs)), key=lambda cell: cell in unfinished))
    from_the_top = tuple(range(len(runs)))
    return [list(order) for order in dict.fromkeys(map(tuple, orders)) if order != from_the_top]


def _failures(runs: Sequence[CellRun]) -> Iterator[Failure]:
    for cell, run in enumerate(runs):
        for statement in run.statements:
            if 0 <= statement.failure < len(run.failures):
                raised = run.failures[statement.failure]
                if not raised.missing and not raised.obstacles:
                    yield Failure(cell=cell, raised=raised, reads=set(statement.reads))


def _needed(failure: Failure, code: Sequence[str], runs: Sequence[CellRun]) -> list[Precedence]:
    """The first cell further down that seems to make the missing name, column or attribute."""
    quoted = QUOTED.findall(failure.raised.text)
    if not quoted:
        return []
    missing = quoted[-1]
    changed = {missing} if failure.raised.kind == "NameError" else failure.reads
    for cell in range(failure.cell + 1, len(runs)):
        if missing in code[cell] and changed & _changes(runs[cell]):
            return [Precedence(first=cell, then=failure.cell)]
    return []


def _counted(
    failure: Failure, counts: Sequence[int], runs: Sequence[CellRun]
) -> Iterator[Precedence]:
    """The cells that change what it read, and that the student ran on its other side."""
    own_count = counts[failure.cell]
    defined: set[str] = set()
    for cell, run in enumerate(runs):
        changed = failure.reads & _changes(run)
        if changed and own_count and counts[cell]:
            if cell > failure.cell and counts[cell] < own_count:
                yield Precedence(first=cell, then=failure.cell)
            elif cell < failure.cell and counts[cell] > own_count and changed <= defined:
                yield Precedence(first=failure.cell, then=cell)
        defined |= changed


def _unfinished(
    failure: Failure, notebook: SubmittedNotebook, runs: Sequence[CellRun]
) -> Iterator[int]:
    """The cells above that change what it read for us, and never did so for the student."""
    defined: set[str] = set()
    for cell in range(failure.cell):
        changed = failure.reads & runs[cell].binds
        if changed and changed <= defined and not notebook.saved(cell).ran_cleanly:
            yield cell
        defined |= changed


def _as_counted(counts: Sequence[int]) -> list[int]:
    """A cell that has no count stays below the one above it."""
    filled: list[int] = []
    for count in counts:
        filled.append(count or (filled[-1] if filled else 0))
    return sorted(range(len(counts)), key=filled.__getitem__)


def _moved(precedences: Sequence[Precedence], runs: Sequence[CellRun]) -> list[int]:
    """The notebook's own order, with as little moved as these ask for."""
    order = list(range(len(runs)))
    for first, then in precedences[:MAX_MOVES]:
        start, stop = order.index(then), order.index(first) + 1
        if start < stop:
            span = order[start:stop]
            order[start:stop] = _last_raised(span, runs) or _first_lowered(span, runs)
    return order


def _last_raised(span: Sequence[int], runs: Sequence[CellRun]) -> list[int] | None:
    """With its last cell, and those that it needs, on top. None if that would disturb the rest."""
    rising, needs = [span[-1]], runs[span[-1]].needs
    for cell in reversed(span[1:-1]):
        if needs & _changes(runs[cell]):
            rising.insert(0, cell)
            needs |= runs[cell].needs
    staying = [cell for cell in span if cell not in rising]
    changed = {name for cell in rising for name in runs[cell].binds}
    if any(changed & _touched_by_working_code(runs[cell]) for cell in staying[1:]):
        return None
    return rising + staying


def _first_lowered(span: Sequence[int], runs: Sequence[CellRun]) -> list[int]:
    """With its first cell, and those that need it, at the bottom."""
    sinking, changed = [span[0]], runs[span[0]].binds
    for cell in span[1:-1]:
        if changed & runs[cell].needs:
            sinking.append(cell)
            changed |= runs[cell].binds
    return [cell for cell in span if cell not in sinking] + sinking


def _changes(run: CellRun) -> set[str]:
    return {name for statement in run.statements for name in statement.changes}


def _touched_by_working_code(run: CellRun) -> set[str]:
    working = (statement for statement in run.statements if statement.failure < 0)
    return {name for statement in working for name in (*statement.reads, *statement.changes)}
