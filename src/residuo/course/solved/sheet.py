"""A solved notebook as it is written: its cells, their markers and its data files."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...errors import Faults, UsageError
from ..statement import Block
from .markers import Marker, split_marker


@dataclass(frozen=True)
class SheetCell:
    number: int  # from 1, counting text cells too
    kind: str
    source: str  # without its marker
    marker: Marker | None = None
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Sheet:
    place: str
    cells: tuple[SheetCell, ...]
    files: Mapping[str, bytes]

    def at(self, cell: SheetCell) -> str:
        name = f" ({cell.marker.id})" if cell.marker else ""
        return f"{self.place}, cell {cell.number}{name}"

    @property
    def code(self) -> list[SheetCell]:
        return [cell for cell in self.cells if cell.kind == "code"]

    @property
    def statement(self) -> str:
        return "\n".join(cell.source for cell in self.cells if not cell.marker)

    @property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(
            Block("code", "", exercise=cell.marker.id, cell=cell.number)
            if cell.marker
            else Block(cell.kind, cell.source, cell=cell.number, attachments=cell.attachments)
            for cell in self.cells
        )

    def task(self, cell: SheetCell) -> str:
        """The text between the previous exercise and this one."""
        earlier = [each for each in self.cells if each.number < cell.number]
        start = max((each.number for each in earlier if each.marker), default=0)
        return "\n".join(c.source for c in earlier if c.number > start and c.kind == "markdown")


def open_sheet(root: Path, place: str) -> Sheet:
    """The course's copy, which lists the files beside it that go to students."""
    document, files = read_document(root / place, place), {}
    for name in document["metadata"].get("residuo", {}).get("files", []):
        if not (path := (root / place).parent / name).is_file():
            raise UsageError(f"{place} reads {name}, which is no longer beside it.")
        files[name] = path.read_bytes()
    return read_sheet(document, place, files)


def read_document(path: Path, place: str) -> dict[str, Any]:
    import nbformat

    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
    except Exception as error:
        raise UsageError(f"{place} is not a Jupyter notebook, or its JSON is damaged.") from error


def read_sheet(document: Mapping[str, Any], place: str, files: Mapping[str, bytes]) -> Sheet:
    faults: list[str] = []
    sheet = Sheet(place, tuple(_cells(document, place, faults)), files)
    ids = [cell.marker.id for cell in sheet.cells if cell.marker]
    for at, cell in enumerate(cell for cell in sheet.cells if cell.marker):
        if ids[at] in ids[:at]:
            faults.append(f"{sheet.at(cell)}: an earlier exercise has the same id")
    if not ids and not faults:
        faults.append(
            f"{place} marks no exercise. Start each cell that students are to write with a line "
            "such as `# exercise: cleaning points=2`"
        )
    if faults:
        raise Faults(faults)
    return sheet


def _cells(document: Mapping[str, Any], place: str, faults: list[str]) -> Iterator[SheetCell]:
    for number, cell in enumerate(document["cells"], 1):
        kind = "code" if cell["cell_type"] == "code" else "markdown"
        try:
            marker, source = split_marker(kind, "".join(cell["source"]).replace("\r\n", "\n"))
        except ValueError as error:
            faults.append(f"{place}, cell {number}: {error}")
            continue
        if marker or source.strip():
            yield SheetCell(number, kind, source.strip("\n"), marker, cell.get("attachments") or {})
