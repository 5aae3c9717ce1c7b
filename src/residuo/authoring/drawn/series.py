"""Whether two drawn series are the same data: point by point, or as one curve."""

import numpy as np

from .units import POWERS, stretched

NEAR = 0.002  # of the range of the values
NEAR_CURVE = 0.006
OVERLAP = 0.6  # of a curve's range, for another drawing of it


def is_scaled(drawn: np.ndarray, wanted: np.ndarray) -> bool:
    """Whether they are the same values, perhaps as percentages or in thousands."""
    if drawn.shape != wanted.shape or not wanted.size:
        return False
    slack = NEAR * (np.ptp(wanted) or np.abs(wanted).max())
    near = POWERS[np.abs(POWERS * drawn[-1] - wanted[-1]) <= slack]
    return any(np.abs(power * drawn - wanted).max() <= slack for power in near)


def same_series(drawn: np.ndarray, wanted: np.ndarray, placed: bool) -> bool:
    """`placed` says that the horizontal axis has plain numbers in both."""
    drawn, wanted = (xy[np.lexsort(xy.T[::-1])] for xy in (drawn, wanted))
    if len(drawn) < 2 or not np.ptp(drawn[:, 0]):
        return False
    placed = placed and not np.array_equal(wanted[:, 0], np.arange(len(wanted)))
    # One may have a point more at an end, such as lag 0, or the last one before a forecast.
    longer, shorter = sorted((drawn, wanted), key=len, reverse=True)
    spare = len(longer) - len(shorter)
    for start in range(spare + 1) if spare <= (len(shorter) > 8) else ():
        cut = longer[start : start + len(shorter)]
        mine, theirs = (cut, shorter) if longer is drawn else (shorter, cut)
        if _same_points(mine, theirs, placed):
            return True
    return _same_curve(drawn, wanted) or _same_path(drawn, wanted)


def _same_points(drawn: np.ndarray, wanted: np.ndarray, placed: bool) -> bool:
    (x, y), (across, up) = drawn.T, wanted.T
    if placed:
        return is_scaled(y, up) and is_scaled(x, across)
    return is_scaled(y, up) and np.abs(stretched(x, across) - across).max() < 0.05 * np.ptp(across)


def _same_curve(drawn: np.ndarray, wanted: np.ndarray) -> bool:
    """Of a smooth function, computed at other points or over another range."""
    (x, y), (across, up) = drawn.T, wanted.T
    low, high = max(x[0], across[0]), min(x[-1], across[-1])
    is_smooth = np.abs(np.diff(np.sign(np.diff(up).round(12)))).astype(bool).sum() < 12
    is_straight = np.allclose(np.interp(across, across[[0, -1]], up[[0, -1]]), up)
    if high - low < OVERLAP * np.ptp(across) or not (is_straight or (is_smooth and len(up) >= 40)):
        return False
    places = np.r_[x, across].clip(low, high)
    gap = np.interp(places, x, y) - np.interp(places, across, up)
    return bool(np.abs(gap).max() < NEAR_CURVE * np.ptp(up))


def _same_path(drawn: np.ndarray, wanted: np.ndarray) -> bool:
    """With more or fewer points along the same segments, as a ROC curve may have."""

    def walked(xy: np.ndarray) -> np.ndarray:
        xy = xy / np.ptp(wanted, axis=0)
        way = np.r_[0, np.hypot(*np.diff(xy, axis=0).T).cumsum()]
        return np.array([np.interp(np.linspace(0, way[-1], 200), way, each) for each in xy.T])

    return bool(
        np.ptp(wanted, axis=0).all() and np.abs(walked(drawn) - walked(wanted)).max() < NEAR
    )
