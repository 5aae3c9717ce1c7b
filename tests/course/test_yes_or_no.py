"""Which values two tries would find."""

import numpy as np
import pandas as pd
import pytest

from residuo.course.yes_or_no import holds_yes_or_no

GUESSED = [
    True,
    np.False_,
    (0.03, True),
    [True, False, True],
    {"p": 0.03, "test": {"reject": np.True_}},
    pd.Series({"a": True, "b": False}),
    pd.DataFrame({"p": [0.01, 0.4], "reject": [True, False]}),
    *("Yes", "no.", "Sí", "FALSO", "reject H0", "fail_to_reject", "No se rechaza la nula"),
    *("not significant", "Accept the null"),
]
COMPUTED = [
    *(0, 1.0, None, "North", "Norway", (3, 4), {"yes": 30, "no": 12}),
    np.arange(40) > 7,
    [True, False] * 20,
    pd.DataFrame({"age": [31, 45], "smoker": ["yes", "no"]}),
]


@pytest.mark.parametrize("value", GUESSED)
def test_it_holds_a_yes_or_a_no(value):
    assert holds_yes_or_no(value)


@pytest.mark.parametrize("value", COMPUTED)
def test_it_has_to_be_computed(value):
    assert not holds_yes_or_no(value)
