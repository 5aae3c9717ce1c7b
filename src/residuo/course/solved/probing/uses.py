"""Finding the statements of a solved notebook that use an answer, and all that those need."""

import ast
import builtins
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from ....sandbox.inside.names import DEFINITIONS, bound_by, read_by
from ...code import parsed
from ...secrecy import Secrecy
from ..definitions import asked_definitions
from ..notebook import SolutionCell, SolutionNotebook
from ..steps import SolutionStep

MOST_USES = 60


@dataclass(frozen=True)
class Line:
    """One top-level statement of the notebook, as it ran."""

    cell: SolutionCell
    step: int
    node: ast.stmt
    changes: frozenset[str]
    objects: frozenset[str]  # of its names, those that then held anything but plain data

    @property
    def is_magic(self) -> bool:
        return "get_ipython" in read_by(self.node)

    @property
    def is_definition(self) -> bool:
        is_lambda = isinstance(getattr(self.node, "value", None), ast.Lambda)
        return is_lambda or isinstance(self.node, DEFINITIONS)


@dataclass
class Needs:
    """What must be there for some lines to run. Lines go by their places in the notebook."""

    lines: set[int] = field(default_factory=set)
    data: set[tuple[int, str]] = field(default_factory=set)  # names, as those lines left them
    borrowed: set[str] = field(default_factory=set)  # earlier answers


class Uses:
    """Reads the notebook from the top for the uses of one function or class.

    A name *holds* the answer if it stands for it, or for an object that came of it. A use is left
    out if it needs a later answer, a multiple choice, or one of the class's `private` members.
    """

    def __init__(
        self,
        notebook: SolutionNotebook,
        steps: Sequence[SolutionStep],
        cell: SolutionCell,
        name: str,
        private: Collection[str],
    ) -> None:
        self.name, self.private = name, private
        self.lines = [line for step in steps for line in _lines_of(step)]
        self.start = max(self._defining(cell, [name]))
        self.holders: dict[int, set[str]] = {}  # for each use, the names that hold the answer
        self.needs = Needs()
        self._earlier_answers: set[str] = set()
        self._barred = self._secret_lines(steps)
        self._barred.update(at for at, line in enumerate(self.lines) if line.is_magic)
        for step in (step for step in steps if step.cell.tag):
            for at in self._defining(step.cell, asked_definitions(notebook, step)):
                if at < self.start:
                    self._earlier_answers.update(bound_by(self.lines[at].node))
                else:
                    self._barred.add(at)
        self._read()

    def _defining(self, cell: SolutionCell, names: Collection[str]) -> Iterator[int]:
        for at, line in enumerate(self.lines):
            if line.cell is cell and not set(names).isdisjoint(bound_by(line.node)):
                yield at

    def _secret_lines(self, steps: Sequence[SolutionStep]) -> set[int]:
        """Those that depend on a multiple choice, unless the answer itself does."""
        secrecy, secret = Secrecy(), set()
        for cell in (step.cell for step in steps):
            if secrecy.read_cell(parsed(cell.source), bool(cell.tag and cell.tag.options)):
                secret.add(cell.number)
        if self.lines[self.start].cell.number in secret:
            return set()
        return {at for at, line in enumerate(self.lines) if line.cell.number in secret}

    def _read(self) -> None:
        holders = {self.name}
        for at, line in enumerate(self.lines):
            bound = set(bound_by(line.node)) - {self.name}
            is_redefined = at > self.start and self.name in bound_by(line.node)
            if is_redefined or len(self.holders) == MOST_USES:
                return
            counts = at > self.start or line.is_definition
            if not counts or holders.isdisjoint(read_by(line.node)):
                holders -= bound
                continue
            made = line.objects & line.changes
            if not line.is_definition:
                self._add(at, holders | made)
            holders = (holders - bound) | made

    def _add(self, at: int, holders: set[str]) -> None:
        needs = None if self._looks_inside(self.lines[at], holders) else self._needs_of(at)
        if needs is None:
            self._barred.add(at)
            return
        self.holders[at] = holders
        self.needs.lines |= needs.lines
        self.needs.data |= needs.data
        self.needs.borrowed |= needs.borrowed

    def _looks_inside(self, line: Line, holders: Collection[str]) -> bool:
        """Whether students never see it, and it reads a member that their class need not have."""
        members = (node for node in ast.walk(line.node) if isinstance(node, ast.Attribute))
        private = (member for member in members if member.attr in self.private)
        return not line.cell.is_given and any(root_of(member) in holders for member in private)

    def _needs_of(self, use: int) -> Needs | None:
        """None if the use cannot be made beside a student's answer."""
        needs = Needs(lines={use})
        pending = [(name, use) for name in sorted(read_by(self.lines[use].node))]
        for name, reader in pending:
            if name == self.name:
                continue
            if name in self._earlier_answers:
                needs.borrowed.add(name)
                continue
            at = self._source_of(name, reader)
            if at is None:
                needs.lines.update(() if hasattr(builtins, name) else self._star_imports(reader))
            elif name not in self.lines[at].objects and at not in self.holders:
                needs.data.add((at, name))
            elif at not in needs.lines:
                needs.lines.add(at)
                pending += self._reads_of(at, name, reader)
        return needs if self._barred.isdisjoint(needs.lines) else None

    def _source_of(self, name: str, reader: int) -> int | None:
        """The last line to change the name before that one."""
        return next((at for at in reversed(range(reader)) if name in self.lines[at].changes), None)

    def _reads_of(self, at: int, name: str, reader: int) -> list[tuple[str, int]]:
        """What the line that changed a name reads, and when. A function reads as it is called."""
        line = self.lines[at]
        reads = read_by(line.node) | ({name} - set(bound_by(line.node)))
        return [(read, reader if line.is_definition else at) for read in sorted(reads)]

    def _star_imports(self, reader: int) -> list[int]:
        """Each `from module import *` above that line."""
        return [at for at in range(reader) if "*" in bound_by(self.lines[at].node)]


def root_of(node: ast.AST) -> str:
    """The `Model` of `Model(3).fit(x).score`; empty if it starts with anything but a name."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return getattr(node, "id", "")


def _lines_of(step: SolutionStep) -> Iterator[Line]:
    statements = zip(parsed(step.cell.source).statements, step.ran.statements, strict=False)
    for number, (node, ran) in enumerate(statements):
        yield Line(step.cell, number, node, frozenset(ran.changes), frozenset(ran.objects))
