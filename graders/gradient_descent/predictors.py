"""Several predictors."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import statsmodels.api as sm

from reference import gradient_descent as reference
from residuo.authoring import as_array, compare, function

several = function("several-predictors", reference.descend_multiple, points=2)


@several.inputs
def runs(rng: np.random.Generator) -> Iterator[tuple]:
    X = np.array([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [2.0, 0.0]])
    yield X, np.array([3.0, 4.0, 6.0, 7.0]), 0.1, 1
    for n, p, epochs in ((8, 3, 4), (12, 5, 25)):
        X = rng.normal(0.5, 1, (n, p))
        y = 4 + X @ rng.uniform(-3, 3, p) + rng.normal(0, 0.5, n)
        yield X, y, round(rng.uniform(0.02, 0.05), 3), epochs


@several.public_check
def together_or_apart(got: Any, expected: np.ndarray) -> None:
    """The intercept may also come apart from the slopes, as a pair."""
    if isinstance(got, (tuple, list)) and len(got) == 2:
        got = np.concatenate([as_array(part).ravel() for part in got])
    compare(got, expected)


def walk_on(design: np.ndarray, y: np.ndarray, step: float, epochs: int) -> np.ndarray:
    beta = np.zeros(design.shape[1])
    for _ in range(epochs):
        beta += step * design.T @ (y - design @ beta) / len(y)
    return beta


@several.convention
def half_step(alpha: float) -> dict[str, float]:
    """A 1/n step is a 2/n step at half the rate."""
    return {"alpha": alpha / 2}


@several.alternative
def weights_and_bias(X: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> tuple:
    bias, weights = 0.0, np.zeros((X.shape[1], 1))
    for _ in range(epochs):
        errors = X @ weights + bias - y.reshape(-1, 1)
        weights -= alpha * X.T @ errors / len(y)
        bias -= alpha * errors.mean()
    return bias, weights


@several.alternative
def by_loops(X: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> list:
    rows = [[1, *row] for row in X]
    beta = [0.0] * len(rows[0])
    for _ in range(epochs):
        errors = [np.dot(row, beta) - y[i] for i, row in enumerate(rows)]
        for j in range(len(beta)):
            beta[j] -= 2 * alpha * sum(errors[i] * row[j] for i, row in enumerate(rows)) / len(y)
    return beta


@several.mistake(
    "no-intercept",
    es="Falta el intercepto: `X` llega sin la columna de unos, y se espera un coeficiente más "
    "que columnas.",
    en="The intercept is missing: `X` comes without the column of ones, and one more "
    "coefficient than columns is expected.",
)
def slopes_only(X: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> np.ndarray:
    return walk_on(X, y, 2 * alpha, epochs)


@several.mistake(
    "intercept-last",
    credit=0.5,
    es="Los coeficientes son correctos, pero el intercepto va al final y se pide al principio.",
    en="The coefficients are right, but the intercept comes last and is wanted first.",
)
def ones_last(X: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> np.ndarray:
    return walk_on(sm.add_constant(X, prepend=False), y, 2 * alpha, epochs)


@several.mistake(
    "wrong-sign",
    es="Tus pasos se alejan del mínimo. Revisa el orden de la resta en los residuos y el signo "
    "de la actualización.",
    en="Your steps move away from the minimum. Check the order of the subtraction in the "
    "residuals, and the sign of the update.",
)
def uphill(X: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> np.ndarray:
    return walk_on(sm.add_constant(X), y, -2 * alpha, epochs)


@several.mistake(
    "unaveraged",
    es="Tus pasos son n veces más largos de lo debido: el producto de matrices suma sobre las "
    "filas, pero no promedia.",
    en="Your steps are n times too long: the matrix product adds over the rows, but does not "
    "average.",
)
def summed(X: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> np.ndarray:
    return walk_on(sm.add_constant(X), y, 2 * alpha * len(y), epochs)
