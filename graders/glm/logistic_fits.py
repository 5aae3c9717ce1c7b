"""Logistic regression in statsmodels, and scikit-learn's default penalty."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from datasets.simulated import binary_outcomes
from reference.glm import fit_logistic, sklearn_coefficients
from residuo.authoring import as_array, compare, function, is_per_student, item, written

logistic = function("logistic", fit_logistic, points=2)


@logistic.inputs
def outcomes(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([[0.0], [1], [2], [3], [4], [5]]), np.array([0, 0, 1, 0, 1, 1])
    yield binary_outcomes()
    X = rng.normal(0, 1, (40, 3)).round(1)
    y = rng.binomial(1, expit(0.8 + X @ [1.5, -1, 0.5]))
    # Rows that occur with both outcomes keep the classes from separating, so a maximum exists.
    yield np.vstack([X, X[:6]]), np.append(y, 1 - y[:6])


@logistic.alternative
def with_logit(X: np.ndarray, y: np.ndarray) -> Any:
    return sm.Logit(y, np.column_stack([X, np.ones(len(y))])).fit(disp=False)


@logistic.alternative
def with_a_formula(X: np.ndarray, y: np.ndarray) -> Any:
    df = pd.DataFrame(X).add_prefix("x")
    return smf.glm("y ~ " + " + ".join(df), df.assign(y=y), family=sm.families.Binomial()).fit()


@logistic.mistake(
    "no-intercept",
    es="Falta el intercepto: así la probabilidad vale 0.5 siempre que los predictores son cero. "
    "statsmodels no añade la columna de unos.",
    en="The intercept is missing, so the probability is 0.5 whenever the predictors are zero. "
    "statsmodels does not add the column of ones.",
)
def without_ones(X: np.ndarray, y: np.ndarray) -> Any:
    return sm.GLM(y, X, family=sm.families.Binomial()).fit()


@logistic.mistake(
    "default-family",
    es="Ajustaste una regresión lineal, cuyas predicciones se salen de [0, 1]. Si no indicas una "
    "familia, `GLM` usa la normal.",
    en="You fitted a linear regression, whose predictions leave [0, 1]. Unless you name a family, "
    "`GLM` uses the normal one.",
)
def gaussian(X: np.ndarray, y: np.ndarray) -> Any:
    return sm.GLM(y, sm.add_constant(X)).fit()


penalty = function("penalty", sklearn_coefficients, points=2)


@penalty.inputs
def with_and_without(rng: np.random.Generator) -> Iterator[tuple]:
    for X, y in outcomes(rng):
        yield X, y, True
        yield X, y, False


@penalty.public_check
def to_solver_precision(got: Any, expected: np.ndarray) -> None:
    # The solver stops early, and a large finite C is as right as an infinite one.
    numbers = as_array(got)
    if numbers.shape != np.shape(expected) or not np.allclose(numbers, expected, 5e-3, 5e-3):
        compare(got, expected)


def coefficients_at(C: float, X: np.ndarray, y: np.ndarray) -> list[float]:
    model = LogisticRegression(C=C).fit(X, y)
    return [model.intercept_[0], *model.coef_[0]]


@penalty.alternative
def with_a_large_c(X: np.ndarray, y: np.ndarray, penalized: bool) -> list[float]:
    return coefficients_at(1 if penalized else 1000, X, y)


@penalty.alternative
def by_minimising(X: np.ndarray, y: np.ndarray, penalized: bool) -> np.ndarray:
    def loss(beta: np.ndarray) -> float:
        eta = beta[0] + X @ beta[1:]
        return np.sum(np.logaddexp(0, eta) - y * eta) + penalized * np.sum(beta[1:] ** 2) / 2

    return optimize.minimize(loss, np.zeros(X.shape[1] + 1)).x


@penalty.mistake(
    "default-penalty",
    es="Obtienes lo mismo en los dos casos. Aunque el tutorial lo presenta como el mismo modelo "
    "que el GLM, `LogisticRegression()` penaliza las pendientes mientras no le digas otra cosa.",
    en="You get the same in both cases. Although the tutorial presents it as the same model as "
    "the GLM, `LogisticRegression()` penalises the slopes unless you tell it otherwise.",
)
def always_the_default(X: np.ndarray, y: np.ndarray, penalized: bool) -> list[float]:
    return coefficients_at(1, X, y)


@penalty.mistake(
    "small-c",
    es="Con un `C` diminuto las pendientes caen a cero. Funciona al revés que el `alpha` de Ridge.",
    en="With a tiny `C` the slopes fall to zero. It works the other way from Ridge's `alpha`.",
)
def tiny_c(X: np.ndarray, y: np.ndarray, penalized: bool) -> list[float]:
    return coefficients_at(1 if penalized else 1e-6, X, y)


@penalty.mistake(
    "slopes-only",
    credit=0.5,
    es="Las pendientes están bien, pero falta el intercepto, que se guarda aparte de `coef_`.",
    en="The slopes are right, but the intercept is missing: it is kept apart from `coef_`.",
)
def slopes_only(X: np.ndarray, y: np.ndarray, penalized: bool) -> list[float]:
    return coefficients_at(1 if penalized else np.inf, X, y)[1:]


interpretation = written(
    "interpretation",
    points=3,
    rubric=[
        item(
            1,
            es="Dice que, con x2 fija, una unidad de x1 multiplica los momios por unos 27",
            en="Says that, with x2 fixed, a unit of x1 multiplies the odds by about 27",
        ),
        item(
            1,
            es="Atribuye el coeficiente menor a la penalización de scikit-learn",
            en="Puts the smaller coefficient down to scikit-learn's penalty",
        ),
        item(
            0.5,
            es="Elige el ajuste sin penalizar para el intervalo de confianza",
            en="Chooses the unpenalised fit for the confidence interval",
        ),
        item(
            0.5,
            es="Dice cuándo conviene penalizar, como al predecir con pocos datos",
            en="Says when a penalty helps, such as in predicting from few data",
        ),
    ],
    plots=[],
    es="Con x2 fija, una unidad más de x1 suma 3.29 al logit: multiplica los momios por "
    "exp(3.29) ≈ 27. No multiplica la probabilidad, cuyo cambio depende del punto de partida. "
    "scikit-learn da 2.94 porque su penalización L2 encoge las pendientes; que aquí quede más "
    "cerca de 3 es cosa de esta muestra. Para intervalos y pruebas conviene el ajuste sin "
    "penalizar de statsmodels; la penalización ayuda a predecir con pocos datos o muchos "
    "predictores.",
    en="With x2 held fixed, one more unit of x1 adds 3.29 to the logit: it multiplies the odds by "
    "exp(3.29) ≈ 27. It does not multiply the probability, whose change depends on the starting "
    "point. scikit-learn gives 2.94 because its L2 penalty shrinks the slopes; that this lands "
    "closer to 3 is a feature of this sample. For intervals and tests, use statsmodels' "
    "unpenalised fit; the penalty helps prediction with few data or many predictors.",
)

if is_per_student():
    own_odds = item(
        1,
        es="Dice que, con x2 fija, una unidad de x1 multiplica los momios por exp(β₁)",
        en="Says that, with x2 fixed, a unit of x1 multiplies the odds by exp(β₁)",
    )
    interpretation.rubric = (own_odds, *interpretation.rubric[1:])
    interpretation.model_answer = {
        "es": "Con x2 fija, una unidad más de x1 suma β₁ al logit: multiplica los momios por "
        "exp(β₁). No multiplica la probabilidad, cuyo cambio depende del punto de partida. "
        "scikit-learn da menos porque su penalización L2 encoge las pendientes; cuál queda más "
        "cerca de 3 depende de la muestra. Para intervalos y pruebas conviene el ajuste sin "
        "penalizar de statsmodels; la penalización ayuda a predecir con pocos datos o muchos "
        "predictores.",
        "en": "With x2 held fixed, one more unit of x1 adds β₁ to the logit: it multiplies the "
        "odds by exp(β₁). It does not multiply the probability, whose change depends on the "
        "starting point. scikit-learn gives less because its L2 penalty shrinks the slopes; which "
        "lands closer to 3 depends on the sample. For intervals and tests, use statsmodels' "
        "unpenalised fit; the penalty helps prediction with few data or many predictors.",
    }
