"""Fitting a line by walking down the mean squared error."""

from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np


class Line(NamedTuple):
    b0: float
    b1: float


class Gradient(NamedTuple):
    db0: float
    db1: float


class Descent(NamedTuple):
    b0: float
    b1: float
    history: list[float]


class Stop(NamedTuple):
    b0: float
    b1: float
    epochs: int


def mse(y: np.ndarray, y_hat: np.ndarray) -> float:
    return np.mean((y - y_hat) ** 2)


def gradient(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> Gradient:
    residuals = y - (b0 + b1 * x)
    return Gradient(-2 * np.mean(residuals), -2 * np.mean(x * residuals))


def standardize(v: np.ndarray) -> np.ndarray:
    return (v - np.mean(v)) / np.std(v)


def gradient_descent(x: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> Descent:
    b0, b1, history = 0.0, 0.0, []
    for _ in range(epochs):
        db0, db1 = gradient(x, y, b0, b1)
        b0, b1 = b0 - alpha * db0, b1 - alpha * db1
        history.append(mse(y, b0 + b1 * x))
    return Descent(b0, b1, history)


def unscale(b0: float, b1: float, x: np.ndarray, y: np.ndarray) -> Line:
    """From a line between standardized x and y to the same line in their own units."""
    slope = b1 * np.std(y) / np.std(x)
    return Line(np.mean(y) + b0 * np.std(y) - slope * np.mean(x), slope)


def plot_loss(history: list[float]) -> None:
    _, ax = plt.subplots()
    ax.plot(range(1, len(history) + 1), history)
    ax.set(xlabel="epoch", ylabel="MSE")


def lowest_mse(x: np.ndarray, y: np.ndarray) -> float:
    """The MSE of the least-squares line."""
    return np.var(y) * (1 - np.corrcoef(x, y)[0, 1] ** 2)


def diagnose_rates(x1: np.ndarray, outcome: np.ndarray, rates: dict[str, float]) -> dict[str, str]:
    verdicts = {}
    for name, alpha in rates.items():
        first, *_, last = gradient_descent(x1, outcome, alpha, 40)[2]
        if last > first:
            verdicts[name] = "diverges"
        else:
            verdicts[name] = "good" if last < 1.01 * lowest_mse(x1, outcome) else "slow"
    return verdicts


def descend_until(x: np.ndarray, y: np.ndarray, alpha: float, tol: float, max_epochs: int) -> Stop:
    b0, b1 = 0.0, 0.0
    for epoch in range(1, max_epochs + 1):
        db0, db1 = gradient(x, y, b0, b1)
        b0, b1 = b0 - alpha * db0, b1 - alpha * db1
        if abs(alpha * db0) < tol and abs(alpha * db1) < tol:
            return Stop(b0, b1, epoch)
    return Stop(b0, b1, max_epochs)


def descend_multiple(X: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> np.ndarray:
    """The intercept, and then a slope for each column of X."""
    design = np.column_stack([np.ones(len(y)), X])
    beta = np.zeros(design.shape[1])
    for _ in range(epochs):
        beta = beta + alpha * 2 / len(y) * design.T @ (y - design @ beta)
    return beta
