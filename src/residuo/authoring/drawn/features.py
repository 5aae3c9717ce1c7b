"""The things that a solution's plot may show, and how each is recognised in another plot."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...compare.drawn import same_points
from ...protocol.projections import Panel
from . import plotted
from .distributions import share_binned
from .grids import NamedGrid, distinct_cells, is_mislabelled, named_grids
from .plotted import finite, point_sets, sorted_values, traces
from .rows import NEARLY_ALL, is_part
from .series import NEAR, Placing, from_left_to_right, is_scaled, placings, same_series
from .spreads import X, Y, box_spread, is_binned_in, is_box_of, is_same_sample, name_at
from .units import POWERS, TELLING

CAPPED_BAR = 8  # points: the two ends of each of three pieces, and two gaps
LONGEST_ROW = 60  # of evenly spaced points that are taken for a series


class Feature(ABC):
    """One thing that the solution's plot shows. Guide lines, bands and styles are none."""

    kind: ClassVar[str]

    @abstractmethod
    def is_in(self, panel: Panel) -> bool: ...

    def fault_in(self, panel: Panel) -> str | None:
        """Of a panel that lacks it: the key of a message, if the panel shows what went wrong."""
        return None


@dataclass(frozen=True, eq=False)
class Series(Feature):
    """Values along the horizontal axis, which a line, points, bars or an area may show."""

    kind = "line"
    xy: np.ndarray
    reference: Panel

    def is_in(self, panel: Panel) -> bool:
        return any(same_series(xy, self.xy, self._is_numbered(panel)) for xy in traces(panel))

    def placings_in(self, panel: Panel) -> Iterator[Placing]:
        for xy in traces(panel):
            yield from placings(xy, self.xy, self._is_numbered(panel))

    def _is_numbered(self, panel: Panel) -> bool:
        return not self.reference.xticks and not panel.xticks

    def fault_in(self, panel: Panel) -> str | None:
        wanted = from_left_to_right(self.xy)[:, 1]
        for xy in traces(panel):
            values = from_left_to_right(xy)[:, 1]
            if is_scaled(values, wanted):
                return "plot-other-x"
            if len(values) > 2 and is_scaled(np.sort(values), np.sort(wanted)):
                return "plot-order"
            if fault := fault_of_rows(values, wanted):
                return fault
        return None


@dataclass(frozen=True, eq=False)
class Points(Feature):
    """A scatter, in any units."""

    kind = "points"
    xy: np.ndarray
    reference: Panel

    def is_in(self, panel: Panel) -> bool:
        if _has_parts(panel, self.xy, [self.xy]):
            return True
        series = self.as_series()
        return series is not None and series.is_in(panel)

    def as_series(self) -> Series | None:
        """A few points in a row are a series, which a line or bars show too."""
        steps = np.diff(self.xy[:, 0])
        is_a_row = len(self.xy) <= LONGEST_ROW and np.ptp(steps) < 1e-9 and steps.all()
        return Series(self.xy, self.reference) if is_a_row else None

    def fault_in(self, panel: Panel) -> str | None:
        drawn = sorted(clouds(panel), key=len, reverse=True)
        for xy in drawn:
            if fault := fault_of_rows(xy, self.xy) or self._fault_of_axes(xy):
                return fault
        return "plot-other-points" if drawn else None

    def _fault_of_axes(self, xy: np.ndarray) -> str | None:
        same_x = is_scaled(np.sort(xy[:, 0]), np.sort(self.xy[:, 0]))
        same_y = is_scaled(np.sort(xy[:, 1]), np.sort(self.xy[:, 1]))
        if same_x and same_y:
            return "plot-paired"
        if same_x:
            return "plot-other-y"
        return "plot-other-x" if same_y else None


@dataclass(frozen=True, eq=False)
class Groups(Feature):
    """The parts of a scatter that colours or markers tell apart."""

    kind = "groups"
    xy: np.ndarray
    groups: Sequence[np.ndarray]

    def is_in(self, panel: Panel) -> bool:
        return _has_parts(panel, self.xy, self.groups)


