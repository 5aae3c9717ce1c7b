"""Dates, models with no coefficients, and what one task leaves free."""

import datetime

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor

from residuo.compare.matching import AnswerKey, assess
from residuo.compare.options import CompareOptions
from residuo.protocol.encoding import decode, encode

DAYS = pd.date_range("2025-01-01", periods=3, freq="MS")
X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=[*"abc"])
Y = X.a + 2 * X.b
RANKED = pd.DataFrame({"who": [*"abcd"], "n": [5, 3, 3, 1]})
LAGGED = pd.Series([1.0, 4.0, 9.0], DAYS).diff()
LABELS = np.array([0, 1, 2] * 4)
PLAIN, FREE, TEXT = CompareOptions(), CompareOptions(order="free"), CompareOptions(spelling=True)


@pytest.mark.parametrize(
    ("compare_options", "expected", "right", "wrong"),
    [
        (PLAIN, DAYS[1], "2025-02-01", DAYS[1] + pd.Timedelta(days=1)),
        (PLAIN, DAYS[1], datetime.date(2025, 2, 1), DAYS[1].value),
        (PLAIN, pd.Series(DAYS), DAYS.to_period("M"), DAYS + pd.Timedelta(hours=1)),
        (PLAIN, pd.Series(DAYS), DAYS + pd.offsets.MonthEnd(), DAYS[::-1]),
        (PLAIN, DAYS[1] - DAYS[0], np.timedelta64(31, "D"), DAYS[2] - DAYS[1]),
        (PLAIN, PCA(2).fit(X), PCA(2).fit(X.to_numpy()[:, ::-1]), PCA(2).fit(2 * X)),
        (PLAIN, *(KMeans(k, random_state=0).fit(x) for k, x in ((2, X), (2, -X), (3, X)))),
        (PLAIN, *(DecisionTreeRegressor(max_depth=d, random_state=0).fit(X, Y) for d in (2, 2, 3))),
        (PLAIN, *(LinearRegression().fit(X[[*c]], Y) for c in ("ab", "ba", "ac"))),
        (TEXT, "ana", ["ana"], "Ana "),
        (TEXT, pd.Series([1.5, 2.0]), [1.5, 2], pd.Series(["1.5", "2"])),
        (TEXT, pd.Series(DAYS), DAYS.date, DAYS.strftime("%Y-%m-%d")),
        (FREE, RANKED, RANKED[::-1].reset_index(drop=True), RANKED[1:]),
        (FREE, ["a", "b"], {"b", "a"}, ["a", "a"]),
        (FREE, pd.Series([9, 4], [1, 0]).rename_axis("k"), {0: 4, 1: 9}, {0: 9, 1: 4}),
        (CompareOptions(order="ties"), RANKED, RANKED.iloc[[0, 2, 1, 3]], RANKED[::-1]),
        (CompareOptions(order="kept"), RANKED, RANKED.copy(), RANKED.iloc[[0, 2, 1, 3]]),
        (CompareOptions(edges=True), LAGGED, LAGGED.dropna().to_numpy(), LAGGED.shift(-1).dropna()),
        (CompareOptions(edges=True), LAGGED.dropna(), LAGGED, LAGGED.shift(-1)),
        (CompareOptions(tails=True), 1.6e-14, 1.62e-14, 3e-11),
        (CompareOptions(order="ties", clusters=True), [38, 57, 85], (38, 57, 85), [85, 57, 38]),
        (CompareOptions(clusters=True), LABELS, (LABELS + 1) % 3 + 1, np.sort(LABELS)),
        (CompareOptions(signs=True), X.to_numpy(), X * [1, -1, 1], X.abs()),
        (CompareOptions(own_columns=True), RANKED, RANKED.assign(mine=1), RANKED[["n"]]),
        (
            CompareOptions(unnamed=("n",)),
            RANKED,
            RANKED.set_axis(["who", "k"], axis=1),
            RANKED.assign(n=1),
        ),
    ],
)
def test_one_form_passes_and_a_near_one_does_not(compare_options, expected, right, wrong):
    expected, right, wrong = (decode(encode(value)) for value in (expected, right, wrong))
    key = AnswerKey([{}], [[expected]], compare_options=compare_options)
    assert not assess(key, [right]).refusals
    assert assess(key, [wrong]).refusals
