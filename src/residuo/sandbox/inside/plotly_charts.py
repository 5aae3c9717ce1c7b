"""Plotly's charts, redrawn with matplotlib so that they are read and pictured as any other figure.

Plotly is never imported here. Its way of showing a chart is replaced once a notebook imports it.
"""

import logging
import math
import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

UNREAD = "<unread>"  # the label of a figure that lacks some of its chart
SHOWING_MODULE = "plotly.io._renderers"  # every way to show a chart ends in its `show`
MAX_TRACES = 100
BINS = 20
ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d.*)?")


class PlotlyFinder:
    """Waits among the finders of modules, to replace plotly's `show` as soon as it is defined."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name == SHOWING_MODULE else None
        if spec is None:
            return None
        loader: Any = spec.loader
        execute = loader.exec_module

        def execute_and_replace(module: ModuleType) -> None:
            execute(module)
            vars(module)["show"] = show

        loader.exec_module = execute_and_replace
        return spec


def show(fig: Any, *_: Any, **__: Any) -> None:
    """Makes a matplotlib figure of the chart, whichever renderer the notebook asks for."""
    figure = Figure()
    figure.set_gid("plotly")
    try:
        is_plain_data = isinstance(fig, dict | list)
        _redraw(sys.modules["plotly.graph_objs"].Figure(fig) if is_plain_data else fig, figure)
    except Exception:  # such as a map. Whatever the cause, a person must then look at the chart
        logging.getLogger("residuo").debug("A chart could not be redrawn.", exc_info=True)
        figure.set_label(UNREAD)


def _redraw(chart: Any, figure: Figure) -> None:
    if len(chart.data) > MAX_TRACES:
        raise ValueError("it has too many traces")
    subplots = defaultdict(list)
    for number, trace in enumerate(chart.data):
        place = number if trace.type == "pie" else (trace.xaxis or "x", trace.yaxis or "y")
        subplots[place].append(trace)
    side = math.ceil(math.sqrt(len(subplots)))
    for number, traces in enumerate(subplots.values(), 1):
        axes = figure.add_subplot(math.ceil(len(subplots) / side), side, number)
        _Subplot(axes, traces, chart.layout).draw()
    figure.suptitle(chart.layout.title.text or "")


class _Subplot:
    """The traces that share two axes. What lies down in the chart is redrawn upright."""

    def __init__(self, axes: Axes, traces: Sequence[Any], layout: Any) -> None:
        self.axes, self.traces, self.layout = axes, traces, layout
        self.lies_down = all(map(_lies_down, traces))
        self.categories: dict[Axis, dict[str, int]] = defaultdict(dict)  # with the place of each

    def draw(self) -> None:
        methods = {
            "scatter": self._scatter,
            "scattergl": self._scatter,
            "bar": self._bar,
            "histogram": self._histogram,
            "box": self._boxes,
            "violin": self._boxes,
            "pie": self._pie,
            "heatmap": self._heat_map,
            "histogram2d": self._cells,
            "histogram2dcontour": self._cells,
        }
        for number, trace in enumerate(self.traces):
            methods[trace.type](trace, number)
        for axis, places in self.categories.items():
            axis.set_ticks(list(places.values()), list(places))
        if self.traces[0].type != "pie":
            self._label_axes()
        if len(self.axes.get_legend_handles_labels()[0]) > 1:
            self.axes.legend(loc="upper right")

    def _label_axes(self) -> None:
        first = self.traces[0]
        names = [first.xaxis or "x", first.yaxis or "y"]
        for letter, name in zip("yx" if self.lies_down else "xy", names, strict=True):
            settings = getattr(self.layout, f"{name[0]}axis{name[1:]}", None)
            if settings is not None:
                self.axes.set(**{f"{letter}label": settings.title.text or ""})
                if settings.type == "log":
                    self.axes.set(**{f"{letter}scale": "log"})

    def _columns(self, trace: Any) -> tuple[Any, Any]:
        """What goes across, and what goes up."""
        return (trace.y, trace.x) if self.lies_down else (trace.x, trace.y)

    def _places(self, values: Any, axis: Axis) -> np.ndarray:
        """Where numbers, dates or names stand on the axis."""
        column = pd.Series(list(values)).infer_objects()
        if column.dtype.kind in "iuf":
            return column.to_numpy(float)
        texts = column.map(str)
        if all(map(ISO_DATE.fullmatch, texts[column.notna()])):
            axis.axis_date()
            return dates.date2num(pd.to_datetime(column, format="ISO8601"))
        known = self.categories[axis]
        return np.array([known.setdefault(text, len(known)) for text in texts], float)

    def _scatter(self, trace: Any, number: int) -> None:
        x = self._places(range(len(trace.y)) if trace.x is None else trace.x, self.axes.xaxis)
        y = self._places(range(len(x)) if trace.y is None else trace.y, self.axes.yaxis)
        mode = trace.mode or "lines+markers"
        if "lines" in mode:
            marker = "." if "markers" in mode else ""
            self.axes.plot(x, y, marker=marker, color=f"C{number}", label=trace.name)
        elif np.ndim(trace.marker.color):
            shades, _ = pd.factorize(np.asarray(trace.marker.color), sort=True)
            self.axes.scatter(x, y, c=shades)
        elif "markers" in mode:
            self.axes.scatter(x, y, color=f"C{number}", label=trace.name)

    def _bar(self, trace: Any, number: int) -> None:
        across, up = self._columns(trace)
        places = self._places(range(len(up)) if across is None else across, self.axes.xaxis)
        # Plotly piles up the bars that stand at one place.
        self._draw_bars(pd.Series(np.array(up, float)).groupby(places).sum(), trace, number)

    def _histogram(self, trace: Any, number: int) -> None:
        across, up = self._columns(trace)
        places = self._places(across, self.axes.xaxis)
        reduction = {None: "count", "avg": "mean"}.get(trace.histfunc, trace.histfunc)
        if reduction != "count" and up is not None:
            heights = pd.Series(np.array(up, float)).groupby(places).agg(reduction)
            self._draw_bars(heights, trace, number)
        elif self.axes.xaxis in self.categories:
            counts = pd.Series(places).value_counts(normalize=bool(trace.histnorm))
            self._draw_bars(counts, trace, number)
        else:
            bins = trace.nbinsx or trace.nbinsy or BINS
            self.axes.hist(places[np.isfinite(places)], bins, alpha=0.7, label=trace.name)

    def _draw_bars(self, heights: pd.Series, trace: Any, number: int) -> None:
        places, width = self._side_by_side(heights.index.to_numpy(float), number)
        self.axes.bar(places, heights, width, color=f"C{number}", label=trace.name)

    def _side_by_side(self, places: np.ndarray, number: int) -> tuple[np.ndarray, float]:
        """Where one of the traces stands within each category, and how wide it is."""
        width = 0.8 / len(self.traces)
        return places + width * (number + 0.5) - 0.4, width

    def _boxes(self, trace: Any, number: int) -> None:
        across, up = self._columns(trace)
        names = [trace.name or " "] * len(up) if across is None else across
        groups = pd.Series(np.array(up, float)).groupby(self._places(names, self.axes.xaxis))
        samples = {place: values.dropna().to_numpy() for place, values in groups}
        places, width = self._side_by_side(np.array(list(samples)), number)
        values = list(samples.values())
        if trace.type == "box":
            self.axes.boxplot(values, positions=places, widths=width, manage_ticks=False)
        else:
            self.axes.violinplot(values, positions=places, widths=width)

    def _pie(self, trace: Any, _: int) -> None:
        sizes = pd.Series(np.ones(len(trace.labels)) if trace.values is None else trace.values)
        if trace.labels is not None:
            sizes = sizes.groupby(np.asarray(trace.labels)).sum()
        self.axes.pie(sizes, labels=None if trace.labels is None else [*map(str, sizes.index)])

    def _heat_map(self, trace: Any, _: int) -> None:
        self.axes.imshow(np.array(trace.z, float), aspect="auto")
        for axis, names in (self.axes.xaxis, trace.x), (self.axes.yaxis, trace.y):
            if names is not None:
                axis.set_ticks(range(len(names)), [*map(str, names)])

    def _cells(self, trace: Any, _: int) -> None:
        xy = pd.DataFrame({"x": trace.x, "y": trace.y}, dtype=float).dropna()
        self.axes.hist2d(xy.x, xy.y, bins=BINS)


def _lies_down(trace: Any) -> bool:
    if trace.type not in ("bar", "histogram", "box", "violin"):
        return False
    if trace.orientation:
        return trace.orientation == "h"
    return trace.x is None if trace.type == "histogram" else trace.y is None
