"""Making the trace: what each statement read, wrote and changed in place."""

import ast
from collections.abc import Collection
from types import FunctionType
from typing import Any

from ...inspection.functions import globals_of
from ...protocol.records import Obstacle, Statement
from .answers import is_data
from .mutation import GENERATORS, MutationWatch, global_random_state
from .names import DEFINITIONS, bound_by, read_by, seemingly_mutated_by

GLOBAL_GENERATOR = "<random>"  # stands in the trace for NumPy's and Python's shared generators
IMPORTS = (ast.Import, ast.ImportFrom)
BLOCKS = (ast.If, ast.For, ast.While, ast.Try)
UNSET = object()


class StatementTrace:
    """Made just before a statement runs, and finished just after."""

    def __init__(self, statement: ast.stmt, namespace: dict[str, Any]) -> None:
        self.statement, self.namespace = statement, namespace
        self.reads = read_by(statement)
        only_defines = isinstance(statement, DEFINITIONS + IMPORTS)
        if not only_defines:
            self.reads |= _read_through_functions(self.reads, namespace)
        self.data = set() if only_defines else self._data_among(self.reads)
        self.watch = MutationWatch(namespace, self.data)
        self.before = {name: namespace.get(name, UNSET) for name in (*self.data, *self.bound)}
        self.random_state = None if only_defines else global_random_state()

    @property
    def bound(self) -> tuple[str, ...]:
        return bound_by(self.statement)

    def finish(
        self, failure: int | None, obstacles: tuple[Obstacle, ...], ruled_out: Collection[str]
    ) -> Statement:
        """`failure` is its place among the cell's failures, if it failed."""
        went_wrong = failure is not None or bool(obstacles)
        writes = self._writes(went_wrong)
        mutates = self._mutates(went_wrong) - writes
        is_random = any(isinstance(self.namespace.get(name), GENERATORS) for name in mutates)
        if self.random_state and global_random_state() != self.random_state:
            self.reads.add(GLOBAL_GENERATOR)
            mutates.add(GLOBAL_GENERATOR)
            is_random = True
        return Statement(
            lines=(self.statement.lineno, self.statement.end_lineno or 0),
            reads=tuple(sorted(self.reads)),
            writes=tuple(sorted(writes)),
            mutates=tuple(sorted(mutates)),
            is_import=isinstance(self.statement, IMPORTS),
            is_random=is_random,
            failure=-1 if failure is None else failure,
            obstacles=obstacles,
            ruled_out=tuple(sorted(ruled_out)),
        )

    def _writes(self, went_wrong: bool) -> set[str]:
        rebound = {
            name
            for name, value in self.before.items()
            if self.namespace.get(name, UNSET) is not value
        }
        may_have_skipped_some = isinstance(self.statement, BLOCKS) and not went_wrong
        return rebound if may_have_skipped_some else rebound.union(self.bound)

    def _mutates(self, went_wrong: bool) -> set[str]:
        """What was seen to change and, where looking is not enough, what the code says."""
        seeming = seemingly_mutated_by(self.statement) & self.data
        if not went_wrong:
            seeming = {name for name in seeming if not self.watch.is_sure_of(name)}
        return self.watch.mutated() | seeming

    def _data_among(self, names: Collection[str]) -> set[str]:
        defined = (name for name in names if name in self.namespace)
        return {name for name in defined if is_data(self.namespace[name])}


def _read_through_functions(names: Collection[str], namespace: dict[str, Any]) -> set[str]:
    """The globals of the notebook's own functions and methods that these names lead to."""
    found: set[str] = set()
    pending = list(names)
    for name in pending:
        for function in _functions_of(namespace.get(name)):
            if function.__globals__ is namespace:
                new = globals_of(function.__code__) - found
                found |= new
                pending += new
    return found


def _functions_of(value: Any) -> list[FunctionType]:
    if type(value) is FunctionType:
        return [value]
    owner = value if isinstance(value, type) else type(value)
    if owner.__module__ != "__main__":
        return []
    return [member for member in vars(owner).values() if type(member) is FunctionType]
