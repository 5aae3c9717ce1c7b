"""Capturing every figure that a notebook draws: its data for checks, its picture for feedback."""

import weakref
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import cbook
from matplotlib.figure import Figure

from ...protocol.projections import Panel
from .panels import project
from .pictures import picture

MAX_FIGURES = 60  # in one cell
MAX_NUMBERS = 900_000  # in one cell
MAX_SAMPLES, MAX_SAMPLE_SIZE = 100, 20_000  # in one cell
MAX_STYLED = 10_000  # cells of a table
MAX_PICTURES = 24  # in one notebook
MAX_CELL_PICTURES = 8


class Figures:
    """Like Jupyter, it shows and closes figures at `plt.show()` and at the end of each cell."""

    def __init__(self) -> None:
        self.fresh: list[Figure] = []  # kept alive, since one that was saved and closed counts
        self.shown: weakref.WeakKeyDictionary[Figure, None] = weakref.WeakKeyDictionary()
        self.begin(recording=False, pictures=0)

    def begin(self, recording: bool, pictures: int) -> None:
        self.recording, self.pictures = recording, min(pictures, MAX_CELL_PICTURES)
        self.images: list[str] = []
        self.panels: list[Panel] = []
        self.samples: list[np.ndarray] = []
        self.count = 0
        self.cut = self.lost = False  # some pictures were left out; some data was

    def adopt(self, figure: Figure) -> None:
        if self.recording and self.count < MAX_FIGURES:
            self.fresh.append(figure)
        self.lost |= self.recording and self.count >= MAX_FIGURES
        self.count += 1

    def show(self) -> None:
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
            with suppress(Exception):  # a colour bar, or an artist that holds no numbers
                panel = project(axes)
                summarises = panel.bars or panel.lines or panel.shapes
                self.keep(replace(panel, samples=tuple(self.samples)) if summarises else panel)
        if len(self.images) < self.pictures:
            with suppress(Exception):  # a label whose TeX is broken does not undo the plot
                self.images.append(picture(figure))
        elif self.pictures:
            self.cut = True
        figure.stale = False

    def keep(self, panel: Panel) -> None:
        """Past the limit the largest go, since a dense plot is seldom the one asked for."""
        if panel.arrays:
            self.panels.append(panel)
        while sum(each.size for each in self.panels) > MAX_NUMBERS:
            self.panels.remove(max(self.panels, key=lambda each: each.size))
            self.lost = True

    def note_sample(self, values: Any) -> None:
        """A histogram or a box no longer shows the values from which it was computed."""
        if self.recording and len(self.samples) < MAX_SAMPLES:
            with suppress(Exception):
                if 0 < np.size(values) <= MAX_SAMPLE_SIZE - sum(map(len, self.samples)):
                    self.samples.append(np.array(values, float).reshape(-1, 1))

    def styled(self, styler: Any, printer: Any, _: bool) -> None:
        printer.text(repr(styler.data))
        self.note_styled(styler)

    def note_styled(self, styler: Any) -> None:
        """A table whose cells are coloured is a heat map."""
        table = styler.data
        if self.recording and table.size < MAX_STYLED and "background" in styler.to_html():
            grid = table.select_dtypes("number").to_numpy(float, na_value=np.nan)
            ticks = (tuple(map(str, labels))[:200] for labels in (table.columns, table.index))
            self.keep(Panel((), (), (), (), (grid,), "", "", "", *ticks))  # type: ignore[arg-type]


def hooks(made: Figures) -> list[tuple[Any, str, Any]]:
    """What must stand in for which attribute, for it to see the figures."""
    create, clear = Figure.__init__, Figure.clear

    def created(figure: Figure, *args: Any, **kwargs: Any) -> None:
        create(figure, *args, **kwargs)
        made.adopt(figure)

    def cleared(figure: Figure, *args: Any, **kwargs: Any) -> None:
        if figure in made.fresh:
            made.capture(figure)
        clear(figure, *args, **kwargs)

    return [
        (Figure, "__init__", created),
        (Figure, "clear", cleared),
        (Figure, "show", lambda *_: None),
        (plt, "show", lambda *_, **__: made.show()),  # a function: pyplot sets attributes on it
        *sampling(made),
    ]


def sampling(made: Figures) -> list[tuple[Any, str, Any]]:
    """Stand-ins for the functions with which every plotting library bins and boxes values."""
    histogram, boxes = np.histogram, cbook.boxplot_stats

    @wraps(histogram)
    def binned(a: Any, *args: Any, **kwargs: Any) -> Any:
        made.note_sample(a)
        return histogram(a, *args, **kwargs)

    @wraps(boxes)
    def boxed(X: Any, *args: Any, **kwargs: Any) -> Any:
        for values in cbook._reshape_2D(X, "X"):  # type: ignore[attr-defined]
            made.note_sample(values)
        return boxes(X, *args, **kwargs)

    return [(np, "histogram", binned), (cbook, "boxplot_stats", boxed)]
