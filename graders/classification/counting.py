"""From probabilities to labels, and from labels to the four counts."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix

from reference import classification as reference
from residuo.authoring import function

threshold = function("threshold", reference.predict_labels, points=2)


@threshold.inputs
def scores(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([0.1, 0.25, 0.4, 0.9]), 0.25
    for cut in (int(rng.integers(10, 40)) / 100, int(rng.integers(60, 90)) / 100):
        edges = [0, cut - 0.001, cut, cut + 0.001, 0.5, 1]
        yield rng.permutation([*edges, *rng.random(8).round(3)]), cut


@threshold.alternative
def by_comprehension(probabilities: np.ndarray, threshold: float) -> list[int]:
    return [0 if p < threshold else 1 for p in probabilities]


@threshold.alternative
def as_booleans(probabilities: np.ndarray, threshold: float) -> pd.Series:
    return pd.Series(probabilities).ge(threshold)


@threshold.mistake(
    "strict-threshold",
    credit=0.5,
    es="Solo fallas cuando la probabilidad es exactamente igual al umbral. Relee a qué clase va "
    "ese caso.",
    en="You only miss when a probability equals the threshold exactly. Reread which class that "
    "case goes to.",
)
def strictly_above(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    return (probabilities > threshold).astype(int)


@threshold.mistake(
    "threshold-ignored",
    es="Cortas siempre en 0.5, sea cual sea el argumento `threshold`.",
    en="You always cut at 0.5, whatever the `threshold` argument is.",
)
def at_one_half(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    return (probabilities >= 0.5).astype(int)


@threshold.mistake("threshold-ignored")
def by_rounding(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    return np.round(probabilities)


@threshold.mistake(
    "inverted-labels",
    es="Tus etiquetas están invertidas. Recibes la probabilidad de la clase 1: cuanto más alta, "
    "más razón para predecir 1.",
    en="Your labels are inverted. You are given the probability of class 1: the higher it is, "
    "the more reason to predict 1.",
)
def below(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    return np.where(probabilities >= threshold, 0, 1)


counts = function("counts", reference.confusion_counts, points=3)


def labels_with(sizes: np.ndarray | list[int]) -> np.ndarray:
    """Rows of (true, predicted), with the given numbers of TP, FP, FN and TN."""
    return np.repeat([[1, 1], [0, 1], [1, 0], [0, 0]], sizes, axis=0)


@counts.inputs
def labels(rng: np.random.Generator) -> Iterator[tuple]:
    # Four different counts, so that no swap can hide.
    yield tuple(labels_with([4, 1, 2, 3]).T)
    for largest in (12, 40):
        sizes = rng.choice(np.arange(2, largest), 4, replace=False)
        yield tuple(rng.permutation(labels_with(sizes)).T)


@counts.alternative
def with_counter(y_true: np.ndarray, y_pred: np.ndarray) -> dict:
    pairs = Counter(zip(y_true, y_pred, strict=True))
    return {"TP": pairs[1, 1], "TN": pairs[0, 0], "FP": pairs[0, 1], "FN": pairs[1, 0]}


@counts.alternative
def with_sklearn(y_true: np.ndarray, y_pred: np.ndarray) -> pd.Series:
    return pd.Series(confusion_matrix(y_true, y_pred).ravel(), index=["tn", "fp", "fn", "tp"])


def cells_named(y_true: np.ndarray, y_pred: np.ndarray, names: str) -> dict:
    return dict(zip(names.split(), np.bincount(2 * y_true + y_pred), strict=True))


@counts.mistake(
    "fp-fn-swapped",
    credit=0.5,
    es="Intercambiaste `fp` y `fn`. «Positivo» y «negativo» nombran lo que dijo el modelo; "
    "«falso» indica que se equivocó.",
    en="You swapped `fp` and `fn`. “Positive” and “negative” name what the model said; “false” "
    "means that it was wrong.",
)
def errors_swapped(y_true: np.ndarray, y_pred: np.ndarray) -> dict:
    return cells_named(y_true, y_pred, "tn fn fp tp")


@counts.mistake(
    "zero-as-positive",
    es="Contaste como si la clase positiva fuera el 0. Aquí la positiva es el 1.",
    en="You counted as if 0 were the positive class. Here the positive class is 1.",
)
def classes_swapped(y_true: np.ndarray, y_pred: np.ndarray) -> dict:
    return cells_named(y_true, y_pred, "tp fn fp tn")


@counts.mistake(
    "tutorial-layout",
    es="Intercambiaste `tp` y `tn`, como pasa al leer la matriz de scikit-learn con el esquema "
    "del tutorial. ¿Qué clase ocupa la primera fila y la primera columna?",
    en="You swapped `tp` and `tn`, as happens when scikit-learn's matrix is read with the "
    "tutorial's diagram. Which class has the first row and the first column?",
)
def hits_swapped(y_true: np.ndarray, y_pred: np.ndarray) -> dict:
    return cells_named(y_true, y_pred, "tp fp fn tn")
