import numpy as np
from pytest import approx
from sklearn.metrics import confusion_matrix

from datasets.simulated import binary_outcomes
from graders.classification import areas, ratios
from reference import classification as reference
from tests.courses import given

X, Y = binary_outcomes()
MATRIX = np.array([[52, 46], [11, 891]])
RATES = ("sensitivity", "specificity", "ppv", "npv")


def test_a_threshold_of_one_half_gives_the_tutorials_matrix():
    y_pred = reference.predict_labels(given("classification", "roc-curve")["probabilities"], 0.5)
    assert confusion_matrix(Y, y_pred).tolist() == MATRIX.tolist()
    assert reference.confusion_counts(Y, y_pred) == {"tn": 52, "fp": 46, "fn": 11, "tp": 891}


def test_the_metrics_take_class_one_as_positive():
    found = reference.classification_metrics(MATRIX)
    assert found["accuracy"] == approx(0.943)
    assert [found[rate] for rate in RATES] == approx([0.9878, 0.5306, 0.9509, 0.8254], abs=5e-5)


def test_the_tutorials_layout_gives_the_tutorials_metrics():
    found = ratios.metrics.mistakes["tutorial-layout"].forms[0](MATRIX)
    assert [found[rate] for rate in RATES] == approx([0.8254, 0.9509, 0.5306, 0.9878], abs=5e-5)


def test_the_areas_come_from_probabilities():
    assert reference.auc_scores(X, Y) == approx((0.9514, 0.9939), abs=5e-5)


def test_hard_labels_give_the_tutorials_areas():
    copied = areas.auc.mistakes["auc-from-labels"].forms[0]
    assert copied(X, Y) == approx((0.7592, 0.9503), abs=5e-5)


def test_chance_for_the_pr_curve_is_the_prevalence():
    assert reference.chance_scores(Y) == approx((0.5, 0.902))


def test_the_majority_may_be_either_class():
    assert reference.majority_accuracy(Y) == approx(0.902)
    assert reference.majority_accuracy(1 - Y) == approx(0.902)


def test_the_ppv_is_undefined_only_without_positive_predictions():
    assert np.isnan(reference.safe_ppv(0, 0))
    assert (reference.safe_ppv(0, 3), reference.safe_ppv(3, 0)) == (0, 1)
