"""Which of the values that a solution shows and assigns are its result, and how each counts."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile

import numpy as np
import pandas as pd

from ...authoring import Exercise
from ...authoring.shown.figures import ROUNDS, Leeway, single
from ...authoring.shown.outputs import Column, Item, Output, is_readable, texts_in
from ...authoring.shown.parts import Need, Part, parts_from
from ...authoring.shown.search import Search, Sighting
from ...authoring.shown.words import is_critical_value, is_p_value, is_test_statistic, meanings
from ...compare.tolerance import RTOL
from ...protocol.projections import Model
from ...protocol.records import How
from ...sandbox.inside.names import read_by
from ...sandbox.inside.origins import Origins, is_literal
from ...sandbox.inside.source import Source
from ..code import parsed, words_of
from ..shown import read_outputs
from .definitions import is_spelled_as_code
from .options import SORTS, asks_for_order
from .steps import SolutionStep

CUTS = "head", "nlargest", "nsmallest"
REMOVES = re.compile(r"\.drop\(|\bdel |\.pop\(")
ASKS_WHICH = re.compile(
    r"(?i)^(?!.*(how (many|much)|cu[aá]nt)).*\b(which|who|cu[aá]l|qui[eé]n|what \w+ the most)\b",
    re.DOTALL,
)
ASKS_FOR_NUMBERS = re.compile(r"(?i)\b(calcul|comput[ea]|print|report|estim[ae]|imprim|obt[eé]n)")
PLAIN_VIEW = re.compile(r"(print\(|display\()?\w+(\.(head|tail|sample|info)\(\d*\))?\)?")
MOST_DESCRIBED = 6


def parts_of(step: SolutionStep) -> tuple[Part, ...]:
    """The parts of the cell's result, and then the values on the way to it."""
    return tuple(_Reader(step).parts())


def shows_a_result(step: SolutionStep) -> bool:
    """Whether it displays or prints something that it has computed."""
    return bool(_Reader(step).visible)


def is_asked_beside_a_figure(step: SolutionStep) -> bool:
    """Whether a cell that draws also shows a result, and its task asks for one."""
    has_result = any(part.need != Need.WORKING for part in parts_of(step))
    return has_result and bool(ASKS_FOR_NUMBERS.search(step.task))


def with_unique_parts(parts: Sequence[Part], others: Iterable[SolutionStep]) -> tuple[Part, ...]:
    """A value that another solution comes by too says nothing of which exercise a cell answers."""
    leeway = Leeway(RTOL, student_rounds=True)
    searches = [Search(_Reader(step).outputs, parts, leeway) for step in others]
    return tuple(
        part._replace(is_unique=all(each.sighting(part) is Sighting.MISSING for each in searches))
        if part.need != Need.WORKING
        else part
        for part in parts
    )


def described(exercise: Exercise) -> str:
    """The parts of its result with their values, in short, for the teacher."""
    assert exercise.cell
    parts = [part for part in parts_from(exercise.cell.results[0]) if part.need != Need.WORKING]
    lines = [f"{part.name}: {_values(part)}".removeprefix(": ") for part in parts[:MOST_DESCRIBED]]
    if len(parts) > MOST_DESCRIBED:
        lines.append(f"… ({len(parts)})")
    return "\n".join(lines)


def _values(part: Part) -> str:
    if part.rows:
        return f"[{part.rows} × 1]"
    texts = [
        f"{value:.6g}" if isinstance(value, float) else str(value) for value in part.values[:4]
    ]
    return ", ".join(texts) + (f", … ({len(part.values)})" if len(part.values) > 4 else "")


