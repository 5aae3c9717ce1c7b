"""The dependency graph of a run: which statements each statement's values came from."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ..protocol.records import CellRun, Statement


class Place(NamedTuple):
    """Where a statement stands. Places sort in the order in which they ran."""

    cell: int
    step: int


class DependencyGraph:
    """Links each name that a statement reads to the last earlier statement that changed it.

    `in_place` names the functions whose right version changes its arguments. A call to one counts
    as changing them, even if the student's version did not.
    """

    def __init__(self, runs: Sequence[CellRun], in_place: Collection[str] = ()) -> None:
        self.statements: dict[Place, Statement] = {}
        self._changers: dict[str, list[Place]] = defaultdict(list)
        imported = set[str]()
        for cell, run in enumerate(runs):
            for step, statement in enumerate(run.statements):
                place = Place(cell, step)
                self.statements[place] = statement
                changes = set(statement.changes)
                if statement.is_import:
                    imported |= changes
                elif set(statement.reads) & set(in_place):
                    changes |= set(statement.reads) - imported - set(in_place)
                for name in changes:
                    self._changers[name].append(place)

    def in_cells(self, cells: Collection[int]) -> list[Place]:
        return [place for place in self.statements if place.cell in cells]

    def changers_of(self, names: Iterable[str]) -> set[Place]:
        return {place for name in names for place in self._changers.get(name, ())}

    def source_of(self, name: str, reader: Place) -> Place | None:
        """The statement that last changed the name before `reader` ran."""
        changers = self._changers.get(name, [])
        earlier = bisect_left(changers, reader)
        return changers[earlier - 1] if earlier else None

    def definition_for(self, name: str, function: Place) -> Place | None:
        """As `source_of`, for a function, which may also use what is defined below it."""
        return self.source_of(name, function) or min(self._changers.get(name, ()), default=None)

    def upstream(
        self, roots: Iterable[Place], without: Collection[Place] = (), ignoring: str = ""
    ) -> set[Place]:
        """The roots and all that they depend on, by any path that avoids `without`.

        No path leads through the name `ignoring`.
        """
        found = {place for place in roots if place in self.statements}
        pending = list(found)
        for place in pending:
            statement = self.statements[place]
            for name in {*statement.reads, *statement.mutates} - {ignoring}:
                source = self.source_of(name, place)
                if source and source not in found and source not in without:
                    found.add(source)
                    pending.append(source)
        return found

    def downstream(self, names: Collection[str]) -> set[Place]:
        """The statements that read any of these names, and all that depend on those."""
        found: set[Place] = set()
        for place, statement in self.statements.items():
            for name in statement.reads:
                if name in names or self.source_of(name, place) in found:
                    found.add(place)
                    break
        return found

    def reads(self, places: Iterable[Place]) -> set[str]:
        return {name for place in places for name in self.statements[place].reads}

    def changes(self, places: Iterable[Place]) -> set[str]:
        return {name for place in places for name in self.statements[place].changes}
