"""The plot of the data with their fitted line."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

from reference import least_squares as reference
from residuo.authoring import Panel, Wrong, plot, same_points, scatter_units, traces

picture = plot("fitted-line", reference.plot_line, points=2, labelled=True)


def is_the_line(
    xy: np.ndarray, height: np.ndarray, weight: np.ndarray, b0: float, b1: float
) -> bool:
    """It may have been drawn from coefficients that were typed in, rounded."""
    x, y = xy.T
    fits = [(round(b0, d0), round(b1, d1)) for d0 in (0, 1, 9) for d1 in (2, 3, 9)]
    gap = min(np.abs(intercept + slope * x - y).max() for intercept, slope in fits)
    return np.ptp(x) > 0.2 * np.ptp(height) and gap < 0.004 * np.ptp(weight)


@picture.check
def shows_data_and_line(
    panels: list[Panel], height: np.ndarray, weight: np.ndarray, b0: float, b1: float
) -> None:
    has_points = False
    for panel in panels:
        if units := scatter_units(panel, height, weight, least=len(height)):
            has_points = True
            if any(is_the_line(units(xy), height, weight, b0, b1) for xy in traces(panel)):
                return
    if has_points:
        raise Wrong(mistake="line-missing")
    explain_points(panels, height, weight)


def explain_points(panels: list[Panel], height: np.ndarray, weight: np.ndarray) -> None:
    """Raises what is wrong with a plot that does not show everyone."""
    if any(scatter_units(panel, height, weight, least=10) for panel in panels):
        raise Wrong(mistake="some-rows")
    if any(scatter_units(panel, weight, height) for panel in panels):
        raise Wrong(mistake="swapped-axes")
    if any(same_points(xy, height, weight) for panel in panels for xy in panel.lines):
        raise Wrong(mistake="points-joined")
    raise Wrong(
        es="Ninguna gráfica muestra los puntos de `weight` frente a `height`.",
        en="No plot shows the points of `weight` against `height`.",
    )


@picture.alternative
def with_seaborn(height: np.ndarray, weight: np.ndarray) -> None:
    sns.lmplot(pd.DataFrame({"cm": height, "kg": weight}), x="cm", y="kg", ci=None)


@picture.alternative
def with_markers(height: np.ndarray, weight: np.ndarray, b0: float, b1: float) -> None:
    plt.figure()
    plt.plot(height, weight, "o", height, b0 + b1 * height, "-")
    plt.gca().set(xlabel="height (cm)", ylabel="weight (kg)")


@picture.alternative
def with_an_endless_line(height: np.ndarray, weight: np.ndarray, b0: float, b1: float) -> None:
    _, ax = plt.subplots()
    ax.scatter(height / 100, weight)
    ax.axline((0, b0), slope=100 * b1)
    ax.set(xlabel="height (m)", ylabel="weight (kg)")


@picture.mistake(
    "line-missing",
    credit=0.5,
    es="Están los puntos, pero en esos ejes no hay ninguna recta que sea la ajustada. Dibújala "
    "ahí mismo, con `b0` como intercepto y `b1` como pendiente.",
    en="The points are there, but no line on those axes is the fitted one. Draw it there, "
    "with `b0` for its intercept and `b1` for its slope.",
)
def only_points(height: np.ndarray, weight: np.ndarray) -> None:
    plt.figure()
    plt.scatter(height, weight)


@picture.mistake(
    "some-rows",
    credit=0.5,
    es="Los puntos son solo de una parte de las personas. La recta se ajustó con todas, y la "
    "gráfica debe mostrarlas todas.",
    en="The points are those of only some of the people. The line was fitted to all of them, and "
    "the plot must show them all.",
)
def first_rows(height: np.ndarray, weight: np.ndarray, b0: float, b1: float) -> None:
    plt.figure()
    plt.scatter(height[:50], weight[:50])
    plt.plot(height, b0 + b1 * height)


@picture.mistake(
    "swapped-axes",
    es="Los ejes están intercambiados: el predictor va en el horizontal y la respuesta en el "
    "vertical.",
    en="The axes are swapped: the predictor goes across, and the response goes up.",
)
def sideways(height: np.ndarray, weight: np.ndarray) -> None:
    sns.regplot(x=weight, y=height, ci=None, ax=plt.subplots()[1])


@picture.mistake(
    "points-joined",
    credit=0.5,
    es="Uniste las observaciones con una línea en zigzag. Son personas distintas y sin orden: "
    "dibújalas como puntos sueltos.",
    en="You joined the observations with a zigzag line. They are separate people in no order: "
    "draw them as loose points.",
)
def zigzag(height: np.ndarray, weight: np.ndarray, b0: float, b1: float) -> None:
    plt.figure()
    plt.plot(height, weight)
    plt.plot(height, b0 + b1 * height)
