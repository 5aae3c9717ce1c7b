"""Exercises 4 and 6: the summary and the correlation matrix."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from graders.cars.tables import complete_tables
from reference import cars as reference
from residuo.authoring import Wrong, as_array, as_mapping, compare, function, item, same, written


def as_table(got: Any) -> pd.DataFrame:
    try:
        if isinstance(got, (pd.DataFrame, Mapping)):
            return pd.DataFrame(got)
    except (TypeError, ValueError):
        pass
    raise Wrong(
        es="El resultado debe ser un DataFrame con los nombres de las variables.",
        en="The result must be a DataFrame labelled with the names of the variables.",
    )


def agrees(got: Any, expected: Any) -> bool:
    """Tables are made to be read, so two decimals will do."""
    return same(got, expected) or any(same(got, expected.round(places)) for places in (2, 3))


summary = function("summary", reference.summarize, points=2)
summary.inputs(complete_tables)


@summary.public_check
def has_each_statistic(got: Any, expected: pd.DataFrame) -> None:
    table = as_table(got)
    if len(table.columns) and table.iloc[:, 0].astype(str).eq("Price").any():
        table = table.set_index(table.columns[0])
    if "Price" in list(table.index):
        table = table.T
    rows = {label: as_mapping(row, expected.columns) for label, row in table.iterrows()}
    for name, wanted in expected.iterrows():
        # Under a label of the student's own, such as "Q1" or "media", the values decide.
        candidates = [rows[name]] if name in rows else rows.values()
        if not any(agrees(row, wanted) for row in candidates):
            raise Wrong(
                es=f"El estadístico `{name}` falta, no es el de los datos o tiene menos de dos "
                "decimales.",
                en=f"The statistic `{name}` is missing, is not that of the data, or has fewer "
                "than two decimals.",
            )


@summary.also_right
def population_std(df: pd.DataFrame) -> pd.DataFrame:
    numbers = df.drop(columns="Car_ID").select_dtypes("number")
    table = numbers.describe()
    table.loc["std"] = numbers.std(ddof=0)
    return table


@summary.alternative
def every_column_sideways(df: pd.DataFrame) -> pd.DataFrame:
    return df.describe(include="all").T


@summary.alternative
def with_numpy(df: pd.DataFrame) -> pd.DataFrame:
    rows = {
        name: [len(v), np.mean(v), np.std(v, ddof=1), *np.percentile(v, [0, 25, 50, 75, 100])]
        for name, v in df.select_dtypes("number").items()
    }
    return pd.DataFrame(rows, ["n", "media", "sd", "min", "Q1", "mediana", "Q3", "max"]).round(2)


@summary.mistake(
    "no-quartiles",
    credit=0.5,
    es="Faltan los cuartiles, o no son los percentiles 25, 50 y 75. Son los que dejan ver la "
    "asimetría de una variable.",
    en="The quartiles are missing, or are not the 25th, 50th and 75th percentiles. They are what "
    "shows a variable's skew.",
)
def without_quartiles(df: pd.DataFrame) -> pd.DataFrame:
    numbers = df.drop(columns="Car_ID").select_dtypes("number")
    return numbers.agg(["count", "mean", "std", "min", "max"])


exploration = written(
    "exploration",
    points=3,
    rubric=[
        item(
            1,
            es="Da valores típicos y dispersión, con sus unidades",
            en="Gives typical values and spread, with their units",
        ),
        item(
            1,
            es="Señala las variables con cola a la derecha, como el precio",
            en="Points out the variables with a right tail, such as price",
        ),
        item(
            1,
            es="Advierte un motivo para desconfiar, como los anuncios repetidos",
            en="Notes a reason to be wary, such as the repeated listings",
        ),
    ],
    plots=[],
    es="Describe centro, dispersión y forma con cifras y unidades. El precio, el motor y la "
    "potencia tienen cola a la derecha (media mayor que la mediana): hay unos pocos autos caros y "
    "potentes. `Seats` y `Year` toman pocos valores, y `Car_ID` no mide nada. Comenta alguna "
    "categórica y advierte que hay anuncios repetidos.",
    en="Describes centre, spread and shape with figures and units. Price, engine and power have a "
    "right tail (mean above median): a few cars are expensive and powerful. `Seats` and `Year` "
    "take few values, and `Car_ID` measures nothing. Comments on a categorical variable and "
    "notices the repeated listings.",
)

correlation = function("correlation", reference.correlations, points=2)
correlation.inputs(complete_tables)


@correlation.public_check
def has_each_pair(got: Any, expected: pd.DataFrame) -> None:
    names = list(expected.columns.drop("Car_ID", errors="ignore"))
    if isinstance(got, (np.ndarray, list)):
        matrix = as_array(got)
        # Without labels, the order is the table's, where Car_ID comes first.
        matrix = matrix[1:, 1:] if matrix.shape == (len(names) + 1,) * 2 else matrix
    else:
        columns = as_mapping(as_table(got), names).values()
        matrix = as_array([list(as_mapping(column, names).values()) for column in columns])
    wanted = expected.loc[names, names].to_numpy()
    if not agrees(matrix, wanted):
        compare(matrix, wanted)


@correlation.alternative
def as_an_array(df: pd.DataFrame) -> np.ndarray:
    return np.corrcoef(df.select_dtypes("number"), rowvar=False)


@correlation.alternative
def pair_by_pair(df: pd.DataFrame) -> pd.DataFrame:
    names = sorted(df.select_dtypes("number"))
    pairs = {a: {b: stats.pearsonr(df[a], df[b]).statistic for b in names} for a in names}
    return pd.DataFrame(pairs).round(2)


@correlation.mistake(
    "covariance",
    es="Son covarianzas, que dependen de las unidades. Una correlación está entre −1 y 1: ¿entre "
    "qué falta dividir?",
    en="These are covariances, which depend on the units. A correlation lies between −1 and 1: "
    "what is left to divide by?",
)
def covariances(df: pd.DataFrame) -> pd.DataFrame:
    return df.cov(numeric_only=True)


@correlation.mistake(
    "rank-correlation",
    credit=0.5,
    es="Es una correlación de rangos (Spearman o Kendall), que solo mira el orden. La que mide "
    "una relación lineal es la de Pearson.",
    en="This is a rank correlation (Spearman's or Kendall's), which looks only at order. The one "
    "that measures a linear relation is Pearson's.",
)
def spearman(df: pd.DataFrame) -> pd.DataFrame:
    return df.corr("spearman", numeric_only=True)


@correlation.mistake("rank-correlation")
def kendall(df: pd.DataFrame) -> pd.DataFrame:
    return df.corr("kendall", numeric_only=True)
