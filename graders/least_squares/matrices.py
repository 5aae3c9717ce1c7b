"""The design matrix and the normal equation."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import statsmodels.api as sm

from datasets.simulated import height_and_weight
from reference import least_squares as reference
from residuo.authoring import function

design = function("design-matrix", reference.design_matrix, points=1)


@design.inputs
def predictors(rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield np.array([5.0, 2.0, 7.0])
    yield rng.normal(0, 3, int(rng.integers(5, 15)))


@design.alternative
def by_rows(x: np.ndarray) -> list:
    return [[1, value] for value in x]


@design.alternative
def with_statsmodels(x: np.ndarray) -> pd.DataFrame:
    return sm.add_constant(pd.DataFrame({"x": x}))


@design.mistake(
    "ones-last",
    credit=0.5,
    es="La columna de unos quedó al final. Va primero, para que el intercepto sea el primer "
    "coeficiente.",
    en="The column of ones came last. It goes first, so that the intercept is the first "
    "coefficient.",
)
def ones_last(x: np.ndarray) -> np.ndarray:
    return np.column_stack([x, np.ones(len(x))])


@design.mistake(
    "transposed",
    credit=0.5,
    es="Tu matriz está traspuesta: debe tener una fila por observación y dos columnas.",
    en="Your matrix is transposed: it must have a row per observation, and two columns.",
)
def stacked_as_rows(x: np.ndarray) -> np.ndarray:
    return np.array([np.ones(len(x)), x])


@design.mistake(
    "end-to-end",
    es="Pegaste los unos y `x` uno tras otro, en un solo vector. Deben quedar lado a lado, como "
    "dos columnas.",
    en="You joined the ones and `x` end to end, in one vector. They must stand side by side, as "
    "two columns.",
)
def concatenated(x: np.ndarray) -> np.ndarray:
    return np.hstack([np.ones(len(x)), x])


normal = function("normal-equation", reference.normal_equation, points=2)


@normal.inputs
def systems(rng: np.random.Generator) -> Iterator[tuple]:
    yield reference.design_matrix(np.array([1.0, 2.0, 3.0])), np.array([3.0, 9.0, 9.0])
    height, weight = height_and_weight()
    yield reference.design_matrix(height), weight
    for n, p in ((8, 1), (20, 3)):
        X = reference.design_matrix(rng.normal(2, 2, (n, p)))
        yield X, rng.normal(X @ rng.uniform(1, 4, p + 1), 1)


@normal.alternative
def by_inverse(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.linalg.inv(X.T.dot(X)).dot(X.T).dot(y.reshape(-1, 1))


@normal.alternative
def with_lstsq(X: np.ndarray, y: np.ndarray) -> list:
    return np.linalg.lstsq(X, y)[0].tolist()


@normal.mistake(
    "elementwise-inverse",
    es="Invertiste cada elemento por separado: eso hacen `** -1` y `1 /` con un arreglo. La "
    "inversa de una matriz es otra operación, y está en `np.linalg`.",
    en="You inverted each element on its own: that is what `** -1` and `1 /` do to an array. "
    "The inverse of a matrix is another operation, found in `np.linalg`.",
)
def reciprocals(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return (X.T @ X) ** -1.0 @ X.T @ y


@normal.mistake(
    "missing-inverse",
    es="Multiplicaste por XᵀX en vez de despejarla. Para quitarla del lado de los coeficientes "
    "hay que invertirla o resolver el sistema.",
    en="You multiplied by XᵀX instead of undoing it. To clear it from the coefficients' side, "
    "invert it or solve the system.",
)
def not_inverted(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return X.T @ X @ X.T @ y


@normal.mistake(
    "only-two-coefficients",
    credit=0.5,
    es="Devuelves siempre dos coeficientes. `X` puede tener más columnas, y a cada una le "
    "corresponde uno.",
    en="You always return two coefficients. `X` may have more columns, and each of them has one.",
)
def first_two(X: np.ndarray, y: np.ndarray) -> tuple:
    beta = np.linalg.solve(X.T @ X, X.T @ y)
    return beta[0], beta[1]
