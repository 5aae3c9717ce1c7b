"""The t test and one-way ANOVA as linear models."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from reference.multiple_regression import compare_groups, one_way_anova
from residuo.authoring import function

t_test = function("t-test", compare_groups, points=3, by_part=True)


@t_test.inputs
def two_groups(rng: np.random.Generator) -> Iterator[tuple]:
    # Unequal sizes and spreads set Welch's test apart; a shift each way exposes an `abs`.
    yield np.array([1.0, 3]), np.array([2.0, 6, 10])
    yield rng.normal(20, 1, 4).round(1), rng.normal(16, 4, 7).round(1)
    yield rng.normal(50, 8, 25), rng.normal(53, 3, 12)
    yield np.array([9.0, 4, 8, 7]), np.array([5.0, 6, 4])


@t_test.alternative
def with_ttest_ind(a: np.ndarray, b: np.ndarray) -> tuple:
    return b.mean() - a.mean(), *stats.ttest_ind(b, a)


@t_test.alternative
def with_linregress(a: np.ndarray, b: np.ndarray) -> list[float]:
    line = stats.linregress([0] * len(a) + [1] * len(b), [*a, *b])
    return [line.slope, line.slope / line.stderr, line.pvalue]


@t_test.mistake(
    "groups-reversed",
    credit=0.5,
    es="El signo está al revés: se pide `b` menos `a`, tanto en la diferencia como en t. ¿Qué "
    "grupo lleva el 1?",
    en="The sign is reversed: the task asks for `b` minus `a`, in the difference and in t alike. "
    "Which group gets the 1?",
)
def a_minus_b(a: np.ndarray, b: np.ndarray) -> tuple:
    return a.mean() - b.mean(), *stats.ttest_ind(a, b)


@t_test.mistake("groups-reversed")
def only_t_reversed(a: np.ndarray, b: np.ndarray) -> tuple:
    return b.mean() - a.mean(), *stats.ttest_ind(a, b)


@t_test.mistake(
    "welch",
    credit=0.5,
    es="Esa es la prueba de Welch, con una varianza por grupo. Es válida, pero no es la del modelo "
    "lineal, que supone una sola varianza para todos los errores.",
    en="That is Welch's test, with a variance for each group. It is valid, but it is not the "
    "linear model's, which assumes one variance for all the errors.",
)
def welch(a: np.ndarray, b: np.ndarray) -> tuple:
    return b.mean() - a.mean(), *stats.ttest_ind(b, a, equal_var=False)


@t_test.mistake(
    "no-intercept",
    es="Sin intercepto, el modelo fija en cero la media de `a`, y la pendiente es la media de `b` "
    "en vez de la diferencia.",
    en="Without an intercept the model fixes the mean of `a` at zero, and the slope is the mean "
    "of `b` instead of the difference.",
)
def indicator_alone(a: np.ndarray, b: np.ndarray) -> tuple:
    fit = sm.OLS(np.append(a, b), np.repeat([0, 1], [len(a), len(b)])).fit()
    return fit.params[0], fit.tvalues[0], fit.pvalues[0]


@t_test.mistake(
    "intercept-row",
    es="Leíste la fila del intercepto, que es la media de `a`. ¿Qué coeficiente mide "
    "la diferencia?",
    en="You read the intercept's row, which is the mean of `a`. Which coefficient is "
    "the difference?",
)
def first_row(a: np.ndarray, b: np.ndarray) -> tuple:
    fit = sm.OLS(np.append(a, b), sm.add_constant(np.repeat([0, 1], [len(a), len(b)]))).fit()
    return fit.params[0], fit.tvalues[0], fit.pvalues[0]


anova = function("anova", one_way_anova, points=3, by_part=True)


@anova.inputs
def several_groups(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([1.0, 3, 6, 8, 2, 4]), np.array([1, 1, 2, 2, 3, 3])
    for labels, sizes in ([0, 1, 2], [3, 4, 5]), ([2, 4, 5, 8], [5, 12, 7, 9]):
        group = rng.permutation(np.repeat(labels, sizes))
        yield rng.normal(20 + 2 * (group % 2), 2).round(1), group


@anova.alternative
def with_f_oneway(y: np.ndarray, group: np.ndarray) -> tuple:
    return stats.f_oneway(*(y[group == label] for label in set(group)))


@anova.alternative
def with_anova_table(y: np.ndarray, group: np.ndarray) -> pd.Series:
    fit = smf.ols("y ~ C(group)", pd.DataFrame({"y": y, "group": group})).fit()
    return sm.stats.anova_lm(fit).iloc[0][["F", "PR(>F)"]]


@anova.mistake(
    "labels-as-numbers",
    es="Trataste las etiquetas como cantidades y ajustaste una recta. Son categorías: cada grupo "
    "necesita su propia media.",
    en="You treated the labels as quantities and fitted a line. They are categories: each group "
    "needs a mean of its own.",
)
def one_slope(y: np.ndarray, group: np.ndarray) -> tuple:
    fit = sm.OLS(y, sm.add_constant(group)).fit()
    return fit.fvalue, fit.f_pvalue


@anova.mistake(
    "no-intercept",
    es="Quitaste la indicadora del primer grupo sin añadir el intercepto, así que su media quedó "
    "fijada en cero.",
    en="You dropped the first group's indicator without adding an intercept, so its mean is "
    "fixed at zero.",
)
def indicators_alone(y: np.ndarray, group: np.ndarray) -> tuple:
    fit = sm.OLS(y, pd.get_dummies(group, drop_first=True, dtype=float)).fit()
    return fit.fvalue, fit.f_pvalue


@anova.mistake(
    "labels-as-a-sample",
    es="Comparaste los valores de `y` con las etiquetas, como si fueran dos muestras. `f_oneway` "
    "espera los valores de cada grupo por separado.",
    en="You compared the values of `y` with the labels, as if they were two samples. `f_oneway` "
    "expects each group's values separately.",
)
def against_the_labels(y: np.ndarray, group: np.ndarray) -> tuple:
    return stats.f_oneway(y, group)
