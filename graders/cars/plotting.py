"""Exercises 5 and 6: three views of the data, and a picture of its correlations."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

from graders.cars.recognising import samples, shows_box, shows_histogram, shows_scatter
from graders.cars.tables import TABLE_NAMES, loaded, versions
from reference import cars as reference
from residuo.authoring import Panel, Wrong, plot

KINDS = {
    "no-scatter": ("dispersión", "scatter plot"),
    "no-histogram": ("histograma", "histogram"),
    "no-box-plot": ("diagrama de caja", "box plot"),
}

overview = plot("plots", reference.draw_overview, points=3, given=loaded, follows=TABLE_NAMES)


@overview.check
def shows_all_three(panels: Sequence[Panel], cars: pd.DataFrame, own: dict[str, list]) -> None:
    tables = versions(cars, own)
    known = cache(lambda: samples(tables))
    shown = {
        "no-scatter": any(shows_scatter(panel, tables) for panel in panels),
        "no-histogram": any(shows_histogram(panel, cars, known) for panel in panels),
        "no-box-plot": any(shows_box(panel, cars, known) for panel in panels),
    }
    absent = [kind for kind in shown if not shown[kind]]
    if len(absent) == 1:
        raise Wrong(mistake=absent[0])
    if absent:
        es, en = (", ".join(names) for names in zip(*map(KINDS.__getitem__, absent), strict=True))
        raise Wrong(
            credit=1 - len(absent) / len(shown),
            es=f"Faltan estos gráficos de las columnas de `cars`: {es}.",
            en=f"These plots of the columns of `cars` are missing: {en}.",
        )


@overview.alternative
def with_seaborn(cars: pd.DataFrame) -> None:
    clean = cars.dropna()
    _, axes = plt.subplots(3)
    sns.scatterplot(clean, x="Engine", y="Price", hue="Fuel_Type", ax=axes[0])
    sns.histplot(clean, x="Mileage", hue="Transmission", stat="density", kde=True, ax=axes[1])
    sns.boxplot(clean, x="Price", y="Brand", ax=axes[2])


@overview.alternative
def with_pandas_in_millions(cars: pd.DataFrame) -> None:
    table = cars.assign(Price=cars["Price"] / 1e6)
    table.plot.scatter("Kilometers_Driven", "Price")
    table.hist("Price", bins=15)
    table[["Price"]].plot.box()


@overview.mistake(
    "no-scatter",
    credit=2 / 3,
    es="Falta el gráfico de dispersión: un punto por auto, con una columna numérica en cada eje y "
    "sin líneas que los unan.",
    en="The scatter plot is missing: one point for each car, with a numeric column on each axis "
    "and no lines joining them.",
)
def joined_by_lines(cars: pd.DataFrame) -> None:
    _, axes = plt.subplots(3)
    axes[0].plot(cars["Power"], cars["Price"])
    axes[1].hist(cars["Price"])
    axes[2].boxplot(cars["Price"].dropna())


@overview.mistake(
    "no-histogram",
    credit=2 / 3,
    es="Falta el histograma. No es una barra por auto ni por categoría: divide una columna "
    "numérica en intervalos y cuenta los autos de cada uno.",
    en="The histogram is missing. It is not one bar for each car or category: it cuts a numeric "
    "column into intervals and counts the cars in each.",
)
def bars_by_brand(cars: pd.DataFrame) -> None:
    _, axes = plt.subplots(3)
    axes[0].scatter(cars["Power"], cars["Price"])
    cars["Brand"].value_counts().plot.bar(ax=axes[1])
    axes[2].boxplot(cars["Price"].dropna())


@overview.mistake(
    "no-box-plot",
    credit=2 / 3,
    es="Falta el diagrama de caja de una columna numérica. Si te salió vacío, mira si la columna "
    "tiene huecos: Matplotlib no los salta.",
    en="The box plot of a numeric column is missing. If yours came out empty, see whether the "
    "column has gaps: Matplotlib does not skip them.",
)
def box_forgotten(cars: pd.DataFrame) -> None:
    _, axes = plt.subplots(2)
    axes[0].scatter(cars["Power"], cars["Price"])
    axes[1].hist(cars["Price"])


heatmap = plot(
    "heatmap",
    reference.draw_heatmap,
    points=1,
    given=loaded,
    follows=(*TABLE_NAMES, "correlation_matrix"),
)


@heatmap.check
def shows_correlations(panels: Sequence[Panel], cars: pd.DataFrame, own: dict[str, list]) -> None:
    grids = [grid for panel in panels for grid in panel.grids if min(grid.shape) > 2]
    tables = [table.select_dtypes("number") for table in versions(cars, own)]

    def drawn(matrices: Iterable[pd.DataFrame]) -> bool:
        return any(pictures(grid, matrix) for matrix in matrices for grid in grids)

    if drawn(table.corr() for table in tables):
        return
    others = (m for t in tables for m in (t.cov(), t.corr("spearman"), t.corr("kendall")))
    if grids and drawn(others):
        # The wrong measure has already cost points if it came from the student's `correlations`.
        if drawn([m for m in own.get("correlation_matrix", []) if is_square(m)]):
            return
        raise Wrong(mistake="other-matrix")
    if any(max(grid.shape) >= len(cars.dropna()) for grid in grids):
        raise Wrong(mistake="table-not-matrix")
    raise Wrong(
        es="Ninguna imagen muestra la matriz de correlaciones de los autos.",
        en="No image shows the cars' correlation matrix.",
    )


def is_square(value: Any) -> bool:
    is_table = isinstance(value, pd.DataFrame)
    return is_table and value.select_dtypes("number").shape == value.shape[::-1]


def pictures(grid: np.ndarray, matrix: pd.DataFrame) -> bool:
    """Goes by the values alone, so that the grid may be masked, reordered, cut or rounded."""
    cells = np.unique(grid[np.isfinite(grid) & ~np.isclose(grid, 1)])
    if len(cells) < 2:
        return False
    decimals = next((d for d in range(1, 6) if np.allclose(cells, cells.round(d), 0, 1e-7)), 6)
    values = matrix.to_numpy(float, copy=True)
    np.fill_diagonal(values, np.nan)

    def holds(drawn: np.ndarray) -> np.ndarray:
        """For each drawn value, the entries of the matrix that it may be."""
        return np.isclose(drawn[:, None, None], values, 1e-6, 0.501 * 10.0**-decimals)

    if holds(cells).any(axis=(1, 2)).all():
        return True
    # Among dummies, a variable is known by the correlations along its row and its column.
    crosses = [np.r_[grid[i], grid[:, i]] for i in range(min(*grid.shape, 100))]
    known = np.any([holds(cross).any(axis=0).sum(axis=1) >= 5 for cross in crosses], axis=0)
    return bool(known.sum() >= 6)


@heatmap.alternative
def masked_and_rounded(cars: pd.DataFrame) -> None:
    matrix = cars.corr(numeric_only=True).round(2)
    plt.figure()
    sns.heatmap(matrix, mask=np.triu(np.ones_like(matrix, dtype=bool)))


@heatmap.alternative
def with_dummies(cars: pd.DataFrame) -> None:
    table = pd.get_dummies(cars.dropna().drop(columns="Model"), dtype=float)
    plt.matshow(np.corrcoef(table, rowvar=False))


@heatmap.mistake(
    "other-matrix",
    credit=0.5,
    es="La imagen muestra covarianzas o correlaciones de rangos, no la matriz de Pearson.",
    en="The image shows covariances or rank correlations, not Pearson's matrix.",
)
def of_covariances(cars: pd.DataFrame) -> None:
    plt.matshow(cars.cov(numeric_only=True))


@heatmap.mistake(
    "table-not-matrix",
    es="Coloreaste la tabla de datos, con una fila por auto. El mapa de calor debe tener una fila "
    "y una columna por variable.",
    en="You coloured the table of data, with one row for each car. The heat map must have one row "
    "and one column for each variable.",
)
def of_the_table(cars: pd.DataFrame) -> None:
    plt.matshow(cars.select_dtypes("number"))
