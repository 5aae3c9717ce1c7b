"""A figure as a PNG for the feedback. No verdict depends on it."""

import base64
import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axis import XAxis, YAxis
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

DPI, MAX_PIXELS, MARGIN = 72, 1000, 6
TICK_PARTS = "tick1line", "tick2line", "gridline", "label1", "label2"


def picture(figure: Figure) -> str:
    """In base64."""
    with ExitStack() as stack:
        every = (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis))
        plain = [axis for axis in every if type(axis) in (XAxis, YAxis)]
        for axis in plain:
            stack.enter_context(_with_light_ticks(axis))
        if layout := figure.get_layout_engine():
            layout.execute(figure)
        for axis in plain:
            stack.enter_context(_measured_once(axis))
        # With a layout engine, even an idle one, it is drawn twice.
        stack.enter_context(_replaced(figure, _layout_engine=None))
        pixels = cropped(figure)
    Image.fromarray(pixels).convert("RGB").save(png := io.BytesIO(), "png", compress_level=2)
    return base64.b64encode(png.getvalue()).decode()


def cropped(figure: Figure) -> np.ndarray:
    """Drawn once with a wide margin: `bbox_inches="tight"` would draw it twice."""
    width, height = figure.get_size_inches()
    dpi = min(DPI, MAX_PIXELS / max(width, height))
    frame, canvas = Bbox([[-1.2, -1.2], [width + 1.6, height + 0.6]]), Pixels()
    figure.savefig(canvas, format="raw", dpi=dpi, bbox_inches=frame, transparent=False)  # type: ignore[arg-type]
    pixels = canvas.pixels.view(np.uint32)[..., 0]
    inked = pixels != pixels[0, 0]
    rows, columns = (np.flatnonzero(inked.any(axis)) if inked.any() else [0] for axis in (1, 0))
    top, left = max(rows[0] - MARGIN, 0), max(columns[0] - MARGIN, 0)
    return canvas.pixels[top : rows[-1] + MARGIN + 1, left : columns[-1] + MARGIN + 1]


class Pixels(io.RawIOBase):
    """A file that keeps the canvas's own buffer, of which every copy would cost a millisecond."""

    def write(self, buffer: Any) -> int:
        self.pixels = np.asarray(buffer)
        return self.pixels.nbytes


@contextmanager
def _with_light_ticks(axis: Any) -> Iterator[None]:
    """Building ticks is a quarter of drawing. These share the first one's styles, and then go."""
    ticks = list(axis.majorTicks)

    def major_ticks(numticks: int | None = None) -> list[Any]:
        wanted = len(axis.get_majorticklocs()) if numticks is None else numticks
        while len(ticks) < wanted:
            ticks.append(tick := _twin(ticks[0]))
            vars(tick).update({part: _twin(getattr(tick, part)) for part in TICK_PARTS})
        return ticks[:wanted]

    with _replaced(axis, majorTicks=ticks, get_major_ticks=major_ticks):
        yield


@contextmanager
def _measured_once(axis: Any) -> Iterator[None]:
    """Matplotlib places and measures the ticks anew for the title, each label and each spine."""
    measure, place = axis._get_ticklabel_bboxes, axis._update_label_position
    known: list[Any] = []

    def boxes(ticks: list[Any], *renderer: Any) -> Any:
        if not known:
            is_bare = not axis.label.get_text() and not axis.major.formatter.get_offset()
            # A title must clear the labels on the far side.
            needed = [tick for tick in ticks if not is_bare or tick.label2.get_visible()]
            known.append(measure(needed, *renderer))
        return known[0]

    with _replaced(
        axis,
        _update_ticks=cache(axis._update_ticks),
        _get_ticklabel_bboxes=boxes,
        _update_label_position=cache(place) if axis.label.get_text() else lambda _: None,
    ):
        yield


@contextmanager
def _replaced(owner: Any, **attributes: Any) -> Iterator[None]:
    own = vars(owner)
    before = {name: own[name] for name in attributes if name in own}
    own.update(attributes)
    try:
        yield
    finally:
        for name in attributes:
            del own[name]
        own.update(before)


def _twin(artist: Any) -> Any:
    """`copy.copy` would go the long way, as for a pickle."""
    twin = object.__new__(type(artist))
    twin.__dict__ = vars(artist).copy()
    return twin
