"""A relation to the expected value is claimed only where it holds, and not by chance."""

import numpy as np
import pytest

from residuo.compare.explaining import explain_error
from residuo.compare.relations import relation
from residuo.protocol.records import Raised


def claimed(got, expected, size=0):
    message = relation([(np.array(got), np.array(expected))], [{"x": [0] * size}])
    return [phrase.code.removeprefix("relation-") for phrase in message]


@pytest.mark.parametrize(
    ("got", "expected", "size", "name"),
    [
        (2.4e-15, 1.2e-15, 0, "double"),
        (0.9688, 0.03125, 0, "complement"),
        (3.7 * 400 / 399, 3.7, 400, "n-minus-one"),
        ([0.0, -1.5], [1e-17, 1.5], 0, "sign"),
    ],
)
def test_a_relation_that_holds_is_named(got, expected, size, name):
    assert claimed(got, expected, size) == [name]


@pytest.mark.parametrize(
    ("got", "expected", "size"),
    [(1e-17, 1e-7, 0), (0.9994, 0.0003, 0), (3.7 * 1.0014, 3.7, 1000), (8.0, 4.0, 0)],
)
def test_a_near_miss_or_a_coincidence_is_not(got, expected, size):
    assert claimed(got, expected, size) == []


@pytest.mark.parametrize(
    ("library", "kind", "text", "hint"),
    [
        ("pandas", "KeyError", "'Pay'", "hint-label"),
        ("pandas", "KeyError", "0", "hint-position"),
        ("pandas", "ValueError", "The truth value of a Series is ambiguous.", "hint-truth"),
        ("", "TypeError", "'method' object is not subscriptable", "hint-uncalled"),
        ("", "TypeError", "'tuple' object is not callable", "hint-not-callable"),
        ("matplotlib", "ValueError", "x and y must be the same size", "hint-lengths"),
        ("", "ValueError", "too many values to unpack (expected 2)", "hint-unpacking"),
    ],
)
def test_a_common_error_gets_its_cause(library, kind, text, hint):
    assert explain_error(Raised(kind, text, "x = y", library=library))[-1].code == hint
