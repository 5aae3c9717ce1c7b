import numpy as np
import pytest
from pytest import approx

from datasets.simulated import five_predictors, height_and_weight
from graders.gradient_descent import descent, scaling
from reference import gradient_descent as reference
from tests.courses import given

HEIGHT, WEIGHT = height_and_weight()
STANDARDIZED = reference.standardize(HEIGHT), reference.standardize(WEIGHT)


@pytest.fixture(scope="module")
def tutorial_run():
    return reference.gradient_descent(*STANDARDIZED, 1e-3, 10_000)


def test_the_descent_reaches_the_tutorials_coefficients(tutorial_run):
    line = reference.unscale(tutorial_run.b0, tutorial_run.b1, HEIGHT, WEIGHT)
    assert line == approx((40.62639861081885, 0.1073492165563143), rel=1e-11)


def test_the_loss_falls_to_that_of_least_squares(tutorial_run):
    assert np.diff(tutorial_run.history).max() < 1e-12
    assert tutorial_run.history[-1] == approx(reference.lowest_mse(*STANDARDIZED))


def test_the_scaled_slope_gives_the_intercept_of_the_tutorials_progress_line(tutorial_run):
    copied = scaling.unscale.mistakes["scaled-slope-in-intercept"].forms[0]
    b0, _ = copied(tutorial_run.b0, tutorial_run.b1, HEIGHT, WEIGHT)
    assert b0 == approx(23.806, abs=5e-4)


@pytest.mark.parametrize("copied", descent.descent.mistakes["wrong-sign"].forms)
def test_the_tutorials_first_rule_diverges(copied):
    _, b1, _ = copied(*STANDARDIZED, 0.1, 100)
    assert b1 < -1000


def test_a_tolerance_stops_early_at_the_least_squares_line():
    b0, b1, epochs = reference.descend_until(*STANDARDIZED, 0.1, 1e-10, 10_000)
    assert epochs < 100
    assert reference.unscale(b0, b1, HEIGHT, WEIGHT) == approx((40.6263985738, 0.1073492168))


def test_five_predictors_reach_the_tutorials_slopes():
    table = five_predictors()
    X = table.drop(columns="Y").to_numpy()
    Z = np.column_stack([reference.standardize(column) for column in X.T])
    slopes = reference.descend_multiple(Z, table["Y"].to_numpy(), 0.2, 200)[1:] / X.std(axis=0)
    assert slopes == approx([9.991312, 2.892250, -1.954408, -0.799148, 4.020035], abs=1e-6)


@pytest.mark.parametrize("step", [1, 0.5])
def test_the_rates_get_the_same_verdicts_under_either_step(step):
    known = given("gradient-descent", "learning-rates")
    rates = {name: step * alpha for name, alpha in known["rates"].items()}
    verdicts = reference.diagnose_rates(known["x1"], known["outcome"], rates)
    assert verdicts == {"A": "good", "B": "diverges", "C": "slow", "D": "slow"}
