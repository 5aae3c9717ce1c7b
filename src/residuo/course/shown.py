"""What the cells of a run showed and assigned, read beside their code."""

from collections.abc import Sequence

from ..authoring.shown.outputs import Output, outputs_of
from ..protocol.records import Shown
from ..sandbox.inside.origins import Origins
from .code import parsed


def read_outputs(cell: int, code: str, shown: Sequence[Shown], origins: Origins) -> list[Output]:
    """`origins` knows which names the earlier cells only typed in, and learns this cell's."""
    statements = parsed(code).statements
    is_literal = [origins.note(statement) is None for statement in statements]
    return outputs_of(cell, shown, statements, is_literal)
