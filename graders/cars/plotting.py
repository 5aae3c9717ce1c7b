"""Exercises 5 and 6: three views of the data, and a picture of its correlations."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

from graders.cars.tables import ENOUGH_ROWS, is_sliced, versions
from reference import cars as reference
from residuo.authoring import (
    Panel,
    Wrong,
    columns_of,
    plot,
    shows_box,
    shows_histogram,
    shows_matrix,
    shows_scatter,
)

KINDS = {
    "no-scatter": ("dispersión", "scatter plot"),
    "no-histogram": ("histograma", "histogram"),
    "no-box-plot": ("diagrama de caja", "box plot"),
}
TESTS = dict(zip(KINDS, (shows_scatter, shows_histogram, shows_box), strict=True))

overview = plot("plots", reference.draw_overview, points=3, labelled=True)


def values_behind(panel: Panel, kind: str) -> list[np.ndarray]:
    """What the panel shows as a plot of that kind, whether or not those are the cars' values."""
    if kind == "no-scatter":
        points = np.vstack([np.empty((0, 2)), *panel.points])
        return list(points.T) if len(points) >= ENOUGH_ROWS and not panel.samples else []
    # A panel comes with all the values that its cell binned or boxed, in any panel.
    own = [
        sample.ravel()
        for sample in panel.samples
        if np.isfinite(sample).any()
        and TESTS[kind](replace(panel, samples=(sample,)), [("", sample.ravel())])
    ]
    return [*own, np.concatenate(own)] if len(own) > 1 else own


def shows_a_slice(panel: Panel, kind: str, cars: pd.DataFrame) -> bool:
    if kind == "no-scatter":  # which may share its axes with a line, and so have samples
        panel = replace(panel, samples=())
    return any(is_sliced(values, cars) for values in values_behind(panel, kind))


def count_apart(panels_by_kind: list[list[Panel]]) -> int:
    """How many of the kinds can be given a panel of their own."""
    choices = product(*(panels[:3] for panels in panels_by_kind))
    return max(len(set(choice)) for choice in choices)


@overview.check
def shows_all_three(panels: Sequence[Panel], cars: pd.DataFrame, tables: list) -> None:
    columns = columns_of(cars.drop(columns="Car_ID"), tables)
    shown = {kind: [p for p in panels if shows(p, columns)] for kind, shows in TESTS.items()}
    absent = [kind for kind in KINDS if not shown[kind]]
    present = [kind for kind in KINDS if kind not in absent]
    apart = count_apart([shown[kind] for kind in present])
    if apart < len(present):
        raise Wrong(mistake="piled", credit=apart / len(KINDS))
    sliced = [kind for kind in present if all(shows_a_slice(p, kind, cars) for p in shown[kind])]
    credit = (len(present) - len(sliced) / 2) / len(KINDS)
    if absent:
        raise about_absent(absent, panels, credit)
    if sliced:
        raise Wrong(mistake="some-rows", credit=credit)


