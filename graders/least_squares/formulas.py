"""The sum of squared errors, and the line that makes it smallest."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from datasets.simulated import five_heights, height_and_weight
from reference import least_squares as reference
from residuo.authoring import function

sse = function("sse", reference.sse, points=2)


@sse.inputs
def lines(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([1.0, 2.0, 3.0]), np.array([2.0, 5.0, 10.0]), 1.0, 2.0
    yield *height_and_weight(), 42.0, 0.1
    for n in (6, 25):
        x = rng.normal(3, 2, n)
        yield x, rng.normal(2 - x, 2), rng.uniform(3, 5), rng.uniform(-3, -2)


@sse.alternative
def sse_by_loop(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> float:
    return sum((y[i] - b0 - b1 * x[i]) ** 2 for i in range(len(x)))


@sse.alternative
def sse_as_norm(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> float:
    return float(np.linalg.norm(np.polyval([b1, b0], x) - y) ** 2)


@sse.mistake(
    "mean-not-sum",
    credit=0.5,
    es="Dividiste entre el número de datos, y eso da el MSE. La SSE es el total.",
    en="You divided by the number of observations, which gives the MSE. The SSE is the total.",
)
def averaged(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> float:
    return np.mean((y - b0 - b1 * x) ** 2)


@sse.mistake(
    "squared-after-summing",
    es="Elevaste al cuadrado la suma, cuando los residuos positivos y negativos ya se habían "
    "cancelado. Revisa qué abarcan tus paréntesis.",
    en="You squared the sum, when positive and negative residuals had already cancelled. Check "
    "what your brackets enclose.",
)
def squared_total(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> float:
    return np.sum(y - b0 - b1 * x) ** 2


@sse.mistake(
    "missing-brackets",
    es="Restaste el intercepto, pero sumaste el término de la pendiente. Al valor observado hay "
    "que restarle la predicción completa.",
    en="You subtracted the intercept but added the slope's term. The whole prediction must be "
    "subtracted from the observed value.",
)
def unbracketed(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> float:
    return np.sum((y - b0 + b1 * x) ** 2)


@sse.mistake(
    "around-the-mean",
    es="Mediste la distancia de cada dato a la media de `y`, que es la suma de cuadrados total. "
    "Un residuo es la distancia a la recta.",
    en="You measured each observation's distance to the mean of `y`, which is the total sum of "
    "squares. A residual is the distance to the line.",
)
def total_squares(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> float:
    return np.sum((y - y.mean()) ** 2)


line = function("line", reference.fit_line, points=3, by_part=True)


@line.inputs
def samples(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([1.0, 2.0, 3.0]), np.array([3.0, 9.0, 9.0])
    yield five_heights()
    yield height_and_weight()
    for n, slope in ((7, 3), (30, -2)):
        x = rng.normal(5, 2, n)
        yield x, rng.normal(20 + slope * x, 2)


@line.alternative
def with_scipy(x: np.ndarray, y: np.ndarray) -> list:
    fit = stats.linregress(x, y)
    return [fit.intercept, fit.slope]


@line.alternative
def with_pandas(x: np.ndarray, y: np.ndarray) -> pd.Series:
    b1 = pd.Series(x).cov(pd.Series(y)) / pd.Series(x).var()
    return pd.Series({"b1": b1, "b0": y.mean() - b1 * x.mean()})


def through_the_means(x: np.ndarray, y: np.ndarray, slope: float) -> tuple:
    return y.mean() - slope * x.mean(), slope


@line.mistake(
    "swapped-order",
    credit=0.5,
    es="Los coeficientes son correctos, pero van al revés: primero se pide el intercepto.",
    en="The coefficients are right but reversed: the intercept comes first.",
)
def slope_first(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.polyfit(x, y, 1)


@line.mistake(
    "mixed-ddof",
    credit=0.5,
    es="Tu pendiente sale n/(n − 1) veces la correcta. `np.cov` divide entre n − 1 y `np.var` "
    "entre n: los dos divisores deben coincidir para cancelarse.",
    en="Your slope is n/(n − 1) times the right one. `np.cov` divides by n − 1 and `np.var` by "
    "n: the two divisors must match in order to cancel.",
)
def cov_over_var(x: np.ndarray, y: np.ndarray) -> tuple:
    return through_the_means(x, y, np.cov(x, y)[0, 1] / np.var(x))


@line.mistake(
    "correlation-as-slope",
    es="Usaste la correlación como pendiente. La correlación no tiene unidades; la pendiente se "
    "mide en unidades de `y` por unidad de `x`.",
    en="You used the correlation as the slope. A correlation has no units; a slope is measured "
    "in units of `y` per unit of `x`.",
)
def from_correlation(x: np.ndarray, y: np.ndarray) -> tuple:
    return through_the_means(x, y, np.corrcoef(x, y)[0, 1])


@line.mistake(
    "not-centred",
    es="Calculaste la pendiente sin restar las medias, como si la recta pasara por el origen.",
    en="You computed the slope without subtracting the means, as if the line went through the "
    "origin.",
)
def from_raw_products(x: np.ndarray, y: np.ndarray) -> tuple:
    return through_the_means(x, y, np.sum(x * y) / np.sum(x**2))


@line.mistake(
    "intercept-sign",
    credit=0.5,
    es="La pendiente está bien, pero hay un signo cambiado en el intercepto. Comprueba si tu "
    "recta pasa por el punto de las dos medias.",
    en="The slope is right, but a sign is wrong in the intercept. Check whether your line goes "
    "through the point of the two means.",
)
def added_not_subtracted(x: np.ndarray, y: np.ndarray) -> tuple:
    slope = np.polyfit(x, y, 1)[0]
    return y.mean() + slope * x.mean(), slope