def clouds(panel: Panel) -> list[np.ndarray]:
    """The sets of points that are more than a marker or two, and all those together."""
    sets = [xy for xy in map(finite, panel.points) if len(xy) > 2]
    if len(sets) > 1:  # one scatter may be drawn as several coloured groups
        sets.append(np.vstack(sets))
    return sets


def _has_parts(panel: Panel, whole: np.ndarray, parts: Sequence[np.ndarray]) -> bool:
    """Whether each part is a set of points, in the units in which the panel shows the whole."""
    sets = list(point_sets(panel))
    for candidate in (*sets, *clouds(panel)[-1:]):
        if len(candidate) != len(whole):
            continue
        spread = np.ptp(candidate, axis=0)
        scale = np.divide(np.ptp(whole, axis=0), spread, out=np.ones(2), where=spread > 0)
        shift = whole.min(axis=0) - scale * candidate.min(axis=0)
        centre_gap = np.abs(scale * candidate.mean(axis=0) + shift - whole.mean(axis=0))
        if (centre_gap > NEAR * np.ptp(whole, axis=0) + 1e-9).any():  # which is quick to see
            continue
        converted = [scale * xy + shift for xy in (candidate, *sets)]
        if all(any(same_points(xy, *part.T) for xy in converted) for part in parts):
            return True
    return False


def fault_of_rows(drawn: np.ndarray, wanted: np.ndarray) -> str | None:
    """The key of a message, if either has only some of the other's rows."""
    if is_part(drawn, wanted):
        return "plot-some-rows"
    return "plot-more-rows" if is_part(wanted, drawn) else None


@dataclass(frozen=True, eq=False)
class ManyLines(Feature):
    """Lines that make one drawing, such as a dendrogram. It is known by how high each reaches."""

    kind = "line"
    reference: Panel

    def is_in(self, panel: Panel) -> bool:
        return is_scaled(self._tops(panel), self._tops(self.reference))

    @staticmethod
    def _tops(panel: Panel) -> np.ndarray:
        return np.sort([xy[:, 1].max() for xy in data_lines(panel)])


def data_lines(panel: Panel) -> list[np.ndarray]:
    """The lines that are not guides: level, upright or the diagonal."""
    lines = [finite(xy) for xy in panel.lines if not _is_error_bar(xy)]
    lines = [xy for xy in lines if len(xy) > 1]
    slanted = [xy for xy in lines if np.ptp(xy, axis=0).all()]
    return [xy for xy in slanted if not np.allclose(xy[:, 0], xy[:, 1])]


def _is_error_bar(xy: np.ndarray) -> bool:
    """Seaborn draws one with its caps as a single line, in level and upright pieces."""
    steps = finite(np.diff(xy, axis=0))
    return len(xy) == CAPPED_BAR and len(steps) == 3 and not steps.all(axis=1).any()


@dataclass(frozen=True, eq=False)
class Bars(Feature):
    """Bars in any order, upright or lying down, each under its own name."""

    kind = "bars"
    reference: Panel

    def is_in(self, panel: Panel) -> bool:
        return self._has_lengths(panel) and not self._is_mislabelled(panel)

    def fault_in(self, panel: Panel) -> str | None:
        if self._has_lengths(panel):
            return "plot-mislabelled"
        drawn, wanted = _lengths(panel), _lengths(self.reference)
        if not len(drawn):
            return None
        if is_part(drawn, wanted):
            return "plot-some-bars"
        return "plot-other-bars"

    def _has_lengths(self, panel: Panel) -> bool:
        candidates = [_lengths(panel)]
        if not panel.bars:  # points or stems may stand in for bars
            candidates += [np.sort(v[v != 0]) for xy in traces(panel) for v in xy.T]
        return any(is_scaled(lengths, _lengths(self.reference)) for lengths in candidates)

    def _is_mislabelled(self, panel: Panel) -> bool:
        drawn, wanted = _lengths_by_name(panel), _lengths_by_name(self.reference)
        names = [name for name in wanted if name in drawn]
        # Some numbers may be shared by chance, where ticks count positions or mark a scale.
        if drawn.keys() != wanted.keys():
            names = [name for name in names if any(map(str.isalpha, name))]
        # Where the ticks are off the middle of their groups, we cannot tell which bars they name.
        if not names or any(len(drawn[name]) != len(wanted[name]) for name in names):
            return False
        mine, theirs = (np.concatenate([each[n] for n in names]) for each in (drawn, wanted))
        every_length = _lengths(self.reference)
        unit = np.abs(every_length).max() / np.abs(_lengths(panel)).max()
        slack = 3 * NEAR * np.abs(every_length).max()
        return bool(np.abs(unit * mine - theirs).max() > slack)


