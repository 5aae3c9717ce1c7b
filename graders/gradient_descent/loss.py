"""The mean squared error and its gradient."""

from collections.abc import Iterator

import numpy as np
from sklearn.metrics import mean_squared_error

from datasets.simulated import height_and_weight
from reference import gradient_descent as reference
from residuo.authoring import function

mse = function("mse", reference.mse, points=1)


@mse.inputs
def predictions(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([1.0, 2.0, 6.0]), np.array([2.0, 2.0, 3.0])
    for n in (7, 30):
        y = rng.normal(10, 4, n)
        yield y, y + rng.normal(1, 3, n)


@mse.alternative
def mse_by_loop(y: np.ndarray, y_hat: np.ndarray) -> float:
    total = 0
    for i in range(len(y)):
        total += (y_hat[i] - y[i]) ** 2
    return total / len(y)


@mse.alternative
def mse_from_sklearn(y: np.ndarray, y_hat: np.ndarray) -> float:
    return mean_squared_error(y, y_hat)


@mse.mistake(
    "sum-not-mean",
    es="Obtuviste la suma de los errores al cuadrado (SSE), que crece con el número de datos. "
    "El MSE es su promedio.",
    en="You got the sum of squared errors (SSE), which grows with the number of observations. "
    "The MSE is their average.",
)
def summed_squares(y: np.ndarray, y_hat: np.ndarray) -> float:
    return np.sum((y - y_hat) ** 2)


@mse.mistake(
    "root-taken",
    es="Sacaste la raíz cuadrada, y eso es el RMSE. El MSE se queda en unidades al cuadrado.",
    en="You took the square root, which gives the RMSE. The MSE stays in squared units.",
)
def rooted(y: np.ndarray, y_hat: np.ndarray) -> float:
    return np.sqrt(np.mean((y - y_hat) ** 2))


@mse.mistake(
    "squared-after-averaging",
    es="Elevaste al cuadrado después de sumar, cuando los errores positivos y negativos ya se "
    "habían cancelado. Revisa qué abarcan tus paréntesis.",
    en="You squared after adding up, when positive and negative errors had already cancelled. "
    "Check what your brackets enclose.",
)
def squared_mean(y: np.ndarray, y_hat: np.ndarray) -> float:
    return np.mean(y - y_hat) ** 2


@mse.mistake("squared-after-averaging")
def squared_total(y: np.ndarray, y_hat: np.ndarray) -> float:
    return np.sum(y - y_hat) ** 2 / len(y)


@mse.mistake(
    "halved",
    credit=0.5,
    es="Tu resultado es la mitad del MSE. Algunos libros dividen entre 2n para simplificar la "
    "derivada; aquí se pide el promedio sin más.",
    en="Your result is half the MSE. Some books divide by 2n to tidy the derivative; here the "
    "plain average is wanted.",
)
def halved(y: np.ndarray, y_hat: np.ndarray) -> float:
    return np.mean((y - y_hat) ** 2) / 2


gradient = function("gradient", reference.gradient, points=3)


@gradient.inputs
def lines(rng: np.random.Generator) -> Iterator[tuple]:
    # Never two points: there a sum without the factor 2 equals the right answer.
    yield np.array([1.0, 2.0, 3.0]), np.array([4.0, 5.0, 9.0]), 1.0, 1.0
    yield *height_and_weight(), 40.0, 0.2
    for n, sign in ((5, 1), (20, -1)):
        x = rng.normal(2, 2, n)
        b0, b1 = rng.uniform(1.5, 3, 2) * sign
        yield x, rng.normal(0, 1, n) - x, float(b0), float(b1)


@gradient.alternative
def gradient_by_loop(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> list:
    db0 = db1 = 0
    for i in range(len(x)):
        error = b0 + b1 * x[i] - y[i]
        db0 += 2 * error / len(x)
        db1 += 2 * error * x[i] / len(x)
    return [db0, db1]


@gradient.alternative
def gradient_by_matrices(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> np.ndarray:
    X = np.column_stack([np.ones(len(x)), x])
    return 2 / len(x) * X.T @ (X @ np.array([[b0], [b1]]) - y.reshape(-1, 1))


@gradient.alternative
def gradient_by_differences(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> dict:
    def loss(intercept: float, slope: float) -> float:
        return np.mean((y - intercept - slope * x) ** 2)

    h = 1e-4
    return {
        "db1": (loss(b0, b1 + h) - loss(b0, b1 - h)) / (2 * h),
        "db0": (loss(b0 + h, b1) - loss(b0 - h, b1)) / (2 * h),
    }


def residual_means(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> np.ndarray:
    residuals = y - b0 - b1 * x
    return np.array([np.mean(residuals), np.mean(x * residuals)])


@gradient.mistake(
    "wrong-sign",
    es="Tus derivadas tienen el signo cambiado. Si la recta pasa por debajo de los datos, subir "
    "`b0` reduce el error: ¿qué signo debe tener entonces `db0`?",
    en="Your derivatives have the opposite sign. If the line runs below the data, raising `b0` "
    "lowers the error: what sign must `db0` have then?",
)
def negated(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> np.ndarray:
    return 2 * residual_means(x, y, b0, b1)


@gradient.mistake("wrong-sign")
def negated_and_halved(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> np.ndarray:
    return residual_means(x, y, b0, b1)


@gradient.mistake(
    "missing-x",
    es="Tus dos derivadas son iguales. En la recta, `b1` multiplica a `x`, y la regla de la "
    "cadena deja ese factor en su derivada.",
    en="Your two derivatives are equal. In the line, `b1` multiplies `x`, and the chain rule "
    "leaves that factor in its derivative.",
)
def without_x(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> tuple:
    db0 = -2 * np.mean(y - b0 - b1 * x)
    return db0, db0


@gradient.mistake(
    "missing-factor-two",
    credit=0.5,
    es="La dirección es correcta, pero tus derivadas valen la mitad. Para descender da igual; "
    "para el gradiente del MSE, recuerda qué sale al derivar un cuadrado.",
    en="The direction is right, but your derivatives are half the size. That will do for "
    "descending; for the gradient of the MSE, recall what differentiating a square brings down.",
)
def without_two(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> np.ndarray:
    return -residual_means(x, y, b0, b1)


@gradient.mistake(
    "unaveraged",
    es="Tus derivadas crecen con el número de datos: sumaste sin promediar. El MSE es una "
    "media, y su gradiente también.",
    en="Your derivatives grow with the number of observations: you added without averaging. "
    "The MSE is a mean, and so is its gradient.",
)
def of_the_sum(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> np.ndarray:
    return -2 * len(x) * residual_means(x, y, b0, b1)


@gradient.mistake("unaveraged")
def of_half_the_sum(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> np.ndarray:
    return -len(x) * residual_means(x, y, b0, b1)


@gradient.mistake(
    "swapped-order",
    credit=0.5,
    es="Las derivadas son correctas, pero van al revés: primero se pide la del intercepto.",
    en="The derivatives are right but reversed: the intercept's comes first.",
)
def slope_derivative_first(x: np.ndarray, y: np.ndarray, b0: float, b1: float) -> np.ndarray:
    return -2 * residual_means(x, y, b0, b1)[::-1]
