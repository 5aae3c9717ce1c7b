"""Scoring a model's predictions between those of a constant and those of the teacher's model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...compare.problems import Problem
from ...messages.phrases import say

# Full marks start short of the teacher's score by its standard error, within these shares of
# the way from a constant's score to hers.
LEAST_MARGIN, MOST_MARGIN = 0.1, 0.4
RESAMPLES = 100
MOST_CLASSES = 10


@dataclass(frozen=True)
class Metric:
    """A way to score predictions, with the constant that does best by it."""

    name: str
    score: Callable[[np.ndarray, np.ndarray], float]  # of the targets and the predictions
    best_constant: Callable[[pd.Series], Any]
    is_for_classes: bool  # and then a higher score is better


def _root_mean_squared_error(targets: np.ndarray, predictions: np.ndarray) -> float:
    return float(np.sqrt(np.mean((targets - predictions) ** 2)))


def _mean_absolute_error(targets: np.ndarray, predictions: np.ndarray) -> float:
    return float(np.mean(np.abs(targets - predictions)))


def _accuracy(targets: np.ndarray, predictions: np.ndarray) -> float:
    return float(np.mean(targets == predictions))


def _mean_f1(targets: np.ndarray, predictions: np.ndarray) -> float:
    """Each class counts alike, however rare it is."""
    scores = []
    for label in np.unique(targets):
        is_real, is_predicted = targets == label, predictions == label
        scores.append(2 * np.sum(is_real & is_predicted) / (is_real.sum() + is_predicted.sum()))
    return float(np.mean(scores))


def _commonest(targets: pd.Series) -> Any:
    return targets.mode()[0]


METRICS = {
    "rmse": Metric("RMSE", _root_mean_squared_error, pd.Series.mean, is_for_classes=False),
    "mae": Metric("MAE", _mean_absolute_error, pd.Series.median, is_for_classes=False),
    "accuracy": Metric("accuracy", _accuracy, _commonest, is_for_classes=True),
    "f1": Metric("F1", _mean_f1, _commonest, is_for_classes=True),
}


def usual_metric(targets: pd.Series, predictions: Any) -> Metric:
    """Numbers are classes if they are two, or if they are few and the teacher predicts them."""
    are_predicted = np.isin(np.ravel(predictions), targets.unique()).all()
    are_few = targets.nunique() <= (MOST_CLASSES if are_predicted else 2)
    return METRICS["accuracy" if are_few or targets.dtype.kind not in "iuf" else "rmse"]


class Scale:
    """Turns predictions of the hidden targets into a share of the points."""

    def __init__(self, metric: Metric, targets: pd.Series, teachers: Any) -> None:
        """Raises `Problem` if the teacher's predictions cannot be scored."""
        self.metric, self.targets = metric, targets
        self.baseline = self.score([metric.best_constant(targets)] * len(targets))
        self.teachers = self.score(teachers)
        self.standard_error = self._standard_error(teachers)

    @property
    def beats_a_constant(self) -> bool:
        """Whether the teacher's model does."""
        gain = self.teachers - self.baseline
        return gain > 0 if self.metric.is_for_classes else gain < 0

    def check(self, got: Any, features: pd.DataFrame) -> None:
        """The exercise's check. Of the public rows, only the form of the predictions is checked."""
        if len(features) != len(self.targets):
            self._read(got, len(features))
            return
        score = self.score(got)
        gain = self.teachers - self.baseline
        margin = float(np.clip(self.standard_error / abs(gain), LEAST_MARGIN, MOST_MARGIN))
        share = round((score - self.baseline) / gain / (1 - margin), 2)
        if share >= 1:
            return
        problem = Problem(
            "model.score",
            metric=self.metric.name,
            score=f"{score:.4g}",
            baseline=f"{self.baseline:.4g}",
            teachers=f"{self.teachers:.4g}",
        )
        problem.credit = max(share, 0)
        is_constant = len(set(self._read(got, len(features)))) == 1
        if share < -1 and not is_constant:  # as a good model is on columns that were not scaled
            problem.doubt = say("model.doubt-prepared")
        raise problem

    def score(self, predictions: Any) -> float:
        rows = len(self.targets)
        return self.metric.score(self._read(self.targets, rows), self._read(predictions, rows))

    def _standard_error(self, predictions: Any) -> float:
        """Of their score, by the bootstrap."""
        rows, rng = len(self.targets), np.random.default_rng(0)
        targets, predicted = self._read(self.targets, rows), self._read(predictions, rows)
        samples = (rng.integers(rows, size=rows) for _ in range(RESAMPLES))
        return float(
            np.std([self.metric.score(targets[each], predicted[each]) for each in samples])
        )

    def _read(self, predictions: Any, rows: int) -> np.ndarray:
        """One value for each row. A class is read as text, unless the classes are numbers."""
        if isinstance(predictions, pd.Series | pd.DataFrame):
            is_reordered = set(predictions.index) == set(range(rows))
            predictions = predictions.sort_index() if is_reordered else predictions
        values = np.array(predictions, object)
        if values.shape not in ((rows,), (rows, 1)):
            raise Problem("model.one-each")
        column = pd.Series(values.ravel())
        if self.targets.dtype.kind not in "biuf":
            return self._known_classes(column.astype(str).to_numpy(dtype=str))
        try:
            numbers = column.astype(float).to_numpy()
        except (TypeError, ValueError):
            raise Problem("model.not-numbers") from None
        if not np.isfinite(numbers).all():
            raise Problem("model.not-numbers")
        return numbers.round() if self.metric.is_for_classes else numbers  # as probabilities are

    def _known_classes(self, labels: np.ndarray) -> np.ndarray:
        """A model that was fitted on codes of the student's own may well be a good one."""
        if self.targets.astype(str).isin(labels).any():
            return labels
        problem = Problem("model.other-classes")
        problem.doubt = problem.message
        raise problem
