"""From a cell's text to its statements, mending what copying and other editors damage."""

import ast
import re
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from .names import bound_by, read_by, seemingly_mutated_by

BARE_INSTALL = re.compile(r"^([ \t]*)(?:python3? -m )?((?:pip3?|conda) +install\b)", re.MULTILINE)
WRAPPER = re.compile(r"\A(\s*(?:#.*\n\s*)*)%%(?:time|capture *$).*", re.MULTILINE)
LOOK_ALIKES = str.maketrans("\u00a0\u2003\u202f“”‘’−–", "   \"\"''--", "\u200b\ufeff")
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Source:
    """One cell as plain Python, with what can be told of it without running it."""

    text: str
    statements: list[ast.stmt]
    error: BaseException | None = None  # then `statements` are those that stand before it
    mended: bool = False

    @cached_property
    def binds(self) -> set[str]:
        return {name for statement in self.statements for name in bound_by(statement)}

    @property
    def is_silenced(self) -> bool:
        """A semicolon after the last statement hides its value."""
        last = self.statements[-1]
        line = self.text.split("\n")[(last.end_lineno or 0) - 1].encode()
        return line[last.end_col_offset :].lstrip().startswith(b";")

    @cached_property
    def meant(self) -> set[str]:
        """The names that it would define, by the look of it, if it could be parsed."""
        heads = re.findall(r"(?m)^(?:(?:def|class) +(\w+)|([\w, ]+)=(?!=))", self.text)
        return set(re.findall(r"\w+", " ".join(name or names for name, names in heads)))

    def changes(self) -> set[str]:
        """The names that it defines, other than by importing, or looks to change in place."""
        names = set(self.meant if self.error else ())
        for statement in self.statements:
            if not isinstance(statement, ast.Import | ast.ImportFrom):
                names.update(bound_by(statement), seemingly_mutated_by(statement))
        return names

    @cached_property
    def inputs(self) -> set[str]:
        """Those of its `needs` that it does not first define itself."""
        return read_by(*self.statements)

    @cached_property
    def needs(self) -> set[str]:
        """The global names that the cell, or a function in it, reads."""
        return {name for statement in self.statements for name in read_by(statement)}


def parse(cell: str, transform: Callable[[str], str], data: Collection[str]) -> Source:
    """`transform` turns IPython's syntax into Python."""
    with suppress(*UNPARSABLE):  # most cells are plain Python, and transforming them is slow
        return Source(cell, _statements(cell))
    cell = WRAPPER.sub(r"\1", BARE_INSTALL.sub(r"\1!\2", cell))
    failed = None
    for attempt in cell, _mend(cell, data):
        text = attempt
        try:
            text = transform(attempt)
            return Source(text, _statements(text), mended=attempt != cell)
        except UNPARSABLE as error:
            failed = failed or Source(text, _before(text, error), error)
    assert failed
    return failed


def _statements(text: str) -> list[ast.stmt]:
    """An import lists last what is not here, so that it still gives the rest before it fails."""
    statements = ast.parse(text).body
    for statement in statements:
        if isinstance(statement, ast.Import):
            _put_known_first(statement.names, sys.modules)
        elif isinstance(statement, ast.ImportFrom) and statement.module in sys.modules:
            _put_known_first(statement.names, dir(sys.modules[statement.module]))
    return statements


def _put_known_first(aliases: list[ast.alias], known: Collection[str]) -> None:
    aliases.sort(key=lambda alias: alias.name not in known)


def _mend(cell: str, data: Collection[str]) -> str:
    cell = cell.translate(LOOK_ALIKES).expandtabs(4)
    for name in data:  # "C:\Users\..." is a broken escape
        cell = re.sub(rf"(?<=['\"])[A-Za-z]:\\[^'\"\n]*(?={re.escape(name)})", "", cell)
    return cell


def _before(text: str, error: BaseException) -> list[ast.stmt]:
    """The whole statements that stand above a syntax error."""
    lines = text.split("\n")[: getattr(error, "lineno", None) or 0]
    starts = [i for i, line in enumerate(lines) if line[:1].strip() and line[0] != "#"]
    for start in reversed(starts[-5:]):
        with suppress(*UNPARSABLE):
            return ast.parse("\n".join(lines[:start])).body
    return []
