"""Which of a solution's outputs are its results, and which only lead to one."""

from collections.abc import Sequence

from ....authoring.shown.outputs import Output
from ....protocol.projections import Model
from ....protocol.records import How
from ....sandbox.inside.literals import is_literal
from ....sandbox.inside.names import read_by
from ....sandbox.inside.source import Source
from ..definitions import is_spelled_as_code
from .cell_outputs import CellOutputs


def finals_of(cell: CellOutputs) -> list[Output]:
    """What it shows, and else what it leaves in variables that it makes no further use of.

    The variables and columns that its task names count in either case.
    """
    computed = [each for each in cell.assigned if not each.is_literal]
    named = [each for each in computed if _is_named_in_task(cell, each)]
    shown = [each for each in cell.visible if not _only_looks_at_input(cell, each)]
    if shown:
        return [*shown, *named]
    if cell.step.ran.panels:  # its variables are the figure's working
        return []
    unused = [each for each in cell.assigned if not _is_used_later(cell, each)]
    results = [each for each in computed if each in unused or each in named]
    return results or cell.visible or unused or cell.assigned[-1:]


def leads_to_another(cell: CellOutputs, output: Output, finals: Sequence[Output]) -> bool:
    """Whether it shows a variable as it stands, from which a later result is computed."""
    statement = cell.statement(output)
    names = read_by(statement) & cell.source.changes()
    is_plain = output.shown.how == How.PREVIEWED or is_literal(statement, names)
    if isinstance(output.value, Model):  # as `model.fit(...)` shows it
        is_plain = "summary" not in cell.code(output)
    if not is_plain or not output.is_visible:
        return False
    steps_with_results = {each.shown.step for each in finals}
    derived = set(names)
    for step, later in enumerate(cell.source.statements):
        if step > output.shown.step and read_by(later) & derived:
            only_shows_it_again = is_literal(later, names)
            if step in steps_with_results and not only_shows_it_again:
                return True
            derived |= Source("", [later]).changes()
    return False


def _is_named_in_task(cell: CellOutputs, output: Output) -> bool:
    """A new variable by its own name, and a table of the data by that of a column that changes."""
    name = output.shown.name
    is_input = name in cell.step.before and name in cell.source.inputs
    names = cell.changed_columns(output) if is_input else [name]
    return any(is_spelled_as_code(each, cell.step.task) for each in names)


def _only_looks_at_input(cell: CellOutputs, output: Output) -> bool:
    """As `raw.head()` does, before the work begins."""
    if cell.is_start_of_input(output):
        return True
    is_preview = output.shown.how == How.PREVIEWED and cell.is_plain_view(output)
    changed_so_far = Source("", cell.source.statements[: output.shown.step]).changes()
    return is_preview and not read_by(cell.statement(output)) & changed_so_far


def _is_used_later(cell: CellOutputs, output: Output) -> bool:
    """Whether the cell goes on to make other data of it."""
    name = output.shown.name
    data = {other for other, value in cell.step.after.items() if value.is_data}
    others = data - cell.conclusions - {name}
    later = cell.source.statements[output.shown.step + 1 :]
    return any(name in read_by(each) and others & Source("", [each]).changes() for each in later)
