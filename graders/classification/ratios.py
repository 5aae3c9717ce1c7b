"""The metrics of a confusion matrix, and what they are worth."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.metrics import accuracy_score, precision_score, recall_score

from reference import classification as reference
from residuo.authoring import function

metrics = function("metrics", reference.classification_metrics, points=5, by_part=True)


@metrics.inputs
def matrices(rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield np.array([[3, 1], [2, 4]])
    yield np.array([[52, 46], [11, 891]])
    # Four different counts give four different rates, so that no swap can hide.
    for largest in (30, 200):
        yield rng.choice(np.arange(2, largest), (2, 2), replace=False)


@metrics.alternative
def by_margins(cm: np.ndarray) -> pd.Series:
    hits = np.diag(cm)
    values = [hits.sum() / cm.sum(), *(hits / cm.sum(axis=1)), *(hits / cm.sum(axis=0))]
    return pd.Series(values, index=["Accuracy", "Specificity", "Sensitivity", "NPV", "PPV"])


@metrics.alternative
def with_sklearn(cm: np.ndarray) -> dict:
    y_true, y_pred = np.repeat([0, 0, 1, 1], cm.ravel()), np.repeat([0, 1, 0, 1], cm.ravel())
    return {
        "accuracy": round(accuracy_score(y_true, y_pred), 4),
        "sensitivity": round(recall_score(y_true, y_pred), 4),
        "specificity": round(recall_score(y_true, y_pred, pos_label=0), 4),
        "ppv": round(precision_score(y_true, y_pred), 4),
        "npv": round(precision_score(y_true, y_pred, pos_label=0), 4),
    }


def ratios_of(tn: int, fp: int, fn: int, tp: int) -> dict:
    return {
        "accuracy": (tp + tn) / (tp + fp + fn + tn),
        "sensitivity": tp / (tp + fn),
        "specificity": tn / (tn + fp),
        "ppv": tp / (tp + fp),
        "npv": tn / (tn + fn),
    }


@metrics.mistake(
    "tutorial-layout",
    credit=0.2,
    es="Leíste la matriz como el tutorial, que toma `cm[0, 0]` por los verdaderos positivos y las "
    "filas por las predicciones. En scikit-learn las filas son la clase real y el 0 va primero.",
    en="You read the matrix as the tutorial does, taking `cm[0, 0]` for the true positives and "
    "rows for predictions. In scikit-learn, rows are the true class and 0 comes first.",
)
def as_in_the_tutorial(cm: np.ndarray) -> dict:
    (tp, fp), (fn, tn) = cm
    return ratios_of(tn, fp, fn, tp)


@metrics.mistake(
    "transposed",
    credit=0.2,
    es="Tomaste las filas por las predicciones, y eso cambia la sensibilidad por el PPV y la "
    "especificidad por el NPV. Revisa dónde quedan los falsos positivos.",
    en="You took rows for predictions, which trades sensitivity for PPV and specificity for "
    "NPV. Check where the false positives are.",
)
def rows_as_predictions(cm: np.ndarray) -> dict:
    (tn, fn), (fp, tp) = cm
    return ratios_of(tn, fp, fn, tp)


@metrics.mistake(
    "zero-as-positive",
    credit=0.2,
    es="Trataste el 0 como la clase positiva, y eso cambia la sensibilidad por la especificidad "
    "y el PPV por el NPV. ¿En qué fila están los casos de la clase 1?",
    en="You treated 0 as the positive class, which trades sensitivity for specificity and PPV "
    "for NPV. Which row holds the cases of class 1?",
)
def first_class_positive(cm: np.ndarray) -> dict:
    (tp, fn), (fp, tn) = cm
    return ratios_of(tn, fp, fn, tp)


@metrics.mistake(
    "percentages",
    credit=0.6,
    es="Las métricas son correctas, pero están en porcentaje. Se piden proporciones entre 0 y 1.",
    en="The metrics are right, but in percent. Proportions between 0 and 1 are wanted.",
)
def in_percent(cm: np.ndarray) -> dict:
    return {name: 100 * value for name, value in ratios_of(*cm.ravel()).items()}


empty = function("empty-denominator", reference.safe_ppv, points=1)


@empty.inputs
def predicted_positives(rng: np.random.Generator) -> Iterator[tuple]:
    yield from ((0, 0), (3, 1), (1, 0), (0, 1))
    tp, fp = rng.choice(np.arange(2, 60), 2, replace=False).tolist()
    yield from ((tp, fp), (tp, 0), (0, fp))


@empty.alternative
def by_catching(tp: int, fp: int) -> float:
    try:
        return tp / (tp + fp)
    except ZeroDivisionError:
        return float("nan")


@empty.alternative
def with_numpy(tp: int, fp: int) -> float:
    with np.errstate(invalid="ignore"):
        return np.divide(tp, tp + fp)


@empty.mistake(
    "unguarded",
    es="Sin predicciones positivas divides entre 0, y con enteros de Python eso lanza un error. "
    "Atiende ese caso antes de dividir.",
    en="With no positive predictions you divide by 0, which raises an error for Python "
    "integers. Deal with that case before dividing.",
)
def plain_division(tp: int, fp: int) -> float:
    return tp / (tp + fp)


@empty.mistake(
    "number-for-undefined",
    es="Sin predicciones positivas devuelves un número, que se leería como un resultado real: 0 "
    "es «las falló todas» y 1, «las acertó todas». En ese caso el PPV no está definido.",
    en="With no positive predictions you return a number, which would be read as a real result: "
    "0 is “all wrong” and 1 is “all right”. In that case the PPV is undefined.",
)
def zero_when_empty(tp: int, fp: int) -> float:
    return tp / (tp + fp) if tp + fp else 0.0


@empty.mistake("number-for-undefined")
def one_when_empty(tp: int, fp: int) -> float:
    return tp / (tp + fp) if tp + fp else 1.0


@empty.mistake(
    "none-for-undefined",
    credit=0.5,
    es="Detectas el caso vacío, pero devuelves `None`, con el que no se puede seguir calculando. "
    "Se pide NaN, que es un número de punto flotante.",
    en="You detect the empty case but return `None`, which breaks any further arithmetic. NaN "
    "is wanted, which is a floating-point number.",
)
def none_when_empty(tp: int, fp: int) -> float | None:
    return tp / (tp + fp) if tp + fp else None


@empty.mistake(
    "guards-too-much",
    credit=0.5,
    es="Devuelves NaN en casos en que el PPV sí existe. Que uno de los conteos sea 0 no es "
    "problema: ¿cuándo es 0 el denominador?",
    en="You return NaN in cases where the PPV does exist. One of the counts being 0 is no "
    "problem: when is the denominator 0?",
)
def nan_without_hits(tp: int, fp: int) -> float:
    return tp / (tp + fp) if tp else np.nan


@empty.mistake("guards-too-much")
def nan_on_any_zero(tp: int, fp: int) -> float:
    return tp / (tp + fp) if tp and fp else np.nan


baseline = function("baseline", reference.majority_accuracy, points=2)


@baseline.inputs
def classes(rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield np.array([0, 1, 0, 0])
    few, many = rng.integers(3, 12), rng.integers(15, 40)
    for sizes in ([few, many], [many + 1, few], [few, few]):
        yield rng.permutation(np.repeat([0, 1], sizes))


@baseline.alternative
def with_pandas(y_true: np.ndarray) -> float:
    return pd.Series(y_true).value_counts(normalize=True).iloc[0]


@baseline.alternative
def with_dummy_classifier(y_true: np.ndarray) -> float:
    X = np.zeros((len(y_true), 1))
    return DummyClassifier(strategy="most_frequent").fit(X, y_true).score(X, y_true)


@baseline.mistake(
    "assumes-positive-majority",
    credit=0.5,
    es="Calculas la proporción de unos. Sirve con nuestros datos, pero la clase más frecuente "
    "también puede ser el 0.",
    en="You compute the share of ones. That works on our data, but the most frequent class can "
    "also be 0.",
)
def share_of_ones(y_true: np.ndarray) -> float:
    return np.mean(y_true)


@baseline.mistake(
    "count-not-share",
    es="Devuelves cuántos casos tiene la clase más frecuente. La exactitud es una proporción.",
    en="You return how many cases the most frequent class has. Accuracy is a proportion.",
)
def size_of_majority(y_true: np.ndarray) -> int:
    return np.bincount(y_true).max()


@baseline.mistake(
    "class-not-accuracy",
    es="Devuelves cuál es la clase más frecuente. Falta medir cuánto acierta quien la predice "
    "siempre.",
    en="You return which class is the most frequent. What remains is to measure how often "
    "always predicting it is right.",
)
def majority_class(y_true: np.ndarray) -> np.intp:
    return np.bincount(y_true).argmax()
