"""Into standard units, and back."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.preprocessing import StandardScaler

from datasets.simulated import height_and_weight
from reference import gradient_descent as reference
from residuo.authoring import function

standardize = function("standardize", reference.standardize, points=1)


@standardize.inputs
def samples(rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield np.array([2.0, 4.0, 6.0])
    yield height_and_weight()[0]
    yield rng.exponential(8, 6) + 5
    yield rng.normal(-3, 0.2, 25)


@standardize.also_right
def with_sample_deviation(v: np.ndarray) -> pd.Series:
    column = pd.Series(v)
    return (column - column.mean()) / column.std()


@standardize.convention
def by_sample() -> dict[str, int]:
    return {"ddof": 1}


@standardize.alternative
def with_scipy(v: np.ndarray) -> np.ndarray:
    return stats.zscore(v)


@standardize.alternative
def with_scaler(v: np.ndarray) -> np.ndarray:
    return StandardScaler().fit_transform(v.reshape(-1, 1))


@standardize.mistake(
    "variance-not-std",
    es="Dividiste entre la varianza, que está en unidades al cuadrado. Comprueba si tu "
    "resultado tiene desviación estándar 1.",
    en="You divided by the variance, which is in squared units. Check whether your result has "
    "standard deviation 1.",
)
def over_variance(v: np.ndarray, ddof: int = 0) -> np.ndarray:
    return (v - v.mean()) / v.var(ddof=ddof)


@standardize.mistake(
    "not-centred",
    es="La escala es correcta, pero tu resultado no tiene media 0: falta centrar los datos.",
    en="The scale is right, but your result does not have mean 0: the data were not centred.",
)
def only_scaled(v: np.ndarray, ddof: int = 0) -> np.ndarray:
    return v / v.std(ddof=ddof)


@standardize.mistake(
    "missing-brackets",
    es="Solo dividiste la media: Python divide antes de restar. Revisa los paréntesis.",
    en="Only the mean was divided: Python divides before it subtracts. Check your brackets.",
)
def unbracketed(v: np.ndarray) -> np.ndarray:
    return v - v.mean() / v.std()


@standardize.mistake(
    "min-max",
    es="Llevaste los datos al intervalo de 0 a 1. Estandarizar es otra cosa: dejarlos con media "
    "0 y desviación estándar 1.",
    en="You squeezed the data between 0 and 1. Standardizing is something else: it leaves them "
    "with mean 0 and standard deviation 1.",
)
def min_max(v: np.ndarray) -> np.ndarray:
    return (v - v.min()) / (v.max() - v.min())


unscale = function("unscale", reference.unscale, points=2)
unscale.convention(by_sample)


@unscale.inputs
def scaled_lines(rng: np.random.Generator) -> Iterator[tuple]:
    yield 0.0, 0.5, np.array([1.0, 2.0, 3.0]), np.array([10.0, 30.0, 20.0])
    yield 0.0, 0.2, *height_and_weight()
    for n, sign in ((8, 1), (25, -1)):
        b0, b1 = rng.uniform(0.3, 0.9, 2) * sign
        yield float(b0), float(b1), rng.normal(6, 2, n), rng.normal(-20, 15, n)


# The ratio of the deviations is the same for either ddof, but the one that multiplies b0 is not.
@unscale.also_right
def with_pandas(b0: float, b1: float, x: np.ndarray, y: np.ndarray) -> tuple:
    data = pd.DataFrame({"x": x, "y": y})
    mean, std = data.mean(), data.std()
    slope = b1 * std["y"] / std["x"]
    return mean["y"] + b0 * std["y"] - slope * mean["x"], slope


@unscale.alternative
def by_refitting(b0: float, b1: float, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.polyfit(x, y.mean() + y.std() * (b0 + b1 * stats.zscore(x)), 1)[::-1]


@unscale.alternative
def through_two_points(b0: float, b1: float, x: np.ndarray, y: np.ndarray) -> list:
    z = StandardScaler().fit(x.reshape(-1, 1)).transform([[0], [1]])
    at_zero, at_one = StandardScaler().fit(y.reshape(-1, 1)).inverse_transform(b0 + b1 * z)
    return [at_zero, at_one - at_zero]


@unscale.mistake(
    "scaled-slope-in-intercept",
    credit=0.25,
    es="La pendiente está bien, pero calculaste el intercepto con la pendiente estandarizada, "
    "como la línea de progreso del tutorial. ¿En qué unidades debe estar lo que multiplica a la "
    "media de `x`?",
    en="The slope is right, but you computed the intercept with the standardized slope, as the "
    "tutorial's progress line does. In which units must the factor of the mean of `x` be?",
)
def scaled_slope(b0: float, b1: float, x: np.ndarray, y: np.ndarray, ddof: int = 0) -> tuple:
    return y.mean() + b0 * y.std(ddof=ddof) - b1 * x.mean(), b1 * y.std() / x.std()


@unscale.mistake("scaled-slope-in-intercept")
def scaled_slope_without_b0(b0: float, b1: float, x: np.ndarray, y: np.ndarray) -> tuple:
    return y.mean() - b1 * x.mean(), b1 * y.std() / x.std()


@unscale.mistake(
    "inverted-ratio",
    es="El cociente de las desviaciones está invertido. La pendiente se mide en unidades de `y` "
    "por unidad de `x`.",
    en="The ratio of the deviations is upside down. A slope is measured in units of `y` per "
    "unit of `x`.",
)
def inverted(b0: float, b1: float, x: np.ndarray, y: np.ndarray, ddof: int = 0) -> tuple:
    slope = b1 * x.std() / y.std()
    return y.mean() + b0 * y.std(ddof=ddof) - slope * x.mean(), slope


@unscale.mistake("inverted-ratio")
def inverted_without_b0(b0: float, b1: float, x: np.ndarray, y: np.ndarray) -> tuple:
    slope = b1 * x.std() / y.std()
    return y.mean() - slope * x.mean(), slope


@unscale.mistake(
    "intercept-ignored",
    credit=0.75,
    es="No usaste `b0`. Vale 0 en el óptimo de unos datos estandarizados, pero la función debe "
    "convertir cualquier recta.",
    en="You did not use `b0`. It is 0 at the optimum for standardized data, but the function "
    "must convert any line.",
)
def through_the_means(b0: float, b1: float, x: np.ndarray, y: np.ndarray) -> tuple:
    slope = b1 * y.std() / x.std()
    return y.mean() - slope * x.mean(), slope
