"""Running a notebook statement by statement, so that one failure costs as little as it can."""

import __future__

import ast
import asyncio
import builtins
import copy
import inspect
import linecache
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import cache
from typing import Any

from ...inspection.errors import described
from ...inspection.ruled_out import watching
from ...protocol.encoding import as_text, decode, encode
from ...protocol.records import CellRun, Raised, Returned, Script
from ..limits import Ended, Limit
from .answers import Answers
from .figures import MAX_PICTURES, Figures, hooks
from .lending import Loans
from .origins import Origins
from .output import MAX_OUTPUT, Output, captured
from .repairs import Repairs
from .rescue import reseed
from .shell import shell
from .source import Source, bound_by, nodes_in, parse
from .testing import testing

MAX_FAILURES = 20
DRAWING = -1  # the step that follows a cell's statements
DEFINITIONS = (ast.FunctionDef, ast.Import, ast.ImportFrom)


@cache
def figures() -> Figures:
    """The worker's own, which sees all that it draws from then on."""
    made = Figures()
    for owner, name, hook in hooks(made):
        setattr(owner, name, hook)
    texts = shell().display_formatter.formatters["text/plain"]  # type: ignore[union-attr]
    texts.for_type_by_name("pandas.io.formats.style", "Styler", made.styled)
    return made


