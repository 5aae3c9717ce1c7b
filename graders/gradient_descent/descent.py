"""The descent itself."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import stats

from datasets.simulated import height_and_weight
from reference import gradient_descent as reference
from residuo.authoring import Wrong, as_array, as_parts, compare, function, same

descent = function("descent", reference.gradient_descent, points=4)


@descent.inputs
def runs(rng: np.random.Generator) -> Iterator[tuple]:
    # Never two points: there an unaveraged sum without the factor 2 equals the 2/n step.
    yield np.array([0.0, 1.0, 2.0]), np.array([1.0, 3.0, 5.0]), 0.1, 2
    yield *map(reference.standardize, height_and_weight()), 0.01, 10
    # Partway there. With x off centre, the order of the two updates shows.
    x = 1.5 + reference.standardize(rng.normal(size=9))
    yield x, 2 - 3 * x + rng.normal(0, 0.5, 9), round(rng.uniform(0.03, 0.06), 3), 5
    # Either step converges here, and no diverging mistake has time to overflow.
    x = 0.3 + reference.standardize(rng.normal(size=6))
    yield x, 4 * x - 2 + rng.normal(0, 0.5, 6), 0.2, int(rng.integers(80, 100))


@descent.public_check
def on_the_path(got: Any, expected: Any, y: np.ndarray) -> None:
    b0, b1, history = as_parts(got, ("b0", "b1", "history"))
    compare(b0, expected[0], where="b0")
    compare(b1, expected[1], where="b1")
    # A mistake that is told by its coefficients alone comes with no history.
    if not len(expected[2]):
        return
    losses = [np.mean(y**2), *as_array(expected[2])]
    if not any(same(history, kept) for kept in (losses[1:], losses[:-1], losses)):
        raise Wrong(
            credit=0.75,
            es="Los coeficientes son correctos, pero `history` no contiene el MSE de cada época: "
            "un número por época, calculado con los coeficientes de ese momento.",
            en="The coefficients are right, but `history` does not hold the MSE of each epoch: "
            "one number per epoch, computed with the coefficients of that moment.",
        )


def walk(x: np.ndarray, y: np.ndarray, step: float, epochs: int, in_turn: bool = False) -> tuple:
    b0, b1, losses = 0.0, 0.0, []
    for _ in range(epochs):
        moved = b0 + step * np.mean(y - b0 - b1 * x)
        b1 += step * np.mean(x * (y - (moved if in_turn else b0) - b1 * x))
        b0 = moved
        losses.append(np.mean((y - b0 - b1 * x) ** 2))
    return b0, b1, np.array(losses)


@descent.convention
def half_step(alpha: float) -> dict[str, float]:
    """A 1/n step is a 2/n step at half the rate."""
    return {"alpha": alpha / 2}


@descent.alternative
def by_loops_with_loss_before(x: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> tuple:
    b0, b1, n, losses = 0.0, 0.0, len(x), []
    for _ in range(epochs):
        errors = [b0 + b1 * float(x[i]) - float(y[i]) for i in range(n)]
        losses.append(sum(error**2 for error in errors) / n)
        b0 -= alpha * sum(errors) / n
        b1 -= alpha * sum(errors[i] * float(x[i]) for i in range(n)) / n
    return b0, b1, losses


@descent.alternative
def by_matrices_with_both_ends(x: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> tuple:
    X = np.column_stack([np.ones(len(x)), x])
    path = np.zeros((epochs + 1, 2))
    for k in range(epochs):
        path[k + 1] = path[k] - alpha * 2 / len(x) * X.T @ (X @ path[k] - y)
    return *path[-1], np.mean((path @ X.T - y) ** 2, axis=1)


@descent.mistake(
    "wrong-sign",
    es="Tus pasos van cuesta arriba y el error crece en cada época, como con la primera regla "
    "del tutorial. Revisa juntos el signo del gradiente y el de la actualización.",
    en="Your steps go uphill and the error grows every epoch, as with the tutorial's first "
    "rule. Check the sign of the gradient and that of the update together.",
)
def uphill(x: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> tuple:
    return *walk(x, y, -2 * alpha, epochs)[:2], []


@descent.mistake(
    "unaveraged",
    es="Tus pasos son n veces más largos de lo debido, y con muchos datos divergen. El gradiente "
    "del MSE es un promedio, no una suma.",
    en="Your steps are n times too long, and diverge when there are many observations. The "
    "gradient of the MSE is an average, not a sum.",
)
def summed(x: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> tuple:
    return *walk(x, y, 2 * alpha * len(x), epochs)[:2], []


@descent.mistake(
    "sequential-update",
    credit=0.5,
    es="Calculaste la derivada de `b1` con el `b0` ya actualizado. Las dos derivadas de una "
    "época se evalúan en el mismo punto, antes de mover ningún coeficiente.",
    en="You computed the derivative for `b1` with `b0` already updated. Both derivatives of an "
    "epoch are evaluated at the same point, before either coefficient moves.",
)
def one_after_the_other(x: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> tuple:
    return *walk(x, y, 2 * alpha, epochs, in_turn=True)[:2], []


def walk_without_x(x: np.ndarray, y: np.ndarray, step: float, epochs: int) -> tuple:
    both = 0.0
    for _ in range(epochs):
        both += step * np.mean(y - both - both * x)
    return both, both, []


@descent.mistake(
    "missing-x",
    es="`b0` y `b1` avanzan siempre igual, porque usas la misma derivada para los dos.",
    en="`b0` and `b1` always move alike, because you use the same derivative for both.",
)
def one_derivative(x: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> tuple:
    return walk_without_x(x, y, 2 * alpha, epochs)


@descent.mistake(
    "closed-form",
    es="Devuelves la recta de mínimos cuadrados aunque se pidan muy pocas épocas. Aquí importa "
    "el camino: el resultado debe depender de `alpha` y de `epochs`.",
    en="You return the least-squares line even when very few epochs are asked for. The path is "
    "the point here: the result must depend on `alpha` and `epochs`.",
)
def straight_to_the_optimum(x: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> tuple:
    b1, b0 = np.polyfit(x, y, 1)
    return b0, b1, []


@descent.mistake(
    "swapped-order",
    credit=0.5,
    es="El descenso es correcto, pero devuelves la pendiente antes que el intercepto.",
    en="The descent is right, but you return the slope before the intercept.",
)
def slope_first(x: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> tuple:
    b0, b1, _ = walk(x, y, 2 * alpha, epochs)
    return b1, b0, []


def walk_in_standard_units(x: np.ndarray, y: np.ndarray, step: float, epochs: int) -> tuple:
    slope = walk(stats.zscore(x), stats.zscore(y), step, epochs)[1] * y.std() / x.std()
    return y.mean() - slope * x.mean(), slope, []


@descent.mistake(
    "standardized-inside",
    credit=0.5,
    es="Tu función estandariza los datos por su cuenta, y por eso sigue otro camino. Debe usar "
    "`x` e `y` tal como llegan; estandarizar le toca a quien la llama.",
    en="Your function standardizes the data itself, and so takes another path. It must use `x` "
    "and `y` as they come; standardizing is up to the caller.",
)
def standardized(x: np.ndarray, y: np.ndarray, alpha: float, epochs: int) -> tuple:
    return walk_in_standard_units(x, y, 2 * alpha, epochs)
