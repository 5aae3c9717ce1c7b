"""The trace says what each statement read and changed, and the graph what it depends on."""

import ast

import pytest

from residuo.protocol.records import Script
from residuo.sandbox.dependencies import Place
from residuo.sandbox.inside.mutation import MutationWatch
from residuo.sandbox.inside.names import read_by
from residuo.sandbox.session import Session


@pytest.mark.parametrize(
    ("code", "reads"),
    [
        ("a = a + b", "a b"),
        ("a += 1", "a"),
        ("for i in rows:\n    t = i\n    s += t", "rows s"),
        ("[i * k for i in rows]", "rows k"),
        ("[i for i in i]", "i"),
        ("def f(a, b=c):\n    d = a\n    return d + e", "c e"),
        ("def f():\n    global n\n    n += 1", "n"),
        ("if a:\n    b = 1\nelse:\n    c = b", "a b"),
        ("with g() as h:\n    h.read()", "g"),
    ],
)
def test_a_statement_reads_only_what_it_does_not_first_define(code, reads):
    assert read_by(*ast.parse(code).body) == set(reads.split())


def test_a_change_inside_a_nested_value_is_seen():
    namespace = {"groups": {"a": [3, 1, 2]}, "other": [[2, 1]]}
    watch = MutationWatch(namespace, namespace)
    namespace["groups"]["a"].sort()
    assert watch.mutated() == {"groups"}


def test_the_graph_follows_values_through_functions_aliases_and_generators(launcher):
    cells = [
        "import numpy as np",
        "a = np.arange(3.0)",
        "unrelated = a.sum()",
        "view = a[:2]",
        "view += 1",
        "def noisy(): return a + rng.normal()",
        "rng = np.random.default_rng(1)",
        "skipped = rng.normal()",
        "a.mean()",
        "if False: a = 0",
        "result = noisy()",
    ]
    with Session(launcher, Script(tuple(cells)), {}, 5) as session:
        behind = session.graph.upstream([Place(10, 0)])
    assert {place.cell for place in behind} == {0, 1, 3, 4, 5, 6, 7, 10}
