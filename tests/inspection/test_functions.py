"""What is read from bytecode, which differs in each version of Python."""

import pytest

from residuo.inspection.functions import constants_in, data_read, is_empty, returns_a_value

BLANK = ["pass", "...", "'Its docstring.'", "return None", "return ..."]
UNWRITTEN = [f"raise NotImplementedError{call}" for call in ("", "()", "('to do')")]
CONSTANT = [f"return {value}" for value in (0, -1, 1000, 0.5, True, "''")]


def function(body):
    exec(f"def f(x):\n    {body}", names := {})
    return names["f"]


@pytest.mark.parametrize("body", BLANK + UNWRITTEN)
def test_a_function_that_does_nothing_is_empty(body):
    assert is_empty(function(body))


@pytest.mark.parametrize("body", [*CONSTANT, "return x", "return x if x else None"])
def test_any_value_but_none_is_an_answer(body):
    assert returns_a_value(function(body)) and not is_empty(function(body))


@pytest.mark.parametrize("body", ["print(x)", "y = x; return", "for y in x: print(y)"])
def test_a_forgotten_return_is_seen(body):
    assert not returns_a_value(function(body)) and not is_empty(function(body))


@pytest.mark.parametrize("body", ["return x * n", "y = n; return x * y", "y = n; return y * x"])
def test_a_global_number_is_a_constant_if_every_argument_is_used(body):
    assert data_read(function(body), {"n": 3}) == ()
    assert data_read(function(body.replace("x", "2")), {"n": 3}) == ("n",)


def test_small_numbers_are_among_the_constants():
    assert {7, 2, 1000} <= set(constants_in(function("return x * 7 + 2 > 1000").__code__))
