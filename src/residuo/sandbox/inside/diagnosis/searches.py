"""Which of a notebook's statements make up an answer, for a search through their edits."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from types import FunctionType

from ....inspection.classes import functions_in
from ....inspection.probes import result_in_case
from ....protocol.encoding import decode, encode
from ....protocol.records import Trial
from ..answers import is_data, snapshot
from ..notebook import Notebook
from .edits import Edit
from .slices import only_line
from .trials import Search, Unit


class Searches:
    """Answers the trusted side's requests for diagnosis."""

    def __init__(self, notebook: Notebook) -> None:
        self.notebook = notebook
        self.answers = notebook.answers
        self.namespace = notebook.namespace
        self.search = lru_cache(maxsize=1)(self._search)

    def trials(
        self, names: tuple[str, ...], version: int, numbers: Sequence[int], inputs: Sequence[str]
    ) -> tuple[Trial, ...] | None:
        """`version` is a function's, or the cell that defines the variables."""
        with self.notebook.aside():
            try:
                search = self.search(names, version)
            except Exception:
                return None
            return search.trials(numbers, inputs) if search else None

    def only_line(self, name: str, version: int, wrong: Sequence[str | int]) -> str | None:
        """None too where the mistake may be in a helper, or in a value from outside."""
        with suppress(Exception):
            [unit], data = self._units(name, version)
            line = None if data else only_line(unit.tree.body[0], wrong)
            return unit.lines[line - 1].strip() if line else None
        return None

    def _search(self, names: tuple[str, ...], version: int) -> Search | None:
        if names[0] in self.answers.functions:
            return self._of_function(names[0], version)
        return self._of_variables(names, version)

    def _units(self, name: str, version: int) -> tuple[list[Unit], set[str]]:
        """Its statement and those of helpers that answer no other exercise; and its global data."""
        function, used = self.answers.parts(name, version)
        helpers = [value for other, value in used.items() if other not in self.answers.functions]
        # One method leads to the statement of its whole class.
        firsts = (self._own_functions(value)[:1] for value in (function, *helpers))
        own = dict.fromkeys(each for first in firsts for each in first)
        data = {other for other, value in used.items() if is_data(value)}
        return [self._definition(each) for each in own], data

    def _own_functions(self, value: object) -> list[FunctionType]:
        return [each for each in functions_in(value) if each.__globals__ is self.namespace]

    def _definition(self, function: FunctionType) -> Unit:
        code = function.__code__
        cell = int(code.co_filename.removeprefix("<cell ").removesuffix(">"))
        source = self.notebook.source(cell)
        statement = next(
            each for each in source.statements if (each.end_lineno or 0) >= code.co_firstlineno
        )
        return Unit(code.co_filename, source.text.split("\n"), ast.Module([statement], []))

    def _of_function(self, name: str, version: int) -> Search:
        function, _ = self.answers.parts(name, version)
        units, data = self._units(name, version)
        own = getattr(function, "__name__", "")

        def result(case: str) -> str:
            edited = self.namespace.get(own) if own.isidentifier() else self.namespace[name]
            value = result_in_case(edited or function, decode(case), self.namespace)
            return encode(value, lambda: decode(case)[0])

        isolated = partial(self.answers.isolated, name, version)
        return Search(units, self.namespace, data, isolated, result)

    def _of_variables(self, names: tuple[str, ...], cell: int) -> Search | None:
        source = self.notebook.source(cell)
        unit = Unit(f"<cell {cell}>", source.text.split("\n"), ast.Module(source.statements, []))
        data = {n for n in source.needs if n in self.namespace and is_data(self.namespace[n])}
        search = Search(
            units=[unit],
            namespace=self.namespace,
            data=data,
            isolated=partial(self.answers.apart, {name: self.namespace[name] for name in data}),
            result=lambda _: encode([snapshot(self.namespace[name]) for name in names]),
        )
        if cell == self.notebook.script.stop:
            return search
        # Run a second time, a cell may start from what it left, and then no edit proves anything.
        again = decode(search.run(unit, Edit(kind="", line=0, changes=()), case=""))
        return search if again == [self.answers.values[name][-1].value for name in names] else None
