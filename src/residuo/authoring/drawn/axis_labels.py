"""Whether a plot's axes have labels, and whether each has the label of the other."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...compare.labels import plain
from ...protocol.projections import Panel
from . import plotted
from .freedoms import Freedom
from .reading import features
from .spreads import X, is_binned_in, spreads
from .units import TELLING, readings
from .vocabulary import glosses, meanings

X_THEN_Y = {"plot", "scatter", "step", "stem", "errorbar", "semilogx", "semilogy", "loglog"}
MOST_CATEGORIES = 200


class AxisNames(NamedTuple):
    """Names and descriptions of what is on each axis."""

    x: tuple[str, ...] = ()
    y: tuple[str, ...] = ()

    def swapped(self) -> "AxisNames":
        return AxisNames(x=self.y, y=self.x)


def is_labelled(panel: Panel) -> bool:
    """Names in the ticks are a label too, and one axis says enough of a distribution."""
    if panel.slices:
        return any(panel.slice_names)
    x_is_named = bool(panel.xlabel.strip()) or any(map(_is_name, panel.xticks))
    y_is_named = bool(panel.ylabel.strip()) or any(map(_is_name, panel.yticks))
    is_histogram = bool(panel.samples) and not panel.points
    if is_histogram or panel.smoothed or any(plotted.boxes(panel)):
        return x_is_named or y_is_named
    return x_is_named and y_is_named


def _is_name(tick: str) -> bool:
    return sum(map(str.isalpha, tick)) > 2 and "$" not in tick


@dataclass(frozen=True)
class LabelEvidence:
    """All that can tell what really is on each axis of a right plot."""

    references: Sequence[Panel]  # what the solution drew, if that is known
    solution: str  # its code
    handout: str
    given: Mapping[str, Any]  # the handout's variables
    tables: Callable[[], Iterable[Any]]  # the student's, which are fetched only if needed
    either_way: Callable[[Panel], bool]  # whether the check takes the panel with its axes swapped

    def are_swapped(self, panel: Panel) -> bool:
        """Whether each label speaks of the other axis' data, and neither speaks of its own."""
        if panel.grids:  # a heat map may be drawn either way round
            return False
        if not meanings(panel.xlabel) or not meanings(panel.ylabel):
            return False
        references = self._with_same_data(panel)
        if not references and panel.points:  # it may be the solution's scatter the other way round
            other_way = replace(plotted.turned(panel), xlabel=panel.ylabel, ylabel=panel.xlabel)
            if self._with_same_data(other_way):
                return self.are_swapped(other_way)
        if references or len(self.references) > 1 or _summarises(panel):
            return self._are_swapped_by(panel, self._from_solution(panel, references))
        # A check may take other data than the solution's. It may still fix what goes where, but
        # asking it is slow, so it is asked only if that matters.
        if_fixed = self._are_swapped_by(panel, self._from_solution(panel, self.references))
        if_free = self._are_swapped_by(panel, [])
        return if_free if if_free != if_fixed and self.either_way(panel) else if_fixed

    def _are_swapped_by(self, panel: Panel, in_solution: list[AxisNames]) -> bool:
        for names in self._growing_evidence(panel, in_solution):
            if _count_fitting_labels(panel, names):
                return False
            if _count_fitting_labels(panel, [each.swapped() for each in names]) == 2:
                return True
        return False

    def _growing_evidence(self, panel: Panel, names: list[AxisNames]) -> Iterator[list[AxisNames]]:
        """The surest names first, so that looser ones are heard only if those leave a doubt."""
        yield names
        names = names + self._from_data(panel)
        yield names
        yield [AxisNames(x=self._glossed(each.x), y=self._glossed(each.y)) for each in names]

    def _glossed(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(text for name in names for text in (name, *glosses(name, self.handout)))

    def _with_same_data(self, panel: Panel) -> list[Panel]:
        return [
            reference
            for reference in self.references
            if not reference.grids and any(each.is_in(panel) for each in features(reference))
        ]

    def _from_solution(self, panel: Panel, references: Sequence[Panel]) -> list[AxisNames]:
        """The labels of these panels of the solution's, and the names of what its code plots."""
        found = []
        for reference in references:
            labels = AxisNames(x=(reference.xlabel,), y=(reference.ylabel,))
            same_way = _has_values_across(reference) == _has_values_across(panel)
            found.append(labels if same_way else labels.swapped())
        if len(self.references) <= 1 and not _summarises(panel):
            found += _plotted_in(self.solution)
        return found

    def _from_data(self, panel: Panel) -> list[AxisNames]:
        """The columns and variables whose values the panel shows, of those that a label names."""
        labelled = meanings(panel.xlabel) | meanings(panel.ylabel)

        def is_named(name: str) -> bool:
            return any(meanings(text) & labelled for text in self._glossed([name]))

        columns = list(_columns(self.given, self.tables(), is_named))
        categories = AxisNames(
            x=_holding_categories(panel.xticks, columns),
            y=_holding_categories(panel.yticks, columns),
        )
        binned = [sample for sample in panel.samples if is_binned_in(panel, [sample])]
        if binned:
            names = AxisNames(x=_holding(np.concatenate(binned), columns), y=("count",))
        elif panel.samples and any(plotted.boxes(panel)):
            names = AxisNames(y=_holding(panel.samples[-1], columns))
        else:
            xy = max(plotted.traces(panel), key=len, default=np.empty((0, 2)))
            return [categories, AxisNames(_holding(xy[:, 0], columns), _holding(xy[:, 1], columns))]
        return [categories, names.swapped() if _lies_down(panel) else names]


def _count_fitting_labels(panel: Panel, names: Sequence[AxisNames]) -> int:
    """How many of the two labels have a word that fits their own axis and not the other."""
    on_x = {meaning for each in names for name in each.x for meaning in meanings(name)}
    on_y = {meaning for each in names for name in each.y for meaning in meanings(name)}
    x_fits = meanings(panel.xlabel) & (on_x - on_y)
    y_fits = meanings(panel.ylabel) & (on_y - on_x)
    return bool(x_fits) + bool(y_fits)


def _summarises(panel: Panel) -> bool:
    return bool(panel.bars or panel.smoothed) or any(plotted.boxes(panel))


def _has_values_across(panel: Panel) -> bool:
    """Whether the values that it sums up run along the horizontal axis."""
    drawn = [each for each in spreads(panel) if each.kind is not Freedom.STRIP or panel.yticks]
    return drawn[0].axis == X if drawn else _lies_down(panel)


def _lies_down(panel: Panel) -> bool:
    if box := next(plotted.boxes(panel), None):
        return box.lies_down
    return bool(panel.bars) and plotted.bars_lie_down(panel)


def _plotted_in(code: str) -> Iterator[AxisNames]:
    """The names in each call such as `plt.scatter(height, weight)` or `f(x="a", y="b")`."""
    try:
        tree = ast.parse(code)
    except SyntaxError:  # it has a magic
        return
    for call in ast.walk(tree):
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Attribute):
            continue
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        if "x" in keywords and "y" in keywords:
            yield AxisNames(x=_names_in(keywords["x"]), y=_names_in(keywords["y"]))
        elif call.func.attr in X_THEN_Y and len(call.args) > 1:
            x, y = call.args[:2]
            is_a_format = isinstance(y, ast.Constant) and not isinstance(x, ast.Constant)
            if not is_a_format:
                yield AxisNames(x=_names_in(x), y=_names_in(y))


