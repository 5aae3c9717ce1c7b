"""Removed functions that no single function of today replaces. Each imports what it needs."""

from typing import Any

import numpy as np


def set_value(table: Any, row: Any, column: Any, value: Any) -> Any:
    table.loc[row, column] = value
    return table


def binom_test(x: Any, n: Any = None, p: float = 0.5, alternative: str = "two-sided") -> float:
    """With no `n`, `x` holds the successes and the failures."""
    from scipy.stats import binomtest

    successes, trials = (x[0], sum(x)) if n is None else (x, n)
    return float(binomtest(int(successes), int(trials), p, alternative).pvalue)


def get_feature_names(transformer: Any, *names: Any) -> list[str]:
    return list(transformer.get_feature_names_out(*names))


def imputer(missing_values: Any = "NaN", strategy: str = "mean", axis: int = 0) -> Any:
    from sklearn.impute import SimpleImputer

    if axis != 0:
        raise TypeError("Imputer's axis=1 has been removed")
    missing = np.nan if missing_values == "NaN" else missing_values
    return SimpleImputer(missing_values=missing, strategy=strategy)


def factorplot(*args: Any, kind: str = "point", **options: Any) -> Any:
    import seaborn

    return seaborn.catplot(*args, kind=kind, **options)
