"""Stopping on a tolerance."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from reference import gradient_descent as reference
from residuo.authoring import Wrong, as_array, as_parts, compare, function

tolerance = function("tolerance", reference.descend_until, points=2)


@tolerance.inputs
def runs(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([-1.0, 0.0, 1.0]), np.array([-1.0, 2.0, 5.0]), 0.25, 0.01, 100
    # The slope settles last, then the intercept does, and then the limit comes first.
    for spread, sign, tol, limit in ((0.6, -1, 1e-3, 400), (1.8, 1, 1e-4, 300), (1, 1, 1e-3, 6)):
        x = 0.1 + spread * reference.standardize(rng.normal(size=6))
        y = sign * (3 + 5 * x) + rng.normal(0, 0.3, 6)
        yield x, y, round(rng.uniform(0.1, 0.14), 3), tol, limit


@tolerance.public_check
def within_one_epoch(got: Any, expected: Any, tol: float) -> None:
    """Counting from 0 or 1, and making or skipping the last small update, are all fair."""
    b0, b1, epochs = as_parts(got, ("b0", "b1", "epochs"))
    count = as_array(epochs, "epochs")
    if count.ndim or not abs(count - expected[2]) <= 1:
        raise Wrong(
            es="`epochs` no es el número de épocas que da la regla del enunciado. Revisa cuándo "
            "se detiene tu ciclo y qué devuelve si llega a `max_epochs`.",
            en="`epochs` is not the number of epochs that the stated rule gives. Check when your "
            "loop stops, and what it returns if it reaches `max_epochs`.",
        )
    for name, mine, wanted in (("b0", b0, expected[0]), ("b1", b1, expected[1])):
        compare(mine, wanted, rtol=1e-3 + tol / abs(wanted), where=name)


def walk_until(x: np.ndarray, y: np.ndarray, step: float, limit: int, done: Callable) -> tuple:
    X = np.column_stack([np.ones(len(x)), x])
    beta = np.zeros(2)
    for epoch in range(1, limit + 1):
        change = step * X.T @ (y - X @ beta) / len(x)
        beta += change
        if done(change):
            return *beta, epoch
    return *beta, limit


@tolerance.convention
def half_step(alpha: float) -> dict[str, float]:
    """A 1/n step is a 2/n step at half the rate."""
    return {"alpha": alpha / 2}


@tolerance.alternative
def looks_first(x: np.ndarray, y: np.ndarray, alpha: float, tol: float, max_epochs: int) -> tuple:
    b0, b1, n, epochs = 0.0, 0.0, len(x), 0
    while epochs < max_epochs:
        step0 = alpha * 2 / n * sum(y[i] - b0 - b1 * x[i] for i in range(n))
        step1 = alpha * 2 / n * sum(x[i] * (y[i] - b0 - b1 * x[i]) for i in range(n))
        if abs(step0) <= tol and abs(step1) <= tol:
            break
        b0, b1, epochs = b0 + step0, b1 + step1, epochs + 1
    return b0, b1, epochs


@tolerance.alternative
def keeps_path(x: np.ndarray, y: np.ndarray, alpha: float, tol: float, max_epochs: int) -> list:
    path = [np.zeros(2)]
    for _ in range(max_epochs):
        errors = np.polyval(path[-1][::-1], x) - y
        path.append(path[-1] - alpha * np.array([errors.mean(), (errors * x).mean()]))
        if np.allclose(path[-1], path[-2], rtol=0, atol=tol):
            break
    return [*path[-1], len(path) - 1]


@tolerance.mistake(
    "either-coefficient",
    credit=0.5,
    es="Te detienes en cuanto uno de los coeficientes se estabiliza, aunque el otro siga "
    "moviéndose. La regla pide que se cumpla para los dos.",
    en="You stop as soon as one coefficient settles, even if the other is still moving. The "
    "rule must hold for both.",
)
def either(x: np.ndarray, y: np.ndarray, alpha: float, tol: float, max_epochs: int) -> tuple:
    return walk_until(x, y, 2 * alpha, max_epochs, lambda change: min(abs(change)) < tol)


@tolerance.mistake(
    "signed-change",
    credit=0.5,
    es="Comparas el cambio con su signo, y cualquier cambio negativo, por grande que sea, queda "
    "por debajo de `tol`. Lo que importa es su tamaño.",
    en="You compare the change with its sign, and any negative change, however large, is below "
    "`tol`. Its size is what matters.",
)
def signed(x: np.ndarray, y: np.ndarray, alpha: float, tol: float, max_epochs: int) -> tuple:
    return walk_until(x, y, 2 * alpha, max_epochs, lambda change: max(change) < tol)


@tolerance.mistake(
    "gradient-not-change",
    credit=0.5,
    es="Comparas `tol` con el gradiente. La regla habla de cuánto se mueve cada coeficiente, y "
    "eso depende también de `alpha`.",
    en="You compare `tol` with the gradient. The rule is about how far each coefficient moves, "
    "which depends on `alpha` too.",
)
def flat(x: np.ndarray, y: np.ndarray, alpha: float, tol: float, max_epochs: int) -> tuple:
    return walk_until(x, y, 2 * alpha, max_epochs, lambda change: max(abs(change)) / alpha < tol)


@tolerance.mistake("gradient-not-change")
def flat_half(x: np.ndarray, y: np.ndarray, alpha: float, tol: float, max_epochs: int) -> tuple:
    return walk_until(x, y, alpha, max_epochs, lambda change: max(abs(change)) / alpha < tol)


@tolerance.mistake(
    "no-limit",
    credit=0.5,
    es="Tu ciclo sigue más allá de `max_epochs`. Sin ese límite, un descenso que no converge "
    "no terminaría nunca.",
    en="Your loop runs past `max_epochs`. Without that limit, a descent that does not converge "
    "would never end.",
)
def endless(x: np.ndarray, y: np.ndarray, alpha: float, tol: float, max_epochs: int) -> tuple:
    return walk_until(x, y, 2 * alpha, 10_000, lambda change: max(abs(change)) < tol)


@tolerance.mistake(
    "wrong-sign",
    es="Tus pasos van cuesta arriba, así que cada cambio es mayor que el anterior y la regla de "
    "parada nunca se cumple. Revisa el signo del gradiente y el de la actualización.",
    en="Your steps go uphill, so each change is larger than the last and the stopping rule is "
    "never met. Check the sign of the gradient and that of the update.",
)
def uphill(x: np.ndarray, y: np.ndarray, alpha: float, tol: float, max_epochs: int) -> tuple:
    return walk_until(x, y, -2 * alpha, max_epochs, lambda change: max(abs(change)) < tol)
