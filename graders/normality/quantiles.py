"""Q-Q quantiles and plots."""

from collections.abc import Iterator
from statistics import NormalDist

import matplotlib.pyplot as plt
import numpy as np
import statsmodels.api as sm
from scipy import stats

from reference.normality import plot_qq, qq_points
from residuo.authoring import (
    Panel,
    Wrong,
    are_quantiles,
    function,
    plot,
    qq_pairs,
    same_points,
)

quantiles = function("quantiles", qq_points, points=3, by_part=True)


@quantiles.inputs
def samples(rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield np.array([7.0, 2, 9, 4])
    yield rng.normal(10, 3, 5).round(1)
    # Whole numbers repeat, and each repeat keeps a point of its own.
    yield rng.exponential(4, 24).round()


@quantiles.alternative
def with_a_loop(sample: np.ndarray) -> tuple[list, list]:
    n = len(sample)
    return [NormalDist().inv_cdf((k + 0.5) / n) for k in range(n)], sorted(sample)


@quantiles.alternative
def with_probplot_class(sample: np.ndarray) -> np.ndarray:
    points = sm.ProbPlot(sample, a=0.5)
    return np.array([points.theoretical_quantiles, points.sample_quantiles])


@quantiles.also_right
def as_statsmodels_does(sample: np.ndarray) -> tuple:
    return sm.ProbPlot(sample).theoretical_quantiles, np.sort(sample)


@quantiles.also_right
def as_scipy_does(sample: np.ndarray) -> tuple:
    return stats.probplot(sample, fit=False)


@quantiles.also_right
def as_blom_does(sample: np.ndarray) -> tuple:
    return sm.ProbPlot(sample, a=3 / 8).theoretical_quantiles, np.sort(sample)


def positions(n: int) -> np.ndarray:
    return (np.arange(n) + 0.5) / n


@quantiles.mistake(
    "unsorted",
    credit=0.5,
    es="Los datos siguen en su orden original. El cuantil teórico más pequeño debe quedar junto al "
    "dato más pequeño.",
    en="The data are still in their original order. The smallest theoretical quantile belongs "
    "with the smallest value.",
)
def unsorted(sample: np.ndarray) -> tuple:
    return stats.norm.ppf(positions(len(sample))), sample


@quantiles.mistake(
    "counted-from-zero",
    credit=0.5,
    es="Tu primera probabilidad es negativa y su cuantil sale `nan`. La fórmula cuenta desde 1; "
    "Python, desde 0.",
    en="Your first probability is negative and its quantile comes out as `nan`. The formula "
    "counts from 1; Python, from 0.",
)
def counted_from_zero(sample: np.ndarray) -> tuple:
    return stats.norm.ppf((np.arange(len(sample)) - 0.5) / len(sample)), np.sort(sample)


@quantiles.mistake(
    "infinite-quantile",
    credit=0.5,
    es="Tus probabilidades llegan a 0 o a 1, donde el cuantil normal es infinito. Para eso está "
    "el 0.5 de la fórmula.",
    en="Your probabilities reach 0 or 1, where the normal quantile is infinite. That is what the "
    "0.5 in the formula is for.",
)
def up_to_one(sample: np.ndarray) -> tuple:
    return stats.norm.ppf(np.arange(1, len(sample) + 1) / len(sample)), np.sort(sample)


@quantiles.mistake("infinite-quantile")
def from_zero_to_one(sample: np.ndarray) -> tuple:
    return stats.norm.ppf(np.linspace(0, 1, len(sample))), np.sort(sample)


@quantiles.mistake(
    "cdf-not-quantile",
    credit=0.5,
    es="Aplicaste Φ, que va de valores a probabilidades. Aquí hace falta el camino inverso.",
    en="You applied Φ, which goes from values to probabilities. Here you need the way back.",
)
def with_the_cdf(sample: np.ndarray) -> tuple:
    return stats.norm.cdf(positions(len(sample))), np.sort(sample)


@quantiles.mistake(
    "swapped-order",
    credit=0.5,
    es="Los dos arreglos están bien, pero al revés: primero van los cuantiles teóricos.",
    en="Both arrays are right, but the other way round: the theoretical quantiles come first.",
)
def swapped(sample: np.ndarray) -> tuple:
    return np.sort(sample), stats.norm.ppf(positions(len(sample)))


qq = plot("qq", plot_qq, points=2)


def rows_shown(plots: list[tuple[np.ndarray, np.ndarray]], sample: np.ndarray) -> str:
    """How much of the sample the best of the Q-Q plots shows: "all", "some" or "none"."""
    in_order = [(z, values) for z, values in plots if (np.diff(values) >= 0).all()]
    # A plotting position of 0 or 1 sends an end point to infinity.
    if any(are_quantiles(z, values, sample, least=len(sample) - 2) for z, values in in_order):
        return "all"
    return "some" if any(are_quantiles(z, values, sample) for z, values in in_order) else "none"


def has_only_bars(panels: list[Panel]) -> bool:
    return any(panel.bars for panel in panels) and not any(panel.points for panel in panels)


@qq.check
def shows_both_samples(
    panels: list[Panel], normal_sample: np.ndarray, skewed_sample: np.ndarray
) -> None:
    drawn = [found for panel in panels for found in qq_pairs(panel)]
    # The sorted normal sample is close enough to the normal's quantiles to pass for them.
    pair = np.sort(normal_sample), np.sort(skewed_sample)
    against_theory = [
        (z, values)
        for xy, z, values in drawn
        if not (same_points(xy, *pair) or same_points(xy, *pair[::-1]))
    ]
    shown = [rows_shown(against_theory, sample) for sample in pair]
    if shown == ["all", "all"]:
        return
    if "some" in shown:
        raise Wrong(mistake="some-rows")
    if "all" in shown:
        raise Wrong(mistake="one-sample")
    if len(against_theory) < len(drawn):
        raise Wrong(mistake="sample-against-sample")
    if has_only_bars(panels):
        raise Wrong(mistake="histogram")
    raise Wrong(
        es="Ninguna gráfica muestra una de las muestras, ordenada, frente a cuantiles normales.",
        en="No plot shows either sample, sorted, against normal quantiles.",
    )


@qq.alternative
def with_scipy(normal_sample: np.ndarray, skewed_sample: np.ndarray) -> None:
    for sample in normal_sample, skewed_sample:
        plt.figure()
        stats.probplot(sample, plot=plt)


@qq.alternative
def standardised_percentiles(normal_sample: np.ndarray, skewed_sample: np.ndarray) -> None:
    _, ax = plt.subplots()
    p = np.linspace(0.01, 0.99, 99)
    for sample in normal_sample, skewed_sample:
        ax.scatter(np.quantile(stats.zscore(sample), p), stats.norm.ppf(p))


@qq.mistake(
    "one-sample",
    credit=0.5,
    es="Solo aparece el gráfico Q-Q de una de las dos muestras. Hacen falta ambos para comparar.",
    en="Only one of the two samples has its Q-Q plot. It takes both to compare them.",
)
def one_sample(skewed_sample: np.ndarray) -> None:
    plt.figure()
    stats.probplot(skewed_sample, plot=plt)


@qq.mistake(
    "some-rows",
    credit=0.5,
    es="Un gráfico Q-Q muestra solo una parte de su muestra. Debe usar todos los valores.",
    en="A Q-Q plot shows only a part of its sample. It must take all the values into account.",
)
def first_values(normal_sample: np.ndarray, skewed_sample: np.ndarray) -> None:
    for sample in normal_sample, skewed_sample:
        plt.figure()
        stats.probplot(sample[:50], plot=plt)


@qq.mistake(
    "sample-against-sample",
    es="Dibujaste una muestra frente a la otra. Cada una se compara con los "
    "cuantiles de la normal.",
    en="You drew one sample against the other. Each should be compared with the "
    "normal's quantiles.",
)
def against_each_other(normal_sample: np.ndarray, skewed_sample: np.ndarray) -> None:
    plt.figure()
    plt.scatter(np.sort(normal_sample), np.sort(skewed_sample))


@qq.mistake(
    "histogram",
    es="Un histograma muestra la forma, pero no es un gráfico Q-Q, que lleva un punto por dato.",
    en="A histogram shows the shape, but it is not a Q-Q plot, which has a point for each value.",
)
def histograms(normal_sample: np.ndarray, skewed_sample: np.ndarray) -> None:
    plt.figure()
    plt.hist([normal_sample, skewed_sample])
