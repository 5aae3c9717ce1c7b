"""What one matplotlib Axes shows, as plain data."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import collections, patches, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.container import BarContainer
from matplotlib.lines import Line2D

from ...protocol.projections import Panel
from .legends import colour_of, means_by_name, names_by_colour

MAX_COLOURS = 12  # more than these are a scale, and not groups
MAX_TICKS = 200
MAX_LABEL = 200  # characters
MAX_TICK_LABEL = 80
NO_MARKER = ("None", "none", "", " ", None)
MESHES = (collections.QuadMesh, collections.PolyQuadMesh)
NUMBER_FORMATTERS = (ticker.ScalarFormatter, ticker.LogFormatter, ticker.NullFormatter)


class _Ticks(NamedTuple):
    labels: tuple[str, ...] = ()
    places: tuple[float, ...] = ()


class _Grid(NamedTuple):
    values: np.ndarray
    column_edges: np.ndarray
    row_edges: np.ndarray


def project(axes: Axes) -> Panel:
    """Reads the data of every artist, whichever library made it."""
    curves = [(line, _in_data_coordinates(line, axes)) for line in axes.lines]
    markers = [xy for line, xy in curves if line.get_marker() not in NO_MARKER]
    lines = [xy for line, xy in curves if line.get_linestyle() != "None"]
    scatters = [each for each in axes.collections if isinstance(each, collections.PathCollection)]
    grids = list(_grids(axes))
    xticks, yticks = _ticks(axes.xaxis), _ticks(axes.yaxis)
    wedges = _wedges(axes)
    legend = means_by_name(axes)
    return Panel(
        points=_as_floats([*markers, *(scatter.get_offsets() for scatter in scatters)]),
        groups=_as_floats(group for scatter in scatters for group in _by_colour(scatter)),
        lines=_as_floats([*lines, *_segments(axes)]),
        bars=_as_floats(_bars(axes)),
        shapes=_as_floats(_outlines(axes)),
        grids=_as_floats(grid.values for grid in grids),
        title=axes.get_title()[:MAX_LABEL],
        xlabel=_label(axes, "x"),
        ylabel=_label(axes, "y"),
        xticks=xticks.labels,
        yticks=yticks.labels,
        xplaces=xticks.places,
        yplaces=yticks.places,
        xscale=axes.get_xscale(),
        yscale=axes.get_yscale(),
        row_names=_names_between(grids[0].row_edges, yticks) if grids else (),
        column_names=_names_between(grids[0].column_edges, xticks) if grids else (),
        slices=tuple(float(abs(wedge.theta2 - wedge.theta1)) / 360 for wedge in wedges),
        slice_names=_slice_names(wedges, axes),
        legend=tuple(legend),
        legend_means=tuple(legend.values()),
    )


def _wedges(axes: Axes) -> list[patches.Wedge]:
    return [patch for patch in axes.patches if isinstance(patch, patches.Wedge)][:MAX_TICKS]


def _slice_names(wedges: Sequence[patches.Wedge], axes: Axes) -> tuple[str, ...]:
    """The legend names those that have no label beside them."""
    in_legend = names_by_colour(axes) if wedges else {}
    beside = {text.get_text() for text in axes.texts}
    names = []
    for wedge in wedges:
        label = str(wedge.get_label())
        names.append(label if label and label in beside else in_legend.get(colour_of(wedge), ""))
    return tuple(name[:MAX_TICK_LABEL] for name in names)


def _in_data_coordinates(line: Line2D, axes: Axes) -> Any:
    if line.get_transform() is axes.transData:
        return line.get_xydata()
    axes.autoscale_view()  # axline and axhline span the view
    return (line.get_transform() + axes.transData.inverted()).transform(line.get_xydata())


def _by_colour(scatter: collections.PathCollection) -> list[np.ndarray]:
    points = np.asarray(scatter.get_offsets())
    shades = scatter.get_array()
    colours = np.asarray(scatter.get_facecolor() if shades is None else shades)
    if len(points) < 2 or len(colours) != len(points):
        return []
    distinct, colour_of = np.unique(colours, axis=0, return_inverse=True)
    if not 1 < len(distinct) <= MAX_COLOURS:
        return []
    return [points[colour_of.ravel() == colour] for colour in range(len(distinct))]


def _segments(axes: Axes) -> Iterator[Any]:
    for collection in axes.collections:
        if isinstance(collection, collections.LineCollection):
            yield from collection.get_segments()


def _bars(axes: Axes) -> Iterator[Any]:
    for bars in axes.containers:
        if isinstance(bars, BarContainer):
            yield [(bar.get_x(), bar.get_y(), bar.get_width(), bar.get_height()) for bar in bars]


def _outlines(axes: Axes) -> Iterator[Any]:
    read_otherwise = (collections.PathCollection, collections.LineCollection, *MESHES)
    for collection in axes.collections:
        if not isinstance(collection, read_otherwise):
            yield from (path.vertices for path in collection.get_paths())
    for patch in axes.patches:
        if not isinstance(patch, patches.Rectangle):
            yield patch.get_patch_transform().transform(patch.get_path().vertices)


def _grids(axes: Axes) -> Iterator[_Grid]:
    for mesh in axes.collections:
        if isinstance(mesh, MESHES):
            corners = np.asarray(mesh.get_coordinates())
            rows, columns = corners.shape[0] - 1, corners.shape[1] - 1
            values: Any = np.ma.asarray(mesh.get_array())
            if values.size == rows * columns:
                values = values.reshape(rows, columns)
            if values.ndim == 2:
                yield _Grid(values, column_edges=corners[0, :, 0], row_edges=corners[:, 0, 1])
    for image in axes.images:
        values = np.ma.asarray(image.get_array())
        if values.ndim == 2:  # a photograph has a third axis, of colours
            left, right, bottom, top = image.get_extent()
            first, last = (top, bottom) if image.origin == "upper" else (bottom, top)
            yield _Grid(
                values,
                column_edges=np.linspace(left, right, values.shape[1] + 1),
                row_edges=np.linspace(first, last, values.shape[0] + 1),
            )


def _names_between(edges: np.ndarray, ticks: _Ticks) -> tuple[str, ...]:
    """The tick beside each row or column. One that stands on an edge names neither side."""
    if not ticks.labels or len(edges) > MAX_TICKS + 1:
        return ()
    names = []
    for centre, width in zip((edges[:-1] + edges[1:]) / 2, np.abs(np.diff(edges)), strict=True):
        distances = np.abs(np.array(ticks.places) - centre)
        is_beside = distances.min() < 0.4 * width
        names.append(ticks.labels[distances.argmin()] if is_beside else "")
    return tuple(names)


def _label(axes: Axes, axis: str) -> str:
    """Its own, that of an Axes with which it shares the axis, or the whole figure's."""
    sharing = getattr(axes, f"get_shared_{axis}_axes")().get_siblings(axes)
    labels = [getattr(each, f"get_{axis}label")() for each in (axes, *sharing)]
    labels.append(getattr(axes.figure, f"get_sup{axis}label")())
    return next((label[:MAX_LABEL] for label in labels if label.strip()), "")


def _ticks(axis: Axis) -> _Ticks:
    """Only those whose labels are not simply the axis' numbers."""
    formatter = axis.get_major_formatter()
    if isinstance(formatter, NUMBER_FORMATTERS):
        return _Ticks()
    places = list(axis.get_majorticklocs())
    labels = formatter.format_ticks(places)
    return _Ticks(
        labels=tuple(str(label)[:MAX_TICK_LABEL] for label in labels[:MAX_TICKS]),
        places=tuple(float(place) for place in places[:MAX_TICKS]),
    )


def _as_floats(arrays: Iterable[Any]) -> tuple[np.ndarray, ...]:
    """Copies of those that hold anything, with NaN where they are masked."""
    filled: list[np.ndarray] = [
        np.ma.filled(np.ma.asarray(array, dtype=float), np.nan) for array in arrays
    ]
    return tuple(np.array(array) for array in filled if array.ndim == 2 and array.size)
