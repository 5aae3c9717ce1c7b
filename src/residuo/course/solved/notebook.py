"""A solved notebook as it is written: its cells, their tags and its data files."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...contents import Content
from ...errors import Faults, UsageError
from ..code import parsed
from ..handout import Block
from .data import Audience, listed_files
from .tags import Tag, split_tag


@dataclass(frozen=True)
class SolutionCell:
    """A cell with a tag is an exercise's solution. Any other is part of the handout."""

    number: int  # from 1, counting text cells too
    kind: str  # "code" or "markdown"
    source: str  # without its tag
    tag: Tag | None = None
    attachments: dict[str, Any] = field(default_factory=dict)
    starter: str | None = None  # what students get in its place, unless that is our usual stub
    alternatives: tuple[str, ...] = ()  # other right solutions


@dataclass(frozen=True)
class SolutionNotebook:
    """The teacher's notebook, read but not run."""

    place: str  # its path, as messages give it
    cells: tuple[SolutionCell, ...]
    files: Mapping[str, Content]  # the data that students get
    kept_back: Mapping[str, Content] = field(default_factory=dict)  # what only solutions use
    test_data: Mapping[str, Content] = field(default_factory=dict)  # kept from second runs too

    @property
    def every_file(self) -> dict[str, Content]:
        return {**self.files, **self.kept_back, **self.test_data}

    @property
    def name(self) -> str:
        return Path(self.place).stem

    def at(self, cell: SolutionCell) -> str:
        """The cell's place, with which a message about it starts."""
        name = f" ({cell.tag.id})" if cell.tag else ""
        return f"{self.place}, cell {cell.number}{name}"

    @property
    def code(self) -> list[SolutionCell]:
        return [cell for cell in self.cells if cell.kind == "code"]

    @property
    def statements(self) -> list[ast.stmt]:
        return [statement for cell in self.code for statement in parsed(cell.source).statements]

    @property
    def handout(self) -> str:
        """All the text and code that students get."""
        return "\n".join(cell.source for cell in self.cells if not cell.tag)

    @property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(map(_block, self.cells))

    def task(self, cell: SolutionCell) -> str:
        """The text between the previous exercise and this one."""
        earlier = [each for each in self.cells if each.number < cell.number]
        start = max((each.number for each in earlier if each.tag), default=0)
        between = [each for each in earlier if each.number > start]
        return "\n".join(each.source for each in between if each.kind == "markdown")

    def wording(self, cell: SolutionCell) -> str:
        """All that students are told of an exercise: its task, and its starter's comments."""
        comments = re.findall(r"#(.*)", cell.starter or "")
        return "\n".join([self.task(cell), *comments]) if cell.tag else ""


def open_solution(root: Path, place: str) -> SolutionNotebook:
    """Reads the course's copy, which lists the files beside it."""
    document = read_document(root / place, place)
    listed = listed_files(document, root, place)
    notebook = read_solution(document, place, listed[Audience.STUDENTS])
    return replace(notebook, kept_back=listed[Audience.SOLUTIONS], test_data=listed[Audience.TESTS])


def read_document(path: Path, place: str) -> dict[str, Any]:
    import nbformat

    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
    except Exception as error:  # nbformat has no one error for a bad file
        raise UsageError(f"{place} is not a Jupyter notebook, or its JSON is damaged.") from error


def read_solution(
    document: Mapping[str, Any], place: str, files: Mapping[str, Content]
) -> SolutionNotebook:
    """Raises `Faults` with every tag that is wrong."""
    cells, faults = [], []
    for number, written in enumerate(document["cells"], 1):
        try:
            cells.append(_cell(number, written))
        except ValueError as error:
            faults.append(f"{place}, cell {number}: {error}")
    notebook = SolutionNotebook(place, tuple(c for c in cells if c.tag or c.source.strip()), files)
    ids: set[str] = set()
    for cell in notebook.cells:
        if not cell.tag:
            continue
        if cell.tag.id in ids:
            faults.append(f"{notebook.at(cell)}: an earlier exercise has the same id")
        ids.add(cell.tag.id)
    if not ids and not faults:
        faults.append(
            f"{place} marks no exercise. Start each cell that students are to write with a line "
            "such as `# exercise: cleaning points=2`"
        )
    if faults:
        raise Faults(faults)
    return notebook


def _cell(number: int, written: Mapping[str, Any]) -> SolutionCell:
    kind = "code" if written["cell_type"] == "code" else "markdown"
    tag, source = split_tag(kind, "".join(written["source"]).replace("\r\n", "\n"))
    attachments = written.get("attachments") or {}
    return SolutionCell(number, kind, source.strip("\n"), tag=tag, attachments=attachments)


def _block(cell: SolutionCell) -> Block:
    if cell.tag:
        return Block("code", "", exercise=cell.tag.id, cell=cell.number)
    return Block(cell.kind, cell.source, cell=cell.number, attachments=cell.attachments)
