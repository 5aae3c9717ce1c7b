"""The names that an answer takes from its student's other cells. Equal code then says little."""

import ast
import builtins
from collections.abc import Sequence
from functools import lru_cache

from ..course.code import parsed
from ..sandbox.inside.names import bound_by
from ..sandbox.inside.source import Source
from ..store.facts import Grader


def names_read(grader: Grader, code: Source) -> tuple[set[str], set[str]]:
    """Those that the handout or its solutions define, and the student's own. No import counts."""
    modules, given = _names_of_the_handout(grader)
    reads = code.inputs - modules - imported([code]) - vars(builtins).keys()
    return reads & given, reads - given


def imported(cells: Sequence[Source]) -> set[str]:
    statements = [statement for cell in cells for statement in cell.statements]
    imports = [each for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]
    return {name for statement in imports for name in bound_by(statement)}


@lru_cache(maxsize=32)
def _names_of_the_handout(grader: Grader) -> tuple[set[str], set[str]]:
    """Those that it or its solutions import, and those that they define."""
    cells = [parsed(guide.model) for guide in (grader.guides or {}).values()]
    for notebook in grader.notebooks.values():
        cells += (
            parsed(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"
        )
    return imported(cells), {name for cell in cells for name in cell.changes()}
