from string import Formatter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

from residuo.authoring import compare, same, same_points
from residuo.compare.problems import Problem
from residuo.messages import LANGUAGES, wording
from residuo.protocol.encoding import decode, encode
from residuo.protocol.projections import Named, Opaque

PAIR = Named.of(["b0", "b1"], [40.626, 0.10735])
TABLE = pd.DataFrame({"a": [1.0, 2.0], "b": ["x", None]})


@pytest.mark.parametrize(
    "got",
    [
        (40.63, 0.1074),
        [40.626, 0.10735],
        np.array([[40.626], [0.10735]]),
        [np.array([40.626]), np.array([[0.10735]])],
        pd.Series([40.626, 0.10735], ["const", "x1"]),
        pd.DataFrame({"coef": [40.626, 0.10735]}),
    ],
)
@pytest.mark.parametrize("expected", [PAIR, np.array(PAIR), pd.Series(PAIR, PAIR.fields)])
def test_a_result_counts_in_any_ordinary_container(got, expected):
    assert same(got, expected)


@pytest.mark.parametrize(
    "got",
    [{"B1": 0.10735, "B0": 40.626, "r2": 0}, pd.Series({"b1": 0.10735, "b0": 40.626}), PAIR],
)
@pytest.mark.parametrize("expected", [PAIR, dict(zip(PAIR.fields, PAIR, strict=True))])
def test_names_decide_where_there_are_names(got, expected):
    assert same(got, expected)


@given(st.floats(1e-4, 1e12), st.sampled_from([-1, 1]))
def test_four_significant_digits_pass_and_a_percent_off_does_not(size, sign):
    value = sign * size
    assert same(float(f"{value:.4g}"), value)
    assert not same(value * 1.01, value) or value * 1.01 == pytest.approx(round(value, 4))


@pytest.mark.parametrize(
    ("got", "expected", "code"),
    [
        ("1.5", 1.5, "kind-numbers"),
        (None, 0.0, "kind-numbers"),
        ([None, None], [np.nan, 1], "nan"),
        (Opaque("Anything"), 1.5, "kind-numbers"),
        ([1.5, 1.5], 1.5, "not-one-number"),
        (np.zeros((3, 3)), np.zeros(3), "broadcast"),
        ([1, 2, 3], np.zeros(2), "shape"),
        ([1, 2, 3], PAIR, "count"),
        (PAIR[::-1], PAIR, "values"),
        ({"b0": 1}, {"b0": 1, "b1": 2}, "keys"),
        (np.nan, 1.0, "nan"),
        (1.14, 1.1437, "rounded"),
        (1.15, 1.1437, "values"),
        (TABLE[["a"]], TABLE, "columns"),
        (TABLE.assign(c=1), TABLE, "extra-columns"),
        (TABLE.head(1), TABLE, "rows"),
        (TABLE.fillna("y"), TABLE, "values"),
        (["a", "b"], "a", "values"),
        (["a"], {"a", "b"}, "values"),
    ],
)
def test_the_first_difference_is_named_in_every_language(got, expected, code):
    with pytest.raises(Problem) as refusal:
        compare(got, expected)
    assert refusal.value.code == code
    assert all(wording(language)(refusal.value.message) for language in LANGUAGES)


def test_text_and_tables_are_compared_for_what_they_say():
    assert same(" Logística.", "logistica")
    assert same("B)", "b")
    assert same(("Power", "price"), {"Price", "Power"})
    assert same(TABLE[["b", "a"]].set_axis([7, 9]), TABLE)


def test_points_match_in_any_order_but_only_as_the_same_pairs():
    x, y = np.array([1, 2, 3, np.nan]), np.array([5, 9, 6, 1])
    assert same_points(np.array([[3, 6], [1, 5], [2, 9]]), x, y)
    assert not same_points(np.array([[1, 5], [2, 6], [3, 9]]), x, y)
    assert not same_points(np.array([[1, 5], [2, 9]]), x, y)


def test_both_catalogues_have_the_same_messages_and_fields():
    def fields(language):
        parse = Formatter().parse
        return {
            k: {f for _, f, *_ in parse(text) if f}
            for k, text in wording(language).catalogue.items()
        }

    assert fields("es") == fields("en")


@pytest.mark.parametrize("intercept", [True, False])
def test_a_regressor_may_be_fitted_on_a_column_of_ones(intercept):
    x, y = np.array([[1.0], [2], [4]]), np.array([3.0, 1, 5])
    fits = [
        LinearRegression().fit(x, y),
        LinearRegression(fit_intercept=intercept).fit(np.c_[np.ones(3), x], y),
        LinearRegression(fit_intercept=intercept).fit(np.c_[x, x**2], y),
    ]
    expected, with_ones, curved = decode(encode(fits))
    assert same(with_ones, expected)
    assert not same(curved, expected)
