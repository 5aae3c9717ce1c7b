"""What a few runs of a random solution say about the results that are right."""

import numpy as np
import pandas as pd
import pytest

from residuo.compare.options import CompareOptions, compare_with
from residuo.compare.problems import Problem
from residuo.compare.spreads import widened
from residuo.course.solved.chance.exercises import RUNS
from residuo.course.solved.chance.spreads import Describer, TooWide
from residuo.protocol.encoding import decode, encode

TABLE = pd.DataFrame({"x": np.arange(60.0) ** 2, "kind": [*"abc"] * 20, "y": [0, 1] * 30})


def spread_of(draw, rng=None, **options):
    rng = rng or np.random.default_rng(0)
    return decode(encode(Describer(**options).spread_of([draw(rng) for _ in range(RUNS)])))


def refusal(got, expected):
    try:
        compare_with(CompareOptions(), got, expected)
    except Problem as problem:
        return problem.code.removeprefix("chance.")
    return None


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.normal(50, 1),
        lambda rng: 100 + rng.standard_t(4),
        lambda rng: 100 + rng.exponential(),
        lambda rng: rng.binomial(2000, 0.002) / 2000,
    ],
)
def test_an_honest_estimate_almost_always_passes_and_hardly_ever_fails(draw):
    rng = np.random.default_rng(1)
    outside = failed = 0
    for _ in range(30):
        spread = spread_of(draw, rng, may_be_p_value=True)
        for value in (draw(rng) for _ in range(10)):
            if refusal(value, spread):
                outside += 1
                failed += bool(refusal(value, widened(spread)))
    assert outside <= 6
    assert failed <= 1


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.normal(),
        lambda rng: rng.uniform(),
        lambda rng: 10 + rng.standard_cauchy(),
        lambda rng: (rng.normal(98, 0.2), rng.uniform()),
        lambda rng: rng.normal(size=5),
        lambda rng: rng.normal(size=400).cumsum(),
        lambda rng: str(rng.choice(["heads", "tails"])),
        lambda rng: TABLE[TABLE.kind == "a"].sample(15, random_state=rng),
    ],
)
def test_no_spread_is_given_where_nearly_anything_would_pass(draw):
    with pytest.raises(TooWide):
        spread_of(draw, sources=[TABLE], may_be_p_value=True)


def test_an_end_of_an_interval_may_be_near_zero():
    spread = spread_of(lambda rng: (rng.normal(-0.1, 0.03), rng.normal(3, 0.03)))
    assert refusal([-0.15, 3.05], spread) is None
    assert refusal([0.2, 2.7], spread) == "outside"


def test_a_simulated_p_value_of_zero_may_be_one_in_a_thousand():
    spread = spread_of(lambda _: 0.0, may_be_p_value=True)
    assert (refusal(0.001, spread), refusal(0.03, spread)) == (None, "outside")


def test_labelled_estimates_may_come_in_any_order():
    spread = spread_of(lambda rng: pd.Series(rng.normal([0.7, 0.3], 0.01), ["a", "b"]))
    assert refusal({"b": 0.31, "a": 0.69}, spread) is None
    assert refusal({"a": 0.31, "b": 0.69}, spread) == "outside"


def test_draws_go_by_their_distribution_and_by_a_number_that_the_task_gives():
    rng = np.random.default_rng(2)
    spread = spread_of(lambda rng: rng.integers(1, 7, 1000))
    assert refusal(rng.integers(1, 7, 300).tolist(), spread) is None
    assert refusal(rng.integers(1, 6, 1000), spread) == "distribution"
    told = spread_of(lambda rng: rng.integers(1, 7, 1000), told_numbers=frozenset([1000]))
    assert refusal(rng.integers(1, 7, 300), told) == "size"


def test_predictions_go_place_by_place():
    rng = np.random.default_rng(3)
    truth = rng.normal(size=200)
    spread = spread_of(lambda rng: truth + rng.normal(0, 0.05, 200))
    assert refusal(truth + rng.normal(0, 0.05, 200), spread) is None
    assert refusal(truth + rng.normal(0, 0.3, 200), spread) == "outside"
    assert refusal(truth[::-1], spread) == "outside"


def split(train, test, labels=None):
    features = TABLE[["x", "kind"]]
    labels = train if labels is None else labels
    return features.iloc[train], features.iloc[test], TABLE.y.iloc[labels], TABLE.y.iloc[test]


ORDER = np.random.default_rng(4).permutation(60)


@pytest.fixture(scope="module")
def splits():
    return spread_of(lambda rng: split(*np.split(rng.permutation(60), [45])))


@pytest.mark.parametrize(
    ("parts", "fault"),
    [
        (split(ORDER[:45], ORDER[45:]), None),
        ([part.to_numpy() for part in split(ORDER[:44], ORDER[44:])], None),
        (split(ORDER[:30], ORDER[30:]), "size"),
        (split(ORDER[:45], ORDER[:15]), "overlap"),
        (split(ORDER[:45], ORDER[45:], labels=ORDER[:45][::-1]), "unpaired"),
        (split([0, *ORDER[:43], 0], ORDER[45:]), "repeated"),
        ([part * 2 for part in split(ORDER[:45], ORDER[45:])], "other-rows"),
    ],
)
def test_a_split_has_each_row_once_and_beside_its_label(splits, parts, fault):
    assert refusal(tuple(parts), splits) == fault