def _lengths(panel: Panel) -> np.ndarray:
    return np.sort([bar.length for bar in plotted.bars(panel)])


def _lengths_by_name(panel: Panel) -> dict[str, list[float]]:
    lies_down = plotted.bars_lie_down(panel)
    lengths = defaultdict(list)
    for bar in plotted.bars(panel):
        if name := plotted.category_at(panel, bar.place, lies_down):
            lengths[name].append(bar.length)
    return {name: sorted(each) for name, each in lengths.items()}


@dataclass(frozen=True, eq=False)
class Histogram(Feature):
    """A sample in any bins, split by colours or not."""

    kind = "histogram"
    values: np.ndarray  # sorted
    reference: Panel

    def is_in(self, panel: Panel) -> bool:
        if not panel.samples:  # its bars were counted by other means
            return self._is_counted_in(panel)
        return any(
            is_same_sample(_pooled(samples), self.values, panel, self.reference)
            and is_binned_in(panel, samples)
            and not self._is_cut_short(panel, _pooled(samples))
            for samples in _sample_choices(panel)
        )

    def _is_counted_in(self, panel: Panel) -> bool:
        """In the solution's bins, in others, or with a bar for each distinct value."""
        if not panel.bars:
            return False
        if self.reference.bars and Bars(self.reference).is_in(panel):
            return True
        _, counts = np.unique(self.values, return_counts=True)
        if is_scaled(_lengths(panel), np.sort(counts)):
            return True
        return share_binned(panel, self.values) > NEARLY_ALL

    def _is_cut_short(self, panel: Panel, sample: np.ndarray) -> bool:
        """Whether the range of its bins leaves out many values that the solution's take in."""
        wanted = NEARLY_ALL * share_binned(self.reference, self.values)
        return 0 < share_binned(panel, sample) < wanted

    def fault_in(self, panel: Panel) -> str | None:
        binned = [each for each in _sample_choices(panel) if is_binned_in(panel, each)]
        if not binned:
            return None
        largest = max(map(_pooled, binned), key=len)
        if is_scaled(largest, self.values) and self._is_cut_short(panel, largest):
            return "plot-some-rows"
        return fault_of_rows(largest, self.values) or "plot-other-histogram"


def _sample_choices(panel: Panel) -> list[Sequence[np.ndarray]]:
    """Each sample alone, and then all of them as the colours of one."""
    choices: list[Sequence[np.ndarray]] = [[sample] for sample in panel.samples]
    if len(panel.samples) > 1:
        choices.append(panel.samples)
    return choices


def _pooled(samples: Sequence[np.ndarray]) -> np.ndarray:
    return sorted_values(np.concatenate(samples))


@dataclass(frozen=True, eq=False)
class OneBox(Feature):
    """One box of a box plot, known by its quartiles, and not under another one's name."""

    kind = "box"
    box: plotted.Box
    reference: Panel

    def is_in(self, panel: Panel) -> bool:
        boxes = list(plotted.boxes(self.reference))
        own_name = _name_of(self.box, self.reference)
        others = {_name_of(box, self.reference) for box in boxes} - {own_name, ""}
        return any(_name_of(box, panel) not in others for box in self._equals_in(panel))

    def fault_in(self, panel: Panel) -> str | None:
        if self._equals_in(panel):
            return "plot-mislabelled"
        drawn = [sorted_values(sample) for sample in panel.samples]
        boxed = [
            values for values in drawn if any(is_box_of(values, b) for b in plotted.boxes(panel))
        ]
        for wanted in map(sorted_values, self.reference.samples):
            if is_box_of(wanted, self.box) and any(is_part(values, wanted) for values in boxed):
                return "plot-some-rows"
        return None

    def _equals_in(self, panel: Panel) -> list[plotted.Box]:
        boxes = [
            box for box in plotted.boxes(panel) if is_scaled(box.quartiles, self.box.quartiles)
        ]
        return [box for box in boxes if not self._has_other_ends(box, panel)]

    def _has_other_ends(self, box: plotted.Box, panel: Panel) -> bool:
        """Whether its sample lacks an outlier of the solution's, or has one more."""
        drawn, wanted = box_spread(box, panel), box_spread(self.box, self.reference)
        if not drawn or not wanted:
            return False
        return not is_scaled(drawn.values[[0, -1]], wanted.values[[0, -1]])