def _names_in(argument: ast.expr) -> tuple[str, ...]:
    """Of a variable or a column. What is computed from others may be anything."""
    match argument:
        case ast.Name(name) | ast.Attribute(attr=name) | ast.Constant(str(name)):
            return (name,)
        case ast.Subscript(slice=ast.Constant(str(name))):
            return (name,)
    return ()


def _columns(
    given: Mapping[str, Any], tables: Iterable[Any], is_wanted: Callable[[str], bool]
) -> Iterator[tuple[str, pd.Series]]:
    for name, value in given.items():
        if isinstance(value, np.ndarray | pd.Series) and value.ndim == 1 and is_wanted(name):
            yield name, pd.Series(value)
    for table in (*given.values(), *tables):
        if isinstance(table, pd.DataFrame):
            for place, name in enumerate(map(str, table.columns)):
                if is_wanted(name):
                    yield name, table.iloc[:, place]


def _holding(drawn: np.ndarray, columns: Iterable[tuple[str, pd.Series]]) -> tuple[str, ...]:
    """The names of the numeric columns that have these values."""
    values = plotted.sorted_values(drawn)
    steps = np.diff(np.unique(values))
    if len(steps) + 1 < TELLING:
        return ()
    # Evenly spaced values are those of any column of whole numbers, in some units.
    needs_same_units = np.allclose(steps, steps[0])
    names = []
    for name, column in columns:
        if column.dtype.kind in "iuf" and name not in names:
            found = readings(values, column.to_numpy(float, na_value=np.nan))
            if any(each.is_identity or not needs_same_units for each in found):
                names.append(name)
    return tuple(names)


def _holding_categories(
    ticks: Sequence[str], columns: Iterable[tuple[str, pd.Series]]
) -> tuple[str, ...]:
    """The names of the columns of text that have these ticks among their values."""
    named = {plain(tick) for tick in ticks if _is_name(tick)}
    if len(named) < 2:
        return ()
    texts = [
        (name, set(column.astype(str))) for name, column in columns if column.dtype.kind == "O"
    ]
    return tuple(
        name
        for name, levels in texts
        if len(levels) <= MOST_CATEGORIES and named <= set(map(plain, levels))
    )
