"""The values behind histograms, boxes and densities, which the drawing itself no longer shows.

Every plotting library hands them to one of a few functions just before it draws. So they belong to
the Axes that is drawn on next.
"""

import logging
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any

import numpy as np
from matplotlib import cbook, mlab
from matplotlib.axes import Axes
from scipy.stats import gaussian_kde

from ...protocol.projections import Panel

MAX_SAMPLES = 200  # in one cell
MAX_NUMBERS = 600_000  # of all the samples of one cell together
MAX_SHARED = 20_000  # numbers, up to which a cell's samples are offered to any of its Axes
ADDING_METHODS = "add_collection", "add_image", "add_line", "add_patch"
ESTIMATES = gaussian_kde, mlab.GaussianKDE
EVALUATING_METHODS = "evaluate", "__call__"
LIBRARY_MODULES = {"seaborn": "seaborn", "pandas": "pandas.plotting"}

Hook = tuple[Any, str, Any]  # an object, the name of one of its attributes, and its stand-in


@dataclass(eq=False)
class Batch:
    """What was summarised between two drawings, under the names of a panel's fields."""

    samples: list[np.ndarray] = field(default_factory=list)
    smoothed: list[np.ndarray] = field(default_factory=list)
    counted_pairs: list[np.ndarray] = field(default_factory=list)
    smoothed_pairs: list[np.ndarray] = field(default_factory=list)


@dataclass
class Source:
    """What one Axes was drawn with, and from."""

    library: str
    own: list[Batch] = field(default_factory=list)
    # Seaborn summarises the data of all its facets before it draws the first.
    before: Batch | None = None


class Samples:
    """Those of one cell."""

    def __init__(self, recording: bool) -> None:
        self.recording = recording
        self.batches: list[Batch] = []
        self.waiting: Batch | None = None  # the last, until something is drawn
        self.sources: dict[Axes, Source] = {}
        self.count = self.size = 0
        self.lost = False  # some were too large to keep

    def note(self, kind: str, *columns: Any) -> None:
        """Keeps one column of values, or two. `kind` is a field of `Batch`."""
        if not self.recording:
            return
        values = np.column_stack([np.ravel(np.asarray(column, float)) for column in columns])
        earlier = getattr(self.waiting, kind, [])
        if not values.size or (earlier and np.array_equal(earlier[-1], values)):
            return  # pandas bins a column twice
        if self.count >= MAX_SAMPLES or self.size + values.size > MAX_NUMBERS:
            self.lost = True
            return
        self.count += 1
        self.size += values.size
        if self.waiting is None:
            self.waiting = Batch()
            self.batches.append(self.waiting)
        getattr(self.waiting, kind).append(values)

    def drawn_on(self, axes: Axes) -> None:
        if not self.recording:
            return
        if axes not in self.sources:
            before = self.batches[-1] if self.batches else None
            self.sources[axes] = Source(library=_drawing_library(), before=before)
        if self.waiting:
            self.sources[axes].own.append(self.waiting)
            self.waiting = None

    def added_to(self, panel: Panel, axes: Axes) -> Panel:
        """The panel with the values that it may summarise, and the library that drew it."""
        source = self.sources.get(axes)
        if source is None:
            return panel
        panel = replace(panel, library=axes.figure.get_gid() or source.library)
        own = source.own or ([source.before] if source.before else [])
        if panel.grids or panel.shapes:
            panel = replace(
                panel,
                counted_pairs=_all_of("counted_pairs", own),
                smoothed_pairs=_all_of("smoothed_pairs", own),
            )
        if not (panel.bars or panel.lines or panel.shapes):
            return panel
        binned = self.batches if not source.own and self.size <= MAX_SHARED else own
        return replace(
            panel,
            samples=_all_of("samples", binned),
            smoothed=_all_of("smoothed", own),
        )


def _all_of(kind: str, batches: list[Batch]) -> tuple[np.ndarray, ...]:
    return tuple(values for batch in batches for values in getattr(batch, kind))


def _drawing_library() -> str:
    """The library through which the running code is drawing."""
    frames = traceback.walk_stack(sys._getframe())
    modules = [str(frame.f_globals.get("__name__")) for frame, _ in frames]
    for library, prefix in LIBRARY_MODULES.items():
        if any(module.startswith(prefix) for module in modules):
            return library
    return "matplotlib"


def sampling(samples: Callable[[], Samples]) -> list[Hook]:
    """Stand-ins for the functions that summarise and draw. `samples` gives the running cell's."""

    def bin_values(a: Any, *_: Any, **__: Any) -> None:
        samples().note("samples", a)

    def box_values(X: Any, *_: Any, **__: Any) -> None:
        for values in _values_of_each_box(X):
            samples().note("samples", values)

    def smooth(estimate: Any, *_: Any, **__: Any) -> None:
        if len(estimate.dataset) <= 2:
            kind = "smoothed" if len(estimate.dataset) == 1 else "smoothed_pairs"
            samples().note(kind, *estimate.dataset)

    def count_in_squares(x: Any, y: Any, *_: Any, **__: Any) -> None:
        samples().note("counted_pairs", x, y)

    def count_in_hexagons(axes: Axes, x: Any, y: Any, *_: Any, data: Any = None, **__: Any) -> None:
        columns = [data[each] if isinstance(each, str) else each for each in (x, y)]
        samples().note("counted_pairs", *columns)
        samples().drawn_on(axes)

    def draw(axes: Axes, *_: Any, **__: Any) -> None:
        samples().drawn_on(axes)

    return [
        _followed(np, "histogram", bin_values),
        _followed(cbook, "boxplot_stats", box_values),
        *(_followed(kde, method, smooth) for kde in ESTIMATES for method in EVALUATING_METHODS),
        _followed(np, "histogram2d", count_in_squares),
        _followed(Axes, "hexbin", count_in_hexagons),
        *(_followed(Axes, method, draw) for method in ADDING_METHODS),
    ]


def _followed(owner: Any, name: str, observe: Callable[..., None]) -> Hook:
    """A stand-in that calls the function, and then `observe` with the same arguments."""
    function = getattr(owner, name)

    @wraps(function)
    def call_and_observe(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        try:
            observe(*args, **kwargs)
        except Exception:  # such as values that are no numbers; the drawing is read all the same
            logging.getLogger("residuo").debug("No sample was kept of %s.", name, exc_info=True)
        return result

    return owner, name, call_and_observe


def _values_of_each_box(data: Any) -> list[Any]:
    """Matplotlib draws a box for each column of a table, or for each item of a list of lists."""
    if getattr(data, "ndim", None) == 2:
        return list(np.asarray(data).T)
    is_flat = np.ndim(next(iter(data), 0)) == 0
    return [data] if is_flat else list(data)