def _name_of(box: plotted.Box, panel: Panel) -> str:
    return name_at(panel, box.place, axis=X if box.lies_down else Y)


@dataclass(frozen=True, eq=False)
class Grid(Feature):
    """A heat map. It may be reordered, turned or half masked, as long as its ticks go along."""

    kind = "grid"
    grid: NamedGrid

    def is_in(self, panel: Panel) -> bool:
        equals = self._equals_in(panel)
        return any(not is_mislabelled(grid, self.grid, slack) for grid, slack in equals)

    def fault_in(self, panel: Panel) -> str | None:
        if any(self._equals_in(panel)):
            return "plot-mislabelled"
        return "plot-other-grid" if panel.grids else None

    def _equals_in(self, panel: Panel) -> Iterator[tuple[NamedGrid, float]]:
        """Each grid with the same values, in the same units, and how nearly they are the same."""
        wanted = distinct_cells(self.grid.values)
        drawn = named_grids(panel)
        from_percentages = [grid._replace(values=grid.values / 100) for grid in drawn]
        for grid in drawn + from_percentages:
            cells = distinct_cells(grid.values)
            if len(wanted) < 2 and _count_ones(grid.values) != _count_ones(self.grid.values):
                continue  # as in a map of the gaps in a table, which has no other values
            if is_scaled(cells, wanted):
                errors = [np.abs(power * cells - wanted).max() for power in POWERS]
                values = POWERS[np.argmin(errors)] * grid.values
                yield grid._replace(values=values), NEAR * np.abs(wanted).max() + min(errors)
            elif decimals := _rounding_between(cells, wanted):
                yield grid, 1.01 * 10.0**-decimals


def _count_ones(values: np.ndarray) -> int:
    """Those of a correlation matrix do not count, since a mask may hide them."""
    is_square = values.shape[0] == values.shape[1]
    return 0 if is_square else int(np.isclose(values, 1).sum())


def _rounding_between(cells: np.ndarray, wanted: np.ndarray) -> int | None:
    """The decimals at which they are the same, if enough values are left to tell tables apart."""
    fewest_by_decimals = {3: 2, 2: 3}
    if np.allclose(cells, cells.round(1)):
        fewest_by_decimals[1] = TELLING
    for decimals, fewest in fewest_by_decimals.items():
        rounded = distinct_cells(wanted.round(decimals))
        if len(rounded) >= fewest and np.array_equal(
            distinct_cells(cells.round(decimals)), rounded
        ):
            return decimals
    return None


@dataclass(frozen=True, eq=False)
class Shapes(Feature):
    """Outlines of a kind that we do not know, told by each one's share of the area and height."""

    kind = "shapes"
    reference: Panel

    def is_in(self, panel: Panel) -> bool:
        drawn, wanted = outlines(panel), outlines(self.reference)
        if len(drawn) != len(wanted):
            return False
        same_shares = np.allclose(_shares_of_area(drawn), _shares_of_area(wanted), atol=0.01)
        height, wanted_height = (np.ptp(np.vstack(each)[:, 1]) for each in (drawn, wanted))
        return same_shares and bool(np.isclose(height, wanted_height, rtol=0.25))


def outlines(panel: Panel) -> list[np.ndarray]:
    return [xy for xy in map(finite, panel.shapes) if len(xy)]


def _shares_of_area(shapes: Sequence[np.ndarray]) -> np.ndarray:
    coordinates = [outline.T for outline in shapes]
    areas = np.array([abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) for x, y in coordinates])
    return np.sort(areas / (areas.sum() or 1))
