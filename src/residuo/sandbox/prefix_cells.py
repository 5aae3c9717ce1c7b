"""Which leading cells of a script are the teacher's own, and so the same for a whole class."""

from collections.abc import Sequence
from dataclasses import replace

from ..protocol.records import Replacement, Script


def prefix_length(script: Script) -> int:
    """How many cells run before anything that is particular to this notebook."""
    if script.older_libraries:  # what is imitated depends on every cell
        return 0
    ends = [_teachers_count(script.cells, script.prefix), len(script.cells) - 1]
    ends += [cell for replacement in script.replacements for cell in replacement.cells]
    if script.stop >= 0:
        ends.append(script.stop)
    return max(min(ends), 0)


def solution_prefix(script: Script) -> tuple[str, ...]:
    """The given cells with which the first solution of a second run starts."""
    solution = next((each.solution for each in script.replacements if each.solution), ())
    return solution[: _teachers_count(solution, script.prefix)]


def prefix_script(script: Script, length: int) -> Script:
    """Its first cells as a script of their own, with nothing of any student's in it."""
    cells = tuple("" if _is_only_comments(cell) else cell for cell in script.cells[:length])
    stand_in = Replacement(names=(), solution=solution_prefix(script))
    return replace(
        script,
        cells=cells,
        given=tuple(cell for cell in cells if cell in script.given),
        result_cells=tuple(cell for cell in script.result_cells if cell < length),
        replacements=(stand_in,) if script.replacements else (),
        stop=-1,
    )


def _teachers_count(cells: Sequence[str], teachers: Sequence[str]) -> int:
    """How many leading cells are the teacher's, in her order. Some of hers may be left out."""
    remaining = iter(teachers)
    for count, cell in enumerate(cells):
        if not does_nothing(cell) and cell not in remaining:
            return count
    return len(cells)


def does_nothing(cell: str) -> bool:
    """A second run has `pass` in place of a figure. Students add a cell with their name."""
    return cell == "pass" or _is_only_comments(cell)


def _is_only_comments(cell: str) -> bool:
    return all(line.startswith("#") or not line for line in cell.splitlines())
