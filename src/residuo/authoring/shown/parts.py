"""The parts of a solution's result, and whether some output gives one."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from ...compare.spreads import is_within
from ...protocol.spreads import Spread
from .figures import Leeway, agree
from .outputs import Column, Item, Labels, Single

TOTALS = "total", "all", "todos"  # a student may add a row so named


class Need(StrEnum):
    """How much a part matters."""

    ASKED = "asked"  # the task names it, or it is all that there is
    SHOWN = "shown"  # the solution shows it as a result, but the task may not ask for it
    SPARE = "spare"  # it comes along with others, any of which will do
    STEP = "step"  # the task names it, but a later result shows that it was right
    WORKING = "working"  # it is on the way to a result, and earns nothing


class Part(NamedTuple):
    """One value or one column of a result. It is plain data, so that a key can store it."""

    name: str
    values: tuple[Single, ...]
    need: str = Need.SHOWN
    source: int = 0  # equal for the parts that one output gave
    is_column: bool = False
    labels: Labels = ()  # of a column's rows
    is_assigned: bool = False  # the solution only leaves it in a variable
    is_change: bool = False  # to a table that was there before, so that showing it is not enough
    rounded: bool = False  # the solution's code rounds or formats
    either_sign: bool = False  # a test's statistic, whose sign comes of the order of the groups
    ordered: bool = False
    first_rows: int = 0  # it is the top of a ranking, of which so many rows must be shown
    rows: int = 0  # of the long table that it summarises
    dropped: tuple[str, ...] = ()  # the columns that its table may no longer have
    spelling: int | None = None  # of a column that was to be cleaned or converted
    placement: float | None = None  # of a column that was added to the data, or changed there
    is_repeated: bool = False  # it is asked for twice, as by hand and by a library
    is_unique: bool = False  # no other exercise's solution comes by it
    spread: tuple[float, ...] = ()  # how far each value may be off, if it is random
    random: Spread | None = None  # in place of that, for a sample or for many random values
    is_yes_or_no: bool = False  # its output holds one, though `values` has True as a number


def parts_from(result: Any) -> list[Part]:
    """Those of a result that has been stored."""
    return [Part(*part) for part in result]


def are_same(got: Sequence[Part], expected: Sequence[Part], rtol: float) -> bool:
    """Whether two runs of a solution gave the same result, whatever was on the way."""
    mine, wanted = ([p for p in parts if p.need != Need.WORKING] for parts in (got, expected))
    return len(mine) == len(wanted) and all(
        has_same_values(one.values, other, Leeway(rtol))
        for one, other in zip(mine, wanted, strict=True)
    )


def gives_value(item: Item, part: Part, leeway: Leeway) -> bool:
    [expected] = part.values
    if isinstance(expected, str) or isinstance(item.value, str):
        return item.value == expected
    return _same_numbers([item.value], [expected], part, leeway, part.spread)


def gives_column(column: Column, part: Part, leeway: Leeway) -> bool:
    """By the names of the rows where the student's are the same, and else in any order."""
    if part.random:
        return is_within(column.values, part.random)
    is_too_short = len(column.values) < len(part.values) - part.values.count(None)
    if is_too_short or set(part.dropped) & set(column.beside):
        return False
    if part.spelling not in (None, column.spelling):
        return False
    rows = _rows_to_compare(column, part)
    got = [column.values[row] for row in rows]
    if not has_same_values(got, part, leeway):
        return False
    if part.ordered and not _same(got, part.values, part, leeway, part.spread):
        return False
    return not is_mislabelled(column, part, leeway)


def has_same_values(got: Sequence[Single], part: Part, leeway: Leeway) -> bool:
    """In any order, and whatever the gaps."""
    mine = [value for value in got if value is not None]
    wanted = [value for value in part.values if value is not None]
    if len(mine) != len(wanted) or len(set(map(type, mine + wanted))) > 1:
        return len(mine) == len(wanted) and sorted(map(str, mine)) == sorted(map(str, wanted))
    spread = [max(part.spread)] if part.spread else []
    return _same(sorted(mine), sorted(wanted), part, leeway, spread)


def is_mislabelled(column: Column, part: Part, leeway: Leeway) -> bool:
    """Whether it names rows as the solution does, and gives them other values."""
    wanted = set(part.labels)
    if len(wanted) < len(part.values):
        return False
    rows = _rows_to_compare(column, part)
    labellings = [{labels[row]: row for row in rows} for labels in column.labellings]
    own = max(labellings, key=lambda labels: len(wanted & labels.keys()), default={})
    shared = [at for at, label in enumerate(part.labels) if label in own]
    are_words = all(isinstance(label, str) for label in wanted)
    if not shared or (len(shared) < len(wanted) and not are_words):
        return False
    got = [column.values[own[part.labels[at]]] for at in shared]
    spread = [part.spread[at] for at in shared] if part.spread else []
    return not _same(got, [part.values[at] for at in shared], part, leeway, spread)


def _rows_to_compare(column: Column, part: Part) -> Sequence[int]:
    count = len(column.values)
    if part.first_rows:
        return range(len(part.values) if count >= part.first_rows else 0)
    has_total = any(labels[-1] in TOTALS for labels in column.labellings if labels)
    return range(count - 1 if has_total and count == len(part.values) + 1 else count)


def _same(
    got: Sequence[Single],
    expected: Sequence[Single],
    part: Part,
    leeway: Leeway,
    spread: Sequence[float],
) -> bool:
    if len(got) != len(expected):
        return False
    numeric = [at for at, value in enumerate(expected) if isinstance(value, float)]
    others = set(range(len(got))).difference(numeric)
    if any(got[at] != expected[at] for at in others):
        return False
    mine = [got[at] for at in numeric]
    if not all(isinstance(value, float) for value in mine):
        return False
    if len(spread) > 1:
        spread = [spread[at] for at in numeric]
    return not mine or _same_numbers(mine, [expected[at] for at in numeric], part, leeway, spread)


def _same_numbers(
    got: Sequence[Any], expected: Sequence[Any], part: Part, leeway: Leeway, spread: Sequence[float]
) -> bool:
    if part.either_sign:
        got, expected = list(map(abs, got)), list(map(abs, expected))
    return agree(got, expected, leeway._replace(solution_rounds=part.rounded, spread=tuple(spread)))
