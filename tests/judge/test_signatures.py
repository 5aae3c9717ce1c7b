"""Equal signatures mean equal values, since a rule credits by them."""

import numpy as np
import pandas as pd
import pytest

from residuo.judge.signatures import signature_of
from residuo.protocol.projections import Opaque


@pytest.mark.parametrize("container", [np.array, list, pd.Series, pd.DataFrame])
def test_every_row_counts_and_rounding_noise_does_not(container):
    values = np.linspace(0.1, 0.9, 40)
    other = np.where(np.arange(40) == 20, 7, values)
    first, noisy, different = (
        signature_of([container(each)]) for each in (values, values + 1e-13, other)
    )
    assert first == noisy != different


def test_a_tie_in_the_last_shown_digit_does_not_part_equal_values():
    assert signature_of([4.183655 - 1e-15]) == signature_of([np.float64(4.183655 + 1e-15)])


def test_whole_numbers_equal_their_floats_and_texts_and_labels_count():
    assert signature_of([[1, 2]]) == signature_of([np.array([1.0, 2 - 1e-15])])
    tables = pd.Series([1], ["a"]), pd.Series([1], ["b"]), pd.Series(["1"], ["a"]), True, 1
    assert len({signature_of([table]) for table in tables}) == len(tables)


def test_values_that_tell_nothing_have_none():
    assert signature_of([None, None]) is signature_of([{"a": Opaque("generator")}]) is None