class Notebook:
    def __init__(self, script: Script, check_usage: Callable[[], None]) -> None:
        self.check_usage = check_usage
        self.script, self.shell, self.figures = script, shell(), figures()
        self.namespace, self.notes = self.shell.user_ns, self.shell.notes
        self.answers = Answers(self.namespace, script.functions, script.variables)
        self.origins = Origins(self.namespace)
        self.sources: dict[str, Source] = {}
        self.repairs = Repairs(script, self.namespace, self._run_solved)
        self.lost: dict[str, Raised] = {}  # by each name that it left undefined
        self.callables = {name: v for name, v in vars(builtins).items() if callable(v)}
        self.callables |= self.repairs.functions
        self.given = list(script.given)
        self.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.pictures = MAX_PICTURES if script.pictures else 0

    def run(
        self,
        cell: int,
        skip: dict[int, str],
        announce: Callable[[int], None],
        secret: str | None = None,
    ) -> CellRun:
        """`skip` holds the steps that ended an earlier worker, each with the limit that it hit.

        `secret` is the cell's real text, if that was kept from this process until now.
        """
        if secret is not None:
            cells = list(self.script.cells)
            cells[cell] = secret
            self.script = replace(self.script, cells=tuple(cells))
        is_idle = not self.script.cells[cell] and not self.script.repairs
        if 0 <= self.script.stop <= cell or is_idle:
            return CellRun()
        self.notes.clear()
        self.figures.begin(recording=DRAWING not in skip, pictures=self.pictures)
        source, failures, value = self.source(cell), [], ""
        lines, file = source.text.splitlines(keepends=True), f"<cell {cell}>"
        linecache.cache[file] = 0, None, lines, file
        changed = source.changes(self.script.functions)
        calls_answer = not source.needs.isdisjoint(self.script.functions)
        loans = Loans(self.namespace, changed - source.changes(()) if calls_answer else ())
        is_test = cell in self.script.tests
        tested = testing(self.shell, source.text, self.script.answers) if is_test else nullcontext()
        with captured() as output, self.shell.builtin_trap, tested:
            self._restore_deleted(source)
            # Jupyter runs nothing of a cell that it cannot parse.
            statements = [] if source.error and self.script.like_jupyter else source.statements
            for step, statement in enumerate(statements):
                failure = Raised(skip[step]) if step in skip else None
                if not failure:
                    announce(step)
                    try:
                        value = self._execute(statement, source, cell, output)
                    except BaseException as error:
                        failure = self._describe(error, cell)
                    self.check_usage()
                if failure:
                    failures.append(replace(failure, binds=bound_by(statement)))
                    stopped = statements[step : None if self.script.like_jupyter else step + 1]
                    self.lost |= {name: failure for each in stopped for name in bound_by(each)}
                    if self.script.like_jupyter:
                        break
            self.repairs.apply(cell)
            if self.figures.fresh:
                announce(DRAWING)
            self.figures.show()
        if source.error:
            failures.append(self._describe(source.error, cell))
            self.lost |= dict.fromkeys(source.meant, failures[-1])
        if self.figures.panels:
            self.answers.keep_tables()
        self.pictures -= len(self.figures.images)
        flags = {"output-cut": output.cut, "figures-cut": self.figures.cut, "mended": source.mended}
        flags |= {"stderr": output.complained, "figures-lost": self.figures.lost}
        changed -= (lent := loans.intact())
        return CellRun(
            output.getvalue(),
            value,
            tuple(failures[:MAX_FAILURES]),
            tuple(self.figures.images),
            tuple(self.figures.panels),
            tuple(sorted(self.notes | {note for note, raised in flags.items() if raised})),
            tuple(sorted(n for n in changed if not inspect.ismodule(self.namespace.get(n)))),
            tuple(sorted(source.needs)),
            tuple(sorted(source.inputs)),
            tuple(sorted(lent)),
        )

    def call(
        self, name: str, version: int, arguments: str, ruled_out: Sequence[str]
    ) -> Returned | Raised:
        reseed()
        with self.aside() as output:
            try:
                with self.answers.isolated(name, version) as function:
                    inputs = decode(arguments)
                    with watching(ruled_out, self.namespace, function) as used:
                        value = function(*inputs)
                # A second copy, because the function may have changed the first in place.
                encoded = encode(value, lambda: decode(arguments)[0])
                return Returned(encoded, bool(output.getvalue()), tuple(sorted(used)))
            except BaseException as error:
                return self._describe(error, len(self.script.cells))

    @contextmanager
    def aside(self) -> Iterator[Output]:
        """For running the student's code once the cells have run: nothing is shown or kept."""
        self.figures.begin(recording=False, pictures=0)
        try:
            with captured() as output, self.shell.builtin_trap:
                yield output
        finally:
            self.figures.show()
            self.check_usage()

    def source(self, cell: int) -> Source:
        return self._parsed(self.script.cells[cell])

    def _parsed(self, cell: str) -> Source:
        if cell not in self.sources:
            self.sources[cell] = parse(cell, self.shell.transform_cell, self.script.data)
        return self.sources[cell]

    def _execute(self, statement: ast.stmt, source: Source, cell: int, output: Output) -> str:
        file = f"<cell {cell}>"
        shown = isinstance(statement, ast.Expr) and statement is source.statements[-1]
        watched = bool(self.script.variables)
        valued = shown or (watched and isinstance(statement, ast.Expr))
        tree: Any = ast.Expression(statement.value) if valued else ast.Module([statement], [])  # type: ignore[attr-defined]
        if cell in self.script.tests:
            tree = self.shell.transform_ast(copy.deepcopy(tree))
        code = compile(tree, file, "eval" if valued else "exec", self.flags, dont_inherit=True)
        self.flags |= code.co_flags & __future__.annotations.compiler_flag
        self.shell.shown_errors.clear()
        used: set[str] = set()
        value, start = None, output.tell()
        try:
            with (
                self._unshadowed(statement),
                watching(self.script.ruled_out, self.namespace) as used,
            ):
                value = eval(code, self.namespace)
                if code.co_flags & inspect.CO_COROUTINE:
                    value = asyncio.run(value)
        finally:
            bound = bound_by(statement)
            self.repairs.apply(cell, bound)
            if self.script.ruled_out:
                self.answers.trace(bound, Source("", [statement]).changes(()), code.co_names, used)
            computed = self.origins.note(statement) if watched else None
            self.answers.look(cell, code.co_names, self.origins.typed)
        if self.shell.shown_errors:
            raise self.shell.shown_errors[0]
        text = self._shown(value) if shown and value is not None and not source.is_silenced else ""
        if computed is not None:
            # The statement's own values are the data, and count only where it shows them.
            is_own = self.script.cells[cell] not in self.script.given
            made = [value, *map(self.namespace.get, computed)] if is_own else []
            self.origins.keep(code.co_names, output.getvalue()[start:] + text or None, *made)
        return text

    def _run_solved(self, cell: str, scope: dict[str, Any]) -> None:
        with suppress(Exception), self.aside():
            exec(self._parsed(cell).text, scope)

    def _shown(self, value: Any) -> str:
        if self.script.like_jupyter:
            self.namespace["_"] = value
        assert self.shell.display_formatter
        formats, _ = self.shell.display_formatter.format(value)
        return as_text(formats.get("text/plain", ""), MAX_OUTPUT)

    @contextmanager
    def _unshadowed(self, statement: ast.stmt) -> Iterator[None]:
        """After `sum = 0` or `mse = mse(y, y_hat)`, calling that name still means the function."""
        if self.script.like_jupyter:
            yield
            return
        nodes = () if isinstance(statement, DEFINITIONS) else nodes_in(statement)
        called = {
            n.func.id for n in nodes if isinstance(n, ast.Call) and isinstance(n.func, ast.Name)
        }
        shadows = {
            name: self.namespace[name]
            for name in called & self.callables.keys() & self.namespace.keys()
            if not callable(self.namespace[name])
        }
        self.namespace.update({name: self.callables[name] for name in shadows})
        try:
            yield
        finally:
            for name, shadow in shadows.items():
                if self.namespace.get(name) is self.callables[name]:
                    self.namespace[name] = shadow
            if isinstance(statement, DEFINITIONS):
                defined = {name: self.namespace.get(name) for name in bound_by(statement)}
                self.callables |= {name: v for name, v in defined.items() if callable(v)}
                self.callables |= self.repairs.functions

    def _restore_deleted(self, source: Source) -> None:
        """Runs the released cells that define what this one needs and no other defines."""
        if not self.given:
            return
        for name in sorted(source.needs - self.namespace.keys() - vars(builtins).keys()):
            donor = next((cell for cell in self.given if name in self._parsed(cell).binds), None)
            if donor is None or self._defined_from(0, name):
                continue
            self.given.remove(donor)
            self.notes.add("restored")
            self._restore_deleted(self._parsed(donor))
            theirs = dict(self.namespace)
            with suppress(Exception), captured():
                exec(self._parsed(donor).text, self.namespace)
            self.namespace.update(theirs)

    def _defined_from(self, cell: int, name: str) -> bool:
        cells = self.script.cells[cell:]
        return any(name in text and name in self._parsed(text).binds for text in cells)

    def _describe(self, error: BaseException, cell: int) -> Raised:
        if isinstance(error, MemoryError):
            # What took the memory may still hold it, and would starve whatever follows.
            raise Ended(Limit.MEMORY)
        raised = described(error, lambda frame: frame.f_globals is self.namespace)
        missing = error.name if isinstance(error, NameError) else None
        if missing and missing in self.lost:
            return replace(self.lost[missing], missing=missing)
        return replace(raised, too_early=bool(missing and self._defined_from(cell + 1, missing)))
