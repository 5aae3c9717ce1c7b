"""What one matplotlib Axes shows, as plain data."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from matplotlib import collections, patches, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.container import BarContainer

from ...protocol.projections import Panel

MAX_COLOURS = 12  # more than these are a scale, and not groups


def project(axes: Axes) -> Panel:
    points, lines, shapes, groups = [], [], [], list[Any]()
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
            groups += _by_colour(group)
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
    texts = axes.get_title(), _label(axes, "x"), _label(axes, "y")
    return Panel(
        _floats(points), _floats(lines), _floats(bars), _floats(shapes), _floats(grids),
        texts[0][:200], texts[1][:200], texts[2][:200], _ticks(axes.xaxis), _ticks(axes.yaxis),
        _floats(groups), xscale=axes.get_xscale(), yscale=axes.get_yscale(),
    )  # fmt: skip


def _by_colour(scatter: collections.PathCollection) -> Iterator[Any]:
    points, shades = np.asarray(scatter.get_offsets()), scatter.get_array()
    colours = np.asarray(scatter.get_facecolor() if shades is None else shades)
    if len(colours) == len(points) > 1:
        kinds, kind = np.unique(colours, axis=0, return_inverse=True)
        if 1 < len(kinds) <= MAX_COLOURS:
            yield from (points[kind.ravel() == number] for number in range(len(kinds)))


def _label(axes: Axes, axis: str) -> str:
    """Its own, that of an Axes with which it shares the axis, or the whole figure's."""
    sharing = getattr(axes, f"get_shared_{axis}_axes")().get_siblings(axes)
    labels = [getattr(each, f"get_{axis}label")() for each in (axes, *sharing)]
    labels.append(getattr(axes.figure, f"get_sup{axis}label")())
    return next((label for label in labels if label.strip()), "")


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
