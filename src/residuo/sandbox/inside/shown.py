"""Recording the values that a cell displays, prints and assigns, which may be its answer."""

import ast
import builtins
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from itertools import product
from numbers import Number
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import TextDisplayObject

from ...protocol.encoding import as_text, encode
from ...protocol.parts import from_polars
from ...protocol.placement import placement
from ...protocol.projections import Opaque
from ...protocol.records import How, Shown
from .answers import is_data, snapshot
from .names import nodes_in

PREVIEWS = "head", "tail", "sample"  # these show a few rows, which then stand for the table
REPORTS = "info", "summary", "summary2"
MOST_ROWS = 300  # of a table that is sent whole
FIRST_ROWS = 30  # of a longer one
MOST_OBJECTS = 20  # that one statement shows
MOST_TEXT = 5_000  # characters that one statement prints
MOST_BYTES = 4_000_000  # of one cell


class ShownValues:
    """What one cell has shown and assigned so far."""

    def __init__(self, shell: InteractiveShell) -> None:
        self.shell, self.namespace = shell, shell.user_ns
        self.recorded: list[Shown] = []
        self.room = MOST_BYTES
        self._objects: list[Shown] = []  # these three are of the statement that is running
        self._text = ""
        self._step = 0
        self._last_changed: dict[str, int] = {}
        self._preview: tuple[Any, Any] = None, None  # the last one made, and its whole table

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Sees each object that the cell passes to `print` or `display`, or ends with."""
        formatter: Any = self.shell.display_formatter
        plain_print, plain_format = builtins.print, formatter.format

        def watched_print(*values: Any, **options: Any) -> None:
            plain_print(*values, **options)
            is_own = sys._getframe(1).f_globals is self.namespace
            if is_own and options.get("file") in (None, sys.stdout):
                self._note_printed(values)

        def watched_format(value: Any, *arguments: Any, **options: Any) -> Any:
            if isinstance(value, TextDisplayObject):
                self._note_printed([value.data])
            else:
                self._note_object(value, How.DISPLAYED)
            return plain_format(value, *arguments, **options)

        with ExitStack() as patches:
            patches.enter_context(patch.object(builtins, "print", watched_print))
            patches.enter_context(patch.object(formatter, "format", watched_format))
            for owner, method in product((pd.DataFrame, pd.Series), PREVIEWS):
                watched = self._watched_preview(getattr(owner, method))
                patches.enter_context(patch.object(owner, method, watched))
            yield

    def begin(self, step: int) -> None:
        self._step, self._objects, self._text = step, [], ""

    def note_dropped(self, value: Any) -> None:
        """The value of an expression that is not the cell's last."""
        self._note_object(value, How.COMPUTED)

    def finish(self, statement: ast.stmt, output: str, changed: tuple[str, ...]) -> None:
        """`output` is all that the statement wrote, by any means."""
        if not self._objects and not self._text:
            self._text = output
        for name in _reported_on(statement):
            subject = self.namespace.get(name)
            self._note_object(subject, How.PREVIEWED, name)
            if isinstance(subject, pd.DataFrame):  # which is what its report says
                self._note_object(subject.dtypes, How.COMPUTED)
                self._note_object(subject.shape, How.COMPUTED)
        if self._text.strip():
            text = encode(as_text(self._text, MOST_TEXT))
            self._objects.append(Shown(step=self._step, value=text, how=How.TEXT))
        self._keep(self._objects)
        self._last_changed |= dict.fromkeys(changed, self._step)

    def close(self) -> tuple[Shown, ...]:
        """All that was shown, and then what each variable that the cell set was left with."""
        for name, step in reversed(self._last_changed.items()):
            self.begin(step)
            self._note_object(self.namespace.get(name), How.ASSIGNED, name)
            self._keep(self._objects)
        return tuple(sorted(self.recorded, key=lambda each: each.step))

    def _watched_preview(self, method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def preview(table: Any, *arguments: Any, **options: Any) -> Any:
            rows = method(table, *arguments, **options)
            self._preview = rows, table
            return rows

        return preview

    def _note_printed(self, values: Any) -> None:
        if len(self._text) > MOST_TEXT:
            return
        for value in values:
            if isinstance(value, str | Number | np.generic):
                self._text += f"{value} "
            else:
                self._note_object(value, How.PRINTED, label=self._text.rpartition("\n")[2])
        self._text += "\n"

    def _note_object(self, value: Any, how: str, name: str = "", label: str = "") -> None:
        is_drawing = type(value).__module__.startswith(("matplotlib", "seaborn"))
        if value is None or is_drawing or not is_data(value) or len(self._objects) > MOST_OBJECTS:
            return
        rows, whole = self._preview
        if value is rows and how != How.ASSIGNED:
            self._note_object(whole, How.PREVIEWED)
        try:
            forms = _forms(from_polars(value))
        except Exception:  # the grader learns that there was a value which it cannot read
            forms = [(Opaque.of(value), 0)]
        for form, length in forms:
            words = as_text(label, 200)
            self._objects.append(Shown(self._step, snapshot(form), how, name, words, length))

    def _keep(self, values: list[Shown]) -> None:
        for shown in values:
            if len(shown.value) <= self.room:
                self.room -= len(shown.value)
                self.recorded.append(shown)


def _reported_on(statement: ast.stmt) -> list[str]:
    """The variables on which it shows a report, as `model.summary()` does."""
    if not isinstance(statement, ast.Expr):
        return []
    methods = [node.func for node in nodes_in(statement) if isinstance(node, ast.Call)]
    return [
        method.value.id
        for method in methods
        if isinstance(method, ast.Attribute)
        and method.attr in REPORTS
        and isinstance(method.value, ast.Name)
    ]


def _forms(value: Any) -> list[tuple[Any, int]]:
    """The value itself or, for a long table, its first rows and a summary with its length."""
    if isinstance(value, pd.Series) and value.dtype == object and len(value) <= MOST_ROWS:
        value = value.map(_readable)
    is_table = isinstance(value, list) or getattr(value, "ndim", 0) in (1, 2)
    if not is_table or len(value) <= MOST_ROWS:
        return [(_readable(value), 0)]
    table = pd.DataFrame(value)
    summary = pd.concat([_summary(column) for _, column in table.items()], axis="columns")
    return [(table.head(FIRST_ROWS), -1), (summary, len(table))]


def _readable(value: Any) -> Any:
    """A report as its text, and a column's type by a name that is the same in every version."""
    if type(value).__name__ == "Summary":
        return str(value)
    if isinstance(value, np.dtype | pd.api.extensions.ExtensionDtype):
        return "object" if str(value) in ("str", "string") else str(value).partition("[")[0]
    return value


def _summary(column: pd.Series) -> pd.Series:
    """A few numbers that tell one long column from another, whatever the order of its rows.

    The last two say in which rows its values stand, and how its texts are spelled.
    """
    known = column.dropna()
    if isinstance(known.dtype, pd.CategoricalDtype):
        known = known.astype(known.cat.categories.dtype)
    if known.dtype == object:
        known = known.infer_objects()
    spelling = 0
    if known.dtype.kind in "biuf":
        numbers = known.to_numpy(float)
    else:
        codes, distinct = pd.factorize(known)
        texts = pd.Series(distinct).astype(str)
        numbers = _digests(texts.str.strip().str.casefold())[codes]
        spelling = 0 if known.dtype.kind in "Mm" else 1 + _digests(texts).sum()
    limits = (numbers.min(), numbers.max()) if numbers.size else (0, 0)
    figures = (
        len(column) - len(known),
        numbers.sum(),
        (numbers**2).sum(),
        *limits,
        placement(numbers, known.index),
        spelling,
    )
    return pd.Series(
        figures, ["gaps", "sum", "squares", "min", "max", "placement", "spelling"], name=column.name
    )


def _digests(texts: pd.Series) -> np.ndarray:
    return (pd.util.hash_array(texts.to_numpy(object), categorize=False) % 1000).astype(float)
