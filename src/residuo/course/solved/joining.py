"""Making one cell of the several in which a solution is written."""

import ast
from collections.abc import Sequence

from ..code import parsed
from .statements import draws, shows_its_value

CLOSE_FIGURE = "import matplotlib.pyplot as plt\nplt.show()"


def joined(cells: Sequence[str]) -> str:
    """One cell that shows and draws what these do, one after another."""
    written = [cell for cell in cells if cell.strip()]
    if len(written) < 2:
        return "".join(written)
    return "\n\n".join([*map(_ended, written[:-1]), parsed(written[-1]).text.rstrip()])


def _ended(cell: str) -> str:
    """The cell, doing itself what Jupyter does at its end."""
    source = parsed(cell)
    text = source.text.rstrip()
    if source.error or not source.statements:
        return text
    last = source.statements[-1]
    if shows_its_value(last) and not source.is_silenced:
        expression = ast.get_source_segment(text, last) or ""
        lines = text.split("\n")
        before = lines[last.lineno - 1].encode()[: last.col_offset].decode()
        is_bare_tuple = isinstance(getattr(last, "value", None), ast.Tuple)
        shown = f"({expression})" if is_bare_tuple else expression
        text = "\n".join([*lines[: last.lineno - 1], f"{before}display({shown})"])
    if draws(cell) and not ast.unparse(last).endswith(".show()"):
        text += f"\n{CLOSE_FIGURE}"
    return text
