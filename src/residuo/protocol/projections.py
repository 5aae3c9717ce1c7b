"""The fixed shapes in which objects that are not plain data cross the wire."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

FORMULA_POINTS = 13


class Named(tuple):
    """A named tuple's values, with its field names."""

    fields: tuple[str, ...] = ()

    @classmethod
    def of(cls, fields: Iterable[object], values: Iterable[object]) -> Named:
        named = cls(values)
        named.fields = tuple(map(str, fields))[: len(named)]
        return named


@dataclass(frozen=True)
class Opaque:
    """An object that cannot be read. It equals no answer, whatever its own `__eq__` said."""

    kind: str  # the name of its type
    library: str = ""  # the top-level module of its type: "plotly", "builtins", "__main__"

    @classmethod
    def of(cls, value: object) -> Opaque:
        library = str(type(value).__module__).partition(".")[0]
        return cls(kind=type(value).__name__[:60], library=library[:60])


def opaque_parts(value: object) -> Iterator[Opaque]:
    """Finds every object that could not be read, however deep in a decoded value it lies."""
    if isinstance(value, Opaque):
        yield value
    for member in _members(value):
        yield from opaque_parts(member)


def _members(value: object) -> Iterable[object]:
    """What a container holds, with its keys and labels. Arrays of numbers are skipped."""
    if isinstance(value, Mapping):
        return [*value.keys(), *value.values()]
    if isinstance(value, (list, tuple, set, frozenset)):
        return value
    if isinstance(value, pd.DataFrame):
        return [value.index, value.columns, *(column.array for _, column in value.items())]
    if isinstance(value, pd.Series):
        return [value.index, value.array]
    if isinstance(value, (np.ndarray, pd.Index, pd.api.extensions.ExtensionArray)):
        array = np.asarray(value)
        return array.ravel() if array.dtype == object else ()
    return ()


@dataclass(frozen=True, eq=False)
class Model:
    """A statsmodels or scikit-learn model."""

    library: str  # "statsmodels" or "scikit-learn"
    kind: str  # "OLS", "GLM", "LinearRegression"; for a pipeline, its last step
    fitted: bool
    coefficients: np.ndarray  # flat; scikit-learn's intercept comes first
    predictions: np.ndarray  # on the data of the fit; for a classifier, P(class 1). May be empty
    family: str = ""  # of a GLM: "Binomial", "Poisson"
    link: str = ""  # of a GLM: "Logit", "Log"
    response: np.ndarray = field(default_factory=lambda: np.empty(0))  # only statsmodels keeps it
    terms: tuple[str, ...] = ()
    intercept: bool = True

    def __post_init__(self) -> None:
        if any(np.ndim(each) != 1 for each in (self.coefficients, self.predictions, self.response)):
            raise ValueError("a model's arrays are not flat")


@dataclass(frozen=True, eq=False, repr=False)
class Formula:
    """A sympy expression, as its values at fixed points. They are NaN where it is undefined."""

    text: str  # to be shown, and never parsed
    symbols: tuple[str, ...]
    real: np.ndarray
    imaginary: np.ndarray
    is_equation: bool = False  # the values are those of its left side less its right side

    def __post_init__(self) -> None:
        if not self.real.shape == self.imaginary.shape == (FORMULA_POINTS,):
            raise ValueError("a formula does not have one value for each point")

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class Panel:
    """What one matplotlib Axes shows, in data coordinates, whichever library drew it."""

    points: tuple[np.ndarray, ...]  # each (n, 2): a scatter, or the markers of a line
    lines: tuple[np.ndarray, ...]  # each (n, 2): a curve or a segment
    bars: tuple[np.ndarray, ...]  # each (n, 4): x, y, width and height of one set of bars
    shapes: tuple[np.ndarray, ...]  # each (n, 2): the outline of a box, step histogram or area
    grids: tuple[np.ndarray, ...]  # each 2-D: an image or a mesh, with NaN where it is masked
    title: str
    xlabel: str
    ylabel: str
    xticks: tuple[str, ...]  # only labels that were set as text
    yticks: tuple[str, ...]
    groups: tuple[np.ndarray, ...] = ()  # each (n, 2): the points of one colour, among several
    samples: tuple[np.ndarray, ...] = ()  # each (n, 1): values that its cell binned or boxed
    xscale: str = "linear"
    yscale: str = "linear"
    xplaces: tuple[float, ...] = ()  # where each of `xticks` stands
    yplaces: tuple[float, ...] = ()
    row_names: tuple[str, ...] = ()  # the tick beside each row of the first grid, or ""
    column_names: tuple[str, ...] = ()
    smoothed: tuple[np.ndarray, ...] = ()  # each (n, 1): values behind a density or a violin
    counted_pairs: tuple[np.ndarray, ...] = ()  # each (n, 2): those behind hexagons or squares
    smoothed_pairs: tuple[np.ndarray, ...] = ()  # each (n, 2): those behind contours
    slices: tuple[float, ...] = ()  # each one's share of a pie
    slice_names: tuple[str, ...] = ()  # each one's label, or ""
    legend: tuple[str, ...] = ()
    legend_means: tuple[float, ...] = ()  # the mean height of what each entry names
    library: str = ""  # "matplotlib", "pandas", "seaborn" or "plotly", if that is known

    @property
    def arrays(self) -> tuple[np.ndarray, ...]:
        return (
            *self.points,
            *self.lines,
            *self.bars,
            *self.shapes,
            *self.grids,
            *self.groups,
            *self.samples,
            *self.smoothed,
            *self.counted_pairs,
            *self.smoothed_pairs,
        )

    @property
    def size(self) -> int:
        """Roughly how many numbers it takes to hold."""
        texts = self.title, self.xlabel, self.ylabel, *self.xticks, *self.yticks
        texts += self.row_names + self.column_names + self.slice_names + self.legend
        return sum(array.size + 45 for array in self.arrays) + sum(map(len, texts)) + 900

    def __post_init__(self) -> None:
        widths = [
            (2, self.points + self.lines + self.shapes + self.groups),
            (2, self.counted_pairs + self.smoothed_pairs),
            (4, self.bars),
            (1, self.samples + self.smoothed),
        ]
        odd = any(array.shape[1:] != (width,) for width, arrays in widths for array in arrays)
        if odd or any(grid.ndim != 2 for grid in self.grids):
            raise ValueError("a panel's arrays do not have their documented shapes")
        if len(self.slices) != len(self.slice_names) or len(self.legend) != len(self.legend_means):
            raise ValueError("a panel's names do not match its values")
