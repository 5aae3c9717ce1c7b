"""What stands in an answer key for a result that is drawn at random."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Spread:
    """The values that a random result may take. This kind itself rules out none."""

    example: object  # what one run of the solution gave


@dataclass(frozen=True, eq=False)
class Estimate(Spread):
    """One number or a few, each of which varies about a centre of its own."""

    centre: np.ndarray  # flat
    slack: np.ndarray


@dataclass(frozen=True, eq=False)
class Predictions(Spread):
    """Many values, which taken together are near those of the example, place by place."""

    slack: float  # of the mean gap


@dataclass(frozen=True, eq=False)
class Collection(Spread):
    """Values or rows of which a student may have another number than the example has."""

    fewest: int
    most: int


@dataclass(frozen=True, eq=False)
class Draws(Collection):
    """Many independent values from one distribution, such as a bootstrap's replicates."""

    pool: np.ndarray  # evenly spaced among the sorted values of all the runs
    slack: float  # what the pool's own error adds to the gap between two distributions


@dataclass(frozen=True, eq=False)
class Sample(Collection):
    """Some of the rows of a table."""

    rows: np.ndarray  # a hash of each row of that table, in its order
    repeats: bool  # a row may be drawn more than once
