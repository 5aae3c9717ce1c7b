"""Pairing a student's own names for columns with the expected ones, where the task gives none."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

ALIKE = 0.01  # the distance between two columns that differ only by rounding
# Other words for a statistic, with the one by which pandas names its column.
STATISTICS = {
    **dict.fromkeys(["average", "avg", "media", "promedio"], "mean"),
    **dict.fromkeys(["sd", "stdev", "stddev"], "std"),
    **dict.fromkeys(["variance", "varianza"], "var"),
    **dict.fromkeys(["minimum", "mínimo", "minimo"], "min"),
    **dict.fromkeys(["maximum", "máximo", "maximo"], "max"),
    "mediana": "median",
}


def with_expected_names(
    got: pd.DataFrame, expected: pd.DataFrame, own: Sequence[Any], lacking: Sequence[Any]
) -> pd.DataFrame:
    """Gives the `own` columns the `lacking` names.

    A name that says which it is, as "Mean price" does, binds. Values decide the rest. If there are
    not as many columns as names, a column that is like none of the expected ones keeps its name.
    """
    distances = {
        (mine, wanted): _distance(got[mine], expected[wanted]) for mine in own for wanted in lacking
    }
    pairs = sorted(distances, key=lambda pair: (not _says(*pair), distances[pair]))
    if len(own) != len(lacking):
        pairs = [pair for pair in pairs if _says(*pair) or distances[pair] < ALIKE]
    names: dict[Any, Any] = {}
    for mine, wanted in pairs:
        if mine not in names and wanted not in names.values():
            names[mine] = wanted
    renamed = [names.get(name, name) for name in got.columns]
    return got.set_axis(pd.Index(renamed, tupleize_cols=False), axis="columns")


def _says(own_name: Any, expected_name: Any) -> bool:
    return _words(expected_name) <= _words(own_name)


def _words(name: Any) -> set[str]:
    words = re.findall(r"[^\W_]+", str(name).casefold())
    return {STATISTICS.get(word, word) for word in words}


def _distance(got: pd.Series, expected: pd.Series) -> float:
    """From 0 for the same values in any order of the rows, to 1 for nothing alike."""
    if len(got) != len(expected) or not len(got):
        return 1.0
    if got.dtype.kind in "biuf" and expected.dtype.kind in "biuf":
        mine, wanted = (np.sort(each.to_numpy(float)) for each in (got, expected))
        with np.errstate(all="ignore"):
            gaps = np.abs(mine - wanted) / (np.abs(mine) + np.abs(wanted))
        return float(np.nan_to_num(gaps, posinf=1).mean())
    return 1 - float(got.astype(str).isin(expected.astype(str)).mean())
