from pathlib import Path

import numpy as np
from pytest import approx
from statsmodels.stats.stattools import durbin_watson, jarque_bera

from datasets.simulated import five_heights, height_and_weight
from reference import least_squares as reference

HEIGHT, WEIGHT = height_and_weight()
LINE = (40.626398573820204, 0.10734921677319048)
STATEMENT = Path(__file__).parents[2] / "assignments" / "least-squares.md"


def test_five_heights_lie_on_a_line():
    assert reference.fit_line(*five_heights()) == approx((-100, 1))
    assert reference.sse(*five_heights(), -100, 1) == 0


def test_four_routes_reach_the_tutorials_line():
    regressor = reference.fit_regressor(HEIGHT, WEIGHT)
    for found in (
        reference.fit_line(HEIGHT, WEIGHT),
        reference.normal_equation(reference.design_matrix(HEIGHT), WEIGHT),
        reference.fit_ols(HEIGHT, WEIGHT).params,
        (regressor.intercept_, *regressor.coef_),
    ):
        assert tuple(found) == approx(LINE, rel=1e-10)


def test_the_summary_has_the_tutorials_figures():
    fit = reference.fit_ols(HEIGHT, WEIGHT)
    found = fit.rsquared, fit.fvalue, durbin_watson(fit.resid), jarque_bera(fit.resid)[0]
    assert found == approx((0.042, 4.341, 1.995, 3.000), abs=5e-4)
    assert fit.aic == approx(615.2, abs=0.05)
    assert fit.ssr == approx(reference.sse(HEIGHT, WEIGHT, *LINE))


def test_the_slope_is_significant_but_explains_little():
    reading = reference.read_summary(HEIGHT, WEIGHT)
    assert reading == approx({"r2": 0.042, "se": 0.052, "t": 2.083, "p": 0.040}, abs=5e-4)
    assert reference.slope_interval(HEIGHT, WEIGHT, 0.95) == approx((0.005, 0.210), abs=5e-4)
    assert reference.supported_claims(HEIGHT, WEIGHT) == {"a", "d"}


def test_the_statement_quotes_the_summary_of_the_reference():
    statement = " ".join(STATEMENT.read_text(encoding="utf-8").split())
    for row in reference.fit_ols(HEIGHT, WEIGHT).summary().tables[1].data[1:]:
        assert statement.count(" ".join(cell.strip() for cell in row)) == 2


def test_the_predictions_are_the_tutorials():
    found = reference.predict_new(HEIGHT, WEIGHT, np.array([160, 170, 180]))
    assert found == approx([57.80227326, 58.87576543, 59.94925759], abs=1e-8)
