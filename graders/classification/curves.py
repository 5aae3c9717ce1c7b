"""The ROC and precision-recall plots."""

import matplotlib.pyplot as plt
import numpy as np
import seaborn as sns
from sklearn import metrics

from reference import classification as reference
from residuo.authoring import Panel, Wrong, plot, traces

FROM_LABELS = {
    "es": "Tu curva tiene un solo punto intermedio porque sale de las etiquetas, como la del "
    "tutorial. Cada umbral da un punto, y para variarlo hacen falta las probabilidades.",
    "en": "Your curve has a single inner point because it comes from the labels, like the "
    "tutorial's. Each threshold gives a point, and varying it takes the probabilities.",
}
OTHER_CASES = {
    "es": "Tu curva se parece a la de `y` y `probabilities`, pero no es la misma. Comprueba que "
    "usas esas dos variables tal como están, con todos sus casos.",
    "en": "Your curve is like that of `y` and `probabilities`, but it is not the same. Check that "
    "you use those two variables as they are, with all their cases.",
}


def roc_points(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return np.column_stack(metrics.roc_curve(y, scores, drop_intermediate=False)[:2])


def pr_points(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    precision, recall, _ = metrics.precision_recall_curve(y, scores)
    return np.column_stack([recall, precision])


def distances(points: np.ndarray, path: np.ndarray) -> np.ndarray:
    """From each point to the nearest segment of the path."""
    step_x, step_y = np.diff(path, axis=0).T
    offset_x, offset_y = points[:, :1] - path[:-1, 0], points[:, 1:] - path[:-1, 1]
    lengths = np.maximum(step_x**2 + step_y**2, 1e-12)
    along = ((offset_x * step_x + offset_y * step_y) / lengths).clip(0, 1)
    squares = (offset_x - along * step_x) ** 2 + (offset_y - along * step_y) ** 2
    return np.sqrt(squares.min(axis=1))


def runs_along(drawn: np.ndarray, curve: np.ndarray) -> bool:
    """Whether the points are the curve's, at whichever thresholds their author chose."""
    # With no positive prediction the PPV is undefined, and is often drawn at the origin.
    xy = np.unique(drawn[drawn.any(axis=1)], axis=0)
    if len(xy) < min(5, len(curve) - 1) or np.ptp(xy, axis=0).min() < 0.01 or np.ptp(xy) < 0.2:
        return False
    # The curve of a part of the cases is very near, so only rounding earns any slack.
    slack = 0.0075 if np.allclose(xy, xy.round(2)) else 0.00075
    sampled = xy[:: 1 + len(xy) // 100]
    # A few of the points rule out most series, and are quicker to measure.
    return all(distances(points, curve).max() < slack for points in (sampled[::20], sampled))


def traced(panels: list[Panel], curve: np.ndarray) -> bool:
    return any(runs_along(xy, curve) for panel in panels for xy in traces(panel, (1, 100)))


def is_of_other_cases(panels: list[Panel], curve: np.ndarray) -> bool:
    """Whether something drawn follows the whole curve, but only roughly."""
    for xy in (xy for panel in panels for xy in traces(panel, (1, 100))):
        spans_it = len(xy) >= 10 and (np.ptp(xy, axis=0) > 0.5 * np.ptp(curve, axis=0)).all()
        if spans_it and distances(xy[:: 1 + len(xy) // 100], curve).max() < 0.1:
            return True
    return False


roc = plot("roc-curve", reference.plot_roc, points=2, labelled=True)


@roc.check
def shows_roc(
    panels: list[Panel], y: np.ndarray, y_pred: np.ndarray, probabilities: np.ndarray
) -> None:
    curve = roc_points(y, probabilities)
    drawn = [xy for panel in panels for xy in traces(panel, (1, 100)) if runs_along(xy, curve)]
    # Any sweep of the thresholds between 0 and 1 passes these two.
    low, high = (np.mean(probabilities[y == 0] >= threshold) for threshold in (0.7, 0.3))
    if any(xy[:, 0].min() <= low and xy[:, 0].max() >= high for xy in drawn):
        return
    if drawn:
        raise Wrong(
            credit=0.5,
            es="Solo aparece un tramo de la curva ROC. Los umbrales deben ir de 0 a 1.",
            en="Only a stretch of the ROC curve is there. The thresholds must run from 0 to 1.",
        )
    for mistake, other in {
        "curve-from-labels": roc_points(y, y_pred),
        "mirrored": curve[:, ::-1],
        "specificity-across": curve * [-1, 1] + [1, 0],
    }.items():
        if traced(panels, other):
            raise Wrong(mistake=mistake)
    if traced(panels, roc_points(y, 1 - probabilities)):
        raise Wrong(mistake="mirrored")
    if is_of_other_cases(panels, curve):
        raise Wrong(mistake="other-cases")
    raise Wrong(
        es="Ninguna gráfica muestra la curva ROC de `y` y `probabilities`.",
        en="No plot shows the ROC curve of `y` and `probabilities`.",
    )


@roc.alternative
def roc_display(y: np.ndarray, probabilities: np.ndarray) -> None:
    metrics.RocCurveDisplay.from_predictions(y, probabilities, plot_chance_level=True)


@roc.alternative
def roc_on_a_grid(y: np.ndarray, probabilities: np.ndarray) -> None:
    called = probabilities >= np.linspace(0, 1, 11).reshape(-1, 1)
    plt.figure()
    plt.plot(called[:, y == 0].mean(axis=1), called[:, y == 1].mean(axis=1), "o-")
    plt.gca().set(xlabel="false positive rate", ylabel="sensitivity")


@roc.mistake("curve-from-labels", es=FROM_LABELS["es"], en=FROM_LABELS["en"])
def roc_of_labels(y: np.ndarray, y_pred: np.ndarray) -> None:
    metrics.RocCurveDisplay.from_predictions(y, y_pred)


@roc.mistake(
    "mirrored",
    credit=0.5,
    es="Tu curva queda por debajo de la diagonal. Revisa qué tasa va en cada eje, y que uses la "
    "probabilidad de la clase 1.",
    en="Your curve runs below the diagonal. Check which rate goes on each axis, and that you "
    "use the probability of class 1.",
)
def roc_sideways(y: np.ndarray, probabilities: np.ndarray) -> None:
    fpr, tpr, _ = metrics.roc_curve(y, probabilities)
    plt.figure()
    plt.plot(tpr, fpr)


@roc.mistake("mirrored")
def roc_of_class_zero(y: np.ndarray, probabilities: np.ndarray) -> None:
    metrics.RocCurveDisplay.from_predictions(y, 1 - probabilities)


@roc.mistake(
    "specificity-across",
    credit=0.5,
    es="Pusiste la especificidad en el eje horizontal. Ahí va la tasa de falsos positivos, que "
    "es su complemento.",
    en="You put specificity on the horizontal axis. The false positive rate goes there, which "
    "is its complement.",
)
def roc_backwards(y: np.ndarray, probabilities: np.ndarray) -> None:
    fpr, tpr, _ = metrics.roc_curve(y, probabilities)
    plt.figure()
    plt.plot(1 - fpr, tpr)


@roc.mistake("other-cases", es=OTHER_CASES["es"], en=OTHER_CASES["en"])
def roc_of_half(y: np.ndarray, probabilities: np.ndarray) -> None:
    metrics.RocCurveDisplay.from_predictions(y[:500], probabilities[:500])


pr = plot("pr-curve", reference.plot_precision_recall, points=2)


@pr.check
def shows_pr(
    panels: list[Panel], y: np.ndarray, y_pred: np.ndarray, probabilities: np.ndarray
) -> None:
    curve = pr_points(y, probabilities)
    if traced(panels, curve):
        return
    if traced(panels, pr_points(y, y_pred)):
        raise Wrong(mistake="curve-from-labels")
    if traced(panels, curve[:, ::-1]):
        raise Wrong(mistake="swapped-axes")
    if is_of_other_cases(panels, curve):
        raise Wrong(mistake="other-cases")
    raise Wrong(
        es="Ninguna gráfica muestra la curva PR de `y` y `probabilities`.",
        en="No plot shows the PR curve of `y` and `probabilities`.",
    )


@pr.alternative
def pr_display(y: np.ndarray, probabilities: np.ndarray) -> None:
    metrics.PrecisionRecallDisplay.from_predictions(y, probabilities)


@pr.alternative
def pr_by_sorting(y: np.ndarray, probabilities: np.ndarray) -> None:
    hits = np.cumsum(y[np.argsort(-probabilities)])
    ppv = hits / np.arange(1, len(y) + 1)
    sns.lineplot(x=hits / y.sum(), y=ppv, errorbar=None, ax=plt.subplots()[1])


@pr.mistake("curve-from-labels", es=FROM_LABELS["es"], en=FROM_LABELS["en"])
def pr_of_labels(y: np.ndarray, y_pred: np.ndarray) -> None:
    metrics.PrecisionRecallDisplay.from_predictions(y, y_pred)


@pr.mistake("other-cases", es=OTHER_CASES["es"], en=OTHER_CASES["en"])
def pr_of_half(y: np.ndarray, probabilities: np.ndarray) -> None:
    metrics.PrecisionRecallDisplay.from_predictions(y[:500], probabilities[:500])


@pr.mistake(
    "swapped-axes",
    credit=0.5,
    es="Los ejes están intercambiados. `precision_recall_curve` devuelve primero la precisión, "
    "pero esa va en el eje vertical.",
    en="The axes are swapped. `precision_recall_curve` returns precision first, but that goes "
    "on the vertical axis.",
)
def pr_sideways(y: np.ndarray, probabilities: np.ndarray) -> None:
    precision, recall, _ = metrics.precision_recall_curve(y, probabilities)
    plt.figure()
    plt.plot(precision, recall)
