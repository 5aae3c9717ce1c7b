"""From a cell's text to its statements, mending what copying and other editors damage."""

import ast
import re
import symtable
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

BARE_INSTALL = re.compile(r"^([ \t]*)(?:python3? -m )?((?:pip3?|conda) +install\b)", re.MULTILINE)
WRAPPER = re.compile(r"\A(\s*(?:#.*\n\s*)*)%%(?:time|capture *$).*", re.MULTILINE)
LOOK_ALIKES = str.maketrans("\u00a0\u2003\u202f“”‘’−–", "   \"\"''--", "\u200b\ufeff")
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Source:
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

    def changes(self, answers: Collection[str]) -> set[str]:
        """The names that it defines, or may change in place: itself, or through an answer."""
        names = set(self.meant if self.error else self.binds)
        acting = (s for s in self.statements if not isinstance(s, ast.FunctionDef))
        for node in (node for statement in acting for node in nodes_in(statement)):
            touched: list[ast.AST] = []
            if isinstance(node, ast.alias):
                names.discard(node.asname or node.name)
            elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in answers:
                touched += node.args
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                touched.append(getattr(node.value.func, "value", node))
            elif isinstance(node, ast.Subscript | ast.Attribute) and isinstance(
                node.ctx, ast.Store
            ):
                touched += ast.walk(node.value)
            names |= {each.id for each in touched if isinstance(each, ast.Name)}
        return names

    @cached_property
    def inputs(self) -> set[str]:
        """Those of its `needs` that it does not first define itself."""
        free, bound = set[str](), set[str]()
        for statement in self.statements:
            is_block = isinstance(statement, ast.For | ast.With)
            bound.update(bound_by(statement) if is_block else ())
            names = (node for node in nodes_in(statement) if isinstance(node, ast.Name))
            free |= {name.id for name in names if isinstance(name.ctx, ast.Load)} - bound
            bound.update(bound_by(statement))
        return free & self.needs

    @cached_property
    def needs(self) -> set[str]:
        """The global names that the cell, or a function in it, reads."""
        names: set[str] = set()
        with suppress(*UNPARSABLE):
            tables = [symtable.symtable(self.text, "", "exec")]
            for table in tables:
                tables += table.get_children()
                names |= {
                    s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()
                }
        return names


def parse(cell: str, transform: Callable[[str], str], data: Collection[str]) -> Source:
    """`transform` turns IPython's syntax into Python."""
    with suppress(*UNPARSABLE):  # most cells are plain Python, and transforming them is slow
        return Source(cell, ast.parse(cell).body)
    cell = WRAPPER.sub(r"\1", BARE_INSTALL.sub(r"\1!\2", cell))
    failed = None
    for attempt in cell, _mend(cell, data):
        text = attempt
        try:
            text = transform(attempt)
            return Source(text, ast.parse(text).body, mended=attempt != cell)
        except UNPARSABLE as error:
            failed = failed or Source(text, _before(text, error), error)
    assert failed
    return failed


def _mend(cell: str, data: Collection[str]) -> str:
    cell = cell.translate(LOOK_ALIKES).expandtabs(4)
    for name in data:  # "C:\Users\..." is a broken escape
        cell = re.sub(rf"(?<=['\"])[A-Za-z]:\\[^'\"\n]*(?={re.escape(name)})", "", cell)
    return cell


def _before(text: str, error: BaseException) -> list[ast.stmt]:
    lines = text.split("\n")[: getattr(error, "lineno", None) or 0]
    starts = [i for i, line in enumerate(lines) if line[:1].strip() and line[0] != "#"]
    for start in reversed(starts[-5:]):
        with suppress(*UNPARSABLE):
            return ast.parse("\n".join(lines[:start])).body
    return []


@lru_cache(maxsize=64)
def nodes_in(statement: ast.AST) -> list[ast.AST]:
    """As `ast.walk`, which takes three times as long."""
    nodes = [statement]
    for node in nodes:
        for part in vars(node).values():
            if isinstance(part, ast.AST):
                nodes.append(part)
            elif type(part) is list:
                nodes += [each for each in part if isinstance(each, ast.AST)]
    return nodes


@lru_cache(maxsize=1024)
def bound_by(statement: ast.AST) -> tuple[str, ...]:
    """The global names that it defines."""
    if type(statement) is ast.Expr and ast.NamedExpr not in map(type, nodes_in(statement)):
        return ()
    return tuple(_bound(statement))


def _bound(node: ast.AST) -> Iterator[str]:
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif not isinstance(node, ast.comprehension | ast.Lambda):
            pending += ast.iter_child_nodes(node)
