"""A solved notebook as it is written: its cells, their tags and its data files."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...contents import Content
from ...errors import Faults, UsageError
from ...messages.places import cell_place
from ...messages.staff import translate
from ..code import parsed
from ..handout import Block
from ..per_student import fault_in_tag, tagged_name, with_number
from .data import Audience, listed_files
from .delimiters import split_hidden, starter_code, starter_text, without_prompts
from .joining import joined
from .statements import comments_in
from .tags import Tag, merged, split_alternative, split_tag
from .written_cells import WrittenCell, is_withheld, kind_of, source_of, starter_of, unmended_of


@dataclass(frozen=True)
class SolutionCell:
    """A cell with a tag is an exercise's solution. Most others are part of the handout.

    Of an exercise's several cells only the last has the tag, and it holds the code of those
    that no other code parts from it. The earlier ones are its *parts*.
    """

    number: int  # from 1, counting text cells too
    kind: str  # "code" or "markdown"
    source: str  # without its tag
    tag: Tag | None = None
    attachments: dict[str, Any] = field(default_factory=dict)
    starter: str | None = None  # what students get in its place, unless that is our usual stub
    alternatives: tuple[str, ...] = ()  # other right solutions
    part_of: str | None = None  # the exercise of which it is an earlier cell
    withheld: bool = False  # it runs here, but has no place in the release: a hidden test
    unmended: str = ""  # a given cell as an earlier handout had it

    @property
    def is_given(self) -> bool:
        """Whether students get it as it is."""
        return not (self.tag or self.part_of or self.withheld)

    @property
    def released(self) -> str:
        """What students get of it."""
        return self.source if self.is_given else self.starter or ""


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
        return cell_place(self.place, cell.number, cell.tag.id if cell.tag else "")

    @property
    def code(self) -> list[SolutionCell]:
        return [cell for cell in self.cells if cell.kind == "code"]

    @property
    def statements(self) -> list[ast.stmt]:
        return [statement for cell in self.code for statement in parsed(cell.source).statements]

    @property
    def handout(self) -> str:
        """All the text and code that students get."""
        return "\n".join(cell.released for cell in self.cells if cell.released)

    @property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(_block(cell) for cell in self.cells if not cell.withheld)

    def with_number(self, number: int) -> "SolutionNotebook":
        """With a student's number in the cell that is tagged `per-student`."""
        cells = list(self.cells)
        for at, cell in enumerate(cells):
            if cell.kind == "code" and tagged_name(cell.source):
                cells[at] = replace(cell, source=with_number(cell.source, number))
        return replace(self, cells=tuple(cells))

    def task(self, cell: SolutionCell) -> str:
        """The text between the previous exercise and this one, and its starter's comments.

        Exercises that follow one another with no text between them share the text above.
        """
        own = [each for each in self.cells if cell.tag and each.part_of == cell.tag.id]
        comments = [comments_in(each.released) for each in (*own, cell) if each.kind == "code"]
        texts: list[str] = []
        for each in reversed([each for each in self.cells if each.number < cell.number]):
            if each.tag and texts:
                break
            if each.kind == "markdown" and each.is_given:
                texts.insert(0, each.source)
        return "\n".join(filter(None, [*texts, *comments]))

    def wording(self, cell: SolutionCell) -> str:
        """All that students are told of an exercise: its task, and its starter's comments."""
        return self.task(cell) if cell.tag else ""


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
        raise UsageError(translate("notebook.damaged", file=place)) from error


def read_solution(
    document: Mapping[str, Any], place: str, files: Mapping[str, Content]
) -> SolutionNotebook:
    """Raises `Faults` with every tag that is wrong."""
    cells = _cells(document, place)
    ids = list(dict.fromkeys(cell.tag.id for cell in cells if cell.tag))
    alternatives = {cell.number: id for cell in cells if (id := _alternative_to(cell, ids))}
    faults = [*_alternatives_faults(cells, alternatives, place), *_per_student_faults(cells, place)]
    kept = [cell for cell in cells if cell.number not in alternatives and _has_content(cell)]
    for id in ids:
        own = [cell for cell in cells if cell.tag and cell.tag.id == id]
        others = [cell for cell in cells if alternatives.get(cell.number) == id]
        try:
            kept = _with_one_solution(kept, own, others)
        except ValueError as error:
            faults.append(f"{cell_place(place, own[-1].number, id)}: {error}")
    if faults:
        raise Faults(faults)
    return SolutionNotebook(place, tuple(kept), files)


def _cells(document: Mapping[str, Any], place: str) -> list[SolutionCell]:
    """Every cell by itself. Raises `Faults` if a tag cannot be read, or if there is none."""
    cells, faults = [], []
    for number, written in enumerate(document["cells"], 1):
        try:
            cells.append(_cell(number, written))
        except ValueError as error:
            faults.append(f"{cell_place(place, number)}: {error}")
    if not faults and not any(cell.tag for cell in cells):
        faults.append(
            f"{translate('notebook.no_exercise', file=place)} {translate('notebook.how_to_tag')} "
            + translate("new_project.suggested")
        )
    if faults:
        raise Faults(faults)
    return cells