class _Reader:
    """Reads one cell of a run."""

    def __init__(self, step: SolutionStep) -> None:
        self.step, self.task = step, step.task
        self.source = parsed(step.cell.source)
        self.statements = self.source.statements
        outputs = read_outputs(0, step.cell.source, step.ran.shown, Origins({}))
        self.outputs = [each for each in outputs if is_readable(each) and self._holds_data(each)]
        self.conclusions = {each.shown.name for each in outputs if _is_conclusion(each)}
        self.sorts = bool(words_of(step.cell.source) & SORTS)
        tables = [value.columns for value in step.before.values() if value.columns]
        self.data_columns = {name for columns in tables for name in columns}

    def parts(self) -> Iterator[Part]:
        finals = self._finals()
        parts: list[Part] = []
        for number, output in enumerate(finals):
            is_working = self._leads_to_another(output, finals)
            for part in self._parts_of(output):
                need = Need.WORKING if is_working else part.need
                is_assigned = output.shown.how == How.ASSIGNED
                is_change = is_assigned and part.is_column and self._changes_input(output)
                part = part._replace(is_assigned=is_assigned, is_change=is_change)
                parts.append(part._replace(source=number, need=need))
        parts = _without_repeats(parts)
        yield from (part._replace(need=self._need(part, parts)) for part in parts)
        for output in self.outputs:
            if output not in finals and not output.is_table:
                yield from (self._single(item)._replace(need=Need.WORKING) for item in output.items)

    @cached_property
    def visible(self) -> list[Output]:
        """One for each thing that it shows. A table stands for its preview, unless it is ranked."""
        shown = [each for each in self.outputs if each.is_visible and not each.is_literal]
        previews = {each.shown.step for each in shown if each.shown.how == How.PREVIEWED}
        ranked = {each.shown.step for each in shown if self._is_top_of_ranking(each)}
        return [
            each
            for each in shown
            if each.shown.rows >= 0
            and (each.shown.how == How.PREVIEWED) == (each.shown.step in previews - ranked)
        ]

    @cached_property
    def changed_columns(self) -> dict[str, set[str]]:
        """For each table that keeps its rows, the columns that the cell added or changed."""
        changed = {}
        for name, after in self.step.after.items():
            for before in self.step.before.values():
                old = set(zip(before.columns or (), before.digests, strict=True))
                new = set(zip(after.columns or (), after.digests, strict=True))
                is_as_long = (before.shape or ())[:1] == (after.shape or ())[:1]
                has_same_rows = old & new or (is_as_long and before is self.step.before.get(name))
                if has_same_rows and new - old:
                    changed[name] = {column for column, _ in new - old}
        return changed

    def _changes_input(self, output: Output) -> bool:
        name = output.shown.name
        return name in self.step.before and name in self.source.inputs

    def _table_of(self, output: Output) -> str:
        """The variable that an output is, or is a preview of."""
        names = read_by(self.statements[output.shown.step]) & self.changed_columns.keys()
        is_plain = PLAIN_VIEW.fullmatch(self._code(output))
        return output.shown.name or (names.pop() if is_plain and names else "")

    def _is_change_asked(self, output: Output) -> bool:
        """Whether it is a table of which the task names a column that the cell makes."""
        columns = self.changed_columns.get(output.shown.name, ())
        is_of_the_data = output.shown.name in self.step.before
        return is_of_the_data and any(is_spelled_as_code(c, self.task) for c in columns)

    def _finals(self) -> list[Output]:
        """What it shows, and else what it leaves in variables that it makes no further use of."""
        assigned = [each for each in self.outputs if each.shown.how == How.ASSIGNED]
        assigned = [each for each in assigned if each.shown.rows >= 0]
        made = [each for each in self.visible if not self._only_looks_at_input(each)]
        new = [each for each in assigned if each.shown.name not in self.step.before]
        named = [each for each in new if is_spelled_as_code(each.shown.name, self.task)]
        named += filter(self._is_change_asked, assigned)
        if made:
            return [*made, *(each for each in named if not each.is_literal)]
        unused = [each for each in assigned if not self._is_used_later(each)]
        computed = [each for each in assigned if each in (*unused, *named) and not each.is_literal]
        if self.step.ran.panels:  # those are the figure's working
            return []
        return computed or self.visible or unused or assigned[-1:]

    def _holds_data(self, output: Output) -> bool:
        if isinstance(output.value, Model):
            return output.value.fitted and bool(output.value.coefficients.size)
        if output.shown.how == How.TEXT:
            return any(not item.is_typed for item in output.items) or bool(self._words_in(output))
        return bool(output.items or output.columns) and not _is_conclusion(output)

    def _words_in(self, output: Output) -> str:
        """The one word or name that a printed sentence was filled in with, if that is all."""
        text = str(output.value).strip()
        for spelled in sorted(
            texts_in([self.statements[output.shown.step]]), key=len, reverse=True
        ):
            if spelled.strip():
                text = text.replace(spelled.strip(), "\0")
        filled = [part.strip() for part in text.split("\0") if re.search(r"\w", part)]
        is_computed = len(filled) == 1 and filled[0].casefold() not in output.words
        return filled[0] if is_computed and "\n" not in filled[0] else ""

    def _is_top_of_ranking(self, output: Output) -> bool:
        is_cut = any(f".{cut}(" in self._code(output) for cut in CUTS)
        is_rows = output.shown.how in (How.DISPLAYED, How.PRINTED)
        with_its_table = [each for each in self.outputs if each.shown.step == output.shown.step]
        is_ranked = any(column.is_sorted for each in with_its_table for column in each.columns)
        return self.sorts and is_cut and is_rows and is_ranked

    def _only_looks_at_input(self, output: Output) -> bool:
        """As `raw.head()` does, before the work begins."""
        statement = self.statements[output.shown.step]
        is_plain = output.shown.how == How.PREVIEWED and PLAIN_VIEW.fullmatch(self._code(output))
        earlier = Source("", self.statements[: output.shown.step]).changes()
        return bool(is_plain) and not read_by(statement) & earlier

    def _is_used_later(self, output: Output) -> bool:
        """Whether the cell goes on to make other data of it."""
        name = output.shown.name
        data = {other for other, value in self.step.after.items() if value.is_data}
        others = data - self.conclusions - {name}
        later = self.statements[output.shown.step + 1 :]
        return any(
            name in read_by(each) and others & Source("", [each]).changes() for each in later
        )

    def _leads_to_another(self, output: Output, finals: Sequence[Output]) -> bool:
        """Whether it shows a variable as it stands, from which a later result is computed."""
        statement = self.statements[output.shown.step]
        names = read_by(statement) & self.source.changes()
        is_plain = output.shown.how == How.PREVIEWED or is_literal(statement, names)
        if isinstance(output.value, Model):  # as `model.fit(...)` shows it
            is_plain = "summary" not in self._code(output)
        if not is_plain or not output.is_visible:
            return False
        derived: set[str] = set()
        for step, later in enumerate(self.statements):
            if step <= output.shown.step:
                continue
            reads = read_by(later)
            if not reads & (names | derived):
                continue
            only_shows_it_again = is_literal(later, names)
            if not only_shows_it_again and any(each.shown.step == step for each in finals):
                return True
            derived |= Source("", [later]).changes()
        return False

    def _parts_of(self, output: Output) -> list[Part]:
        if output.is_table or not (output.items or output.shown.how == How.TEXT):
            return list(self._columns(output))
        items = [item for item in output.items if output.is_literal or not item.is_typed]
        names = [item for item in items if item.is_name]
        if names and ASKS_WHICH.search(self.task):  # the row's numbers only show why
            return [self._single(names[0])]
        items = [item for item in items if not item.is_name]
        if not items and output.shown.how == How.TEXT:
            items = [Item("", single(self._words_in(output)) or "")]
        name = self._name(output)
        parts = [self._single(item._replace(label=item.label or name)) for item in items]
        is_row = isinstance(output.value, pd.DataFrame)
        is_test = any(is_p_value(part.name) for part in parts)
        return [
            part._replace(need=Need.SPARE)
            if item.is_field
            or (is_row and part.name in self.data_columns)
            or (is_test and (is_test_statistic(part.name) or is_p_value(part.name)))
            else part
            for item, part in zip(items, parts, strict=True)
        ]

    def _single(self, item: Item) -> Part:
        return Part(
            name=item.label.strip(" :=%,.")[-60:],
            values=(item.value,),
            rounded=self._rounds,
            either_sign=is_test_statistic(item.label) or is_critical_value(item.label),
        )

    def _columns(self, output: Output) -> Iterator[Part]:
        columns = output.columns
        index = getattr(output.value, "index", None)
        is_numbered = (
            isinstance(index, pd.Index) and index.name is None and index.dtype.kind in "iu"
        )
        keys = (
            [each for each in columns if _is_key(each)][:1] if is_numbered and columns[1:] else []
        )
        changed = self.changed_columns.get(self._table_of(output), set())
        keys = [each for each in keys if each.name not in changed]
        columns = [e for e in columns if e not in keys and (e.name in changed or not changed)]
        rank = next((each for each in columns if each.is_sorted and self.sorts), None)
        is_top = self._is_top_of_ranking(output)
        for column in columns:
            labels = keys[0].values if keys else ()
            if not is_numbered and column.labellings:
                labels = column.labellings[0]
            is_cleaned = column.name in self.data_columns & changed
            is_data = column.name in self.data_columns - changed and len(columns) > 1
            part = Part(
                name=column.name or self._name(output),
                values=column.values,
                need=Need.SPARE if is_data and (is_numbered or output.shown.rows) else Need.SHOWN,
                is_column=True,
                labels=labels,
                rounded=self._rounds,
                ordered=column is rank and (is_top or self._asks_for_order),
                rows=output.shown.rows,
                dropped=self._dropped(column),
                spelling=column.spelling if is_cleaned else None,
            )
            if is_top and rank:
                part = _above_the_ties(part, rank)
            if any(value is not None for value in part.values) or not column.values:
                yield part

    def _dropped(self, column: Column) -> tuple[str, ...]:
        if not REMOVES.search(self.step.cell.source) or not column.beside:
            return ()
        named = self.data_columns.intersection(texts_in(self.statements))
        asked = {name for name in named if name.casefold() in self.task.casefold()}
        return tuple(sorted(asked.difference(column.beside)))

    def _need(self, part: Part, parts: Sequence[Part]) -> str:
        """A part matters more if the task has the words that tell it from the others."""
        results = [each for each in parts if each.need != Need.WORKING]
        if results == [part]:
            return Need.ASKED
        others = (meanings(each.name) for each in parts if each is not part)
        words = meanings(part.name).difference(*others)
        if part.need == Need.SPARE and not is_p_value(part.name):
            return Need.SPARE
        if not words or not words <= meanings(self.task):
            return part.need
        if part.need == Need.WORKING:
            return Need.STEP
        return Need.SHOWN if part.need == Need.SPARE else Need.ASKED

    def _name(self, output: Output) -> str:
        """Of a result with no label: its variable, or else the last method that gives it."""
        statement = self.statements[output.shown.step]
        value = getattr(statement, "value", None)
        while isinstance(value, ast.Call) and ast.unparse(value.func) in (
            "print",
            "display",
            "round",
        ):
            value = value.args[0] if value.args else None
        if isinstance(value, ast.Call):
            value = value.func
        return output.shown.name or getattr(value, "id", None) or getattr(value, "attr", "")

    def _code(self, output: Output) -> str:
        return ast.unparse(self.statements[output.shown.step])

    @property
    def _asks_for_order(self) -> bool:
        tag = self.step.cell.tag
        return tag.ordered if tag and tag.ordered is not None else asks_for_order(self.task)

    @cached_property
    def _rounds(self) -> bool:
        return bool(ROUNDS.search(self.step.cell.source))


