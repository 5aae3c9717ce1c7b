"""Judging a binary classifier. Class 1 is the positive one."""

from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import (
    average_precision_score,
    precision_recall_curve,
    roc_auc_score,
    roc_curve,
)


class Areas(NamedTuple):
    roc_auc: float
    average_precision: float


def predict_labels(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    return (probabilities >= threshold).astype(int)


def confusion_counts(y_true: np.ndarray, y_pred: np.ndarray) -> dict[str, int]:
    return {
        "tp": np.sum((y_true == 1) & (y_pred == 1)),
        "fp": np.sum((y_true == 0) & (y_pred == 1)),
        "fn": np.sum((y_true == 1) & (y_pred == 0)),
        "tn": np.sum((y_true == 0) & (y_pred == 0)),
    }


def classification_metrics(cm: np.ndarray) -> dict[str, float]:
    """Rows of `cm` are true classes and columns are predictions, with class 0 first."""
    (tn, fp), (fn, tp) = cm
    return {
        "accuracy": (tp + tn) / (tp + fp + fn + tn),
        "sensitivity": tp / (tp + fn),
        "specificity": tn / (tn + fp),
        "ppv": tp / (tp + fp),
        "npv": tn / (tn + fn),
    }


def safe_ppv(tp: int, fp: int) -> float:
    return tp / (tp + fp) if tp + fp > 0 else np.nan


def majority_accuracy(y_true: np.ndarray) -> float:
    prevalence = np.mean(y_true)
    return max(prevalence, 1 - prevalence)


def auc_scores(X: np.ndarray, y: np.ndarray) -> Areas:
    probabilities = LogisticRegression().fit(X, y).predict_proba(X)[:, 1]
    return Areas(roc_auc_score(y, probabilities), average_precision_score(y, probabilities))


def chance_scores(y_true: np.ndarray) -> Areas:
    """The areas of a classifier that knows nothing."""
    return Areas(0.5, np.mean(y_true))


def plot_roc(y: np.ndarray, probabilities: np.ndarray) -> None:
    fpr, tpr, _ = roc_curve(y, probabilities)
    _, ax = plt.subplots()
    ax.plot(fpr, tpr)
    ax.plot([0, 1], [0, 1], "--")
    ax.set(xlabel="1 - specificity", ylabel="sensitivity")


def plot_precision_recall(y: np.ndarray, probabilities: np.ndarray) -> None:
    precision, recall, _ = precision_recall_curve(y, probabilities)
    _, ax = plt.subplots()
    ax.plot(recall, precision)
    ax.axhline(np.mean(y), linestyle="--")
    ax.set(xlabel="sensitivity", ylabel="PPV")
