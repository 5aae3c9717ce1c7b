"""The series that a panel shows, whichever artists hold them, and whether they can be read."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from ...compare.labels import plain
from ...protocol.projections import Panel

LEGIBLE = 0.04  # of an axis' range


def finite(xy: np.ndarray) -> np.ndarray:
    return xy[np.isfinite(xy).all(axis=1)]


def point_sets(panel: Panel) -> Iterator[np.ndarray]:
    """Each set of points, each colour of one, and all of them together."""
    pooled = [np.vstack(panel.points)] if panel.points[1:] else []
    for xy in map(finite, (*panel.points[:200], *panel.groups, *pooled)):
        yield xy
        # Numbers that were taken for categories stand at 0, 1, 2 and so on.
        for axis, ticks in enumerate((panel.xticks, panel.yticks)):
            with suppress(ValueError, IndexError):
                levels, named = np.array(ticks, float), xy.copy()
                named[:, axis] = levels[np.abs(xy[:, axis]).round().astype(int)]
                yield named


def traces(panel: Panel, factors: Sequence[float] = (1,)) -> Iterator[np.ndarray]:
    """Each series as an (n, 2) array: points, lines, the tops of bars and the edges of areas.

    Each axis is also divided by each of `factors`, so `(1, 100)` reads percentages as shares.
    """
    found = [*point_sets(panel), *panel.lines]
    if len(pieces := [line for line in panel.lines if len(line) == 2]) > 4:
        found += [np.vstack(pieces), np.array([end for _, end in pieces])]  # a curve; stems
    for x, y, width, height in (bars.T for bars in panel.bars):
        found += [np.c_[x + width / 2, y + height], np.c_[x + width, y + height / 2]]
    found += [np.unique(xy[xy[:, 1] > xy[:, 1].min()], axis=0) for xy in panel.shapes]
    for xy, across, up in product(map(finite, found), factors, factors):
        if len(xy):
            yield xy / [across, up]


def boxes(panel: Panel) -> Iterator[np.ndarray]:
    """Five-number summaries. Matplotlib draws two whiskers, then their caps and the median."""
    for way in (1, -1):
        segments = [line[:, ::way] for line in panel.lines if len(line) == 2]
        for position, (lower, upper) in enumerate(pairwise(segments)):
            (x, q1), (_, low) = lower
            (_, q3), (_, high) = upper
            if not ((lower[:, 0] == x) & (upper[:, 0] == x)).all():
                continue
            for (_, median), (_, level) in segments[position + 2 : position + 5]:
                if median == level and low <= q1 <= median <= q3 <= high:
                    yield np.array([low, q1, median, q3, high])


def turned(panel: Panel) -> Panel:
    points, lines, groups = (
        tuple(xy[:, ::-1] for xy in sets) for sets in (panel.points, panel.lines, panel.groups)
    )
    return replace(panel, points=points, lines=lines, groups=groups, xticks=panel.yticks)


def is_legible(panel: Panel, xy: np.ndarray) -> bool:
    """Whether the points spread on both axes, and are not squashed by other things on them."""
    everything = finite(np.vstack([xy, *panel.points, *(b[:, :2] + b[:, 2:] for b in panel.bars)]))
    linear = [scale == "linear" for scale in (panel.xscale, panel.yscale)]
    return bool((np.ptp(xy, axis=0) >= LEGIBLE * np.ptp(everything, axis=0))[linear].all())


def is_labelled(panel: Panel) -> bool:
    """Names in the ticks are a label too, and one axis says enough of a distribution."""
    axes = (panel.xlabel, panel.xticks), (panel.ylabel, panel.yticks)
    named = [bool(label.strip()) or any(map(_is_name, ticks)) for label, ticks in axes]
    summarises = bool(panel.samples and not panel.points) or any(map(len, boxes(panel)))
    return all(named) or (any(named) and summarises)


def has_crossed_labels(panel: Panel, references: Sequence[Panel]) -> bool:
    """Whether each axis has words of some reference's other one, and none of any one's own."""
    x, y = _words(panel.xlabel), _words(panel.ylabel)
    labels = [(_words(each.xlabel), _words(each.ylabel)) for each in references]
    telling = [(across - up, up - across) for across, up in labels]
    crossed = any(x & up and y & across for across, up in telling)
    return crossed and not any(x & across or y & up for across, up in telling)


def _words(label: str) -> set[str]:
    return {plain(word).removesuffix("s") for word in re.findall(r"[^\W\d_]{2,}", label)}


def _is_name(tick: str) -> bool:
    return sum(map(str.isalpha, tick)) > 2 and "$" not in tick
