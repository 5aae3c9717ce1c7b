"""Finding the syntax tree that a piece of running code was compiled from.

Source comes from `linecache`, where Jupyter and the sandbox both keep each cell's text. Code that
was made by `exec` or by a magic has none, so every caller has a cautious answer for that case.
"""

from __future__ import annotations

import ast
import linecache
import symtable
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from types import CodeType
from typing import Union

Definition = Union[ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda]  # noqa: UP007 - for Python 3.9
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
MAX_LINES = 2000  # a longer file is a library's, and slow to parse
MAX_CUTS = 20


class ParsedCell:
    """The text of a cell or a file, with its tree and its functions."""

    def __init__(self, text: str) -> None:
        self.text, self.tree = _parse_what_runs(text)
        self.definitions = definitions_in(self.tree)

    def globals_at(self, line: int) -> set[str] | None:
        """The names that are global in the scopes that open on that line, and in those inside."""
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                scopes = _scopes_inside([symtable.symtable(self.text, "<cell>", "exec")])
        except SyntaxError:  # some statement parses, and yet does not compile
            return None
        here = [scope for scope in scopes if scope.get_lineno() == line]
        symbols = (
            symbol for scope in here + _scopes_inside(here) for symbol in scope.get_symbols()
        )
        return {symbol.get_name() for symbol in symbols if symbol.is_global()}


def cell_of(code: CodeType) -> ParsedCell:
    """Where the code was written. It is empty if there is no source."""
    lines = linecache.getlines(code.co_filename)
    return _parsed("".join(lines) if len(lines) <= MAX_LINES else "")


def definition_of(code: CodeType) -> Definition | None:
    """The `def` or `lambda` of a function's code, if its source is known."""
    found = [
        node
        for node in cell_of(code).definitions
        if getattr(node, "name", "<lambda>") == code.co_name
        and _first_line(node) == code.co_firstlineno
    ]
    if len(found) > 1:
        return _among_lambdas(found, code)
    return found[0] if found else None


def statements_of(code: CodeType) -> list[ast.stmt]:
    """What a function's code, or a top-level statement's, runs. Empty if its source is unknown."""
    if code.co_name != "<module>":
        definition = definition_of(code)
        return body_of(definition) if definition else []
    if not hasattr(code, "co_lines"):  # Python 3.9
        return []
    lines = {line for _, _, line in code.co_lines()}
    return [
        statement
        for statement in cell_of(code).tree.body
        if not lines.isdisjoint(range(statement.lineno, (statement.end_lineno or 0) + 1))
    ]


def body_of(definition: Definition) -> list[ast.stmt]:
    """Its statements. A lambda's is one `return`."""
    return [ast.Return(definition.body)] if isinstance(definition, ast.Lambda) else definition.body


def definitions_in(tree: ast.AST) -> list[Definition]:
    return [node for node in ast.walk(tree) if isinstance(node, DEFINITIONS)]


def nodes_run_by(statements: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """All the nodes of these statements, but for the bodies of the functions that they define."""
    pending = list(statements)
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, DEFINITIONS):
            pending += [node.args, *getattr(node, "decorator_list", ())]
        else:
            pending += ast.iter_child_nodes(node)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """That code, and the code of all that it defines."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


_parsed = lru_cache(maxsize=256)(ParsedCell)


def _parse_what_runs(text: str) -> tuple[str, ast.Module]:
    """The sandbox runs the statements above a syntax error, so the text is cut there."""
    for _ in range(MAX_CUTS):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # compiling the cell has given them already
                return text, ast.parse(text)
        except SyntaxError as error:
            lines = text.split("\n")
            text = "\n".join(lines[: min(error.lineno or 1, len(lines)) - 1])
        except (ValueError, RecursionError, MemoryError):
            break
    return "", ast.parse("")


def _scopes_inside(outer: Iterable[symtable.SymbolTable]) -> list[symtable.SymbolTable]:
    scopes = [child for scope in outer for child in scope.get_children()]
    return scopes + _scopes_inside(scopes) if scopes else []


def _first_line(node: Definition) -> int:
    """A function's code starts at its first decorator."""
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def _among_lambdas(lambdas: list[Definition], code: CodeType) -> Definition | None:
    """Of several on one line, the innermost whose body covers the most of the code."""
    if not hasattr(code, "co_positions"):  # before Python 3.11, code knows no columns
        return None
    starts = [(line, column) for line, _, column, _ in code.co_positions() if line and column]

    def fit(node: ast.Lambda) -> tuple[int, int]:
        first = node.body.lineno, node.body.col_offset
        last = node.body.end_lineno or 0, node.body.end_col_offset or 0
        return sum(first <= start < last for start in starts), node.col_offset

    return max((node for node in lambdas if isinstance(node, ast.Lambda)), key=fit, default=None)
