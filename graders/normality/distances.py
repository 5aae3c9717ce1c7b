"""Tests on the distribution function: Kolmogorov-Smirnov, Lilliefors and Anderson-Darling."""

import math
from collections.abc import Iterator
from statistics import NormalDist

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.diagnostic import lilliefors, normal_ad

from reference.normality import ad_statistic, ks_distance, ks_p_values
from residuo.authoring import function

distance = function("ks-distance", ks_distance, points=3)


@distance.inputs
def samples_and_normals(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([13.0, 9, 14, 12]), 10.0, 2.0
    for n in 6, 25:
        sample = rng.normal(3, 2, n).round(2)
        # Mirroring moves the widest gap from the top of a step to the foot of one.
        yield sample, 2.0, 3.0
        yield -sample, -2.0, 3.0


@distance.alternative
def with_kstest(sample: np.ndarray, mean: float, sd: float) -> float:
    return stats.kstest(sample, stats.norm(mean, sd).cdf).statistic


@distance.alternative
def step_by_step(sample: np.ndarray, mean: float, sd: float) -> float:
    widest = 0.0
    for below, value in enumerate(sorted(sample)):
        F = NormalDist(mean, sd).cdf(value)
        widest = max(widest, abs(F - below / len(sample)), abs(F - (below + 1) / len(sample)))
    return widest


@distance.mistake(
    "one-side-of-the-step",
    credit=0.5,
    es="Solo mides a un lado de cada escalón. La distribución empírica salta en cada dato, y la "
    "mayor distancia puede estar justo antes del salto o justo después.",
    en="You measure on one side of each step only. The empirical distribution jumps at each "
    "value, and the widest gap may be just before the jump or just after it.",
)
def tops_only(sample: np.ndarray, mean: float, sd: float) -> float:
    F = stats.norm.cdf(np.sort(sample), mean, sd)
    return np.max(np.abs(np.arange(1, len(F) + 1) / len(F) - F))


@distance.mistake("one-side-of-the-step")
def above_only(sample: np.ndarray, mean: float, sd: float) -> float:
    return stats.kstest(sample, stats.norm(mean, sd).cdf, alternative="greater").statistic


@distance.mistake(
    "standard-normal",
    es="Comparas con la normal de media 0 y desviación 1, que es la que SciPy usa si no le indicas "
    "otra.",
    en="You compare with the normal of mean 0 and deviation 1, which SciPy uses unless you give "
    "it another.",
)
def against_the_standard(sample: np.ndarray, mean: float, sd: float) -> float:
    return stats.kstest(sample, "norm").statistic


@distance.mistake(
    "variance-not-std",
    es="Le diste a la normal la varianza, y SciPy espera la desviación estándar.",
    en="You gave the normal its variance, and SciPy expects the standard deviation.",
)
def with_the_variance(sample: np.ndarray, mean: float, sd: float) -> float:
    return stats.kstest(sample, stats.norm(mean, sd**2).cdf).statistic


@distance.mistake(
    "unsorted",
    es="Los datos no están ordenados, así que i/n no es la fracción de ellos que queda por debajo.",
    en="The data are not sorted, so i/n is not the share of them that lies below.",
)
def in_given_order(sample: np.ndarray, mean: float, sd: float) -> float:
    gaps = np.arange(1, len(sample) + 1) / len(sample) - stats.norm.cdf(sample, mean, sd)
    return max(gaps.max(), 1 / len(sample) - gaps.min())


estimated = function("ks-estimated", ks_p_values, points=2, by_part=True)
anderson = function("anderson-darling", ad_statistic, points=3)


@estimated.inputs
@anderson.inputs
def samples(rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield np.array([2.0, 7, 1, 3, 2])
    yield rng.normal(2, 1.5, 8).round(1)
    yield rng.gamma(3, 0.5, 40)


@estimated.alternative
def standardising_first(sample: np.ndarray) -> list[float]:
    z = pd.Series(sample).pipe(lambda v: (v - v.mean()) / v.std())
    return [stats.kstest(z, "norm")[1], lilliefors(z)[1]]


@estimated.alternative
def from_one_distance(sample: np.ndarray) -> tuple:
    D, corrected = lilliefors(sample)
    return stats.kstwo.sf(D, len(sample)), corrected


@estimated.also_right
def dividing_by_n(sample: np.ndarray) -> tuple:
    return stats.kstest(stats.zscore(sample), "norm").pvalue, lilliefors(sample)[1]


@estimated.mistake(
    "standard-normal",
    credit=0.5,
    es="Tu primer valor p compara con la normal de media 0 y desviación 1, así que rechazaría "
    "datos normales solo por estar en otras unidades.",
    en="Your first p-value compares with the normal of mean 0 and deviation 1, so it would reject "
    "normal data just for being in other units.",
)
def not_standardised(sample: np.ndarray) -> tuple:
    return stats.kstest(sample, "norm").pvalue, lilliefors(sample)[1]


@estimated.mistake(
    "statistic-not-p",
    es="Devuelves distancias. Ambas funciones dan primero el estadístico y después el valor p.",
    en="You return distances. Both functions give the statistic first and the p-value second.",
)
def distances(sample: np.ndarray) -> tuple:
    return stats.kstest(stats.zscore(sample, ddof=1), "norm")[0], lilliefors(sample)[0]


@estimated.mistake("statistic-not-p")
def distances_dividing_by_n(sample: np.ndarray) -> tuple:
    return stats.kstest(stats.zscore(sample), "norm")[0], lilliefors(sample)[0]


@anderson.alternative
def with_statsmodels(sample: np.ndarray) -> float:
    return normal_ad(sample)[0]


@anderson.alternative
def term_by_term(sample: np.ndarray) -> float:
    normal, n, total = NormalDist.from_samples(sample.tolist()), len(sample), 0.0
    for i, value in enumerate(sorted(sample), start=1):
        F = normal.cdf(value)
        total += (2 * i - 1) * math.log(F) + (2 * (n - i) + 1) * math.log(1 - F)
    return -n - total / n


def a_squared(lower: np.ndarray, upper: np.ndarray, first: int = 1) -> float:
    i = np.arange(len(lower)) + first
    logs = np.log(stats.norm.cdf(lower)) + np.log(1 - stats.norm.cdf(upper))
    return -len(i) - np.mean((2 * i - 1) * logs)


@anderson.also_right
def with_ddof_zero(sample: np.ndarray) -> float:
    z = np.sort(stats.zscore(sample))
    return a_squared(z, z[::-1])


@anderson.also_right
def adjusted_for_size(sample: np.ndarray) -> float:
    return normal_ad(sample)[0] * (1 + 0.75 / len(sample) + 2.25 / len(sample) ** 2)


@anderson.mistake(
    "not-reversed",
    es="Usaste el mismo dato en los dos logaritmos. El segundo recorre la muestra de "
    "mayor a menor.",
    en="You used the same value in both logarithms. The second runs from largest to smallest.",
)
def same_direction(sample: np.ndarray) -> float:
    z = np.sort(stats.zscore(sample, ddof=1))
    return a_squared(z, z)


@anderson.mistake(
    "counted-from-zero",
    es="Tu primer peso 2i − 1 vale −1. La fórmula cuenta desde 1; Python, desde 0.",
    en="Your first weight 2i − 1 is −1. The formula counts from 1; Python, from 0.",
)
def weights_from_zero(sample: np.ndarray) -> float:
    z = np.sort(stats.zscore(sample, ddof=1))
    return a_squared(z, z[::-1], first=0)


@anderson.mistake(
    "unsorted",
    es="Los datos no están ordenados, y los pesos 2i − 1 dependen del puesto de cada uno.",
    en="The data are not sorted, and the weights 2i − 1 depend on each value's rank.",
)
def unsorted(sample: np.ndarray) -> float:
    z = stats.zscore(sample, ddof=1)
    return a_squared(z, z[::-1])


@anderson.mistake(
    "not-standardised",
    es="Aplicaste Φ a los datos en sus unidades originales. Φ es la normal de media 0 y desviación "
    "1: lleva antes los datos a esa escala.",
    en="You applied Φ to the data in their original units. Φ is the normal of mean 0 and "
    "deviation 1: bring the data to that scale first.",
)
def raw_values(sample: np.ndarray) -> float:
    return a_squared(np.sort(sample), np.sort(sample)[::-1])
