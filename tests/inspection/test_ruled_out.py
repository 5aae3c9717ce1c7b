"""Which uses of a library call count as the student's own."""

import numpy as np
import pytest

from residuo.inspection.ruled_out import watching
from tests.courses import run_as_cell

RULED_OUT = ["numpy.polyfit", "numpy.hypot", "fractions.Fraction", "numpy.ndarray.std"]


def used_by(code, run=run_as_cell):
    scope = {"np": np, "x": np.arange(3.0)}
    with watching(RULED_OUT, scope) as used:
        run(code, scope)
    return {name.rpartition(".")[2] for name in used}


@pytest.mark.parametrize("run", [run_as_cell, exec])
@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("np.polyfit(x, x, 1)", "polyfit"),
        ("from numpy import hypot as h\ny = h(x, x)", "hypot"),
        ("y = [np.hypot(v, v) for v in x]", "hypot"),
        ("y = list(map(lambda v: np.hypot(v, v), x))", "hypot"),
        ("def f(v):\n    import fractions\n    return fractions.Fraction(v)\nf(1)", "Fraction"),
        ("y = (x + 1).std()", "std"),
    ],
)
def test_a_use_is_seen_with_or_without_its_source(code, call, run):
    assert used_by(code, run) == {call}


@pytest.mark.parametrize(
    "code",
    [
        "def f(v):\n    return np.hypot(v, v)\ny = np.sqrt(x)",
        "print(np.hypot(x, x))",
        "from numpy import hypot\ny = [hypot for hypot in x]",
        "y = np.std(x)",
    ],
)
def test_what_is_not_run_only_printed_or_called_by_a_library_is_no_use(code):
    assert used_by(code) == set()
