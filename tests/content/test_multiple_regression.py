import numpy as np
import pytest
from pytest import approx
from scipy import stats

from datasets.simulated import five_predictors, height_and_weight
from reference import multiple_regression as reference

PREDICTORS = ["X1", "X2", "X3", "X4", "X5"]
COEFFICIENTS = [5.495328, 9.991312, 2.892250, -1.954408, -0.799148, 4.020035]


@pytest.fixture(scope="module")
def df():
    return five_predictors()


@pytest.fixture(scope="module")
def model(df):
    return reference.fit_formula(df, "Y", PREDICTORS)


def test_arrays_and_formula_give_the_tutorials_coefficients(df, model):
    by_arrays = reference.ols_coefficients(df[PREDICTORS].to_numpy(), df["Y"].to_numpy())
    assert by_arrays == approx(COEFFICIENTS, abs=5e-7)
    assert model.params.to_numpy() == approx(COEFFICIENTS, abs=5e-7)
    assert model.rsquared == approx(0.976, abs=5e-4)


def test_residual_diagnostics_match_the_tutorials_summary(model):
    residuals = model.resid.to_numpy()
    assert reference.dw_statistic(residuals) == approx(2.227, abs=5e-4)
    assert reference.jb_test(residuals) == approx((1.890, 0.389), abs=5e-4)


@pytest.mark.parametrize(
    ("fit", "figures"),
    [
        (reference.ridge_coefficients, [40.62820122, 0.10733865]),
        (reference.lasso_coefficients, [42.30580013, 0.09750502]),
    ],
)
def test_penalised_fits_of_weight_on_height_match_the_tutorial(fit, figures):
    height, weight = height_and_weight()
    assert fit(height[:, None], weight, 1) == approx(figures, abs=5e-9)


def test_lasso_drops_the_predictors_that_the_written_answer_names(df):
    slopes = reference.lasso_coefficients(df[PREDICTORS].to_numpy(), df["Y"].to_numpy(), 2)[1:]
    assert list(np.array(PREDICTORS)[slopes == 0]) == ["X4", "X5"]


def test_the_t_test_and_anova_are_the_same_regression(df):
    y, group = df["Y"].to_numpy(), np.digitize(df["X1"], [0])
    a, b = y[group == 0], y[group == 1]
    difference, t, p_value = reference.compare_groups(a, b)
    assert difference == approx(b.mean() - a.mean())
    assert (t, p_value) == approx(tuple(stats.ttest_ind(b, a)))
    assert reference.one_way_anova(y, group) == approx((t**2, p_value))
