"""Poisson regression for counts and Gamma regression for amounts."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import optimize
from sklearn.linear_model import GammaRegressor, LinearRegression, PoissonRegressor

from reference.glm import gamma_predictions, rate_ratios
from residuo.authoring import compare, function

poisson = function("poisson", rate_ratios, points=2)
gamma = function("gamma", gamma_predictions, points=2)


@poisson.public_check
@gamma.public_check
def to_solver_precision(got: Any, expected: np.ndarray) -> None:
    # scikit-learn's solver stops earlier than statsmodels'.
    compare(got, expected, rtol=3e-3)


@poisson.inputs
def counts(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([[0.0, 0], [1, 0], [0, 1], [1, 1]]), np.array([1, 5, 7, 11])
    for rows, slopes in (15, [0.6, -0.5]), (50, [0.4, -0.7, 0.2]):
        X = rng.uniform(0, 2, (rows, len(slopes))).round(1)
        yield X, rng.poisson(np.exp(1.2 + X @ slopes))


@poisson.alternative
def with_poisson_regressor(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.exp(PoissonRegressor(alpha=0).fit(X, y).coef_)


@poisson.alternative
def from_predictions(X: np.ndarray, y: np.ndarray) -> list[float]:
    fit = sm.Poisson(y, sm.add_constant(X)).fit(disp=False)
    baseline, *raised = fit.predict(np.insert(np.eye(X.shape[1] + 1)[:, 1:], 0, 1, axis=1))
    return [count / baseline for count in raised]


@poisson.mistake(
    "not-exponentiated",
    credit=0.5,
    es="Esas son las pendientes, que se suman al logaritmo de la media. ¿Por cuánto multiplican "
    "la media?",
    en="Those are the slopes, which add to the logarithm of the mean. By how much do they "
    "multiply the mean?",
)
def slopes(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return sm.GLM(y, sm.add_constant(X), family=sm.families.Poisson()).fit().params[1:]


@poisson.mistake(
    "intercept-included",
    credit=0.75,
    es="Sobra el primer número: viene del intercepto, y es un conteo esperado, no una razón.",
    en="The first number does not belong: it comes from the intercept, and is a "
    "count, not a ratio.",
)
def with_the_intercept(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.exp(sm.GLM(y, sm.add_constant(X), family=sm.families.Poisson()).fit().params)


@poisson.mistake(
    "no-intercept",
    es="Falta el intercepto: así el conteo esperado vale 1 siempre que los predictores son cero.",
    en="The intercept is missing, so the expected count is 1 whenever the predictors are zero.",
)
def without_ones(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.exp(sm.GLM(y, X, family=sm.families.Poisson()).fit().params)


@poisson.mistake(
    "default-penalty",
    credit=0.5,
    es="Tus razones están encogidas hacia 1: `PoissonRegressor` también penaliza por defecto.",
    en="Your ratios are shrunk towards 1: `PoissonRegressor` penalises by default too.",
)
def penalised(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.exp(PoissonRegressor().fit(X, y).coef_)


@gamma.inputs
def amounts(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([[0.0], [1], [2], [3]]), np.array([10.0, 30, 20, 60]), np.array([[1.0], [2.5]])
    # Mild effects, and new rows inside the data, keep the inverse link's means positive as well.
    X = rng.uniform(0, 2, (30, 2)).round(1)
    y = rng.gamma(8, np.exp(3 + X @ [0.4, -0.3]) / 8).round(1)
    yield X, y, rng.uniform([[0.3], [0.9], [1.4]], [[0.7], [1.2], [1.7]], (3, 2)).round(1)
    yield X, y, rng.uniform(0.5, 1.5, (1, 2)).round(1)


def with_ones(X_new: np.ndarray) -> np.ndarray:
    return np.insert(X_new, 0, 1, axis=1)


@gamma.also_right
def with_the_inverse_link(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    fit = sm.GLM(y, sm.add_constant(X), family=sm.families.Gamma()).fit()
    return fit.predict(with_ones(X_new))


@gamma.alternative
def with_gamma_regressor(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    return GammaRegressor(alpha=0).fit(X, y).predict(X_new)


@gamma.alternative
def by_minimising(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    def loss(beta: np.ndarray) -> float:
        eta = beta[0] + X @ beta[1:]
        return np.mean(eta + y * np.exp(-eta))

    beta = optimize.minimize(loss, np.zeros(X.shape[1] + 1)).x
    return np.exp(beta[0] + X_new @ beta[1:])


@gamma.mistake(
    "linear-predictor",
    credit=0.5,
    es="Devuelves η, el logaritmo de la media. Falta deshacer el enlace.",
    en="You return η, the logarithm of the mean. The link still has to be undone.",
)
def on_the_log_scale(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    fit = sm.GLM(y, sm.add_constant(X), family=sm.families.Gamma(sm.families.links.Log())).fit()
    return with_ones(X_new) @ fit.params


@gamma.mistake(
    "log-of-response",
    es="Ajustaste una recta a log(y). Eso modela la media del logaritmo, que es menor que el "
    "logaritmo de la media: tus predicciones se quedan cortas.",
    en="You fitted a line to log(y). That models the mean of the logarithm, which is less than "
    "the logarithm of the mean: your predictions fall short.",
)
def least_squares_on_logs(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    return np.exp(LinearRegression().fit(X, np.log(y)).predict(X_new))


@gamma.mistake(
    "default-family",
    es="Son las predicciones de una regresión lineal. Si no indicas una familia, "
    "`GLM` usa la normal.",
    en="These are a linear regression's predictions. Unless you name a family, `GLM` "
    "uses the normal.",
)
def gaussian(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    return sm.GLM(y, sm.add_constant(X)).fit().predict(with_ones(X_new))


@gamma.mistake(
    "default-penalty",
    credit=0.5,
    es="Tus predicciones están encogidas hacia la media: `GammaRegressor` penaliza por defecto.",
    en="Your predictions are shrunk towards the mean: `GammaRegressor` penalises by default.",
)
def shrunk(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    return GammaRegressor().fit(X, y).predict(X_new)


@gamma.mistake(
    "constant-skipped",
    credit=0.75,
    es="Tu función falla cuando `X_new` tiene una sola fila: `add_constant` no agrega los unos si "
    "ya ve una columna constante. Revisa su opción `has_constant`.",
    en="Your function fails when `X_new` has a single row: `add_constant` adds no ones if it "
    "already sees a constant column. Look up its `has_constant` option.",
)
def skipped(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    fit = sm.GLM(y, sm.add_constant(X), family=sm.families.Gamma(sm.families.links.Log())).fit()
    return fit.predict(sm.add_constant(X_new))


@gamma.mistake("constant-skipped")
def skipped_with_the_inverse_link(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    fit = sm.GLM(y, sm.add_constant(X), family=sm.families.Gamma()).fit()
    return fit.predict(sm.add_constant(X_new))
