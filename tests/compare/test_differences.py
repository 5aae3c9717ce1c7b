"""Tables in another layout, and how a wrong number, table or model is said to differ."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from residuo.authoring import same
from residuo.compare.explaining import explain_refusal
from residuo.compare.matching import AnswerKey, assess
from residuo.compare.showing import pasteable
from residuo.protocol.encoding import decode, encode
from tests.courses import said

SALES = pd.DataFrame(
    {"shop": list("bacab"), "year": [3, 1, 2, 2, 1], "sold": [5.5, 1.5, 9.5, 4.5, 0.5]}
)
SAMPLES = [np.array([0.15, 0.4, 0.3]), np.array([0.7, 0.22, 0.9, 0.35])]


def wired(value):
    return decode(encode(value))


def told(solution, answer, inputs):
    key = AnswerKey([{"v": v} for v in inputs], [[wired(solution(v)) for v in inputs]])
    outcomes = [wired(answer(v)) for v in inputs]
    finding = assess(key, outcomes)
    return said(explain_refusal(key, finding, 0, outcomes[0])) if finding.refusals else ""


@pytest.mark.parametrize("by", ["shop", "year", ["shop", "year"]])
def test_a_key_may_be_the_index_or_a_column_with_its_rows_in_any_order(by):
    sales = pd.concat([SALES, SALES[:1]])
    series = sales.groupby(by)["sold"].sum()
    forms = [series, series.to_frame(), series.reset_index()]
    for expected in forms:
        for got in forms:
            got = got.sort_values(**{"by": "sold"} if got.ndim > 1 else {})
            assert not told(lambda _, e=expected: e, lambda _, g=got: g, [sales])
    shuffled = series.reset_index().assign(sold=series.to_numpy()[::-1])
    assert not any(same(wired(shuffled), wired(expected)) for expected in forms)


@pytest.mark.parametrize(
    "sort",
    [
        lambda t: t.sort_values("sold"),
        lambda t: t.sort_values("sold", ascending=False, ignore_index=True),
        lambda t: t.sort_values("shop", ignore_index=True, kind="stable"),
        lambda t: t.groupby("shop")["sold"].sum().sort_values(ascending=False).to_frame(),
    ],
)
def test_the_order_matters_where_the_solution_sorts(sort):
    assert not told(sort, sort, [SALES])
    assert told(sort, lambda t: sort(t).iloc[::-1], [SALES])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda t: t.drop(index=[1, 3]), "These are missing: `1`, `3`."),
        (
            lambda t: t.replace(9.5, 0),
            "`['sold']`: The result is not the expected one. It differs in these rows: `2`.",
        ),
        (lambda t: t.assign(year=0, sold=0), "These columns differ too: `sold`."),
    ],
)
def test_a_table_is_told_where_it_differs(answer, words):
    assert words in told(lambda t: t, answer, [SALES])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda v: -v, "opposite sign"),
        (lambda v: 100 * v, "percentage"),
        (np.square, "the square of"),
        (np.sqrt, "square root"),
        (np.exp, "exponential"),
        (np.log, "logarithm"),
        (lambda v: v * len(v), "n times"),
        (lambda v: v / len(v), "divided by n"),
        (lambda v: v[::-1], "reverse order"),
    ],
)
def test_a_simple_relation_is_named(answer, words):
    assert words in told(lambda v: v, answer, SAMPLES)


def test_a_relation_must_hold_on_every_input():
    assert "exchanged" in told(lambda v: np.c_[v, v**2], lambda v: np.array([v, v**2]), SAMPLES)
    assert told(lambda v: v, lambda v: 3 * v, SAMPLES) == "The result is not the expected one."


@pytest.mark.parametrize(
    ("fit", "words"),
    [
        (lambda t: sm.OLS.from_formula("sold ~ year", t[1:]), "fitted on 4 observations"),
        (lambda t: sm.OLS.from_formula("year ~ sold", t), "Its response"),
        (lambda t: sm.OLS.from_formula("sold ~ year - 1", t), "no intercept"),
        (lambda t: sm.OLS.from_formula("sold ~ year + shop", t), "`shop[T.b]`"),
    ],
)
def test_a_model_is_told_how_it_differs(fit, words):
    assert words in told(
        lambda t: sm.OLS.from_formula("sold ~ year", t).fit(), lambda t: fit(t).fit(), [SALES]
    )


@pytest.mark.parametrize(
    "value",
    [
        SALES.replace(1.5, np.nan)[1:],
        SALES["sold"],
        np.eye(2),
        np.arange(30),
        {"a": 1e-9},
        (1.0,),
        "it's",
    ],
)
def test_an_example_can_be_pasted(value):
    again = eval(pasteable(wired(value)), {"np": np, "pd": pd})
    assert encode(again) == encode(value)


GROUPED = SALES.groupby(["shop", "year"])["sold"]
ODD = [
    *(SALES, SALES[:0], SALES.T, SALES["shop"], SALES.set_index("shop"), SALES[["sold", "sold"]]),
    *(GROUPED.sum(), GROUPED.sum()[:0], GROUPED.sum().unstack(), GROUPED.agg(["min", "max"])),
    SALES.groupby("shop").agg({"sold": ["min", "max"], "year": ["sum"]}),
    SALES.assign(sold=[[1], None, "a", {}, (2,)]),
    SALES.set_index("shop", drop=False),
    SALES.rename(columns={"shop": "index"}),
    pd.DataFrame(),
]


@pytest.mark.parametrize("expected", [ODD[n] for n in (0, 1, 3, 4, 6, 8, 9, 10)])
def test_any_table_gets_a_verdict_against_any_other(expected):
    accepted = [got for got in ODD if not told(lambda _: expected, lambda _, g=got: g, [SALES])]
    assert any(got is expected for got in accepted) and len(accepted) <= 5  # forms of one table
