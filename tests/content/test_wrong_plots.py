"""The bundled checks refuse plots of other rows, out of step or under the wrong names."""

from functools import cache

import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn import metrics

from residuo.compare.matching import assess
from residuo.course.assignment import load_assignment
from residuo.course.folder import Course
from residuo.course.keys import build_key
from tests.courses import REPOSITORY, said
from tests.drawing import drawn


@cache
def key_of(name, id):
    assignment = load_assignment(Course.open(REPOSITORY), name)
    [exercise] = (each for each in assignment.exercises if each.id == id)
    with assignment.code.running():
        key = build_key(exercise, seed=1)
    key.cases[0]["tables"] = []
    return key


def finding(name, id, code):
    key = key_of(name, id)
    return assess(key, [drawn(code, sm=sm, stats=stats, metrics=metrics, **key.cases[0])])


LINE = "plt.scatter(height[{0}], weight[{0}]); plt.plot(height, b0 + b1 * height)"
ROC = "fpr, tpr, _ = metrics.roc_curve(y[{0}], probabilities[{0}]); plt.plot({1})"
PR = "p, r, _ = metrics.precision_recall_curve(y[{0}], probabilities[{0}]); plt.plot(r, p)"
QQ = "for s in normal_sample, skewed_sample: sm.qqplot(s[{}])"
THREE = """\
t = cars.dropna().{}
_, (a, b, c) = plt.subplots(3)
a.scatter(t.Power, t.Price / 1e5); b.hist(t.Mileage); c.boxplot(t.Price)
"""
SIX = """\
for name in "Price", "Kilometers_Driven", "Mileage", "Engine", "Power", "Seats":
    sm.qqplot(cars.dropna().{}[name])
"""
MATRIX = "m = cars.dropna().corr(numeric_only=True)\n"
BOTH = "true, found, k = true_coefficients, estimates, np.arange(6)\n"
CASES = {
    ("least-squares", "fitted-line"): {
        LINE.format("::-1"): None,
        LINE.format(":50"): "some-rows",
        LINE.format("::2"): "some-rows",
        LINE.format(":90"): "some-rows",
    },
    ("classification", "roc-curve"): {
        ROC.format(":", "fpr.round(2), tpr.round(2)"): None,
        ROC.format(":", "(x := np.linspace(0, 1)), np.interp(x, fpr, tpr)"): None,
        ROC.format("500:", "fpr, tpr"): "other-cases",
        ROC.format("::2", "fpr, tpr"): "other-cases",
    },
    ("classification", "pr-curve"): {PR.format(":"): None, PR.format("500:"): "other-cases"},
    ("normality", "qq"): {QQ.format(":"): None, QQ.format("::2"): "some-rows"},
    ("gradient-descent", "loss-curve"): {
        "plt.plot(range(0, 60, 5), history[::5])": None,
        "plt.plot(history[:50])": "some-epochs",
    },
    ("multiple-regression", "recovery"): {
        BOTH + "plt.plot(true[1:], 'o'); plt.plot(found[1:], 'x')": None,
        BOTH + "plt.bar(k, true, 0.5); plt.bar(k + 0.5, found, 0.5)": None,
        BOTH + "plt.bar(k, true); plt.bar(k + 7, found)": None,
        BOTH + "plt.barh(k - 0.2, true, 0.4); plt.barh(k + 0.2, found, 0.4)": None,
        BOTH + "plt.plot(true[1:], 'o'); plt.plot(found, 'x')": "shifted",
        BOTH + "plt.bar(k - 0.2, true, 0.4); plt.bar(k[1:] - 0.8, found[1:], 0.4)": "shifted",
        BOTH + "plt.plot(true, k, 'o'); plt.plot(found[::-1], k, 'x')": "shifted",
        BOTH + "plt.scatter(true, np.roll(found, 1))": "shifted",
    },
    ("cars", "plots"): {
        THREE.format("query('Price < 3e6')"): None,
        THREE.format("tail(50)"): "some-rows",
        THREE.format("iloc[::2]"): "some-rows",
    },
    ("cars", "qq"): {SIX.format("sample(frac=0.5, random_state=0)"): "some-rows"},
    ("cars", "heatmap"): {
        MATRIX + "sns.heatmap(m.sort_index().round(1))": None,
        MATRIX + "plt.imshow(m); plt.yticks(range(len(m)), m.index[::-1])": "mislabelled",
        MATRIX + "plt.matshow(m); plt.gca().set_xticklabels(m.columns)": "mislabelled",
    },
}


@pytest.mark.parametrize(("name", "id"), CASES)
def test_a_wrong_plot_is_named_and_its_right_relatives_pass(name, id):
    for code, mistake in CASES[name, id].items():
        found = finding(name, id, code)
        assert (bool(found.refusals), found.mistake) == (bool(mistake), mistake), code


def test_a_stretch_of_the_roc_curve_is_not_the_curve():
    found = finding("classification", "roc-curve", ROC.format(":", "fpr[:50], tpr[:50]"))
    assert "Only a stretch" in said(found.refusals[0].message)


def test_a_scatter_plot_of_other_values_is_not_called_missing():
    code = THREE.format("copy()").replace("t.Power", "np.sort(t.Power)")
    found = finding("cars", "plots", code)
    assert found.credit == pytest.approx(2 / 3)
    assert "other values" in said(found.refusals[0].message)
