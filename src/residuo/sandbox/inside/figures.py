"""Capturing every figure that a notebook draws: its data for checks, its picture for feedback."""

import weakref
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import cbook
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...protocol.projections import Panel
from .panels import MAX_TICK_LABEL, MAX_TICKS, project
from .pictures import picture

MAX_FIGURES = 60  # in one cell
MAX_NUMBERS = 900_000  # in one cell
MAX_SAMPLES = 100  # in one cell
MAX_SAMPLE_SIZE = 20_000  # of all the samples of one cell together
MAX_STYLED = 10_000  # cells of a table
MAX_PICTURES = 24  # in one notebook
MAX_CELL_PICTURES = 8

Hook = tuple[Any, str, Any]  # an object, the name of one of its attributes, and its stand-in


class Figures:
    """Records what the running cell draws.

    Like Jupyter, it shows and closes figures at `plt.show()` and at the end of each cell.
    """

    def __init__(self) -> None:
        self.fresh: list[Figure] = []  # kept alive, since one that was saved and closed counts
        self.shown: weakref.WeakKeyDictionary[Figure, None] = weakref.WeakKeyDictionary()
        self.begin(recording=False, pictures=0)

    def begin(self, recording: bool, pictures: int) -> None:
        """Starts on a new cell, of which it keeps at most so many pictures."""
        self.recording = recording
        self.pictures = min(pictures, MAX_CELL_PICTURES)
        self.images: list[str] = []
        self.panels: list[Panel] = []
        self.samples: list[np.ndarray] = []
        self.count = 0
        self.cut = False  # some pictures were left out
        self.lost = False  # some data was left out, or could not be read

    def adopt(self, figure: Figure) -> None:
        """Takes note of a figure that has just been made."""
        self.count += 1
        if not self.recording:
            return
        if self.count <= MAX_FIGURES:
            self.fresh.append(figure)
        else:
            self.lost = True

    def show(self) -> None:
        """Captures the new figures, and the earlier ones that were drawn on again."""
        changed = [figure for figure in self.shown if figure.stale and self.recording]
        for figure in changed + self.fresh:
            self.capture(figure)
            self.shown[figure] = None
        self.fresh.clear()
        plt.close("all")

    def capture(self, figure: Figure) -> None:
        if not figure.axes:
            return
        for axes in figure.axes:
            if axes.get_label() != "<colorbar>":
                self._read(axes)
        if len(self.images) < self.pictures:
            self.images.append(picture(figure))
        elif self.pictures:
            self.cut = True
        figure.stale = False

    def _read(self, axes: Axes) -> None:
        try:
            panel = project(axes)
        except Exception:  # whatever the cause, a person must then look at the plot
            self.lost = True
            return
        may_summarise = panel.bars or panel.lines or panel.shapes
        self._keep(replace(panel, samples=tuple(self.samples)) if may_summarise else panel)

    def _keep(self, panel: Panel) -> None:
        """Past the limit the largest go, since a dense plot is seldom the one asked for."""
        if panel.arrays:
            self.panels.append(panel)
        while sum(each.size for each in self.panels) > MAX_NUMBERS:
            self.panels.remove(max(self.panels, key=lambda each: each.size))
            self.lost = True

    def note_sample(self, values: Any) -> None:
        """Keeps the values behind a histogram or a box, which the drawing no longer shows."""
        if not self.recording or len(self.samples) >= MAX_SAMPLES:
            return
        room = MAX_SAMPLE_SIZE - sum(map(len, self.samples))
        with suppress(Exception):  # they are no numbers; the bars or boxes are read all the same
            if 0 < np.size(values) <= room:
                self.samples.append(np.array(values, float).reshape(-1, 1))

    def styled(self, styler: Any, printer: Any, _: bool) -> None:
        """IPython's way to show a styled table as text."""
        printer.text(repr(styler.data))
        self.note_styled(styler)

    def note_styled(self, styler: Any) -> None:
        """A table whose cells are coloured is a heat map."""
        table = styler.data
        if not self.recording or table.size >= MAX_STYLED or "background" not in styler.to_html():
            return
        numbers = table.select_dtypes("number")
        rows, columns = _as_ticks(numbers.index), _as_ticks(numbers.columns)
        heat_map = Panel(
            points=(),
            lines=(),
            bars=(),
            shapes=(),
            grids=(numbers.to_numpy(float, na_value=np.nan),),
            title="",
            xlabel="",
            ylabel="",
            xticks=columns,
            yticks=rows,
            row_names=rows,
            column_names=columns,
        )
        self._keep(heat_map)


def _as_ticks(labels: Any) -> tuple[str, ...]:
    return tuple(str(label)[:MAX_TICK_LABEL] for label in labels[:MAX_TICKS])


def hooks(figures: Figures) -> list[Hook]:
    """The stand-ins through which it sees every figure. They replace public names only."""
    create, clear = Figure.__init__, Figure.clear

    def create_and_adopt(figure: Figure, *args: Any, **kwargs: Any) -> None:
        create(figure, *args, **kwargs)
        figures.adopt(figure)

    def capture_and_clear(figure: Figure, *args: Any, **kwargs: Any) -> None:
        if figure in figures.fresh:
            figures.capture(figure)
        clear(figure, *args, **kwargs)

    return [
        (Figure, "__init__", create_and_adopt),
        (Figure, "clear", capture_and_clear),
        (Figure, "show", lambda *_: None),
        (plt, "show", lambda *_, **__: figures.show()),  # a function: pyplot sets attributes on it
        *sampling(figures),
    ]


def sampling(figures: Figures) -> list[Hook]:
    """Stand-ins for the functions with which every plotting library bins and boxes values."""
    histogram, boxplot_stats = np.histogram, cbook.boxplot_stats

    @wraps(histogram)
    def note_and_bin(a: Any, *args: Any, **kwargs: Any) -> Any:
        figures.note_sample(a)
        return histogram(a, *args, **kwargs)

    @wraps(boxplot_stats)
    def box_and_note(X: Any, *args: Any, **kwargs: Any) -> Any:
        summaries = boxplot_stats(X, *args, **kwargs)
        for values in _values_of_each_box(X, boxes=len(summaries)):
            figures.note_sample(values)
        return summaries

    return [(np, "histogram", note_and_bin), (cbook, "boxplot_stats", box_and_note)]


def _values_of_each_box(data: Any, boxes: int) -> list[Any]:
    """Matplotlib draws a box for each column of a table, or for each item of a list of lists."""
    if boxes == 1:
        return [data]
    if getattr(data, "ndim", None) == 2:
        return list(np.asarray(data).T)
    return list(data)
