"""Exercise 7: Shapiro-Wilk and Q-Q plots."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

from graders.cars.tables import complete_tables, is_sliced, unsliced
from reference import cars as reference
from reference.cars import VARIABLES
from residuo.authoring import (
    Panel,
    Wrong,
    are_quantiles,
    choice,
    columns_of,
    function,
    is_legible,
    item,
    plot,
    qq_pairs,
    written,
)

shapiro = function("shapiro", reference.shapiro_p_values, points=2)
shapiro.inputs(complete_tables)


@shapiro.alternative
def with_apply(df: pd.DataFrame) -> pd.Series:
    return df[VARIABLES].apply(lambda column: stats.shapiro(column.dropna())[1])


@shapiro.alternative
def every_numeric_column(df: pd.DataFrame) -> dict[str, float]:
    p_values = {}
    for name in df.select_dtypes("number"):
        _, p_values[name.lower()] = stats.shapiro(stats.zscore(df[name].to_numpy()))
    return p_values


@shapiro.mistake(
    "statistic-not-p",
    es="Devuelves el estadístico W, que ronda 1 incluso con datos poco normales. La prueba da dos "
    "números, y el valor p es el otro.",
    en="You return the statistic W, which is near 1 even for data far from normal. The test gives "
    "two numbers, and the p-value is the other one.",
)
def statistics(df: pd.DataFrame) -> dict[str, float]:
    return {name: stats.shapiro(df[name])[0] for name in VARIABLES}


@shapiro.mistake(
    "whole-result",
    credit=0.5,
    es="Guardas el resultado completo de la prueba, que son dos números. Quédate con el valor p.",
    en="You keep the test's whole result, which is two numbers. Keep only the p-value.",
)
def both_numbers(df: pd.DataFrame) -> dict[str, Any]:
    return {name: stats.shapiro(df[name]) for name in VARIABLES}


qq = plot("qq", reference.draw_qq, points=3)


def is_of_most_cars(
    z: np.ndarray, values: np.ndarray, sample: np.ndarray, cars: pd.DataFrame
) -> bool:
    """Outliers may have been left out, and so may listings that repeat."""
    least = int(0.8 * len(sample))
    if len(values) < least:
        least = min(least, len(cars.dropna().drop(columns="Car_ID").drop_duplicates()))
    return are_quantiles(z, values, sample, least) and not is_sliced(values, cars)


def variables_by_outcome(
    panels: Sequence[Panel], cars: pd.DataFrame, tables: list
) -> dict[str, set[str]]:
    """The variables whose Q-Q plots are right, and those whose plots have each mistake."""
    drawn = [(panel, *pair) for panel in panels for pair in qq_pairs(panel)]
    columns = columns_of(cars, [cars.dropna(), *unsliced(tables, cars)])
    found: dict[str, set[str]] = defaultdict(set)
    for (name, sample), (panel, xy, z, values) in product(columns, drawn):
        if name not in VARIABLES or name in found["right"] or not are_quantiles(z, values, sample):
            continue
        if not (np.diff(values) >= 0).all():
            found["unsorted"].add(name)
        elif not is_legible(panel, xy):
            found["piled"].add(name)
        elif not is_of_most_cars(z, values, sample, cars):
            found["some-rows"].add(name)
        else:
            found["right"].add(name)
    return found


@qq.check
def shows_the_six(panels: Sequence[Panel], cars: pd.DataFrame, tables: list) -> None:
    found = variables_by_outcome(panels, cars, tables)
    shown = found["right"]
    for mistake in "piled", "some-rows":
        if found[mistake] - shown:
            raise Wrong(mistake=mistake, credit=len(shown) / len(VARIABLES))
    if found["unsorted"] - shown:
        raise Wrong(mistake="unsorted")
    absent = [name for name in VARIABLES if name not in shown]
    if shown == {"Price"}:
        raise Wrong(mistake="price-only")
    if absent:
        raise Wrong(
            credit=len(shown) / len(VARIABLES),
            es=f"Ningún gráfico es el Q-Q normal de: {', '.join(absent)}. Debe comparar la "
            "columna, sin transformar, con la normal. Si te salió vacío, busca huecos.",
            en=f"No plot is the normal Q-Q plot of: {', '.join(absent)}. It must set the column, "
            "untransformed, against the normal. If it came out empty, look for gaps.",
        )


@qq.alternative
def with_scipy(cars: pd.DataFrame) -> None:
    for name in VARIABLES:
        plt.figure()
        stats.probplot(cars[name].dropna(), plot=plt)


@qq.alternative
def standardised_by_hand(cars: pd.DataFrame) -> None:
    table = cars[VARIABLES].dropna()
    z = stats.norm.ppf(np.arange(1, len(table) + 1) / (len(table) + 1))
    _, ax = plt.subplots()
    for name in table:
        ax.scatter(sorted(stats.zscore(table[name])), z, label=name)


@qq.mistake(
    "price-only",
    credit=1 / 6,
    es="Solo está el gráfico Q-Q del precio. Faltan los de las otras cinco variables.",
    en="Only the price has a Q-Q plot. The other five variables need theirs.",
)
def only_the_price(cars: pd.DataFrame) -> None:
    sm.qqplot(cars["Price"].dropna(), line="s")


@qq.mistake(
    "some-rows",
    credit=0.5,
    es="Hay gráficos Q-Q que muestran solo una parte de los autos. Dibújalos con todos.",
    en="Some Q-Q plots show only a part of the cars. Draw them with all the cars.",
)
def of_the_first_cars(cars: pd.DataFrame) -> None:
    for name in VARIABLES:
        plt.figure()
        stats.probplot(cars[name].dropna().head(50), plot=plt)


@qq.mistake(
    "unsorted",
    es="Los puntos forman una nube porque los datos van en el orden de la tabla. Un gráfico Q-Q "
    "empareja el menor valor con el menor cuantil, y así sucesivamente.",
    en="The points form a cloud because the data are in the table's order. A Q-Q plot pairs the "
    "smallest value with the smallest quantile, and so on.",
)
def in_table_order(cars: pd.DataFrame) -> None:
    table = cars.dropna()
    _, ax = plt.subplots()
    for name in VARIABLES:
        ax.scatter(stats.norm.ppf((np.arange(len(table)) + 0.5) / len(table)), table[name])


@qq.mistake(
    "piled",
    es="Varios gráficos Q-Q comparten los mismos ejes, y los de números pequeños quedan aplastados "
    "en una raya. Dale a cada variable su figura o su panel.",
    en="Several Q-Q plots share the same axes, and those with small numbers are squashed into a "
    "line. Give each variable its own figure or panel.",
)
def on_one_axes(cars: pd.DataFrame) -> None:
    plt.figure()
    for name in VARIABLES:
        stats.probplot(cars[name].dropna(), plot=plt)


normal = choice(
    "normal", "normal_variables", reference.compatible_with_normal, options=VARIABLES, points=1
)


@normal.mistake(
    "read-backwards",
    es="Elegiste justo las contrarias. La hipótesis nula es que la variable es normal: ¿qué dice "
    "de ella un valor p pequeño?",
    en="You picked exactly the others. The null hypothesis is that the variable is normal: what "
    "does a small p-value say about it?",
)
def the_rejected(cars: pd.DataFrame) -> set[str]:
    return {name for name in VARIABLES if stats.shapiro(cars.dropna()[name]).pvalue < 0.01}


conclusion = written(
    "normality-conclusion",
    points=3,
    rubric=[
        item(
            0.5,
            es="Compara los gráficos Q-Q con las pruebas",
            en="Compares the Q-Q plots with the tests",
        ),
        item(
            1,
            es="Describe cómo se aparta cada variable: cola derecha o escalones",
            en="Describes how each variable departs: a right tail or steps",
        ),
        item(
            0.5,
            es="Aclara que no rechazar no demuestra la normalidad de las demás",
            en="Notes that not rejecting does not prove the others normal",
        ),
        item(
            1,
            es="Explica que la regresión supone errores normales, no variables normales",
            en="Explains that regression assumes normal errors, not normal variables",
        ),
    ],
    plots=["qq"],
    es="Precio, motor y potencia tienen cola a la derecha (Q-Q curvado, p diminuto), y `Seats` es "
    "discreta (escalones). Kilómetros y rendimiento quedan cerca de la recta; no rechazar no "
    "demuestra normalidad, y la decisión puede cambiar con α. Nada de esto impide la regresión: "
    "sus intervalos y pruebas suponen errores normales, no variables normales.",
    en="Price, engine and power have a right tail (curved Q-Q, tiny p), and `Seats` is discrete "
    "(steps). Kilometres and mileage stay near the line; not rejecting does not prove normality, "
    "and the decision may change with α. None of this rules out regression: its intervals and "
    "tests assume normal errors, not normal variables.",
)
