"""Capturing every figure that a notebook draws: its data for checks, its picture for feedback."""

import base64
import io
import weakref
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import collections, patches, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image, ImageChops

from ...compare.projections import Panel

MAX_FIGURES = 60  # in one cell
MAX_NUMBERS = 900_000  # in one cell
MAX_ARRAYS = 20_000  # in one cell
MAX_PICTURES = 24  # in one notebook
MAX_CELL_PICTURES = 8
DPI, MAX_PIXELS = 72, 1000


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
        self.count = self.numbers = self.arrays = 0
        self.cut = False

    def adopt(self, figure: Figure) -> None:
        if self.recording and self.count < MAX_FIGURES:
            self.fresh.append(figure)
        self.cut |= self.count >= MAX_FIGURES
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
                self._keep(project(axes))
        if len(self.images) < self.pictures:
            with suppress(Exception):  # a label whose TeX is broken does not undo the plot
                self.images.append(_picture(figure))
        elif self.pictures:
            self.cut = True
        figure.stale = False

    def _keep(self, panel: Panel) -> None:
        arrays = panel.points + panel.lines + panel.bars + panel.shapes + panel.grids
        numbers = sum(array.size for array in arrays)
        if self.numbers + numbers > MAX_NUMBERS or self.arrays + len(arrays) > MAX_ARRAYS:
            self.cut = True
        elif arrays:
            self.numbers += numbers
            self.arrays += len(arrays) + 20  # what the panel itself costs on the wire
            self.panels.append(panel)


@cache
def figures() -> Figures:
    made = Figures()
    create, clear = Figure.__init__, Figure.clear

    def created(figure: Figure, *args: Any, **kwargs: Any) -> None:
        create(figure, *args, **kwargs)
        made.adopt(figure)

    def cleared(figure: Figure, *args: Any, **kwargs: Any) -> None:
        if figure in made.fresh:
            made.capture(figure)
        clear(figure, *args, **kwargs)

    for name, method in ("__init__", created), ("clear", cleared), ("show", lambda *_: None):
        setattr(Figure, name, method)
    plt.show = lambda *_, **__: made.show()  # a function, since pyplot sets attributes on it
    return made


def _picture(figure: Figure) -> str:
    """Drawn once with a wide margin and cropped: `bbox_inches="tight"` would draw it twice."""
    width, height = figure.get_size_inches()
    dpi = min(DPI, MAX_PIXELS / max(width, height))
    frame, png = Bbox([[-1.2, -1.2], [width + 1.6, height + 0.6]]), io.BytesIO()
    if layout := figure.get_layout_engine():
        layout.execute(figure)
    with patch.object(figure, "_layout_engine", None):  # with one, even idle, it is drawn twice
        figure.savefig(png, format="tiff", dpi=dpi, bbox_inches=frame, transparent=False)
    image = Image.open(png).convert("RGB")
    paper = Image.new("RGB", image.size, image.getpixel((0, 0)))
    left, top, right, bottom = ImageChops.difference(image, paper).getbbox() or (6, 6, 7, 7)
    box = (
        max(left - 6, 0),
        max(top - 6, 0),
        min(right + 6, image.width),
        min(bottom + 6, image.height),
    )
    png = io.BytesIO()
    image.crop(box).save(png, "png", compress_level=2)
    return base64.b64encode(png.getvalue()).decode()


def project(axes: Axes) -> Panel:
    points, lines, shapes = [], [], []
    grids: list[Any] = []
    for line in axes.lines:
        xy = line.get_xydata()
        if line.get_transform() is not axes.transData:  # axline and axhline span the view
            axes.autoscale_view()
            xy = (line.get_transform() + axes.transData.inverted()).transform(xy)
        if line.get_marker() not in ("None", "none", "", " ", None):
            points.append(xy)
        if line.get_linestyle() != "None":
            lines.append(xy)
    for group in axes.collections:
        if isinstance(group, collections.PathCollection):
            points.append(group.get_offsets())
        elif isinstance(group, collections.LineCollection):
            lines += [segment for segment in group.get_segments() if np.ndim(segment) == 2]
        elif isinstance(group, collections.QuadMesh | collections.PolyQuadMesh):
            rows, columns, _ = np.shape(group.get_coordinates())
            values: Any = np.ma.asarray(group.get_array())
            fits = values.size == (rows - 1) * (columns - 1)
            grids.append(values.reshape(rows - 1, columns - 1) if fits else values)
        else:
            shapes += [path.vertices for path in group.get_paths()]
    grids += [image.get_array() for image in axes.images]
    for shape in axes.patches:
        if not isinstance(shape, patches.Rectangle):
            shapes.append(shape.get_patch_transform().transform(shape.get_path().vertices))
    bars = [
        [(bar.get_x(), bar.get_y(), bar.get_width(), bar.get_height()) for bar in container]
        for container in axes.containers
        if isinstance(container, BarContainer)
    ]
    if axes.get_label() == "<colorbar>":
        lines, grids = [], []
    texts = axes.get_title(), axes.get_xlabel(), axes.get_ylabel()
    return Panel(
        _floats(points), _floats(lines), _floats(bars), _floats(shapes), _floats(grids),
        texts[0][:200], texts[1][:200], texts[2][:200], _ticks(axes.xaxis), _ticks(axes.yaxis),
    )  # fmt: skip


def _floats(arrays: Iterable[Any]) -> tuple[np.ndarray, ...]:
    filled: Iterable[np.ndarray] = (
        np.ma.filled(np.ma.asarray(array, dtype=float), np.nan) for array in arrays
    )
    return tuple(np.array(array) for array in filled if array.ndim == 2 and array.size)


def _ticks(axis: Axis) -> tuple[str, ...]:
    formatter = axis.get_major_formatter()
    if isinstance(formatter, ticker.ScalarFormatter | ticker.LogFormatter | ticker.NullFormatter):
        return ()
    return tuple(
        str(text)[:80] for text in formatter.format_ticks(list(axis.get_majorticklocs()))[:200]
    )