def _without_repeats(parts: Sequence[Part]) -> list[Part]:
    """A result that is shown twice, as by hand and by a library, is one."""
    kept: list[Part] = []
    for part in parts:
        twins = [each for each in kept if each.source != part.source and _are_equal(each, part)]
        if not twins:
            kept.append(part)
        elif twins[0].need == Need.WORKING:
            kept[kept.index(twins[0])] = part._replace(is_repeated=True)
        else:
            kept[kept.index(twins[0])] = twins[0]._replace(is_repeated=True)
    return kept


def _are_equal(one: Part, other: Part) -> bool:
    values = [*one.values, *other.values]
    if len(one.values) != len(other.values) or (one.name != other.name and one.rows):
        return False
    if all(isinstance(value, float) for value in values):
        return bool(np.allclose(one.values, other.values, rtol=1e-9, atol=0))  # type: ignore[arg-type]
    return one.values == other.values


def _is_conclusion(output: Output) -> bool:
    """Whether it is one of the texts among which the code chooses, such as "reject H0"."""
    is_text = isinstance(output.value, str) and output.shown.how != How.TEXT
    return is_text and not output.is_literal and output.value.casefold() in output.words


def _is_key(column: Column) -> bool:
    """Whether it names the rows: it is text, and no two are the same."""
    return not column.is_numeric and len(set(column.values)) == len(column.values)


def _above_the_ties(part: Part, rank: Column) -> Part:
    """The top of a ranking, without its last rows, which may tie with some that are not shown."""
    shown = len(rank.values)
    sure = len(list(takewhile(lambda value: value != rank.values[-1], rank.values)))
    if part.ordered:
        labels = (*part.labels[:sure], *(f"<tie {row}>" for row in range(sure, shown)))
        return part._replace(first_rows=shown, labels=labels if part.labels else ())
    return part._replace(first_rows=shown, values=part.values[:sure], labels=part.labels[:sure])
