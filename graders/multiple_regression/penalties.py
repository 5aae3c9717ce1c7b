"""Ridge and Lasso."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import Lasso, Ridge
from sklearn.preprocessing import StandardScaler

from datasets.simulated import height_and_weight
from reference.multiple_regression import lasso_coefficients, ridge_coefficients
from residuo.authoring import as_array, compare, function, is_per_student, item, written

ridge = function("ridge", ridge_coefficients, points=2)
lasso = function("lasso", lasso_coefficients, points=2)


@ridge.inputs
@lasso.inputs
def penalised_regressions(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([[0.0, 1], [0, 3], [4, 1], [4, 3]]), np.array([5.0, 7, 17, 19]), 2.0
    height, weight = height_and_weight()
    yield height[:, None], weight, 1.0
    for rows, slopes in (12, [3, -2]), (30, [4, 0, -3, 1]):
        X = rng.normal(1, 2, (rows, len(slopes))).round(1)
        y = (10 + X @ slopes + rng.normal(0, 1, rows)).round(1)
        yield X, y, round(rng.uniform(0.3, 0.7), 1)


def intercept_and_slopes(model: Any) -> np.ndarray:
    return np.append(model.intercept_, model.coef_)


@ridge.alternative
def with_sklearn(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    return intercept_and_slopes(Ridge(alpha=alpha).fit(X, y))


@ridge.alternative
def with_extra_rows(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    penalty = np.sqrt(alpha) * np.eye(X.shape[1] + 1)[1:]
    design = np.vstack([sm.add_constant(X), penalty])
    return np.linalg.lstsq(design, np.append(y, np.zeros(len(penalty))))[0]


@ridge.mistake(
    "penalised-intercept",
    credit=0.5,
    es="Penalizaste también el intercepto, así que el ajuste cambia con solo mover el cero de `y`. "
    "La penalización es solo para las pendientes.",
    en="You penalised the intercept too, so the fit changes when the zero of `y` merely moves. "
    "The penalty is for the slopes alone.",
)
def whole_diagonal(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    design = sm.add_constant(X)
    return np.linalg.solve(design.T @ design + alpha * np.eye(design.shape[1]), design.T @ y)


ALPHA_IGNORED: dict[str, Any] = {
    "es": "El resultado no cambia con `alpha`: el modelo se quedó con su valor por defecto, 1.",
    "en": "The result does not change with `alpha`: the model kept its default value, 1.",
}
SLOPES_ONLY: dict[str, Any] = {
    "es": "Las pendientes están bien, pero falta el intercepto al principio.",
    "en": "The slopes are right, but the intercept should come before them.",
}


@ridge.mistake("alpha-ignored", **ALPHA_IGNORED)
def default_ridge(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    return intercept_and_slopes(Ridge().fit(X, y))


@ridge.mistake("slopes-only", credit=0.5, **SLOPES_ONLY)
def ridge_slopes(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    return Ridge(alpha=alpha).fit(X, y).coef_


@lasso.public_check
def to_solver_precision(got: Any, expected: np.ndarray) -> None:
    # Lasso has no formula, and iterative solvers stop at slightly different places.
    numbers = as_array(got)
    if numbers.shape != np.shape(expected) or not np.allclose(numbers, expected, 1e-3, 5e-3):
        compare(got, expected)


@lasso.alternative
def by_coordinate_descent(X: np.ndarray, y: np.ndarray, alpha: float) -> list[float]:
    centred, slopes = X - X.mean(axis=0), np.zeros(X.shape[1])
    for _ in range(100):
        for j, column in enumerate(centred.T):
            pull = np.mean(column * (y - centred @ slopes + column * slopes[j]))
            slopes[j] = np.sign(pull) * max(abs(pull) - alpha, 0) / column.var()
    return [np.mean(y - X @ slopes), *slopes]


@lasso.alternative
def with_statsmodels(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    # By default, a slope that touches zero on the way is never revisited.
    fit = sm.OLS(y - y.mean(), X - X.mean(axis=0)).fit_regularized(alpha=alpha, zero_tol=0)
    return np.append(np.mean(y - X @ fit.params), fit.params)


@lasso.mistake("alpha-ignored", **ALPHA_IGNORED)
def default_lasso(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    return intercept_and_slopes(Lasso().fit(X, y))


@lasso.mistake("slopes-only", credit=0.5, **SLOPES_ONLY)
def lasso_slopes(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    return Lasso(alpha=alpha).fit(X, y).coef_


@lasso.mistake(
    "ridge-not-lasso",
    es="Estos son los coeficientes de Ridge. Lasso penaliza valores absolutos, no cuadrados.",
    en="These are Ridge's coefficients. Lasso penalises absolute values, not squares.",
)
def still_ridge(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    return intercept_and_slopes(Ridge(alpha=alpha).fit(X, y))


@lasso.mistake(
    "standardised",
    credit=0.5,
    es="Estandarizaste `X` dentro de la función. Suele ser buena idea, pero cambia las unidades de "
    "los coeficientes, y aquí se piden con los datos tal como llegan.",
    en="You standardised `X` inside the function. That is often wise, but it changes the units of "
    "the coefficients, and the task asks for the data as they arrive.",
)
def standardised(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    return intercept_and_slopes(Lasso(alpha=alpha).fit(StandardScaler().fit_transform(X), y))


shrinkage = written(
    "shrinkage",
    points=3,
    rubric=[
        item(
            1,
            es="Distingue que Ridge encoge las pendientes y Lasso anula algunas",
            en="Says that Ridge shrinks the slopes and Lasso sets some to zero",
        ),
        item(
            1,
            es="Explica que X5 se anula porque varía poco y X2 resiste porque varía mucho",
            en="Explains that X5 goes as it varies little, and X2 stays as it varies a lot",
        ),
        item(
            1,
            es="Propone estandarizar los predictores antes de penalizar",
            en="Proposes standardising the predictors before penalising",
        ),
    ],
    plots=[],
    es="Ridge encoge las pendientes sin anularlas; Lasso lleva X4 y X5 exactamente a cero. X5 sí "
    "influye (su coeficiente verdadero es 4), pero varía poco (desviación 0.5): aporta poco al "
    "ajuste y su coeficiente paga mucha penalización. X2, con desviación 5, casi no cambia. La "
    "penalización depende de las unidades, así que conviene estandarizar antes, y un cero de "
    "Lasso no demuestra que no haya efecto.",
    en="Ridge shrinks the slopes without removing any; Lasso takes X4 and X5 to exactly zero. X5 "
    "does matter (its true coefficient is 4), but it varies little (deviation 0.5): it adds little "
    "to the fit while its coefficient pays a large penalty. X2, with deviation 5, hardly moves. "
    "The penalty depends on the units, so predictors should be standardised first, and a zero "
    "from Lasso does not show that there is no effect.",
)

if is_per_student():
    shrinkage.model_answer = {
        "es": "Ridge encoge las pendientes sin anularlas; Lasso lleva algunas exactamente a cero. "
        "X5 sí influye (su coeficiente verdadero es 4), pero varía poco (desviación 0.5): aporta "
        "poco al ajuste y su coeficiente paga mucha penalización. X2, con desviación 5, casi no "
        "cambia. La penalización depende de las unidades, así que conviene estandarizar antes, y "
        "un cero de Lasso no demuestra que no haya efecto.",
        "en": "Ridge shrinks the slopes without removing any; Lasso takes some to exactly zero. X5 "
        "does matter (its true coefficient is 4), but it varies little (deviation 0.5): it adds "
        "little to the fit while its coefficient pays a large penalty. X2, with deviation 5, "
        "hardly moves. The penalty depends on the units, so predictors should be standardised "
        "first, and a zero from Lasso does not show that there is no effect.",
    }
