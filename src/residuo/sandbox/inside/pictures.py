"""A figure as a PNG for the feedback. No verdict depends on it."""

import base64
import io
import textwrap
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axis import XAxis, YAxis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image, ImageDraw

DPI = 72
MAX_PIXELS = 1000  # along the longer side
MARGIN = 6  # pixels
TICK_PARTS = "tick1line", "tick2line", "gridline", "label1", "label2"


def picture(figure: Figure) -> str:
    """The figure as a PNG in base64, drawn in the quickest way that works.

    One that cannot be drawn at all gives a picture of its error, which is what Jupyter shows too.
    """
    for draw in (_drawn_quickly, _drawn_plainly, _drawn_without_formulas):
        try:
            image = draw(figure)
            break
        except Exception as error:
            failure = f"{type(error).__name__}: {error}"
    else:
        image = _written_out(failure)
    png = io.BytesIO()
    image.convert("RGB").save(png, "png", compress_level=2)
    return base64.b64encode(png.getvalue()).decode()


def draw_text_unhinted() -> None:
    """Fitting letters to the pixels takes a fifth of the time of a picture, and hardly shows."""
    matplotlib.rcParams["text.hinting"] = "no_hinting"


def _drawn_quickly(figure: Figure) -> Image.Image:
    """With shortcuts through private parts of matplotlib, which any release may change."""
    every_axis = [axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)]
    ordinary = [axis for axis in every_axis if type(axis) in (XAxis, YAxis)]
    with ExitStack() as stack:
        for axis in ordinary:
            stack.enter_context(_with_light_ticks(axis))
        if layout := figure.get_layout_engine():
            layout.execute(figure)
        for axis in ordinary:
            stack.enter_context(_measured_once(axis))
        # With a layout engine, even an idle one, it is drawn twice.
        stack.enter_context(_replaced(figure, _layout_engine=None))
        return Image.fromarray(cropped(figure))


def _drawn_plainly(figure: Figure) -> Image.Image:
    """With nothing but matplotlib's public interface."""
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=_dpi(figure), bbox_inches="tight", transparent=False)
    return Image.open(png)


def _drawn_without_formulas(figure: Figure) -> Image.Image:
    """A label whose TeX is broken is shown as it was typed."""
    for text in figure.findobj(Text):
        text.set_parse_math(False)
        text.set_usetex(False)
    return _drawn_plainly(figure)


def _written_out(failure: str) -> Image.Image:
    image = Image.new("RGB", (560, 80), "white")
    lines = textwrap.fill(failure.encode("ascii", "replace").decode(), 90, max_lines=4)
    ImageDraw.Draw(image).multiline_text((MARGIN, MARGIN), lines, fill="black")
    return image


def _dpi(figure: Figure) -> float:
    return min(DPI, MAX_PIXELS / max(figure.get_size_inches()))


def cropped(figure: Figure) -> np.ndarray:
    """The figure's pixels, without the blank around them.

    It is drawn once with a wide margin, since `bbox_inches="tight"` would draw it twice.
    """
    width, height = figure.get_size_inches()
    frame = Bbox([[-1.2, -1.2], [width + 1.6, height + 0.6]])
    canvas: Any = Pixels()
    figure.savefig(canvas, format="raw", dpi=_dpi(figure), bbox_inches=frame, transparent=False)
    colours = canvas.pixels.view(np.uint32)[..., 0]
    inked = colours != colours[0, 0]
    return canvas.pixels[_span(inked.any(axis=1)), _span(inked.any(axis=0))]


def _span(inked: np.ndarray) -> slice:
    """From the first inked row or column to the last, with a margin."""
    places = np.flatnonzero(inked) if inked.any() else [0]
    return slice(max(places[0] - MARGIN, 0), places[-1] + MARGIN + 1)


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
    measure = axis._get_ticklabel_bboxes
    place_label = axis._update_label_position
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
        _update_label_position=cache(place_label) if axis.label.get_text() else lambda _: None,
    ):
        yield


@contextmanager
def _replaced(owner: Any, **attributes: Any) -> Iterator[None]:
    """Gives one object these attributes for a while."""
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
    """A shallow copy. `copy.copy` would go the long way, as for a pickle."""
    twin = object.__new__(type(artist))
    twin.__dict__ = vars(artist).copy()
    return twin
