"""A solved notebook as it is written: its cells, their markers and its data files."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...errors import Faults, UsageError
from ..code import parsed
from ..handout import Block
from .tags import Tag, split_tag


@dataclass(frozen=True)
class SolutionCell:
    number: int  # from 1, counting text cells too
    kind: str
    source: str  # without its marker
    tag: Tag | None = None
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class SolutionNotebook:
    place: str
    cells: tuple[SolutionCell, ...]
    files: Mapping[str, bytes]

    @property
    def name(self) -> str:
        return Path(self.place).stem

    def at(self, cell: SolutionCell) -> str:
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
        return "\n".join(cell.source for cell in self.cells if not cell.tag)

    @property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(
            Block("code", "", exercise=cell.tag.id, cell=cell.number)
            if cell.tag
            else Block(cell.kind, cell.source, cell=cell.number, attachments=cell.attachments)
            for cell in self.cells
        )

    def task(self, cell: SolutionCell) -> str:
        """The text between the previous exercise and this one."""
        earlier = [each for each in self.cells if each.number < cell.number]
        start = max((each.number for each in earlier if each.tag), default=0)
        return "\n".join(c.source for c in earlier if c.number > start and c.kind == "markdown")


def open_solution(root: Path, place: str) -> SolutionNotebook:
    """The course's copy, which lists the files beside it that go to students."""
    document, files = read_document(root / place, place), {}
    for name in document["metadata"].get("residuo", {}).get("files", []):
        if not (path := (root / place).parent / name).is_file():
            raise UsageError(f"{place} reads {name}, which is no longer beside it.")
        files[name] = path.read_bytes()
    return read_solution(document, place, files)


def read_document(path: Path, place: str) -> dict[str, Any]:
    import nbformat

    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
    except Exception as error:
        raise UsageError(f"{place} is not a Jupyter notebook, or its JSON is damaged.") from error


def read_solution(
    document: Mapping[str, Any], place: str, files: Mapping[str, bytes]
) -> SolutionNotebook:
    faults: list[str] = []
    notebook = SolutionNotebook(place, tuple(_cells(document, place, faults)), files)
    ids = [cell.tag.id for cell in notebook.cells if cell.tag]
    for at, cell in enumerate(cell for cell in notebook.cells if cell.tag):
        if ids[at] in ids[:at]:
            faults.append(f"{notebook.at(cell)}: an earlier exercise has the same id")
    if not ids and not faults:
        faults.append(
            f"{place} marks no exercise. Start each cell that students are to write with a line "
            "such as `# exercise: cleaning points=2`"
        )
    if faults:
        raise Faults(faults)
    return notebook


def _cells(document: Mapping[str, Any], place: str, faults: list[str]) -> Iterator[SolutionCell]:
    for number, cell in enumerate(document["cells"], 1):
        kind = "code" if cell["cell_type"] == "code" else "markdown"
        try:
            tag, source = split_tag(kind, "".join(cell["source"]).replace("\r\n", "\n"))
        except ValueError as error:
            faults.append(f"{place}, cell {number}: {error}")
            continue
        if tag or source.strip():
            yield SolutionCell(number, kind, source.strip("\n"), tag, cell.get("attachments") or {})
