"""The least-squares line: by formula, by matrices, and with statsmodels and scikit-learn."""

from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression
from statsmodels.regression.linear_model import RegressionResults


class Line(NamedTuple):
    b0: float
    b1: float


class Interval(NamedTuple):
    lower: float
    upper: float


def sse(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> float:
    return np.sum((y - (b0 + b1 * x)) ** 2)


def fit_line(x: np.ndarray, y: np.ndarray) -> Line:
    dx, dy = x - np.mean(x), y - np.mean(y)
    b1 = np.sum(dx * dy) / np.sum(dx**2)
    return Line(np.mean(y) - b1 * np.mean(x), b1)


def plot_line(height: np.ndarray, weight: np.ndarray, b0: float, b1: float) -> None:
    ends = np.array([height.min(), height.max()])
    _, ax = plt.subplots()
    ax.scatter(height, weight)
    ax.plot(ends, b0 + b1 * ends, color="black")
    ax.set(xlabel="height (cm)", ylabel="weight (kg)")


def design_matrix(x: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(x)), x])


def normal_equation(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.linalg.solve(X.T @ X, X.T @ y)


def fit_ols(x: np.ndarray, y: np.ndarray) -> RegressionResults:
    return sm.OLS(y, sm.add_constant(x)).fit()


def read_summary(height: np.ndarray, weight: np.ndarray) -> dict[str, float]:
    fit = sm.OLS(weight, sm.add_constant(height)).fit()
    return {"r2": fit.rsquared, "se": fit.bse[1], "t": fit.tvalues[1], "p": fit.pvalues[1]}


def slope_interval(x: np.ndarray, y: np.ndarray, level: float) -> Interval:
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    return Interval(*fit.conf_int(alpha=1 - level)[1])


def supported_claims(height: np.ndarray, weight: np.ndarray) -> set[str]:
    fit = sm.OLS(weight, sm.add_constant(height)).fit()
    lower, upper = fit.conf_int(alpha=0.05)[1]
    holds = {
        "a": fit.pvalues[1] < 0.05,
        "b": fit.pvalues[1] < 0.01,
        "c": fit.rsquared > 0.5,
        "d": lower <= 0.05 <= upper,
        "e": lower <= 1 <= upper,
    }
    return {claim for claim in holds if holds[claim]}


def fit_regressor(x: np.ndarray, y: np.ndarray) -> LinearRegression:
    return LinearRegression().fit(x.reshape(-1, 1), y)


def predict_new(x: np.ndarray, y: np.ndarray, x_new: np.ndarray) -> np.ndarray:
    return LinearRegression().fit(x.reshape(-1, 1), y).predict(x_new.reshape(-1, 1))
