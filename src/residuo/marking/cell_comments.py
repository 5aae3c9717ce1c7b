"""What staff say of single cells of a submission."""

from collections.abc import Sequence
from dataclasses import replace

from ..judge.results import Cell
from ..store.facts import Attempt, CellComment
from ..store.records import AssignmentRecords


def comments_on(records: AssignmentRecords, attempt: Attempt) -> dict[int, str]:
    """The last on each cell, by its place. Other files have other cells, and so other comments."""
    own = records.of(CellComment, attempt.owner)
    return {each.cell: each.text for each in own if each.files == attempt.digest}


def with_comments(
    records: AssignmentRecords, attempt: Attempt, cells: Sequence[Cell]
) -> tuple[Cell, ...]:
    """For staff, and for a student only once the grades are published."""
    comments = comments_on(records, attempt)
    return tuple(replace(cell, comment=comments.get(at, "")) for at, cell in enumerate(cells))


def comment_on(
    records: AssignmentRecords, attempt: Attempt, cell: int, text: str, author: str
) -> None:
    """An empty text removes the cell's comment. The caller commits."""
    if comments_on(records, attempt).get(cell, "") != text:
        records.add(
            CellComment(
                owner=attempt.owner, files=attempt.digest, cell=cell, author=author, text=text
            )
        )
