"""Sympy's expressions cross as plain data, and are equal in any form."""

import pytest

from residuo.compare.formulas import as_plain_text, compare_formulas
from residuo.compare.problems import Problem
from residuo.compare.tolerance import RTOL, Tolerance
from residuo.protocol.encoding import decode, encode
from residuo.protocol.projections import Opaque

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def sent():
    """What the grader gets of the value that some code gives."""
    sympy = pytest.importorskip("sympy")
    names = {**vars(sympy), **{name: sympy.Symbol(name) for name in "xyt"}}
    return lambda code: decode(encode(eval(code, names)))


def compared(got, expected):
    compare_formulas(got, expected, Tolerance(RTOL), "")


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        ("(x + y) ** 2", "x**2 + 2*x*y + y**2"),
        ("2 * sin(x) * cos(x)", "sin(2 * x)"),
        ("sqrt(1 / (1 - x**2))", "1 / sqrt(1 - x**2)"),
        ("2 * log(x)", "log(x**2)"),
        ("0.5 * x", "x / 2"),
        ("Symbol('x', positive=True) + 1", "Poly(x + 1)"),
        ("Eq(2 * y, 4 * x + 2)", "Eq(y - 1, 2 * x)"),
    ],
)
def test_an_expression_is_equal_in_another_form(sent, got, expected):
    compared(sent(got), sent(expected))
    assert as_plain_text(sent(got)) == as_plain_text(sent(expected))


def test_matrices_and_sets_are_compared_by_their_members(sent):
    compared(sent("[[x * (x + 1), 1], [0, y]]"), sent("Matrix([[x**2 + x, 1], [0, y]])"))
    compared(sent("solve(x**2 + 1)[::-1]"), sent("solveset(x**2 + 1)"))


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        ("x", "Abs(x)"),
        ("x - y", "Abs(x - y)"),
        ("x**2 * y", "x * y**2"),
        ("x - x**3 / 6 + x**5 / 120", "sin(x)"),
        ("x**2 + 1", "x**2"),
        ("3", "x"),
        ("[y, x]", "[x, y]"),
        ("Eq(y, x)", "y - x"),
        ("Eq(y, 3 * x)", "Eq(y, 2 * x)"),
    ],
)
def test_other_expressions_are_refused(sent, got, expected):
    with pytest.raises(Problem) as refusal:
        compared(sent(got), sent(expected))
    assert refusal.value.code == "other-formula"


def test_other_symbols_are_left_to_a_person(sent):
    with pytest.raises(Problem) as refusal:
        compared(sent("t**2"), sent("x**2"))
    assert refusal.value.doubt


def test_constants_are_numbers_and_what_is_not_worked_out_is_not_read(sent):
    assert sent("[sqrt(4 * pi**2), sin(x)**2 + cos(x)**2, oo]") == pytest.approx(
        [6.283185307, 1, float("inf")]
    )
    assert sent("solve([x + y - 3, x - y - 1])") == {"x": 2, "y": 1}
    assert sent("Integral(x, (x, 0, 1))") == Opaque("Integral", "sympy")
