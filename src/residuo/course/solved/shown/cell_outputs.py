"""All that one solution showed and assigned, beside the code that did so."""

import ast
import re
from functools import cached_property

from ....authoring.shown.outputs import Output, is_readable, texts_in
from ....protocol.projections import Model
from ....protocol.records import How
from ....sandbox.inside.names import read_by
from ....sandbox.inside.origins import Origins
from ....sandbox.inside.source import Source
from ...code import parsed, words_of
from ...shown import read_outputs
from ..options import SORTS
from ..steps import SolutionStep

CUTS = re.compile(r"\.(head|nlargest|nsmallest)\(")
PLAIN_VIEW = re.compile(r"(print\(|display\()?\w+(\.(head|tail|sample|info)\(\d*\))?\)?")


class CellOutputs:
    """The outputs of one cell of a run that hold data."""

    def __init__(self, step: SolutionStep) -> None:
        self.step = step
        self.source = parsed(step.cell.source)
        every = read_outputs(0, step.cell.source, step.ran.shown, Origins({}))
        self.outputs = [each for each in every if is_readable(each) and self._holds_data(each)]
        self.conclusions = {each.shown.name for each in every if _is_conclusion(each)}
        self.sorts = bool(words_of(step.cell.source) & SORTS)
        tables = [value.columns for value in step.before.values() if value.columns]
        self.data_columns = {name for columns in tables for name in columns}

    @cached_property
    def visible(self) -> list[Output]:
        """One for each thing that it shows. A table that it has made stands for its preview."""
        shown = [each for each in self.outputs if each.is_visible and not each.is_literal]
        previews = {each.shown.step for each in shown if each.shown.how == How.PREVIEWED}
        previews -= {each.shown.step for each in shown if self.is_top_of_ranking(each)}
        previews -= {each.shown.step for each in shown if self.is_start_of_input(each)}
        return [
            each
            for each in shown
            if not each.is_first_rows
            and (each.shown.how == How.PREVIEWED) == (each.shown.step in previews)
        ]

    @cached_property
    def assigned(self) -> list[Output]:
        variables = (each for each in self.outputs if each.shown.how == How.ASSIGNED)
        return [each for each in variables if not each.is_first_rows]

    def statement(self, output: Output) -> ast.stmt:
        return self.source.statements[output.shown.step]

    def code(self, output: Output) -> str:
        return ast.unparse(self.statement(output))

    def is_plain_view(self, output: Output) -> bool:
        """Whether it shows a variable, or a preview of one, and computes nothing."""
        return bool(PLAIN_VIEW.fullmatch(self.code(output)))

    def is_start_of_input(self, output: Output) -> bool:
        """Whether it shows the first rows of a table as the cell found it, as `raw.head()` does."""
        changed_so_far = Source("", self.source.statements[: output.shown.step]).changes()
        is_head = ".head(" in self.code(output) and self.is_plain_view(output)
        return is_head and not read_by(self.statement(output)) & changed_so_far

    def is_top_of_ranking(self, output: Output) -> bool:
        is_cut = output.shown.how in (How.DISPLAYED, How.PRINTED) and CUTS.search(self.code(output))
        if not self.sorts or not is_cut:
            return False
        with_its_table = [each for each in self.outputs if each.shown.step == output.shown.step]
        return any(column.is_sorted for each in with_its_table for column in each.columns)

    def changed_columns(self, output: Output) -> set[str]:
        """Those that the cell added or changed, if the output is a table that kept its rows."""
        names = [output.shown.name]
        if not output.shown.name and self.is_plain_view(output):
            names = sorted(read_by(self.statement(output)))
        for name in self.step.after.keys() & names:
            after = self.step.after[name]
            new = set(zip(after.columns or (), after.digests, strict=True))
            for earlier_name, before in self.step.before.items():
                old = set(zip(before.columns or (), before.digests, strict=True))
                is_as_long = (before.shape or ())[:1] == (after.shape or ())[:1]
                has_same_rows = old & new or (is_as_long and earlier_name == name)
                if has_same_rows and new - old:
                    return {column for column, _ in new - old}
        return set()

    def words_in(self, output: Output) -> str:
        """The one word or name that a printed sentence was filled in with, if that is all."""
        text = str(output.value).strip()
        spelled = {each.strip() for each in texts_in([self.statement(output)])} - {""}
        for words in sorted(spelled, key=len, reverse=True):
            text = text.replace(words, "\0")
        filled = [part.strip() for part in text.split("\0") if re.search(r"\w", part)]
        is_computed = len(filled) == 1 and filled[0].casefold() not in output.words
        return filled[0] if is_computed and "\n" not in filled[0] else ""

    def _holds_data(self, output: Output) -> bool:
        if isinstance(output.value, Model):
            return output.value.fitted and bool(output.value.coefficients.size)
        if output.shown.how == How.TEXT:
            return any(not item.is_typed for item in output.items) or bool(self.words_in(output))
        return bool(output.items or output.columns) and not _is_conclusion(output)


def _is_conclusion(output: Output) -> bool:
    """Whether it is one of the texts among which the code chooses, such as "reject H0"."""
    is_text = isinstance(output.value, str) and output.shown.how != How.TEXT
    return is_text and not output.is_literal and output.value.casefold() in output.words
