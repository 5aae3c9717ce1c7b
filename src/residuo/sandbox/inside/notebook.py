"""Running a notebook statement by statement, so that one failure costs as little as it can."""

import __future__

import ast
import asyncio
import builtins
import inspect
import io
import linecache
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import replace
from typing import Any

from ...compare.records import CellRun, Raised, Returned, Script
from ...compare.values import as_text, decode, encode
from ..limits import Ended, Limit
from .answers import Answers
from .figures import MAX_PICTURES, figures
from .rescue import reseed
from .shell import shell
from .source import Source, bound_by, parse

MAX_OUTPUT = 10_000  # characters of one cell
MAX_FAILURES = 20
DRAWING = -1  # the step that follows a cell's statements
DEFINITIONS = (ast.FunctionDef, ast.Import, ast.ImportFrom)


class Output(io.StringIO):
    """Keeps the start of what is written."""

    cut = False
    complained = False  # on stderr

    def write(self, text: str) -> int:
        room = max(MAX_OUTPUT - self.tell(), 0)
        self.cut |= len(text) > room
        super().write(text[:room])
        return len(text)

    def close(self) -> None:
        """A student who closes `sys.stdout` closes nothing."""


class Complaints(Output):
    """Stderr, which goes to the same text."""

    def __init__(self, output: Output) -> None:
        super().__init__()
        self.output = output

    def write(self, text: str) -> int:
        self.output.complained |= bool(text)
        return self.output.write(text)


class Notebook:
    def __init__(self, script: Script, check_usage: Callable[[], None]) -> None:
        self.check_usage = check_usage
        self.script, self.shell, self.figures = script, shell(), figures()
        self.namespace, self.notes = self.shell.user_ns, self.shell.notes
        self.answers = Answers(self.namespace, script.functions, script.variables)
        self.sources: dict[str, Source] = {}
        self.callables = {name: v for name, v in vars(builtins).items() if callable(v)}
        self.given = list(script.given)
        self.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.pictures = MAX_PICTURES if script.pictures else 0

    def run(self, cell: int, skip: dict[int, str], announce: Callable[[int], None]) -> CellRun:
        """`skip` holds the steps that ended an earlier worker, each with the limit that it hit."""
        self.notes.clear()
        self.figures.begin(recording=DRAWING not in skip, pictures=self.pictures)
        source = self._parsed(self.script.cells[cell])
        failures, value = [], ""
        with _captured() as output, self.shell.builtin_trap:
            self._restore_deleted(source)
            # Jupyter runs nothing of a cell that it cannot parse.
            statements = [] if source.error and self.script.like_jupyter else source.statements
            for step, statement in enumerate(statements):
                failure = Raised(skip[step]) if step in skip else None
                if not failure:
                    if len(statements) > 1:
                        announce(step)
                    try:
                        value = self._execute(statement, source, cell)
                    except BaseException as error:
                        failure = self._describe(error, cell)
                    self.check_usage()
                if failure:
                    failures.append(replace(failure, binds=tuple(bound_by(statement))))
                    if self.script.like_jupyter:
                        break
            if self.figures.fresh:
                announce(DRAWING)
            self.figures.show()
        if source.error:
            failures.append(self._describe(source.error, cell))
        self.pictures -= len(self.figures.images)
        flags = {"output-cut": output.cut, "figures-cut": self.figures.cut, "mended": source.mended}
        flags["stderr"] = output.complained
        return CellRun(
            output.getvalue(),
            value,
            tuple(failures[:MAX_FAILURES]),
            tuple(self.figures.images),
            tuple(self.figures.panels),
            tuple(sorted(self.notes | {note for note, raised in flags.items() if raised})),
        )

    def call(self, name: str, version: int, arguments: str) -> Returned | Raised:
        self.figures.begin(recording=False, pictures=0)
        reseed()
        try:
            with _captured() as output, self.shell.builtin_trap:
                with self.answers.isolated(name, version) as function:
                    value = function(*decode(arguments))
                # A second copy, because the function may have changed the first in place.
                features = lambda: decode(arguments)[0]  # noqa: E731
                return Returned(encode(value, features), bool(output.getvalue()))
        except BaseException as error:
            return self._describe(error, len(self.script.cells))
        finally:
            self.figures.show()
            self.check_usage()

    def _parsed(self, cell: str) -> Source:
        if cell not in self.sources:
            self.sources[cell] = parse(cell, self.shell.transform_cell, self.script.data)
        return self.sources[cell]

    def _execute(self, statement: ast.stmt, source: Source, cell: int) -> str:
        file = f"<cell {cell}>"
        linecache.cache[file] = (0, None, source.text.splitlines(keepends=True), file)
        shown = isinstance(statement, ast.Expr) and statement is source.statements[-1]
        tree: Any = ast.Expression(statement.value) if shown else ast.Module([statement], [])  # type: ignore[attr-defined]
        code = compile(tree, file, "eval" if shown else "exec", self.flags, dont_inherit=True)
        self.flags |= code.co_flags & __future__.annotations.compiler_flag
        try:
            with self._unshadowed(statement):
                value = eval(code, self.namespace)
                if code.co_flags & inspect.CO_COROUTINE:
                    value = asyncio.run(value)
        finally:
            self.answers.look(cell, code.co_names)
        if value is None or source.text.rstrip().endswith(";"):
            return ""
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
        nodes = () if isinstance(statement, DEFINITIONS) else ast.walk(statement)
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
            with suppress(Exception), _captured():
                exec(self._parsed(donor).text, self.namespace)
            self.namespace.update(theirs)

    def _defined_from(self, cell: int, name: str) -> bool:
        cells = self.script.cells[cell:]
        return any(name in text and name in self._parsed(text).binds for text in cells)

    def _describe(self, error: BaseException, cell: int) -> Raised:
        if isinstance(error, MemoryError):
            # What took the memory may still hold it, and would starve whatever follows.
            raise Ended(Limit.MEMORY)
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename.startswith("<cell")]
        line, inside = (own[-1].line or "", own[-1].name) if own else ("", "")
        text = ""
        with suppress(BaseException):
            text = str(error)
        if isinstance(error, SyntaxError):
            text, line = error.msg, (error.text or "").strip()
        missing = error.name if isinstance(error, NameError) else None
        too_early = bool(missing and self._defined_from(cell + 1, missing))
        kind = type(error).__name__
        return Raised(kind[:60], as_text(text, 500), as_text(line, 200), inside[:80], (), too_early)


@contextmanager
def _captured() -> Iterator[Output]:
    with redirect_stdout(Output()) as output, redirect_stderr(Complaints(output)):
        yield output
