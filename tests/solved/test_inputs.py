"""A function's hidden inputs stay within what its calls show."""

import numpy as np
import pandas as pd
import pytest

from residuo.course.solved.inputs import Inputs
from residuo.protocol.encoding import decode, encode


def inputs_of(function, calls):
    def result_of(case):
        with np.errstate(invalid="ignore"):
            return (decode(encode(function(*decode(case)))),)

    return Inputs(result_of, calls)


def hidden(function, *arguments):
    inputs = inputs_of(function, [encode(arguments)])
    own, *others = inputs(np.random.default_rng(3))
    assert encode(own) == encode(arguments) and len(set(map(encode, others)) - {encode(own)}) > 1
    return others


def test_a_series_in_time_keeps_a_stretch_with_its_frequency():
    series = pd.Series(np.arange(100.0) ** 2, pd.date_range("2025-01-01", periods=100))
    for part, window in hidden(lambda s, w: s.rolling(w).mean(), series, 7):
        assert part.index.freq == "D" and list(part) == list(series[part.index]) and window % 2


def test_paired_samples_keep_their_rows():
    x = np.arange(40.0)
    assert all((y == x**2).all() for x, y in hidden(lambda x, y: (x * y).sum(), x, x**2))


def test_shares_stay_shares_and_counts_keep_their_order():
    for (p,) in hidden(lambda p: -(p * np.log(p)).sum(), np.array([0.2, 0.3, 0.5])):
        assert p.sum() == pytest.approx(1) and p.min() > 0
    assert all(0 < k < n for k, n in hidden(lambda k, n: k / n, 9, 10))


def test_every_group_stays_and_a_column_changes_for_its_like():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"g": [*"aabbbbcccccccc"] * 5, "x": rng.random(70), "y": rng.random(70)})
    cases = hidden(lambda t, c: t.groupby("g")[c].mean(), table, "x")
    assert {name for _, name in cases} == {"x", "y"}
    assert all(set(part.g) == {*"abc"} for part, _ in cases)


def test_an_input_on_which_the_solution_gives_nan_is_left_out():
    assert all(x > 9 for (x,) in hidden(lambda x: np.sqrt(x - 9.01), 10.0))


def test_each_kind_of_many_calls_is_tried():
    calls = [encode((f"{n} kg",)) for n in range(200)] + [encode(("unknown",))]
    inputs = inputs_of(lambda text: float(text[:-3]) if text[0].isdigit() else np.nan, calls)
    assert ("unknown",) in list(inputs(np.random.default_rng(0)))
