"""Durbin-Watson and Jarque-Bera."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats import stattools

from reference.multiple_regression import dw_statistic, jb_test
from residuo.authoring import choice, function

durbin_watson = function("durbin-watson", dw_statistic, points=2)


@durbin_watson.inputs
def residual_series(rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield np.array([3.0, 1, -2, 0, -2])
    # The mean is zero, as in real residuals, so n times the variance is a right denominator.
    for series in rng.normal(0, 2, 8), rng.normal(0, 1, 40).cumsum():
        yield series - series.mean()


@durbin_watson.alternative
def with_a_loop(residuals: np.ndarray) -> float:
    jumps = sum((residuals[t] - residuals[t - 1]) ** 2 for t in range(1, len(residuals)))
    return jumps / sum(e * e for e in residuals)


@durbin_watson.alternative
def from_stattools(residuals: np.ndarray) -> float:
    return stattools.durbin_watson(residuals)


@durbin_watson.mistake(
    "wraps-around",
    credit=0.5,
    es="También comparas el primer residuo con el último: en Python, el índice -1 da la vuelta. "
    "Con n residuos solo hay n − 1 diferencias.",
    en="You also compare the first residual with the last: in Python, index -1 wraps around. "
    "With n residuals there are only n − 1 differences.",
)
def wraps_around(residuals: np.ndarray) -> float:
    return np.sum((residuals - np.roll(residuals, 1)) ** 2) / np.sum(residuals**2)


@durbin_watson.mistake(
    "short-denominator",
    credit=0.5,
    es="Al denominador le falta un residuo. Las dos sumas no empiezan en el mismo índice.",
    en="The denominator leaves one residual out. The two sums do not start at the same index.",
)
def without_the_first(residuals: np.ndarray) -> float:
    return np.sum(np.diff(residuals) ** 2) / np.sum(residuals[1:] ** 2)


@durbin_watson.mistake("short-denominator")
def without_the_last(residuals: np.ndarray) -> float:
    return np.sum(np.diff(residuals) ** 2) / np.sum(residuals[:-1] ** 2)


@durbin_watson.mistake(
    "squared-sum",
    es="Sumaste las diferencias y después elevaste al cuadrado, así que casi todas se cancelan. "
    "Revisa qué queda dentro del paréntesis.",
    en="You added the differences and squared afterwards, so nearly all of them cancel. Check "
    "what is inside the brackets.",
)
def squared_sum(residuals: np.ndarray) -> float:
    return np.sum(np.diff(residuals)) ** 2 / np.sum(residuals**2)


jarque_bera = function("jarque-bera", jb_test, points=3, by_part=True)


@jarque_bera.inputs
def residual_samples(rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield np.array([-2.0, -1, -1, 0, 4])
    yield rng.exponential(2, 10).round(1)
    yield rng.normal(1, 3, 60)


@jarque_bera.alternative
def with_scipy(residuals: np.ndarray) -> tuple:
    return stats.jarque_bera(residuals)


@jarque_bera.alternative
def from_moments(residuals: np.ndarray) -> list[float]:
    n, mean = len(residuals), sum(residuals) / len(residuals)
    m2, m3, m4 = (sum((e - mean) ** k for e in residuals) / n for k in (2, 3, 4))
    jb = n * (m3**2 / m2**3 / 6 + (m4 / m2**2 - 3) ** 2 / 24)
    return [jb, np.exp(-jb / 2)]


def from_shape(n: int, skewness: float, excess: float) -> tuple[float, float]:
    jb = n / 6 * (skewness**2 + excess**2 / 4)
    return jb, stats.chi2.sf(jb, 2)


@jarque_bera.mistake(
    "three-subtracted-twice",
    es="Restaste 3 dos veces: la curtosis de SciPy ya viene con el 3 restado.",
    en="You subtracted 3 twice: SciPy's kurtosis already has the 3 taken off.",
)
def subtracted_twice(residuals: np.ndarray) -> tuple[float, float]:
    return from_shape(len(residuals), stats.skew(residuals), stats.kurtosis(residuals) - 3)


@jarque_bera.mistake(
    "three-not-subtracted",
    es="Comparas la curtosis con 0, pero la de una normal vale 3.",
    en="You compare the kurtosis with 0, but a normal distribution's is 3.",
)
def not_subtracted(residuals: np.ndarray) -> tuple[float, float]:
    return from_shape(len(residuals), stats.skew(residuals), stats.kurtosis(residuals) + 3)


@jarque_bera.mistake(
    "sample-corrections",
    credit=0.5,
    es="Tus momentos llevan una corrección muestral (`ddof=1`, o `skew` y `kurt` de pandas). En "
    "Jarque-Bera todos son promedios simples, divididos entre n.",
    en="Your moments carry a sample correction (`ddof=1`, or pandas' `skew` and `kurt`). In "
    "Jarque-Bera they are all plain averages, divided by n.",
)
def with_pandas_moments(residuals: np.ndarray) -> tuple[float, float]:
    return from_shape(len(residuals), pd.Series(residuals).skew(), pd.Series(residuals).kurt())


@jarque_bera.mistake("sample-corrections")
def with_sample_deviation(residuals: np.ndarray) -> tuple[float, float]:
    z = stats.zscore(residuals, ddof=1)
    return from_shape(len(z), np.mean(z**3), np.mean(z**4) - 3)


@jarque_bera.mistake(
    "not-centred",
    credit=0.5,
    es="Tus momentos suponen que la media es cero. Eso solo está garantizado si el modelo tiene "
    "intercepto: mídelos respecto a la media.",
    en="Your moments assume a mean of zero. Only a model with an intercept guarantees that: "
    "measure them from the mean.",
)
def about_zero(residuals: np.ndarray) -> tuple[float, float]:
    z = residuals / np.sqrt(np.mean(residuals**2))
    return from_shape(len(z), np.mean(z**3), np.mean(z**4) - 3)


@jarque_bera.mistake(
    "lower-tail",
    credit=0.5,
    es="El estadístico está bien, pero tu valor p es la cola izquierda. Lo que habla contra la "
    "normalidad es un JB grande.",
    en="The statistic is right, but your p-value is the left tail. What speaks against normality "
    "is a large JB.",
)
def lower_tail(residuals: np.ndarray) -> tuple[float, float]:
    jb = stats.jarque_bera(residuals).statistic
    return jb, stats.chi2.cdf(jb, 2)


diagnosis = choice(  # same for everyone
    "diagnosis",
    "diagnosis",
    {"A": "non-normal", "B": "autocorrelated", "C": "fine", "D": "autocorrelated"},
    options=["fine", "autocorrelated", "non-normal"],
    points=2,
    by_part=True,
)


@diagnosis.mistake(
    "only-low-dw",
    credit=0.75,
    es="Durbin-Watson avisa en las dos direcciones. ¿Qué hacen los residuos si se acerca a 4?",
    en="Durbin-Watson warns in both directions. What are the residuals doing when it nears 4?",
)
def only_low_dw() -> dict[str, str]:
    return {"A": "non-normal", "B": "autocorrelated", "C": "fine", "D": "fine"}


@diagnosis.mistake(
    "p-value-reversed",
    credit=0.5,
    es="Leíste al revés el valor p de Jarque-Bera. Su hipótesis nula es la normalidad.",
    en="You read the Jarque-Bera p-value backwards. Its null hypothesis is normality.",
)
def p_value_reversed() -> dict[str, str]:
    return {"A": "fine", "B": "autocorrelated", "C": "non-normal", "D": "autocorrelated"}
