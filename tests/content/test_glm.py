import numpy as np
import statsmodels.api as sm
from pytest import approx
from scipy import special

from datasets.simulated import binary_outcomes
from reference import glm as reference

X, Y = binary_outcomes()
MAXIMUM_LIKELIHOOD = [5.4077, 3.2868, 2.0070]


def test_the_logistic_glm_matches_the_tutorial():
    fit = reference.fit_logistic(X, Y)
    assert fit.params == approx(MAXIMUM_LIKELIHOOD, abs=5e-5)
    assert fit.llf == approx(-143.21, abs=5e-3)


def test_newton_raphson_climbs_to_the_same_maximum():
    design, beta = sm.add_constant(X), np.zeros(3)
    for _ in range(9):
        beta = reference.newton_step(design, Y, beta)
    assert beta == approx(MAXIMUM_LIKELIHOOD, abs=5e-5)
    assert reference.log_likelihood(design, Y, beta) == approx(-143.21, abs=5e-3)


def test_the_tutorials_scikit_learn_fit_is_the_penalised_one():
    tutorial = [4.94144067, 2.94011, 1.7773892]
    assert reference.sklearn_coefficients(X, Y, True) == approx(tutorial, abs=5e-6)
    assert reference.sklearn_coefficients(X, Y, False) == approx(MAXIMUM_LIKELIHOOD, abs=2e-3)


def test_the_sigmoid_and_its_logarithm_never_overflow():
    z = np.array([-1e4, -30, -1, 0, 1, 30, 1e4])
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        assert reference.sigmoid(z) == approx(special.expit(z), rel=1e-12, abs=0)
        assert reference.log_sigmoid(z) == approx(special.log_expit(z), rel=1e-12, abs=0)


def test_the_binomial_mean_undoes_the_logit():
    p = np.array([0.1, 0.5, 0.902])
    assert reference.mean_response(reference.odds_and_logit(p).logit, "binomial") == approx(p)


def test_poisson_and_gamma_fits_recover_the_means_of_two_groups():
    group, y = np.array([[0.0], [0], [1], [1]]), np.array([1.0, 3, 4, 8])
    assert reference.rate_ratios(group, y) == approx([3])
    assert reference.gamma_predictions(group, y, np.array([[1.0]])) == approx([6])
