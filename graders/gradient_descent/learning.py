"""Watching a descent learn: the loss curve, the learning rate, and what they mean."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

from reference import gradient_descent as reference
from residuo.authoring import Panel, Wrong, choice, item, plot, traces, written

loss_curve = plot("loss-curve", reference.plot_loss, points=1, labelled=True)


HANDOUT_RATE = 0.05
ANY_RATE = np.geomspace(1e-3, 0.9, 1500)


def losses(x: np.ndarray, y: np.ndarray, rates: np.ndarray, epochs: np.ndarray) -> np.ndarray:
    """The MSE of a descent from zero, with a row for each rate and a column for each epoch."""
    design = np.column_stack([np.ones(len(x)), x])
    curvatures, directions = np.linalg.eigh(design.T @ design / len(x))
    excess = curvatures * (directions.T @ np.linalg.lstsq(design, y)[0]) ** 2
    shrinking = (1 - 2 * rates[:, None, None] * curvatures) ** 2
    return reference.lowest_mse(x, y) + shrinking ** epochs[:, None] @ excess


def is_descent(drawn: np.ndarray, x: np.ndarray, y: np.ndarray, rates: np.ndarray) -> bool:
    """Whether the points are the loss, or its logarithm, however the epochs are counted."""
    epochs = drawn[:, 0]
    if len(drawn) < 5 or not (np.diff(epochs) > 0).all() or epochs[0] < 0:
        return False
    epochs, values = drawn[:: 1 + len(drawn) // 20].T
    falling = [v for v in (values, np.exp(values), 10**values) if v[-1] < 0.9 * v[0]]
    return any(
        (np.abs(losses(x, y, rates, epochs + shift) / reading - 1) < 0.01).all(axis=1).any()
        for reading in falling
        for shift in (0, 1, -1)
    )


@loss_curve.check
def shows_the_loss(panels: list[Panel], x1: np.ndarray, outcome: np.ndarray, history: list) -> None:
    def is_cut_short(xy: np.ndarray) -> bool:
        # Every tenth epoch still spans the run. Some take half the step for the same rate.
        is_short = np.ptp(xy[:, 0]) < len(history) - 10
        return is_short and is_descent(xy, x1, outcome, HANDOUT_RATE * np.array([1, 0.5]))

    drawn = [xy for panel in panels for xy in traces(panel, (1, 1e-2, 1e-3))]
    cut_short = False
    # A run of the student's own will do too, at any rate.
    for xy in drawn:
        if is_descent(xy, x1, outcome, ANY_RATE):
            if not is_cut_short(xy):
                return
            cut_short = True
    if cut_short:
        raise Wrong(mistake="some-epochs")
    if any(is_descent(xy[:, ::-1], x1, outcome, ANY_RATE) for xy in drawn):
        raise Wrong(mistake="swapped-axes")
    raise Wrong(
        es="Ninguna gráfica muestra los valores de `history`, en orden, frente a la época.",
        en="No plot shows the values of `history`, in order, against the epoch.",
    )


@loss_curve.alternative
def with_pandas_on_log_scale(history: list[float]) -> None:
    pd.Series(history).plot(logy=True, xlabel="epoch", ylabel="MSE", ax=plt.subplots()[1])


@loss_curve.alternative
def with_seaborn_points(history: list[float]) -> None:
    table = pd.DataFrame({"epoch": range(len(history)), "MSE": history})
    sns.scatterplot(table, x="epoch", y="MSE", ax=plt.subplots()[1])


@loss_curve.mistake(
    "some-epochs",
    credit=0.5,
    es="La curva muestra solo una parte de las épocas de `history`. Dibújalas todas.",
    en="The curve shows only some of the epochs of `history`. Draw them all.",
)
def first_epochs(history: list[float]) -> None:
    plt.figure()
    plt.plot(history[:30])


@loss_curve.mistake(
    "swapped-axes",
    credit=0.5,
    es="Los ejes están intercambiados: la época va en el horizontal y el error en el vertical.",
    en="The axes are swapped: the epoch goes across, and the error goes up.",
)
def sideways(history: list[float]) -> None:
    plt.figure()
    plt.plot(history, range(len(history)))


learning_rates = choice(
    "learning-rates",
    "rate_verdicts",
    reference.diagnose_rates,
    options=["slow", "good", "diverges"],
    points=2,
    by_part=True,
)


@learning_rates.mistake(
    "falling-is-enough",
    credit=0.5,
    es="Que el error baje no basta para que una tasa sea buena. Compara el error final de las "
    "que bajan: ¿cuáles se quedan lejos del mínimo?",
    en="A falling error is not enough to make a rate good. Compare the final errors of those "
    "that fall: which are still far from the minimum?",
)
def any_fall_is_good(rates: dict[str, float]) -> dict[str, str]:
    largest = max(rates.values())
    return {name: "diverges" if alpha == largest else "good" for name, alpha in rates.items()}


interpretation = written(
    "interpretation",
    points=2,
    rubric=[
        item(
            0.5,
            es="Explica que el paso se achica con el gradiente",
            en="Explains that the step shrinks with the gradient",
        ),
        item(
            0.5,
            es="Explica que no llega a 0 porque ninguna recta pasa por todos los puntos",
            en="Explains that the loss stays above 0 as no line fits every point",
        ),
        item(
            0.5,
            es="Explica que el error se dispara por la escala de las estaturas",
            en="Explains that the error blows up because of the scale of the heights",
        ),
        item(
            0.5,
            es="Señala que una tasa diminuta evita la divergencia, pero avanza muy lento",
            en="Notes that a tiny rate stops the divergence but is very slow",
        ),
    ],
    plots=["loss-curve"],
    es="La curva baja deprisa al principio y luego se aplana porque el paso es proporcional al "
    "gradiente, que se acerca a 0 cerca del mínimo. No llega a 0 porque ninguna recta pasa por "
    "todos los puntos: se detiene en el MSE de mínimos cuadrados. Con estaturas en centímetros, "
    "el gradiente de b1 lleva un factor x de unos 170 y el error es mucho más curvo en una "
    "dirección que en la otra: cada paso se pasa del mínimo más que el anterior. Una tasa "
    "diminuta lo evita, pero entonces b0 apenas avanza. Estandarizar iguala las dos curvaturas.",
    en="The curve falls fast and then flattens because the step is proportional to the "
    "gradient, which nears 0 close to the minimum. It does not reach 0 because no line passes "
    "through every point: it levels off at the least-squares MSE. With heights in centimetres, "
    "the gradient for b1 carries a factor x of about 170, and the error is far more curved in "
    "one direction than in the other: each step overshoots by more than the last. A tiny rate "
    "prevents that, but then b0 barely moves. Standardizing makes the two curvatures equal.",
)