def about_absent(absent: list[str], panels: Sequence[Panel], credit: float) -> Wrong:
    """A plot that is there, but of other values, is not called missing."""
    es = ", ".join(KINDS[kind][0] for kind in absent)
    en = ", ".join(KINDS[kind][1] for kind in absent)
    if any(values_behind(panel, kind) for panel in panels for kind in absent):
        return Wrong(
            credit=credit,
            es=f"Hay gráficos cuyos valores no son los de las columnas de `cars`. Revisa: {es}.",
            en=f"Some plots show other values than those of the columns of `cars`. Check: {en}.",
        )
    if np.isclose(credit, 2 / 3):  # the other two are right
        return Wrong(mistake=absent[0])
    return Wrong(
        credit=credit,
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
    table[["Price"]].plot.hist(bins=15, xlabel="Price (millions)")
    table[["Price"]].plot.box()


@overview.mistake(
    "no-scatter",
    credit=2 / 3,
    es="Ningún gráfico es de dispersión: un punto por auto, con una columna numérica en cada eje y "
    "sin líneas que los unan.",
    en="None of the plots is a scatter plot: one point for each car, with a numeric column on each "
    "axis and no lines joining them.",
)
def joined_by_lines(cars: pd.DataFrame) -> None:
    _, axes = plt.subplots(3)
    axes[0].plot(cars["Power"], cars["Price"])
    axes[1].hist(cars["Price"])
    axes[2].boxplot(cars["Price"].dropna())


@overview.mistake(
    "no-histogram",
    credit=2 / 3,
    es="Ningún gráfico es un histograma, que no es una barra por auto ni por categoría: divide una "
    "columna numérica en intervalos y cuenta los autos de cada uno.",
    en="None of the plots is a histogram, which is not one bar for each car or category: it cuts a "
    "numeric column into intervals and counts the cars in each.",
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


@overview.mistake(
    "some-rows",
    credit=0.5,
    es="Hay gráficos que muestran solo unas filas de la tabla, como las primeras. Dibújalos con "
    "todos los autos.",
    en="Some plots show only a run of the table's rows, such as the first ones. Draw them with all "
    "the cars.",
)
def of_the_first_cars(cars: pd.DataFrame) -> None:
    first = cars.dropna().head(50)
    _, axes = plt.subplots(3)
    axes[0].scatter(first["Power"], first["Price"])
    axes[1].hist(first["Price"])
    axes[2].boxplot(first["Price"])


@overview.mistake(
    "piled",
    es="Hay gráficos encimados en los mismos ejes, y así no se leen. Dale a cada uno su figura "
    "(con `plt.figure()` o `plt.show()` entre uno y otro) o su panel.",
    en="Some plots are piled on the same axes, where they cannot be read. Give each its own figure "
    "(with `plt.figure()` or `plt.show()` between them) or its own panel.",
)
def on_one_axes(cars: pd.DataFrame) -> None:
    plt.figure()
    plt.scatter(cars["Power"], cars["Price"])
    plt.hist(cars["Price"])
    plt.boxplot(cars["Price"].dropna())


heatmap = plot("heatmap", reference.draw_heatmap, points=1)


def other_matrices(tables: list[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    for table in tables:
        yield from (table.cov(), table.corr("spearman"), table.corr("kendall"))


def is_drawn(matrices: Iterable[pd.DataFrame | np.ndarray], panels: Sequence[Panel]) -> bool:
    return any(shows_matrix(panel, matrix) for matrix in matrices for panel in panels)


@heatmap.check
def shows_correlations(panels: Sequence[Panel], cars: pd.DataFrame, tables: list) -> None:
    panels = [panel for panel in panels if panel.grids]
    if panels and is_drawn((table.corr() for table in versions(cars, tables)), panels):
        return
    raise about_other_images(panels, cars, tables)


def about_other_images(panels: Sequence[Panel], cars: pd.DataFrame, tables: list) -> Wrong:
    numbers = list(versions(cars, tables)) if panels else []
    without_names = (table.corr().to_numpy() for table in numbers)
    if is_drawn(without_names, panels):
        return Wrong(mistake="mislabelled")
    if is_drawn(other_matrices(numbers), panels):
        return Wrong(mistake="other-matrix")
    if any(max(grid.shape) >= len(cars.dropna()) for panel in panels for grid in panel.grids):
        return Wrong(mistake="table-not-matrix")
    return Wrong(
        es="Ninguna imagen muestra la matriz de correlaciones de todos los autos.",
        en="No image shows the correlation matrix of all the cars.",
    )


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
    "mislabelled",
    credit=0.5,
    es="Las correlaciones están bien, pero los nombres de los ejes van en otro orden, así que se "
    "atribuyen a otras variables. Toma los nombres de la propia matriz.",
    en="The correlations are right, but the names on the axes are in another order, so they are "
    "put down to other variables. Take the names from the matrix itself.",
)
def names_sorted(cars: pd.DataFrame) -> None:
    matrix = cars.corr(numeric_only=True)
    plt.figure()
    sns.heatmap(matrix, xticklabels=sorted(matrix), yticklabels=sorted(matrix))


@heatmap.mistake(
    "table-not-matrix",
    es="Coloreaste la tabla de datos, con una fila por auto. El mapa de calor debe tener una fila "
    "y una columna por variable.",
    en="You coloured the table of data, with one row for each car. The heat map must have one row "
    "and one column for each variable.",
)
def of_the_table(cars: pd.DataFrame) -> None:
    plt.matshow(cars.select_dtypes("number"))
