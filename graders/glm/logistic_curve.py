"""The sigmoid, its logarithm and its picture."""

import math
from collections.abc import Iterator
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import special

from reference.glm import log_sigmoid, plot_curves, sigmoid
from residuo.authoring import Panel, Wrong, as_array, compare, function, plot, same, traces

logistic = function("sigmoid", sigmoid, points=2)
logarithm = function("log-sigmoid", log_sigmoid, points=2)


@logistic.inputs
@logarithm.inputs
def near_and_far(rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield np.array([-1000.0, -1, 0, 2, 1000])
    yield rng.uniform([-5000, -8, -1, 0, 1, 800], [-800, -1, 0, 1, 8, 5000]).round(1)


@logistic.alternative
def with_tanh(z: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(z / 2)) / 2


@logistic.alternative
def case_by_case(z: np.ndarray) -> list[float]:
    return [1 / (1 + math.exp(-v)) if v > 0 else math.exp(v) / (1 + math.exp(v)) for v in z]


@logistic.alternative
def with_a_warning(z: np.ndarray) -> np.ndarray:
    # The exponential overflows, but 1 / inf is the right value.
    return 1 / (1 + np.exp(-z))


@logistic.mistake(
    "overflow",
    credit=0.5,
    es="Lejos de cero tu exponencial se desborda, e infinito entre infinito da `nan`. ¿Cuál de "
    "las dos formas es segura para cada signo de `z`?",
    en="Far from zero your exponential overflows, and infinity over infinity is `nan`. Which of "
    "the two forms is safe for each sign of `z`?",
)
def overflowing(z: np.ndarray) -> np.ndarray:
    return np.exp(z) / (1 + np.exp(z))


@logistic.mistake("overflow")
def branches_swapped(z: np.ndarray) -> np.ndarray:
    return np.where(z < 0, 1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z)))


@logistic.mistake(
    "wrong-sign",
    es="Tu curva baja de 1 a 0, y la sigmoide sube. Revisa el signo del exponente.",
    en="Your curve falls from 1 to 0, and the sigmoid rises. Check the sign of the exponent.",
)
def falling(z: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(z))


@logarithm.public_check
def far_from_zero_too(got: Any, expected: np.ndarray, z: np.ndarray) -> None:
    # Students clip at any small number, so the symptom names this mistake better than a value.
    values, near = as_array(got), np.abs(z) < 10
    if values.shape == z.shape and same(values[near], expected[near]) and not same(got, expected):
        raise Wrong(mistake="lost-in-the-tails")
    compare(got, expected)


@logarithm.alternative
def with_logaddexp(z: np.ndarray) -> np.ndarray:
    return -np.logaddexp(0, -z)


@logarithm.alternative
def sign_by_sign(z: np.ndarray) -> list[float]:
    return [-math.log(1 + math.exp(-v)) if v > 0 else v - math.log(1 + math.exp(v)) for v in z]


@logarithm.mistake(
    "lost-in-the-tails",
    credit=0.25,
    es="Cerca de cero está bien, pero lejos la probabilidad se redondea y ya no se puede recuperar "
    "su logaritmo, ni siquiera recortándola. Simplifica el logaritmo en papel antes de calcular.",
    en="It is right near zero, but far away the probability is rounded and its logarithm cannot "
    "be recovered, not even by clipping. Simplify the logarithm on paper before you compute.",
)
def log_of_zero(z: np.ndarray) -> np.ndarray:
    return np.log(special.expit(z))


@logarithm.mistake("lost-in-the-tails")
def clipped(z: np.ndarray) -> np.ndarray:
    return np.log(np.clip(special.expit(z), 1e-15, 1))


@logarithm.mistake(
    "wrong-sign",
    credit=0.5,
    es="Tus valores son positivos, y el logaritmo de una probabilidad nunca lo es.",
    en="Your values are positive, and the logarithm of a probability never is.",
)
def positive(z: np.ndarray) -> np.ndarray:
    return np.logaddexp(0, -z)


picture = plot("curves", plot_curves, points=2)


def is_drawn(panels: list[Panel], b0: float, b1: float, shape: Any = special.expit) -> bool:
    return any(
        len(xy) >= 7
        and np.ptp(xy[:, 1]) > 0.5
        and np.allclose(xy[:, 1], shape(b0 + b1 * xy[:, 0]), atol=0.006)
        for panel in panels
        for xy in traces(panel, (1, 100))
    )


@picture.check
def shows_each_curve(panels: list[Panel], curves: list) -> None:
    missing = [pair for pair in curves if not is_drawn(panels, *pair)]
    if not missing:
        return
    if (0, 1) in missing and is_drawn(panels, 5, 10):
        raise Wrong(mistake="tutorial-curve")
    if all(is_drawn(panels, b0, -b1) for b0, b1 in curves):
        raise Wrong(mistake="missing-brackets")
    if any(is_drawn(panels, b0, b1, np.asarray) for b0, b1 in missing):
        raise Wrong(mistake="linear-predictor")
    raise Wrong(
        credit=1 - len(missing) / len(curves),
        es=f"Ninguna curva dibujada es la logística de estos pares (β₀, β₁): {missing}.",
        en=f"No curve that you drew is the logistic one of these pairs (β₀, β₁): {missing}.",
    )


@picture.alternative
def from_a_table(curves: list) -> None:
    x = np.arange(-6, 6.1, 0.5)
    pd.DataFrame({f"{b0}, {b1}": special.expit(b0 + b1 * x) for b0, b1 in curves}, index=x).plot()


@picture.alternative
def a_figure_each(curves: list) -> None:
    x = [step / 5 for step in range(-30, 31)]
    for b0, b1 in curves:
        plt.figure()
        plt.scatter(x, [1 / (1 + math.exp(-b0 - b1 * value)) for value in x])


@picture.mistake(
    "tutorial-curve",
    es="Esa es la curva del tutorial, que anuncia β₀ = 0 y β₁ = 1 pero usa 5 y 10 en su código. "
    "Usa los pares de `curves`.",
    en="That is the tutorial's curve, which announces β₀ = 0 and β₁ = 1 but uses 5 and 10 in its "
    "code. Use the pairs in `curves`.",
)
def as_in_the_tutorial() -> None:
    x = np.linspace(-6, 6, 200)
    plt.figure()
    plt.plot(x, special.expit(5 + 10 * x))


@picture.mistake(
    "missing-brackets",
    es="Tu curva baja aunque β₁ es positivo. El signo menos afecta a todo β₀ + β₁x.",
    en="Your curve falls although β₁ is positive. The minus sign applies to all of β₀ + β₁x.",
)
def without_brackets(curves: list) -> None:
    x = np.linspace(-6, 6, 200)
    plt.figure()
    for b0, b1 in curves:
        plt.plot(x, 1 / (1 + np.exp(-b0 + b1 * x)))


@picture.mistake(
    "linear-predictor",
    es="Dibujaste la recta β₀ + β₁x, que es el logit. Falta convertirla en probabilidad.",
    en="You drew the line β₀ + β₁x, which is the logit. It still has to become a probability.",
)
def straight_lines(curves: list) -> None:
    x = np.linspace(-6, 6, 200)
    plt.figure()
    for b0, b1 in curves:
        plt.plot(x, b0 + b1 * x)
