"""Generalised linear models. `design` has a first column of ones, and `X` does not."""

from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import statsmodels.api as sm
from scipy.special import expit
from sklearn.linear_model import LogisticRegression


class Odds(NamedTuple):
    odds: np.ndarray
    logit: np.ndarray


def odds_and_logit(p: np.ndarray) -> Odds:
    odds = p / (1 - p)
    return Odds(odds, np.log(odds))


def mean_response(eta: np.ndarray, family: str) -> np.ndarray:
    """The inverse of the family's usual link."""
    if family == "binomial":
        return 1 / (1 + np.exp(-eta))
    if family == "poisson":
        return np.exp(eta)
    if family == "gamma":
        return 1 / eta
    return eta


def sigmoid(z: np.ndarray) -> np.ndarray:
    # The exponent is never positive, so nothing overflows.
    small = np.exp(-np.abs(z))
    return np.where(z >= 0, 1, small) / (1 + small)


def log_sigmoid(z: np.ndarray) -> np.ndarray:
    return np.minimum(z, 0) - np.log1p(np.exp(-np.abs(z)))


def plot_curves(curves: list[tuple[float, float]]) -> None:
    x = np.linspace(-6, 6, 200)
    _, ax = plt.subplots()
    for b0, b1 in curves:
        ax.plot(x, expit(b0 + b1 * x), label=rf"$\beta_0 = {b0},\ \beta_1 = {b1}$")
    ax.set(xlabel="$x$", ylabel="$P(y = 1)$")
    ax.legend()


def log_likelihood(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> float:
    p = expit(design @ beta)
    return np.sum(y * np.log(p) + (1 - y) * np.log(1 - p))


def newton_step(design: np.ndarray, y: np.ndarray, beta: np.ndarray) -> np.ndarray:
    p = expit(design @ beta)
    gradient = design.T @ (y - p)
    information = design.T @ (design * (p * (1 - p))[:, None])
    return beta + np.linalg.solve(information, gradient)


def fit_logistic(X: np.ndarray, y: np.ndarray) -> Any:
    return sm.GLM(y, sm.add_constant(X), family=sm.families.Binomial()).fit()


def sklearn_coefficients(X: np.ndarray, y: np.ndarray, penalized: bool) -> np.ndarray:
    """The intercept and the slopes. C is the inverse of the penalty's strength."""
    model = LogisticRegression(C=1 if penalized else np.inf).fit(X, y)
    return np.append(model.intercept_, model.coef_)


def rate_ratios(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The factor by which one more unit of each predictor multiplies the expected count."""
    fit = sm.GLM(y, sm.add_constant(X), family=sm.families.Poisson()).fit()
    return np.exp(fit.params[1:])


def gamma_predictions(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    family = sm.families.Gamma(link=sm.families.links.Log())
    fit = sm.GLM(y, sm.add_constant(X), family=family).fit()
    return fit.predict(sm.add_constant(X_new, has_constant="add"))
