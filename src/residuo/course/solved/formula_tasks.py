"""Whether a task asks for a sympy expression in a certain form, so that an equal one may not do."""

import re

from ..code import words_of
from .notebook import SolutionCell, SolutionNotebook

REWRITES = words_of("apart cancel collect expand factor radsimp simplify together trigsimp")
ASKS_FOR_FORM = re.compile(
    r"(?i)\b(factor|expand|simplif|collect|partial fraction|desarroll|fracciones (parcial|simple))"
)


def asks_to_rewrite(notebook: SolutionNotebook, cell: SolutionCell) -> bool:
    rewrites = words_of(cell.source) & REWRITES
    uses_sympy = any("sympy" in each.source for each in notebook.code)
    return bool(rewrites and uses_sympy and ASKS_FOR_FORM.search(notebook.task(cell)))
