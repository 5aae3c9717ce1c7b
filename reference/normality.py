"""Whether a sample could have come from a normal distribution."""

from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.diagnostic import lilliefors


class Quantiles(NamedTuple):
    theoretical: np.ndarray
    observed: np.ndarray


class ShapiroWilk(NamedTuple):
    w: float
    p_value: float


class PValues(NamedTuple):
    naive: float
    corrected: float


def qq_points(sample: np.ndarray) -> Quantiles:
    n = len(sample)
    i = np.arange(1, n + 1)
    return Quantiles(stats.norm.ppf((i - 0.5) / n), np.sort(sample))


def plot_qq(normal_sample: np.ndarray, skewed_sample: np.ndarray) -> None:
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 4))
    sm.qqplot(normal_sample, line="s", ax=left)
    sm.qqplot(skewed_sample, line="s", ax=right)


def shapiro_wilk(sample: np.ndarray) -> ShapiroWilk:
    """The test on the values that are not missing."""
    return ShapiroWilk(*stats.shapiro(sample[~np.isnan(sample)]))


def rejected(p_values: dict[str, float], alpha: float) -> set[str]:
    return {name for name, p in p_values.items() if p < alpha}


def ks_distance(sample: np.ndarray, mean: float, sd: float) -> float:
    """Kolmogorov-Smirnov: the widest gap, at the top or at the foot of a step."""
    n = len(sample)
    i = np.arange(1, n + 1)
    F = stats.norm.cdf(np.sort(sample), mean, sd)
    return max(np.max(i / n - F), np.max(F - (i - 1) / n))


def ks_p_values(sample: np.ndarray) -> PValues:
    """The p-value that takes estimated parameters for known ones, and Lilliefors' correction."""
    naive = stats.kstest(sample, stats.norm(sample.mean(), sample.std(ddof=1)).cdf)
    return PValues(naive.pvalue, lilliefors(sample)[1])


def ad_statistic(sample: np.ndarray) -> float:
    """Anderson-Darling's A², with the mean and the deviation estimated from the sample."""
    n = len(sample)
    i = np.arange(1, n + 1)
    z = np.sort((sample - sample.mean()) / sample.std(ddof=1))
    return -n - np.sum((2 * i - 1) * (stats.norm.logcdf(z) + stats.norm.logsf(z[::-1]))) / n
