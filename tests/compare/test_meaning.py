"""Pairs of answers that look alike: whole numbers, signs, labels and small values."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from residuo.compare.choices import not_an_option
from residuo.compare.matching import AnswerKey, assess
from residuo.compare.options import CompareOptions
from residuo.protocol.encoding import decode, encode
from tests.courses import said

YEARS = pd.DataFrame({"year": [2019, 2020, 2021], "sold": [1.5, 2.5, 0.5]})
BY_YEAR = YEARS.set_index("year")
SOLD = BY_YEAR["sold"]
SHOPS = pd.Series([5, 3, 3], pd.Index(["north", "south", "west"], name="shop"))
MONTHLY = pd.Series([1.5, 2.5, 0.5], pd.date_range("2020-01-01", periods=3, freq="MS"))
FIT = pd.DataFrame({"coef": [2.3456, -1.2345, 0.6789], "sig": [0.4321, 0.00321, 0.2345]})
RESIDUALS = np.array([1.23456, -0.76543, 0.00003, 2.34567, -1.11111, 0.54321])
CORRELATIONS = pd.DataFrame([[1, 0.003, 0.512], [0.003, 1, 0.734], [0.512, 0.734, 1]])


def finding(got, expected, **options):
    got, expected = decode(encode(got)), decode(encode(expected))
    return assess(AnswerKey([{}], [[expected]], compare_options=CompareOptions(**options)), [got])


def passes(got, expected, **options):
    return not finding(got, expected, **options).refusals


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (2020, 2019.9999999999, 2019),
        (2020, np.float32(2020), 2020.4),
        (2000, [2000.0], 2001),
        (20001, 20001.0, 20000),
        ((2000, 8), [2000, 8], (2001, 8)),
        (2020.0, 2020, 2019),
        (2020.0, 2020.0001, 2019.5),
        (2019.9999999999, 2020, 2019),
        (3.0, 2.9999, 3.01),
        (123456.0, 123500, 123457),
        (250000.0, 250003.2, 250003),
        (2**53 + 1, np.int64(2**53 + 1), 2**53),
        (math.factorial(25), float(math.factorial(25)), math.factorial(25) + 1),
        ([2**60, 0.5], (2**60, 0.5), [2**60 + 1, 0.5]),
        (pd.Series([2**60, None], dtype="Int64"), [2**60, None], [2**60 + 1, None]),
        (pd.Series([100001, np.nan, 7]), [100001, None, 7], [100000, None, 7]),
        (pd.Series({"n": 2000, "mean": 1.23456}), [2000, 1.235], [2001, 1.235]),
        (["ana", 2020], ["Ana", 2020.0], ["ana", 2019]),
        (pd.Series(["2020", "3.10"]), [2020, 3.1], pd.Series(["2020", "3.1"])),
        (YEARS, YEARS.astype(float), YEARS.assign(year=YEARS.year + 1)),
        (YEARS, YEARS.to_numpy(), YEARS.to_numpy() + np.array([1, 0])),
    ],
)
def test_whole_numbers_are_exact(expected, right, wrong):
    assert passes(right, expected)
    assert not passes(wrong, expected)


def test_an_authors_tolerance_covers_a_count_but_not_the_years_beside_an_estimate():
    assert passes(1005, 1000, rtol=0.01)
    assert passes(YEARS.assign(sold=YEARS.sold * 1.005), YEARS, rtol=0.01)
    assert not passes(YEARS.assign(year=YEARS.year + 1), YEARS, rtol=0.01)


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (SOLD, SOLD.reset_index(drop=True), SOLD.rename(lambda year: year + 1)),
        (SOLD, SOLD.rename(str), SOLD.rename(lambda year: str(year + 1))),
        (SOLD, SOLD[::-1].to_dict(), SOLD.rename(lambda year: year - 1).to_dict()),
        (SOLD.rename_axis(None), SOLD[::-1], SOLD.set_axis([2021, 2020, 2019])),
        (SOLD.rename_axis(None), list(SOLD), SOLD.set_axis([2020, 2021, 2022])),
        (BY_YEAR, BY_YEAR.rename(float), BY_YEAR.rename(lambda year: year + 1)),
        (
            SOLD,
            SOLD.set_axis(pd.date_range("2019", periods=3, freq="YE")),
            SOLD.set_axis(pd.date_range("2020", periods=3, freq="YE")),
        ),
        (SOLD.set_axis([1 / 3, 0.5, 1]), SOLD.set_axis([0.3333, 0.5, 1]), SOLD.rename(float)),
        (MONTHLY, MONTHLY.to_period("M"), MONTHLY.shift(1, freq="MS")),
        (SHOPS, SHOPS.iloc[[0, 2, 1]].rename(str.upper), SHOPS.rename({"west": "east"})),
        (SHOPS.to_frame("n"), SHOPS.iloc[[0, 2, 1]], SHOPS.set_axis(SHOPS.index[::-1])),
        (
            pd.Series([0.25, 0.75], pd.Index([0, 1], name="survived")),
            pd.Series([0.25, 0.75], ["no", "yes"]),
            pd.Series([0.25, 0.75], pd.Index([1, 2], name="survived")),
        ),
        (
            pd.Series([1.5, 2.5, 3.5], ["Intercept", "age", "dose"]),
            pd.Series([1.5, 2.5, 3.5], ["const", "x1", "x2"]),
            pd.Series([1.5, 2.5, 3.5], ["Intercept", "dose", "age"]),
        ),
        (
            YEARS.assign(shop="a").set_index(["shop", "year"]),
            YEARS.assign(shop="A")[::-1],
            YEARS.assign(shop="a", year=YEARS.year + 1).set_index(["shop", "year"]),
        ),
    ],
)
def test_labels_that_mean_something_must_match(expected, right, wrong):
    assert passes(right, expected)
    assert not passes(wrong, expected)


def test_row_numbers_mean_nothing_and_neither_do_the_numbers_of_clusters():
    assert passes(YEARS.set_axis([4, 8, 9]), YEARS.set_axis([3, 7, 8]))
    means = pd.Series([1.5, 2.5], pd.Index([0, 1], name="cluster"))
    assert passes(means.rename(lambda number: number + 1), means, clusters=True)


def test_other_words_for_the_categories_need_review_and_other_years_do_not():
    assert finding(SHOPS.rename(lambda name: name[0]), SHOPS).doubt
    assert finding(SOLD.rename(lambda y: y - 2019), SOLD.rename(lambda y: y - 2018)).doubt
    assert not finding(SOLD.rename(lambda year: year + 1), SOLD).doubt
    assert not finding(SHOPS.rename(lambda name: name[0]) + 1, SHOPS).doubt


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        ("-0.8", "−.8", "0.8"),
        ("0.80", 0.8, 8),
        ("A-", " a- ", "A"),
        ("A", "(a)", "A+"),
        ("1-2", "1 – 2", "12"),
        ("12", 12.0, "1 2"),
        ("n-1", "n - 1", "n1"),
        ("slope -2", "Slope  -2", "slope 2"),
        ("t-test", "T test", "z-test"),
        ("mu ≠ 0", "MU≠0", "mu = 0"),
        ("10²", "10^2", "102"),
        ("(a+b)*c", "(A + B) * C", "a+(b*c)"),
        ("weight (kg)", "Weight_kg", "weight (g)"),
        ({-2, 3}, [3.0, -2.0], {2, 3}),
        ({1, 2}, {1.0, 2.0}, {12}),
        ({1 / 3, 2}, {0.3333, 2}, {0.3, 2}),
        ({(1, 2)}, [(1.0, 2.0)], {(-1, 2)}),
        ({-1: 5, 1: 7}, {1.0: 7, -1.0: 5}, {1: 5, -1: 7}),
        ({"A": 5, "A-": 7}, {"a-": 7, "a": 5}, {"A": 7, "A-": 5}),
        ({"n": 5, "N": 7}, {"N ": 7, "n": 5}, {"n": 7}),
        ({"n": 5}, {"n": 5, "N": 7}, {"n": 7, "N": 5}),
        ({"año", "ano"}, ["Año", "ANO"], ["ano"]),
        (["AA", "Aa", "aa"], ("AA ", "Aa", "aa"), ["aa", "Aa", "AA"]),
        ([("a", 1 / 3), ("b", -2)], [["A", 0.3333], ["B", -2.0]], [("a", 1 / 3), ("b", 2)]),
        (
            pd.DataFrame({"x": [1, 2], "X": [3, 4]}),
            pd.DataFrame({"X": [3, 4], "x": [1, 2]}),
            pd.DataFrame({"X": [1, 2], "x": [3, 4]}),
        ),
    ],
)
def test_text_keeps_its_meaning(expected, right, wrong):
    assert passes(right, expected)
    assert not passes(wrong, expected)


def test_options_that_differ_only_in_case_stay_apart():
    options = ("AA", "Aa", "aa", "None of them")
    assert passes(" Aa", "Aa", choices=options)
    assert not passes("aa", "Aa", choices=options)
    assert passes("none of them", "None of them", choices=options)
    assert not_an_option("aA", options)
    assert not_an_option("0.8", ["-0.8", "0"])


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (3e-5, 0.00003, 0),
        (3.21e-5, 0.00003, 0.0001),
        (1e-12, 1.0001e-12, 5e-12),
        (1e-12, 1e-12, 0.0),
        (-math.pi * 1e-12, -3.14e-12, 0.0),
        (stats.norm.sf(7), 1 - stats.norm.cdf(7), 2 * stats.norm.sf(7)),
        (stats.norm.sf(11.5), 1 - stats.norm.cdf(11.5), 2 * stats.norm.sf(11.5)),
        (1e-30, 2.0**-52, 1e-10),
        (1 - stats.norm.cdf(11.5), stats.norm.sf(11.5), 1e-5),
        (0.25**12, 5.96e-8, 0.0),
        (1e-16, -3e-17, 1e-6),
        (1e-16, 0, 0.001),
        (0.0, -2e-13, 1e-6),
        ({"p": stats.norm.sf(8)}, {"p": 1 - stats.norm.cdf(8)}, {"p": 9 * stats.norm.sf(8)}),
        ({"t": 2.9876, "sig": 0.0031}, {"t": 2.988, "sig": 0.003}, {"t": 2.99, "sig": 0.0}),
        ([0.4321, 3.2e-5, 0.2345], [0.4321, 0.00003, 0.2345], [0.4321, 0, 0.2345]),
        ([0.4321, 1e-12], [0.4321, 1e-12], [0.4321, 1e-10]),
        (FIT, FIT.round(3), FIT.round(2)),
        (pd.Series(RESIDUALS), RESIDUALS.round(4), RESIDUALS.round()),
        (
            pd.Series(RESIDUALS, ["t", "d", "p_value", "mean", "low", "high"]),
            RESIDUALS.round(5),
            RESIDUALS.round(4),
        ),
        (CORRELATIONS, CORRELATIONS.round(2), CORRELATIONS.round(1)),
        (RESIDUALS * 1e-6, (RESIDUALS * 1e-6).astype("float32"), np.zeros(6)),
    ],
)
def test_a_small_value_is_kept_and_noise_is_forgiven(expected, right, wrong):
    assert passes(right, expected)
    assert not passes(wrong, expected)


@pytest.mark.parametrize("scale", [1, 1000])
@pytest.mark.parametrize("seed", range(5))
def test_every_way_to_compute_a_true_zero_passes_or_needs_review(seed, scale):
    rng = np.random.default_rng(seed)
    x = rng.normal(3, 1, 200)
    y, design = scale * (x + rng.normal(size=200)), np.c_[np.ones(200), x]
    fits = np.linalg.pinv(design) @ y, np.linalg.solve(design.T @ design, design.T @ y)
    first, second = (y - design @ fit for fit in fits)
    assert passes(second.mean(), first.mean())
    assert passes(0, first.mean())
    assert passes(np.corrcoef(second, x)[0, 1], np.corrcoef(first, x)[0, 1])
    for zero in np.sum, design.T.dot, lambda residuals: np.cov(residuals, x)[0, 1]:
        found = finding(zero(second), zero(first))
        assert found.doubt or not found.refusals
        assert not finding(zero(y), zero(first)).doubt


def test_a_tiny_p_value_that_another_test_could_give_is_left_to_a_person():
    assert finding(3.23e-5, 3.2e-5, tails=True).doubt
    assert not finding(6.4e-5, 3.2e-5, tails=True).doubt
    assert not finding(1 - stats.norm.cdf(7.5), stats.norm.sf(7.5), tails=True).refusals


def test_a_known_p_value_is_never_taken_for_noise():
    for p in stats.norm.sf([6.5, 7.5, 8.5]):
        found = finding(2 * p, p, tails=True)
        assert found.refusals and not found.doubt


@pytest.mark.parametrize(
    ("got", "expected", "blamed"),
    [
        (1e-17, 0.0002, False),
        (0, 0.0002, False),
        (2019, 2020, False),
        (0.1, 0.1437, True),
        ({"p_value": 0.0}, {"p_value": 3e-5}, True),
    ],
)
def test_rounding_is_blamed_only_where_it_explains_the_answer(got, expected, blamed):
    assert ("rounded" in said(finding(got, expected).refusals[0].message)) == blamed


def test_a_type_that_cannot_be_read_is_named_with_its_library():
    table = type("DataFrame", (), {"__module__": "dask.dataframe"})()
    message = said(finding(table, YEARS).refusals[0].message)
    assert message == "Expected a DataFrame, but found `dask.DataFrame`."
