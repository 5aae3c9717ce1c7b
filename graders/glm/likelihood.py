"""The logistic log-likelihood, and Newton-Raphson on it."""

import math
from collections.abc import Iterator

import numpy as np
import statsmodels.api as sm
from scipy.special import expit
from sklearn.metrics import log_loss

from reference.glm import log_likelihood, newton_step
from residuo.authoring import function

likelihood = function("log-likelihood", log_likelihood, points=2)
newton = function("newton", newton_step, points=3)


@likelihood.inputs
@newton.inputs
def designs(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([[1.0, -1], [1, 0], [1, 2]]), np.array([1, 0, 1]), np.array([0.0, 1])
    # No probability comes near 0 or 1, so an answer that clips them gets the same values.
    for rows, columns in (6, 2), (30, 4):
        design = sm.add_constant(rng.uniform(-2, 2, (rows, columns - 1)).round(2))
        beta = rng.choice([-1, 1], columns) * rng.uniform(0.3, 0.8, columns).round(1)
        yield design, rng.permutation([0, 1, 1] * (rows // 3)), beta


@likelihood.alternative
def row_by_row(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> float:
    total = 0.0
    for row, outcome in zip(design, y, strict=True):
        eta = sum(row * beta)
        total += outcome * eta - math.log(1 + math.exp(eta))
    return total


@likelihood.alternative
def from_log_loss(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> float:
    return -log_loss(y, expit(design @ beta), normalize=False)


@likelihood.mistake(
    "negated",
    credit=0.5,
    es="Tu resultado es positivo: es la pérdida que se minimiza. Una suma de logaritmos de "
    "probabilidades es negativa.",
    en="Your result is positive: it is the loss that gets minimised. A sum of logarithms of "
    "probabilities is negative.",
)
def total_loss(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> float:
    return log_loss(y, expit(design @ beta), normalize=False)


@likelihood.mistake("negated")
def mean_loss(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> float:
    return log_loss(y, expit(design @ beta))


@likelihood.mistake(
    "mean-not-sum",
    credit=0.5,
    es="Promediaste los términos. La verosimilitud es un producto, así que su "
    "logaritmo es una suma.",
    en="You averaged the terms. The likelihood is a product, so its logarithm is a sum.",
)
def averaged(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> float:
    return -log_loss(y, expit(design @ beta))


@likelihood.mistake(
    "ones-only",
    es="Solo cuentas las filas con y = 1. Las de y = 0 también aportan: ¿con qué probabilidad?",
    en="You count only the rows with y = 1. Those with y = 0 count too: with what probability?",
)
def ones_only(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> float:
    return np.sum(y * np.log(expit(design @ beta)))


@newton.alternative
def as_weighted_least_squares(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> np.ndarray:
    p = expit(design @ beta)
    weights = p * (1 - p)
    return sm.WLS(design @ beta + (y - p) / weights, design, weights=weights).fit().params


@newton.alternative
def from_score_and_hessian(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> np.ndarray:
    model = sm.Logit(y, design)
    return beta - np.linalg.inv(model.hessian(beta)) @ model.score(beta)


def increment(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> np.ndarray:
    model = sm.Logit(y, design)
    return np.linalg.solve(-model.hessian(beta), model.score(beta))


@newton.mistake(
    "wrong-sign",
    es="Tu paso se aleja del máximo. DᵀWD ya es la hessiana con el signo cambiado; revisa también "
    "el orden de la resta en y − p.",
    en="Your step moves away from the maximum. DᵀWD is already the Hessian with its sign changed; "
    "check the order of the subtraction in y − p too.",
)
def downhill(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> np.ndarray:
    return beta - increment(design, y, beta)


@newton.mistake(
    "increment-only",
    credit=0.5,
    es="Devuelves cuánto cambian los coeficientes, y se piden los coeficientes nuevos.",
    en="You return how much the coefficients change, and the task asks for the new coefficients.",
)
def increment_only(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> np.ndarray:
    return increment(design, y, beta)


@newton.mistake(
    "unweighted",
    es="Usaste DᵀD, como en mínimos cuadrados. Aquí cada fila pesa según su varianza, p(1 − p).",
    en="You used DᵀD, as in least squares. Here each row weighs as much as its variance, p(1 − p).",
)
def unweighted(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> np.ndarray:
    return beta + np.linalg.solve(design.T @ design, design.T @ (y - expit(design @ beta)))


@newton.mistake(
    "averaged-gradient",
    es="Dividiste el gradiente entre n pero no la matriz, así que el paso es n veces más corto.",
    en="You divided the gradient by n but not the matrix, so the step is n times too short.",
)
def averaged_gradient(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> np.ndarray:
    return beta + increment(design, y, beta) / len(y)
