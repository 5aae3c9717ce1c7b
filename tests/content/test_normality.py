import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.diagnostic import normal_ad

from datasets.simulated import normal_and_exponential
from reference import normality as reference

NORMAL, SKEWED = normal_and_exponential()


@pytest.mark.parametrize(
    ("sample", "w", "p_value"),
    [(NORMAL, 0.99855547, 0.59122679), (SKEWED, 0.83364068, 5.0345e-31)],
)
def test_shapiro_wilk_matches_the_tutorial(sample, w, p_value):
    result = reference.shapiro_wilk(sample)
    assert result.w == approx(w, abs=5e-9)
    assert result.p_value == approx(p_value, rel=1e-5, abs=0)


def test_shapiro_wilk_leaves_missing_values_out():
    assert reference.shapiro_wilk(np.append(NORMAL, np.nan)) == reference.shapiro_wilk(NORMAL)


def test_w_is_almost_the_squared_correlation_of_the_qq_points():
    r = np.corrcoef(*reference.qq_points(SKEWED))[0, 1]
    assert r**2 == approx(reference.shapiro_wilk(SKEWED).w, abs=0.005)


@pytest.mark.parametrize("sample", [NORMAL, SKEWED, -SKEWED])
def test_the_formulas_agree_with_the_libraries(sample):
    ks = stats.kstest(sample, stats.norm(0.5, 2).cdf)
    assert reference.ks_distance(sample, 0.5, 2) == approx(ks.statistic)
    assert reference.ad_statistic(sample) == approx(normal_ad(sample)[0])


def test_estimated_parameters_hide_most_skewed_samples_from_the_naive_test():
    samples = np.random.RandomState(1).exponential(1, (40, 30))
    p_values = np.array([reference.ks_p_values(sample) for sample in samples])
    naive, corrected = (p_values < 0.05).mean(axis=0)
    assert naive < 0.25 < 0.5 < corrected


def test_sample_size_decides_the_written_questions_example():
    rng = np.random.RandomState(1)
    samples = {"few": rng.exponential(1, 10), "many": rng.standard_t(15, 4000)}
    p_values = {name: reference.shapiro_wilk(sample).p_value for name, sample in samples.items()}
    assert reference.rejected(p_values, 0.05) == {"many"}
