"""Capturing every figure that a notebook draws: its data for checks, its picture for feedback."""

import logging
import sys
import weakref
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...protocol.projections import Panel
from .panels import MAX_TICK_LABEL, MAX_TICKS, project
from .pictures import picture
from .plotly_charts import UNREAD, PlotlyFinder
from .samples import Hook, Samples, sampling

MAX_FIGURES = 60  # in one cell
MAX_NUMBERS = 900_000  # in one cell
MAX_STYLED = 10_000  # cells of a table
MAX_PICTURES = 24  # in one notebook
MAX_CELL_PICTURES = 8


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
        self.samples = Samples(recording)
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
        self.lost |= figure.get_label() == UNREAD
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
            logging.getLogger("residuo").debug("A panel could not be read.", exc_info=True)
            self.lost = True
            return
        has_photograph = len(axes.images) > len(panel.grids)
        self.lost |= axes.name == "3d" or has_photograph or self.samples.lost
        self._keep(self.samples.added_to(panel, axes))

    def _keep(self, panel: Panel) -> None:
        """Past the limit the largest go, since a dense plot is seldom the one asked for."""
        if panel.arrays:
            self.panels.append(panel)
        while sum(each.size for each in self.panels) > MAX_NUMBERS:
            self.panels.remove(max(self.panels, key=lambda each: each.size))
            self.lost = True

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
        (sys, "meta_path", [PlotlyFinder, *sys.meta_path]),
        *sampling(lambda: figures.samples),
    ]
