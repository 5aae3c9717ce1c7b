"""Several predictors: fitting, checking the residuals, penalties, and tests as linear models."""

from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.linear_model import Lasso


class Significance(NamedTuple):
    statistic: float
    p_value: float


class Comparison(NamedTuple):
    difference: float
    t: float
    p_value: float


def ols_coefficients(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The intercept, then one slope for each column of X."""
    design = np.column_stack([np.ones(len(y)), X])
    return np.linalg.solve(design.T @ design, design.T @ y)


def plot_coefficients(estimates: np.ndarray, true_coefficients: np.ndarray) -> None:
    _, ax = plt.subplots()
    ax.plot(true_coefficients, "o", label=r"$\beta_j$")
    ax.plot(estimates, "x", label=r"$\hat\beta_j$")
    ax.set_xlabel("$j$")
    ax.legend()


def fit_formula(df: pd.DataFrame, response: str, predictors: list[str]) -> Any:
    return smf.ols(f"{response} ~ {' + '.join(predictors)}", data=df).fit()


def dw_statistic(residuals: np.ndarray) -> float:
    """Durbin-Watson: near 2 when neighbouring residuals are uncorrelated."""
    return np.sum(np.diff(residuals) ** 2) / np.sum(residuals**2)


def jb_test(residuals: np.ndarray) -> Significance:
    """Jarque-Bera: how far skewness and kurtosis are from a normal's 0 and 3."""
    z = (residuals - residuals.mean()) / residuals.std()
    skewness, kurtosis = np.mean(z**3), np.mean(z**4)
    statistic = len(z) / 6 * (skewness**2 + (kurtosis - 3) ** 2 / 4)
    return Significance(statistic, stats.chi2.sf(statistic, df=2))


def ridge_coefficients(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    # Centring takes the intercept out of the problem, and so out of the penalty.
    centred = X - X.mean(axis=0)
    slopes = np.linalg.solve(centred.T @ centred + alpha * np.eye(X.shape[1]), centred.T @ y)
    return np.append(y.mean() - X.mean(axis=0) @ slopes, slopes)


def lasso_coefficients(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    lasso = Lasso(alpha=alpha).fit(X, y)
    return np.append(lasso.intercept_, lasso.coef_)


def compare_groups(a: np.ndarray, b: np.ndarray) -> Comparison:
    """Student's t test, as the slope of a variable that is 0 in `a` and 1 in `b`."""
    in_b = np.repeat([0, 1], [len(a), len(b)])
    fit = sm.OLS(np.concatenate([a, b]), sm.add_constant(in_b)).fit()
    return Comparison(fit.params[1], fit.tvalues[1], fit.pvalues[1])


def one_way_anova(y: np.ndarray, group: np.ndarray) -> Significance:
    """The F test of a regression on an indicator for each group but the first."""
    indicators = pd.get_dummies(group, drop_first=True, dtype=float)
    fit = sm.OLS(y, sm.add_constant(indicators)).fit()
    return Significance(fit.fvalue, fit.f_pvalue)
