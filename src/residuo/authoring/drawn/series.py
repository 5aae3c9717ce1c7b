"""Whether two drawn series are the same data: point by point, or as one curve."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .units import POWERS, stretched

NEAR = 0.002  # of the range of the values
NEAR_CURVE = 0.006
NEAR_PLACE = 0.05  # of the horizontal range, since months and working days are not evenly spaced
OVERLAP = 0.6  # of a curve's range, for another drawing of it
SHORT = 8  # points; a longer series may have one more or less at an end
FEWEST_ON_A_CURVE = 40  # points
MOST_TURNS = 11  # of a smooth curve


class Placing(NamedTuple):
    """Where the points of one series stand horizontally, in two plots of it."""

    drawn: np.ndarray
    wanted: np.ndarray


def is_scaled(drawn: np.ndarray, wanted: np.ndarray) -> bool:
    """Whether they are the same values, perhaps as percentages or in thousands."""
    if drawn.shape != wanted.shape or not wanted.size:
        return False
    slack = NEAR * (np.ptp(wanted) or np.abs(wanted).max())
    powers = POWERS[np.abs(POWERS * drawn[-1] - wanted[-1]) <= slack]
    return any(np.abs(power * drawn - wanted).max() <= slack for power in powers)


def from_left_to_right(xy: np.ndarray) -> np.ndarray:
    return xy[np.lexsort((xy[:, 1], xy[:, 0]))]


def same_series(drawn: np.ndarray, wanted: np.ndarray, numbered: bool) -> bool:
    """`numbered` says that the horizontal axis has plain numbers in both, and no dates or names."""
    if len(drawn) < 2 or not np.ptp(drawn[:, 0]):
        return False
    if any(placings(drawn, wanted, numbered)):
        return True
    drawn, wanted = from_left_to_right(drawn), from_left_to_right(wanted)
    return _same_curve(drawn, wanted) or _same_path(drawn, wanted)


def placings(drawn: np.ndarray, wanted: np.ndarray, numbered: bool) -> Iterator[Placing]:
    """Each way in which the two have the same values, point by point."""
    if len(drawn) < 2 or not np.ptp(drawn[:, 0]):
        return
    drawn, wanted = from_left_to_right(drawn), from_left_to_right(wanted)
    # Positions may be counted from 0 or from 1, and each library has its own numbers for dates.
    counts_positions = np.array_equal(wanted[:, 0], np.arange(len(wanted)))
    for mine, theirs in _equally_long(drawn, wanted):
        if not is_scaled(mine[:, 1], theirs[:, 1]):
            continue
        x, wanted_x = mine[:, 0], theirs[:, 0]
        if numbered and not counts_positions:
            same_places = is_scaled(x, wanted_x)
        else:
            gap = np.abs(stretched(x, wanted_x) - wanted_x).max()
            weekend = 0 if numbered else 2 * np.median(np.diff(wanted_x))
            same_places = gap < max(NEAR_PLACE * np.ptp(wanted_x), weekend)
        if same_places:
            yield Placing(drawn=x, wanted=wanted_x)


def _equally_long(drawn: np.ndarray, wanted: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """One may have a point more at an end, such as lag 0, or the last one before a forecast."""
    spare = len(drawn) - len(wanted)
    if spare == 0:
        return [(drawn, wanted)]
    if abs(spare) > 1 or min(len(drawn), len(wanted)) <= SHORT:
        return []
    if spare > 0:
        return [(drawn[:-1], wanted), (drawn[1:], wanted)]
    return [(drawn, wanted[:-1]), (drawn, wanted[1:])]


def is_shifted(one: Placing, other: Placing) -> bool:
    """Whether two series of one panel stand a step or more from where they should, side by side.

    The longer one serves as the ruler on which the other's places are read.
    """
    ruler, measured = sorted((one, other), key=lambda each: len(each.wanted), reverse=True)
    unit = np.ptp(ruler.wanted) / np.ptp(ruler.drawn)
    nearest = measured.drawn.clip(ruler.drawn[0], ruler.drawn[-1])
    beyond = unit * (measured.drawn - nearest)
    read = np.interp(nearest, ruler.drawn, ruler.wanted) + beyond

    steps = [np.diff(np.unique(each.wanted)) for each in (ruler, measured)]
    # Past the ruler's end there may be a weekend, or any other gap that the series have.
    typical = np.max if beyond.all() else np.median
    fine, coarse = sorted(float(typical(each)) for each in steps)
    # Bars stand side by side within a step. A month's mean may stand at its start or at its end.
    allowed = 0.9 * coarse if coarse < 1.5 * fine else 1.5 * coarse
    allowed += NEAR_PLACE * np.abs(beyond).min()
    return bool(np.abs(read - measured.wanted).min() > allowed)


def _same_curve(drawn: np.ndarray, wanted: np.ndarray) -> bool:
    """Of a smooth function, computed at other points or over another range."""
    (x, y), (wanted_x, wanted_y) = drawn.T, wanted.T
    low, high = max(x[0], wanted_x[0]), min(x[-1], wanted_x[-1])
    if high - low < OVERLAP * np.ptp(wanted_x):
        return False
    chord = np.interp(wanted_x, wanted_x[[0, -1]], wanted_y[[0, -1]])
    if not np.allclose(chord, wanted_y):
        turns = np.count_nonzero(np.diff(np.sign(np.diff(wanted_y).round(12))))
        is_smooth = turns <= MOST_TURNS and len(wanted) >= FEWEST_ON_A_CURVE
        if not is_smooth or _are_other_rows(x, wanted_x):
            return False
    places = np.concatenate([x, wanted_x]).clip(low, high)
    gap = np.interp(places, x, y) - np.interp(places, wanted_x, wanted_y)
    return bool(np.abs(gap).max() < NEAR_CURVE * np.ptp(wanted_y))


def _are_other_rows(x: np.ndarray, wanted_x: np.ndarray) -> bool:
    """Whole numbers, such as years, days or epochs, are rows of data: their range is not free."""
    both = np.concatenate([x, wanted_x])
    ends_apart = np.abs(x[[0, -1]] - wanted_x[[0, -1]]).sum()
    return bool((both == both.round()).all() and ends_apart > NEAR_PLACE * np.ptp(wanted_x))


def _same_path(drawn: np.ndarray, wanted: np.ndarray) -> bool:
    """With more or fewer points along the same segments, as a ROC curve may have."""
    ranges = np.ptp(wanted, axis=0)
    if not ranges.all():
        return False
    return bool(np.abs(_walked(drawn / ranges) - _walked(wanted / ranges)).max() < NEAR)


def _walked(xy: np.ndarray) -> np.ndarray:
    """Evenly spaced points along the path."""
    distance = np.r_[0, np.hypot(*np.diff(xy, axis=0).T).cumsum()]
    stops = np.linspace(0, distance[-1], 200)
    return np.array([np.interp(stops, distance, coordinate) for coordinate in xy.T])
