"""What is read of a function from its syntax tree."""

import linecache

import pytest

from residuo.inspection.functions import (
    constants_in,
    data_read,
    globals_of,
    is_empty,
    is_unchanged,
    returns_a_value,
)
from tests.courses import run_as_cell

BLANK = ["pass", "...", "'Its docstring.'", "return None", "return ..."]
UNWRITTEN = [f"raise NotImplementedError{call}" for call in ("", "()", "('to do')")]
CONSTANT = [f"return {value}" for value in (0, -1, 1000, 0.5, True, "''")]


def defined(cell):
    run_as_cell(cell, names := {})
    return names["f"]


def function(body):
    return defined(f"def f(x):\n    {body}")


@pytest.mark.parametrize("body", BLANK + UNWRITTEN)
def test_a_function_that_does_nothing_is_empty(body):
    assert is_empty(function(body))


@pytest.mark.parametrize("body", [*CONSTANT, "return x", "return x if x else None"])
def test_any_value_but_none_is_an_answer(body):
    assert returns_a_value(function(body)) and not is_empty(function(body))


@pytest.mark.parametrize(
    "body", ["print(x)", "y = x; return", "for y in x: print(y)", "def g(): return x"]
)
def test_a_forgotten_return_is_seen(body):
    assert not returns_a_value(function(body)) and not is_empty(function(body))


@pytest.mark.parametrize("body", ["return x * n", "y = n; return x * y", "y = n; return y * x"])
def test_a_global_number_is_a_constant_if_every_argument_is_used(body):
    assert data_read(function(body), {"n": 3}) == ()
    assert data_read(function(body.replace("x", "2")), {"n": 3}) == ("n",)


def test_small_numbers_are_among_the_constants():
    assert {7, 2, 1000} <= set(constants_in(function("return x * 7 + 2 > 1000").__code__))


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("def f(x):\n    y = a\n    return x.y + x.b + y", {"a"}),
        ("def f(x, g=len):\n    return [a * y for y in x] + [b for b in b]", {"a", "b"}),
        ("def f(x):\n    def g(a):\n        return a + b + x\n    return g(x.a)", {"b"}),
        ("def f():\n    global a, b\n    a += 1\n    b = 2", {"a"}),
        ("def g(a):\n    return lambda x: a + b + x.a\nf = g(1)", {"b"}),
        ("g, f, h = lambda x: a, lambda x: b + x.a, lambda x: c", {"b"}),
        ("f = (lambda x: lambda x: b + x.a if x else c)(1)", {"b", "c"}),
        ("keep = lambda g: g\n@keep\n@keep\ndef f(x: int) -> int:\n    return a + x.keep", {"a"}),
        ("def f(x):\n    return a + x.b\ng = f\ndef f(x):\n    return b\nf = g", {"a"}),
        ("class A:\n    async def f(self):\n        return await a(self.b)\nf = A.f", {"a"}),
    ],
)
def test_the_globals_that_it_reads(cell, names):
    assert globals_of(defined(cell).__code__) == names


def test_each_lambda_on_a_line_is_told_from_the_others():
    lambdas = defined("f = lambda x: None, lambda x: x, lambda x: ..., lambda x: 0")
    assert [is_empty(each) for each in lambdas] == [True, False, True, False]


def test_a_function_above_a_syntax_error_is_still_read():
    empty = function("return None  # as yet")
    linecache.getlines(empty.__code__.co_filename).append("\nfor x in y:\n    print(x y\n")
    assert is_empty(empty)


def test_code_below_the_stubs_error_is_an_attempt():
    assert not is_empty(function("raise NotImplementedError\n    return 2 * x"))


def test_nothing_is_held_against_a_function_with_no_source():
    exec("def f(x):\n    print(total, 2.5)\ndef g(x):\n    pass", names := {})
    assert returns_a_value(names["f"]) and not is_empty(names["g"])
    assert data_read(names["f"], {"total": 3}) == ()
    assert "total" in globals_of(names["f"].__code__) and 2.5 in constants_in(names["f"].__code__)


def test_starter_code_is_unchanged_by_comments_and_spacing():
    starter = "def f(x):\n    total = ...\n    return total / 2"
    assert is_unchanged(function("# Later.\n    total=...\n    return total/2"), starter)
    assert not is_unchanged(function("total = x\n    return total / 2"), starter)
