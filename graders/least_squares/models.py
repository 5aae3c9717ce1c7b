"""Fitting and predicting with statsmodels and scikit-learn."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression

from datasets.simulated import height_and_weight
from reference import least_squares as reference
from residuo.authoring import Model, compare, function

ols = function("statsmodels", reference.fit_ols, points=2)
regressor = function("sklearn", reference.fit_regressor, points=1)


@ols.inputs
@regressor.inputs
def samples(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([1.0, 2.0, 3.0, 4.0]), np.array([6.0, 9.0, 8.0, 13.0])
    yield height_and_weight()
    x = rng.normal(5, 2, 15)
    yield x, rng.normal(20 - 2 * x, 2)


@ols.alternative
def by_formula(x: np.ndarray, y: np.ndarray) -> Any:
    return smf.ols("y ~ x", data=pd.DataFrame({"x": x, "y": y})).fit()


@ols.alternative
def with_named_columns(x: np.ndarray, y: np.ndarray) -> Any:
    return sm.OLS(endog=pd.Series(y), exog=pd.DataFrame({"x": x, "const": 1.0})).fit()


@ols.mistake(
    "no-intercept",
    es="Tu recta pasa por el origen. `sm.OLS` no añade el intercepto por su cuenta: espera una "
    "matriz de diseño completa.",
    en="Your line goes through the origin. `sm.OLS` does not add the intercept by itself: it "
    "expects a complete design matrix.",
)
def ols_through_origin(x: np.ndarray, y: np.ndarray) -> Any:
    return sm.OLS(y, x).fit()


@ols.mistake(
    "swapped-variables",
    es="Tu modelo predice `x` a partir de `y`. En `sm.OLS` la respuesta va primero, al revés "
    "que en scikit-learn.",
    en="Your model predicts `x` from `y`. In `sm.OLS` the response comes first, the other way "
    "round from scikit-learn.",
)
def ols_of_x_on_y(x: np.ndarray, y: np.ndarray) -> Any:
    return sm.OLS(x, sm.add_constant(y)).fit()


@regressor.public_check
def with_or_without_ones(got: Any, expected: Model) -> None:
    """A model fitted on the design matrix is the same line, but cannot predict from `x` alone."""
    if isinstance(got, Model) and got.kind == expected.kind and len(got.coefficients) == 3:
        intercept, of_ones, slope = got.coefficients
        compare([intercept + of_ones, slope], expected.coefficients)
    else:
        compare(got, expected)


@regressor.alternative
def from_a_table(x: np.ndarray, y: np.ndarray) -> LinearRegression:
    table = pd.DataFrame({"x": x, "y": y})
    return LinearRegression().fit(table[["x"]], table[["y"]])


@regressor.alternative
def from_a_design_matrix(x: np.ndarray, y: np.ndarray) -> LinearRegression:
    return LinearRegression(fit_intercept=False).fit([[1, value] for value in x], y)


@regressor.mistake(
    "no-intercept",
    es="Tu recta pasa por el origen. Revisa qué hace la opción `fit_intercept`.",
    en="Your line goes through the origin. Check what the `fit_intercept` option does.",
)
def regressor_through_origin(x: np.ndarray, y: np.ndarray) -> LinearRegression:
    return LinearRegression(fit_intercept=False).fit(x.reshape(-1, 1), y)


@regressor.mistake(
    "swapped-variables",
    es="Tu modelo predice `x` a partir de `y`. En scikit-learn los predictores van primero, al "
    "revés que en `sm.OLS`.",
    en="Your model predicts `x` from `y`. In scikit-learn the predictors come first, the other "
    "way round from `sm.OLS`.",
)
def regressor_of_x_on_y(x: np.ndarray, y: np.ndarray) -> LinearRegression:
    return LinearRegression().fit(y.reshape(-1, 1), x)


prediction = function("prediction", reference.predict_new, points=1)


@prediction.inputs
def new_values(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([1.0, 2.0, 3.0]), np.array([3.0, 9.0, 9.0]), np.array([0.0, 10.0])
    yield *height_and_weight(), np.array([160, 170, 180])
    x = rng.normal(5, 2, 15)
    yield x, rng.normal(20 - 2 * x, 2), rng.uniform(0, 9, 4)


@prediction.alternative
def with_polynomials(x: np.ndarray, y: np.ndarray, x_new: np.ndarray) -> np.ndarray:
    return np.polyval(np.polyfit(x, y, 1), x_new)


@prediction.alternative
def with_statsmodels(x: np.ndarray, y: np.ndarray, x_new: np.ndarray) -> pd.Series:
    return smf.ols("y ~ x", data={"x": x, "y": y}).fit().predict({"x": x_new})


@prediction.mistake(
    "predicts-training-data",
    es="Devuelves las predicciones para `x`, los datos del ajuste. Se piden las de `x_new`.",
    en="You return the predictions for `x`, the data of the fit. Those for `x_new` are wanted.",
)
def fitted_values(x: np.ndarray, y: np.ndarray, x_new: np.ndarray) -> np.ndarray:
    return np.polyval(np.polyfit(x, y, 1), x)


@prediction.mistake(
    "intercept-left-out",
    es="A todas tus predicciones les falta el intercepto. scikit-learn no lo guarda en `coef_`, "
    "sino aparte.",
    en="All your predictions lack the intercept. scikit-learn keeps it apart, not in `coef_`.",
)
def slope_only(x: np.ndarray, y: np.ndarray, x_new: np.ndarray) -> np.ndarray:
    return LinearRegression().fit(x.reshape(-1, 1), y).coef_ * x_new
