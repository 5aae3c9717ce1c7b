"""The areas under the ROC and precision-recall curves, and their chance levels."""

from collections.abc import Iterator

import numpy as np
from scipy import stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from datasets.simulated import binary_outcomes
from reference import classification as reference
from residuo.authoring import function, is_per_student, item, written

auc = function("auc", reference.auc_scores, points=3, by_part=True)


@auc.inputs
def samples(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.arange(1.0, 7.0).reshape(-1, 1), np.array([0, 1, 0, 0, 1, 1])
    yield binary_outcomes()
    # With a column on a small scale, dropping the penalty or rescaling X changes the ranking.
    y = rng.permutation(np.repeat([0, 1], [55, 25]))
    yield (rng.normal(size=(80, 3)) + np.outer(y, [0.6, 1, -0.5])) * [1, 0.1, 2], y


@auc.alternative
def from_log_odds(X: np.ndarray, y: np.ndarray) -> dict:
    scores = LogisticRegression(max_iter=1000).fit(X, y).decision_function(X)
    fpr, tpr, _ = metrics.roc_curve(y, scores)
    return {
        "average_precision": metrics.average_precision_score(y, scores),
        "roc_auc": metrics.auc(fpr, tpr),
    }


@auc.alternative
def from_ranks(X: np.ndarray, y: np.ndarray) -> list:
    p = LogisticRegression().fit(X, y).predict_proba(X)[:, 1]
    wins = stats.mannwhitneyu(p[y == 1], p[y == 0]).statistic
    return [wins / np.prod(np.bincount(y)), np.mean([y[p >= cut].mean() for cut in p[y == 1]])]


def areas_of(y: np.ndarray, scores: np.ndarray) -> tuple:
    return metrics.roc_auc_score(y, scores), metrics.average_precision_score(y, scores)


@auc.mistake(
    "auc-from-labels",
    es="Calculaste las áreas con las etiquetas de `predict`, como el tutorial. Las etiquetas ya "
    "fijaron un umbral; para recorrerlos todos hacen falta las probabilidades.",
    en="You computed the areas from the labels of `predict`, as the tutorial does. Labels have "
    "already fixed one threshold; sweeping all of them takes the probabilities.",
)
def from_labels(X: np.ndarray, y: np.ndarray) -> tuple:
    return areas_of(y, LogisticRegression().fit(X, y).predict(X))


@auc.mistake(
    "wrong-class-column",
    es="Usaste la probabilidad de la clase 0, y por eso el modelo parece peor que el azar. "
    "`predict_proba` da una columna por clase, en el orden de `classes_`.",
    en="You used the probability of class 0, which makes the model look worse than chance. "
    "`predict_proba` gives a column per class, in the order of `classes_`.",
)
def from_first_column(X: np.ndarray, y: np.ndarray) -> tuple:
    return areas_of(y, LogisticRegression().fit(X, y).predict_proba(X)[:, 0])


@auc.mistake(
    "trapezoid-area",
    credit=0.75,
    es="El área ROC está bien, pero integraste la curva PR con trapecios, que unen sus puntos "
    "con rectas. La precisión promedio usa escalones y tiene su propia función.",
    en="The ROC area is right, but you integrated the PR curve with trapezoids, which join its "
    "points with straight lines. Average precision uses steps, and has a function of its own.",
)
def by_trapezoids(X: np.ndarray, y: np.ndarray) -> tuple:
    p = LogisticRegression().fit(X, y).predict_proba(X)[:, 1]
    precision, recall, _ = metrics.precision_recall_curve(y, p)
    return metrics.roc_auc_score(y, p), metrics.auc(recall, precision)


@auc.mistake(
    "swapped-order",
    credit=0.5,
    es="Las dos áreas son correctas, pero van al revés: primero se pide la de la curva ROC.",
    en="Both areas are right but reversed: the ROC curve's comes first.",
)
def precision_first(X: np.ndarray, y: np.ndarray) -> tuple:
    return areas_of(y, LogisticRegression().fit(X, y).predict_proba(X)[:, 1])[::-1]


chance = function("chance", reference.chance_scores, points=1, by_part=True)


@chance.inputs
def classes(rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield np.array([0, 1, 0, 0])
    few, many = rng.integers(3, 12), rng.integers(15, 40)
    for sizes in ([few, many], [many + 1, few]):
        yield rng.permutation(np.repeat([0, 1], sizes))


@chance.alternative
def from_a_constant_score(y_true: np.ndarray) -> tuple:
    return areas_of(y_true, np.zeros(len(y_true)))


@chance.alternative
def by_counting(y_true: np.ndarray) -> list:
    return [1 / 2, list(y_true).count(1) / len(y_true)]


@chance.mistake(
    "half-for-both",
    credit=0.5,
    es="0.5 es el azar en la curva ROC, pero no en la PR, aunque el tutorial lo diga. Si marcas "
    "casos como positivos sin mirarlos, ¿qué proporción lo será de verdad?",
    en="0.5 is chance for the ROC curve but not for the PR curve, whatever the tutorial says. "
    "If you call cases positive without looking, what share of them really will be?",
)
def always_half(y_true: np.ndarray) -> tuple:
    return 0.5, 0.5


@chance.mistake(
    "majority-not-prevalence",
    credit=0.5,
    es="Usaste la proporción de la clase más frecuente. El PPV habla solo de la clase positiva, "
    "aunque sea la más rara.",
    en="You used the share of the most frequent class. PPV is about the positive class only, "
    "even when that is the rare one.",
)
def from_the_majority(y_true: np.ndarray) -> tuple:
    return 0.5, max(y_true.mean(), 1 - y_true.mean())


interpretation = written(
    "interpretation",
    points=2,
    rubric=[
        item(
            0.5,
            es="Compara la exactitud con el 90 % que da predecir siempre 1",
            en="Compares the accuracy with the 90% of always predicting 1",
        ),
        item(
            0.5,
            es="Señala la especificidad, cerca de 0.5, como el punto débil",
            en="Points to specificity, about 0.5, as the weak point",
        ),
        item(
            0.5,
            es="Sube el umbral y reconoce que pierde sensibilidad",
            en="Raises the threshold and notes the loss of sensitivity",
        ),
        item(
            0.5,
            es="Dice que el área ROC no cambia con el umbral",
            en="Says that the ROC area does not change with the threshold",
        ),
    ],
    plots=[],
    es="La exactitud impresiona poco: predecir siempre 1 ya acierta cerca del 90 %, y la mejora "
    "es de unos cuatro puntos. La especificidad muestra el problema: con umbral 0.5 el modelo "
    "reconoce apenas la mitad de las piezas defectuosas. Dejar pasar una es un falso positivo, así "
    "que conviene subir el umbral (por ejemplo a 0.9): aumentan la especificidad y el PPV, a "
    "cambio de menos sensibilidad, es decir, de rechazar más piezas buenas. El área ROC no cambia, "
    "porque ya resume todos los umbrales.",
    en="The accuracy is not impressive: always predicting 1 is right about 90% of the time, and "
    "the gain is about four points. Specificity shows the problem: at 0.5 the model recognises "
    "barely half the faulty parts. Letting one through is a false positive, so the threshold "
    "should go up (to 0.9, say): specificity and PPV rise at the cost of sensitivity, that is, of "
    "rejecting more good parts. The ROC area does not change, as it already covers all thresholds.",
)

if is_per_student():
    weak_point = item(
        0.5,
        es="Señala la especificidad como el punto débil",
        en="Points to specificity as the weak point",
    )
    interpretation.rubric = (interpretation.rubric[0], weak_point, *interpretation.rubric[2:])
    interpretation.model_answer = {
        "es": "La exactitud impresiona poco: predecir siempre 1 ya acierta cerca del 90 %, y la "
        "mejora es de unos pocos puntos. La especificidad muestra el problema: con umbral 0.5 el "
        "modelo deja pasar buena parte de las piezas defectuosas. Cada una es un falso positivo, "
        "así que conviene subir el umbral (por ejemplo a 0.9): aumentan la especificidad y el PPV, "
        "a cambio de menos sensibilidad, es decir, de rechazar más piezas buenas. El área ROC no "
        "cambia, porque ya resume todos los umbrales.",
        "en": "The accuracy is not impressive: always predicting 1 is right about 90% of the time, "
        "and the gain is a few points. Specificity shows the problem: at 0.5 the model lets many "
        "of the faulty parts through. Each is a false positive, so the threshold should go up (to "
        "0.9, say): specificity and PPV rise at the cost of sensitivity, that is, of rejecting "
        "more good parts. The ROC area does not change, as it already covers all thresholds.",
    }
