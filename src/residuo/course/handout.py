"""What students are given, cell by cell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import UsageError
from ..messages import LANGUAGES
from ..messages.staff import translate
from .per_student import tagged_name, with_number

HEADING = re.compile(r"^#{1,6} +(.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    """A cell of the handout."""

    kind: str  # "code" or "markdown"
    source: str
    language: str | None = None
    exercise: str | None = None  # whose answer goes here
    solution_of: str | None = None  # a dropped exercise, whose answer is given here
    part_of: str | None = None  # an exercise whose answer starts here, and ends in a later block
    solved: str = ""  # what such a part holds in the solved notebook
    stays_empty: bool = False  # the teacher's handout has nothing here, so it gets no stub
    unmended: str = ""  # what students who have the teacher's own handout have in its place
    cell: int = 0  # its number in the solved notebook, if there is one
    attachments: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def is_per_student(self) -> bool:
        """Whether it is the given cell in which each student has another number."""
        return self.kind == "code" and tagged_name(self.source) is not None

    @property
    def as_solved(self) -> str:
        """What a block that is not an exercise's last holds in the solved notebook."""
        return self.solved if self.part_of else self.source


def read_handout(text: str, place: str) -> tuple[tuple[Block, ...], list[str] | None]:
    """Reads jupytext Markdown: its blocks in all languages, and the files that it lists."""
    import jupytext  # slow, and most commands read no handout

    try:
        handout = jupytext.reads(text, "md")
    except Exception as error:
        raise UsageError(
            translate("suite.unreadable", file=place, cause=str(error).splitlines()[0])
        ) from error
    blocks = tuple(
        Block(
            kind=cell.cell_type,
            source=cell.source,
            language=cell.metadata.get("lang"),
            exercise=cell.metadata.get("exercise"),
        )
        for cell in handout.cells
        if cell.source.strip() or "exercise" in cell.metadata
    )
    for block in blocks:
        if block.language not in (None, *LANGUAGES):
            fault = translate(
                "suite.language", name=repr(block.language), known=", ".join(LANGUAGES)
            )
            raise UsageError(f"{place}:{line_of(text, block.language)}: {fault}.")
    return blocks, handout.metadata.get("residuo", {}).get("files")


def line_of(text: str, value: str | None) -> int:
    """The last line of the handout that gives an attribute this value."""
    return text.rpartition(f'="{value}"')[0].count("\n") + 1


def renumbered(blocks: Sequence[Block], number: int) -> tuple[Block, ...]:
    """The handout of the student who has this number."""
    return tuple(
        replace(block, source=with_number(block.source, number)) if block.is_per_student else block
        for block in blocks
    )


def in_language(blocks: Sequence[Block], language: str) -> list[Block]:
    return [block for block in blocks if block.language in (None, language)]
