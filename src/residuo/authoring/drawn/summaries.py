"""Features that several kinds of plot can show: a distribution, pairs of values, and shares."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...compare.labels import plain
from ...protocol.projections import Panel
from . import plotted
from .distributions import is_rounded
from .features import Feature, Points, fault_of_rows
from .freedoms import Freedom
from .series import NEAR
from .spreads import Spread, is_same_sample, spreads

SAME_SLICE = 0.01  # of a pie, which no reader could see
SAME_SHARE = 0.003  # where one of the two plots has bars
MAY_BE_SPLIT = Freedom.HISTOGRAM, Freedom.DENSITY  # by colours, and still show the whole


@dataclass(frozen=True, eq=False)
class Distribution(Feature):
    """A sample in one of these kinds of plot, and not under another sample's name."""

    kind = "distribution"
    spread: Spread
    reference: Panel
    kinds: Collection[str]

    def is_in(self, panel: Panel) -> bool:
        equals = self._equals_in(panel)
        if not any(each.name for each in equals):
            return bool(equals)
        others = {each.name for each in spreads(self.reference)} - {self.spread.name, ""}
        return any(each.name not in others for each in equals)

    def fault_in(self, panel: Panel) -> str | None:
        if self._equals_in(panel):
            return "plot-mislabelled"
        faults = (fault_of_rows(each.values, self.spread.values) for each in self._drawn(panel))
        return next(filter(None, faults), None)

    def _equals_in(self, panel: Panel) -> list[Spread]:
        return [each for each in self._drawn(panel) if self._has_its_values(each, panel)]

    def _has_its_values(self, drawn: Spread, panel: Panel) -> bool:
        if Freedom.QUANTILES in (drawn.kind, self.spread.kind):  # which may be standardised
            return is_rounded(drawn.values, self.spread.values, share=NEAR)
        return is_same_sample(drawn.values, self.spread.values, panel, self.reference)

    def _drawn(self, panel: Panel) -> list[Spread]:
        drawn = [each for each in spreads(panel) if each.kind in self.kinds]
        for kind in MAY_BE_SPLIT:
            colours = [each for each in drawn if each.kind is kind]
            if len(colours) > 1:
                whole = np.sort(np.concatenate([each.values for each in colours]))
                drawn.append(colours[0]._replace(values=whole))
        return drawn


@dataclass(frozen=True, eq=False)
class Pairs(Feature):
    """Pairs of values in one of these kinds of plot: as points, in cells or as contours."""

    kind = "points"
    xy: np.ndarray
    reference: Panel
    kinds: Collection[str]

    def is_in(self, panel: Panel) -> bool:
        return Points(self.xy, self.reference).is_in(self._as_scatter(panel))

    def fault_in(self, panel: Panel) -> str | None:
        return Points(self.xy, self.reference).fault_in(self._as_scatter(panel))

    def _as_scatter(self, panel: Panel) -> Panel:
        by_kind = {
            Freedom.SCATTER: panel.points,
            Freedom.CELLS: panel.counted_pairs,
            Freedom.CONTOURS: panel.smoothed_pairs,
        }
        points = tuple(xy for kind, sets in by_kind.items() if kind in self.kinds for xy in sets)
        return replace(panel, points=points)


class Parts(NamedTuple):
    """The slices of a pie, or bars that could be such slices."""

    kind: Freedom
    sizes: np.ndarray
    names: list[str]

    @property
    def shares(self) -> np.ndarray:
        return self.sizes / self.sizes.sum()

    @property
    def are_shares(self) -> bool:
        return bool(np.isclose(self.sizes.sum(), [1, 100], rtol=0.01).any())

    def shares_by_name(self) -> dict[str, float]:
        named = zip(self.names, self.shares, strict=True)
        return {name: share for name, share in named if name and self.names.count(name) == 1}


def parts_of(panel: Panel) -> Parts | None:
    """None unless it has a pie, or bars that all point the same way."""
    slices = zip(panel.slices, panel.slice_names, strict=True)
    kind, named = Freedom.PIE, [(size, plain(name)) for size, name in slices if size > 0]
    if not named:
        lies_down = plotted.bars_lie_down(panel)
        kind = Freedom.BARS
        for bar in plotted.bars(panel):
            named.append((bar.length, plotted.category_at(panel, bar.place, lies_down)))
    sizes = np.array([size for size, _ in named])
    if not len(sizes) or (sizes < 0).any() or not np.isfinite(sizes.sum()):
        return None
    return Parts(kind, sizes, names=[name for _, name in named])


@dataclass(frozen=True, eq=False)
class Shares(Feature):
    """The parts of a whole in one of these kinds of plot, each under its own name."""

    kind = "shares"
    parts: Parts
    kinds: Collection[str]

    def is_in(self, panel: Panel) -> bool:
        drawn = self._equal_in(panel)
        return drawn is not None and not self._is_mislabelled(drawn)

    def fault_in(self, panel: Panel) -> str | None:
        return "plot-mislabelled-slices" if self._equal_in(panel) else None

    def _equal_in(self, panel: Panel) -> Parts | None:
        drawn, wanted = parts_of(panel), self.parts
        if not drawn or drawn.kind not in self.kinds or len(drawn.sizes) != len(wanted.sizes):
            return None
        if not drawn.are_shares and not wanted.are_shares:  # they are other amounts
            return None
        gap = np.abs(np.sort(drawn.shares) - np.sort(wanted.shares)).max()
        return drawn if gap <= self._slack(drawn) else None

    def _slack(self, drawn: Parts) -> float:
        return SAME_SLICE if drawn.kind is self.parts.kind is Freedom.PIE else SAME_SHARE

    def _is_mislabelled(self, drawn: Parts) -> bool:
        mine, theirs = drawn.shares_by_name(), self.parts.shares_by_name()
        names = mine.keys() & theirs.keys()
        if mine.keys() != theirs.keys():  # numbers may then be shared by chance
            names = {name for name in names if any(map(str.isalpha, name))}
        return any(abs(mine[name] - theirs[name]) > self._slack(drawn) for name in names)
