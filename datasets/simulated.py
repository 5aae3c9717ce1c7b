"""The tutorial's simulated data, from its seeds. `RandomState` streams never change."""

import numpy as np
import pandas as pd

TRUE_COEFFICIENTS = (5, 10, 3, -2, -1, 4)


def five_heights() -> tuple[np.ndarray, np.ndarray]:
    return np.arange(150, 191, 10), np.arange(50, 91, 10)


def height_and_weight() -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.RandomState(0)
    height = rng.normal(170, 10, 100)
    return height, 50 + 0.05 * height + rng.normal(0, 5, 100)


def five_predictors() -> pd.DataFrame:
    """X1 to X5, and Y from `TRUE_COEFFICIENTS` with noise."""
    rng = np.random.RandomState(1014)
    spreads = {"X1": (0, 1), "X2": (10, 5), "X3": (-5, 2), "X4": (3, 1), "X5": (2, 0.5)}
    table = pd.DataFrame({name: rng.normal(*spread, 100) for name, spread in spreads.items()})
    intercept, *slopes = TRUE_COEFFICIENTS
    return table.assign(Y=intercept + table.to_numpy() @ slopes + rng.normal(0, 2.5, 100))


def normal_and_exponential() -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.RandomState(0)
    return rng.normal(0, 1, 1000), rng.exponential(1, 1000)


def binary_outcomes() -> tuple[np.ndarray, np.ndarray]:
    """Two predictors as columns of X, and y from a logistic model with coefficients 5, 3 and 2."""
    rng = np.random.RandomState(0)
    X = np.column_stack([rng.normal(0, 1, 1000), rng.normal(0, 1, 1000)])
    return X, rng.binomial(1, 1 / (1 + np.exp(-(5 + X @ [3, 2]))))
