"""What fuzzing the decoder found: values that crashed, hung or swelled in the grader's process."""

import json
import time
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from residuo.compare.matching import AnswerKey, assess
from residuo.compare.options import CompareOptions
from residuo.compare.showing import shown
from residuo.protocol.encoding import Malformed, decode, encode

ONE = json.loads(encode(np.zeros(1)))
SQUARE = json.loads(encode(np.zeros((2, 2))))
TABLE = pd.DataFrame({"a": [1.5, np.nan]})


@pytest.mark.parametrize(
    "tree",
    [
        ["set", *(["integer", hex(k * (2**61 - 1))] for k in range(100))],
        ["integer", "f" * 300],
        ["series", ["tuple", ONE, None], None, "x"],
        ["series", ["tuple", ["objects", ["tuple", 1], ["list"]], None], None, ONE],
        ["array", ["tuple", 1], "M", "/////////38="],
        ["period", 10**6, "Y"],
        ["named", ["tuple", ONE], 1],
        ["Model", "statsmodels", "OLS", True, SQUARE, SQUARE],
        ["list", *[json.loads(encode(TABLE.iloc[:0, :0]))] * 3500],
        ["list", *[json.loads(encode(np.zeros(10**5, bool)))] * 20],
    ],
    ids=[
        "keys-that-collide",
        "integer-past-floats",
        "text-as-a-column",
        "list-as-a-label",
        "date-past-the-calendar",
        "period-past-the-calendar",
        "array-as-a-name",
        "model-of-matrices",
        "thousands-of-tables",
        "millions-of-bools",
    ],
)
def test_what_would_choke_the_grader_is_malformed(tree):
    with pytest.raises(Malformed):
        decode(json.dumps(tree))


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (["objects", ["tuple"], ["tuple", ONE, "a"]], 1.5),
        (json.loads(encode([1.5, 0.0])), TABLE["a"]),
        ("a" + "\u0316\u0301" * 90_000, "b"),
        (["list", ["list", "x" * 100_000, *["a"] * 2000]], TABLE),
        (json.loads(encode([np.zeros(100_000, bool)] * 3)), TABLE),
    ],
    ids=[
        "array-of-no-axes",
        "zero-for-nan",
        "run-of-accents",
        "one-wide-text-among-many",
        "wide-rows",
    ],
)
def test_an_odd_value_is_refused_and_shown_in_little_time_and_memory(tree, expected):
    key = AnswerKey([{}], [[expected]], compare_options=CompareOptions(order="ties", edges=True))
    start = time.process_time()
    tracemalloc.start()
    try:
        got = decode(json.dumps(tree))
        assert assess(key, [got]).refusals
        assert 0 < len(shown(got)) <= 2000
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 50_000_000
    assert time.process_time() - start < 5