def _cell(number: int, written: WrittenCell) -> SolutionCell:
    kind = kind_of(written)
    tag, source = split_tag(kind, source_of(written))
    source, _ = split_hidden(source)
    starter = starter_of(written)
    if tag and starter is None:
        starter = starter_code(source) if kind == "code" else starter_text(source)
    return SolutionCell(
        number=number,
        kind=kind,
        source=without_prompts(source).strip("\n"),
        tag=tag,
        attachments=written.get("attachments") or {},
        starter=starter if tag else None,
        unmended=unmended_of(written),
        withheld=is_withheld(written) and not tag,
    )


def _has_content(cell: SolutionCell) -> bool:
    """A remark that students do not get is of no use to us either."""
    is_remark = cell.withheld and cell.kind != "code"
    return bool(cell.tag or (cell.source.strip() and not is_remark))


def _alternative_to(cell: SolutionCell, ids: Sequence[str]) -> str | None:
    """The id after `# alternative:`. A comment such as `# Alternative: use a loop` has none."""
    words, _ = split_alternative(cell.kind, cell.source)
    if cell.tag or not words:
        return None
    return words[0] if words[0] in ids or len(words) == 1 else None


def _alternatives_faults(
    cells: Sequence[SolutionCell], alternatives: Mapping[int, str], place: str
) -> Iterator[str]:
    kinds = {cell.tag.id: cell.kind for cell in cells if cell.tag}
    for number, id in alternatives.items():
        start = cell_place(place, number)
        if id not in kinds:
            yield translate("alternative.unknown", place=start, id=id, ids=", ".join(kinds))
        elif kinds[id] != "code":
            yield translate("alternative.written", place=start, id=id)
        elif cells[number - 1].kind != "code":
            yield translate("alternative.not_code", place=start, id=id)


def _per_student_faults(cells: Sequence[SolutionCell], place: str) -> Iterator[str]:
    first = None
    for cell in (each for each in cells if each.kind == "code"):
        fault = fault_in_tag(cell.source)
        if tagged_name(cell.source):
            if not cell.is_given:
                fault = translate("per_student.not_given")
            elif first:
                fault = translate("per_student.twice", cell=first)
            first = first or cell.number
        if fault:
            yield f"{cell_place(place, cell.number)}: {fault}"


def _with_one_solution(
    cells: Sequence[SolutionCell], own: Sequence[SolutionCell], alternatives: Sequence[SolutionCell]
) -> list[SolutionCell]:
    """Leaves the tag on the last of an exercise's `own` cells, with all that it can hold."""
    if len({cell.kind for cell in own}) > 1:
        raise ValueError(translate("tag.two_kinds"))
    tag = merged([cell.tag for cell in own if cell.tag])
    *parts, last = _code_joined(cells, own, tag.id) if own[0].kind == "code" else _text_joined(own)
    others = tuple(split_alternative("code", cell.source)[1] for cell in alternatives)
    changed = {part.number: replace(part, tag=None) for part in parts}
    changed[last.number] = replace(last, tag=tag, alternatives=others)
    every = [changed.get(cell.number, cell) for cell in cells]
    return [cell for cell in every if cell.source or not cell.is_given]


def _code_joined(
    cells: Sequence[SolutionCell], own: Sequence[SolutionCell], id: str
) -> list[SolutionCell]:
    """The last cell takes the code of those above it, up to any that is not the exercise's."""
    *parts, last = own
    foreign = [cell for cell in cells if cell.kind == "code" and cell not in own]
    start = max((cell.number for cell in foreign if cell.number < last.number), default=0)
    staying = [replace(part, part_of=id) for part in parts if part.number < start]
    emptied = [replace(part, part_of=id, source="") for part in parts[len(staying) :]]
    source = joined([cell.source for cell in own[len(staying) :]])
    return [*staying, *emptied, replace(last, source=source)]


def _text_joined(own: Sequence[SolutionCell]) -> list[SolutionCell]:
    """A written answer has one place. Of the earlier cells, only what students get stays."""
    *parts, last = own
    model = "\n\n".join(cell.source for cell in own)
    return [*(replace(part, source=part.released) for part in parts), replace(last, source=model)]


def _block(cell: SolutionCell) -> Block:
    if cell.is_given:
        return Block(
            kind=cell.kind,
            source=cell.source,
            unmended=cell.unmended,
            cell=cell.number,
            attachments=cell.attachments,
        )
    return Block(
        kind="code",
        source=cell.released,
        exercise=cell.tag.id if cell.tag else None,
        part_of=cell.part_of,
        solved=cell.source if cell.part_of else "",
        stays_empty=cell.starter == "",
        cell=cell.number,
    )
