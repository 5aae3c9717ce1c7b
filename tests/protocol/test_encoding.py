import json
import socket
from collections import namedtuple
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from residuo.protocol.encoding import RECORDS, Malformed, TooBig, decode, encode
from residuo.protocol.projections import Opaque, opaque_parts
from residuo.sandbox.channel import Channel

text = st.text(st.characters(codec="utf-8", exclude_characters="\0"))
scalars = (
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(allow_nan=False) | text
)
plain = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner)
        | st.lists(inner).map(tuple)
        | st.sets(scalars)
        | st.dictionaries(scalars, inner)
    ),
    max_leaves=20,
)
tags = st.sampled_from(
    [*RECORDS, "list", "tuple", "set", "dict", "named", "array", "objects", "series", "table"]
)
forged = st.recursive(
    scalars | st.sampled_from(["f", "b", "AAAAAAAAAAA="]),
    lambda inner: st.builds(lambda tag, parts: [tag, *parts], tags, st.lists(inner, max_size=5)),
)


@given(plain)
def test_plain_values_survive_the_round_trip(value):
    assert decode(encode(value)) == value


@given(
    arrays.arrays(
        st.sampled_from(["?", "i2", "u8", "f4", ">f8"]), arrays.array_shapes(min_dims=0, min_side=0)
    )
)
def test_arrays_survive_the_round_trip(array):
    back = decode(encode(array))
    np.testing.assert_array_equal(back, array)
    assert (back.shape, back.dtype.kind) == (array.shape, array.dtype.kind)


@given(st.lists(st.tuples(st.integers(0, 99), st.floats(), st.booleans(), text), min_size=1))
def test_tables_survive_the_round_trip(rows):
    table = pd.DataFrame(rows, columns=["id", "x", "flag", "label"]).set_index("id")
    pd.testing.assert_frame_equal(decode(encode(table)), table)
    pd.testing.assert_series_equal(decode(encode(table.x)), table.x)


@given(st.binary() | forged.map(json.dumps))
def test_anything_else_is_malformed_or_plain_data(content):
    try:
        value = decode(content)
    except Malformed:
        return
    assert encode(value)


@given(st.binary())
def test_a_channel_fed_with_noise_ends_in_a_known_way(noise):
    ours, theirs = socket.socketpair()
    with ours, pytest.raises((EOFError, Malformed)):
        with theirs:
            theirs.sendall(noise)
        channel = Channel(ours)
        for _ in range(len(noise) + 1):
            channel.receive()


@pytest.mark.parametrize(
    "content",
    [
        "[" * 10**6,
        '["array",["tuple",1000000000,0],"f",""]',
        '["array",["tuple",-1],"O","AAAAAAAAAAA="]',
        '["list",' + "1," * 300_000 + "1]",
        "9" * 4000,
        '["Raised",5]',
        '["Panel",["tuple",["array",["tuple",1],"f","AAAAAAAAAAA="]]'
        + ',["tuple"]' * 4
        + ',"","",""'
        + ',["tuple"]' * 2
        + "]",
    ],
    ids=[
        "deep",
        "empty-but-vast",
        "object-dtype",
        "long",
        "long-integer",
        "wrong-type",
        "wrong-shape",
    ],
)
def test_forged_messages_are_refused(content):
    with pytest.raises(Malformed):
        decode(content)


def test_a_value_that_holds_itself_is_too_big():
    loop = []
    loop.append(loop)
    with pytest.raises(TooBig):
        encode(loop)


def test_other_containers_become_ordinary_ones():
    pair = decode(encode(namedtuple("Pair", "b0 b1")(1, Decimal("2.5"))))
    assert (pair, pair.fields) == ((1, 2.5), ("b0", "b1"))
    assert decode(encode({"a": 1}.values())) == decode(encode(n for n in [1])) == [1]
    assert np.isnan(decode(encode(pd.Series([1, None], dtype="Int64")))[1])
    assert decode(encode(object())) == Opaque("object", "builtins")


def test_models_cross_as_coefficients_and_predictions():
    x, y = np.arange(4.0).reshape(-1, 1), np.array([1.0, 3, 5, 7])
    fits = [
        sm.OLS(y, sm.add_constant(x)).fit(),
        LinearRegression().fit(x, y),
        make_pipeline(StandardScaler(), LinearRegression()).fit(x, y),
    ]
    models = decode(encode(fits, lambda: x))
    assert [model.kind for model in models] == ["OLS", "LinearRegression", "LinearRegression"]
    for model in models:
        assert model.predictions == pytest.approx(y)
    assert models[0].coefficients == pytest.approx(models[1].coefficients)
    assert not decode(encode(LinearRegression())).fitted


@pytest.mark.parametrize(
    "hold",
    [
        lambda odd: odd,
        lambda odd: {"a": [1, ({odd},)]},
        lambda odd: {odd: 1},
        lambda odd: np.array([[1, odd]]),
        lambda odd: pd.Series([1], [odd]),
        lambda odd: pd.DataFrame({"x": [1.5, 2.5], "y": ["a", odd]}),
    ],
)
def test_an_unreadable_object_is_found_with_its_library_wherever_it_lies(hold):
    value = decode(encode(hold(json.JSONDecoder())))
    assert list(opaque_parts(value)) == [Opaque("JSONDecoder", "json")]
    assert not list(opaque_parts(decode(encode(hold("text")))))


def polars_like(name, /, **members):
    return type(name, (), {"__module__": "polars.frame", **members})()


def test_polars_tables_cross_as_those_of_pandas():
    columns = {"shop": ["a", "b"], "sold": [3, None]}
    table = polars_like("DataFrame", shape=(2, 2), to_dict=lambda _, as_series: columns)
    pd.testing.assert_frame_equal(decode(encode(table)), pd.DataFrame(columns))
    series = polars_like("Series", shape=(2,), name="n", to_list=lambda _: [1, 2])
    pd.testing.assert_series_equal(decode(encode(series)), pd.Series([1, 2], name="n"))
    assert decode(encode(polars_like("Expr"))) == Opaque("Expr", "polars")
    with pytest.raises(TooBig):
        encode(polars_like("DataFrame", shape=(10**6, 9)))


def test_an_integer_keeps_every_digit_for_as_long_as_a_float_could_hold_it():
    assert decode(encode([-(3**100), 2**64])) == [-(3**100), 2**64]
    with pytest.raises(TooBig):
        encode(10**400)
