"""Which data each entry of a legend names. As for a reader, only the colours tell."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex
from matplotlib.container import BarContainer
from matplotlib.lines import Line2D

MAX_ENTRIES = 24
MAX_NAME = 80  # characters


def names_by_colour(axes: Axes) -> dict[str, str]:
    """The text of each entry whose colour no other entry has."""
    legend = axes.get_legend() or next(iter(axes.figure.legends), None)
    if legend is None or len(legend.texts) > MAX_ENTRIES:
        return {}
    names = defaultdict(list)
    for handle, text in zip(legend.legend_handles, legend.texts, strict=False):
        if colour := colour_of(handle):
            names[colour].append(text.get_text()[:MAX_NAME])
    return {colour: texts[0] for colour, texts in names.items() if len(texts) == 1}


def colour_of(artist: Any) -> str:
    """Without its transparency. It is empty unless the artist has one colour."""
    if isinstance(artist, Line2D):
        has_line = artist.get_linestyle() != "None"
        return to_hex(artist.get_color() if has_line else artist.get_markerfacecolor())
    if not hasattr(artist, "get_facecolor"):
        return ""
    colours = np.reshape(artist.get_facecolor(), (-1, 4))
    return to_hex(colours[0]) if len(colours) == 1 else ""


def means_by_name(axes: Axes) -> dict[str, float]:
    """The mean height of what each entry names, which is enough to tell series apart."""
    names = names_by_colour(axes)
    if not names:
        return {}
    heights: dict[str, list[float]] = defaultdict(list)
    for colour, values in _heights(axes):
        if colour in names:
            heights[names[colour]] += [value for value in values if np.isfinite(value)]
    return {name: float(np.mean(values)) for name, values in heights.items() if values}


def _heights(axes: Axes) -> Iterator[tuple[str, Any]]:
    for line in axes.lines:
        yield colour_of(line), np.asarray(line.get_xydata())[:, 1]
    for bars in axes.containers:
        if isinstance(bars, BarContainer) and len(bars) and bars.datavalues is not None:
            yield colour_of(bars[0]), np.asarray(bars.datavalues, float)
    for scatter in axes.collections:
        if isinstance(scatter, PathCollection):
            yield from _heights_of_points(scatter)


def _heights_of_points(scatter: PathCollection) -> Iterator[tuple[str, Any]]:
    heights = np.asarray(scatter.get_offsets())[:, 1]
    colours, which = np.unique(np.asarray(scatter.get_facecolor()), axis=0, return_inverse=True)
    if len(colours) == 1:
        yield colour_of(scatter), heights
    elif len(which) == len(heights) and len(colours) <= MAX_ENTRIES:
        for place, colour in enumerate(colours):
            yield to_hex(colour), heights[which.ravel() == place]
