"""A function's public examples give away no graded value."""

import numpy as np
import pandas as pd
import pytest

from residuo.course.assignment import load_assignment
from residuo.course.keys import build_key
from residuo.course.solved.made_up import made_up
from residuo.protocol.encoding import decode, encode
from tests.solved.homework import course_with

START = """\
import numpy as np, pandas as pd
rng = np.random.default_rng({seed})
raw = pd.DataFrame({{"x": rng.normal(5, 2, {rows}), "g": rng.choice([*"abc"], {rows})}})
---
"""
SPREAD = "# exercise: f\ndef f(values):\n    return values.std()\n---\n"


def examples(root, cells, seed=1, rows=60):
    course = course_with(root, START.format(seed=seed, rows=rows) + cells)
    [function] = (each for each in load_assignment(course, "hw").exercises if each.id == "f")
    key = build_key(function, 7)
    return [key.arguments[case] for case in key.public]


@pytest.mark.usefixtures("launcher")
@pytest.mark.parametrize(
    "cells",
    [
        f"# exercise: a\nz = raw.x - raw.x.mean()\n---\n{SPREAD}f(z)",
        f"same = raw\n---\n# exercise: a\nraw['x'] = raw.x**2 + 2\n---\n{SPREAD}f(same.x)",
        "# exercise: a\nm = raw.x.mean()\n---\n# exercise: f\ndef f(v):\n    return v**2\nf(m)",
        "# exercise: f\ndef f(v):\n    return v**2\n---\n# exercise: a\nz = f(raw.x.abs() + 1)",
    ],
    ids=["an answer", "another name for one", "a number", "a call that makes an answer"],
)
def test_examples_do_not_depend_on_the_graded_values(tmp_path, cells):
    one = examples(tmp_path / "one", cells)
    assert one and one == examples(tmp_path / "other", cells, seed=2, rows=75)


@pytest.mark.usefixtures("launcher")
@pytest.mark.parametrize(
    "cells",
    [
        "# exercise: a\nbig = raw[raw.x > 4]\n---\n"
        "# exercise: f\ndef f(t):\n    return t.x.sum()\nf(big)",
        "# exercise: f\ndef f(t):\n    return t[t.x > 4]\n---\n# exercise: a\nbig = f(raw)",
        "# exercise: a\ntop = raw.g.mode()[0]\n---\n"
        "# exercise: f\ndef f(t, g):\n    return t.x[t.g == g].sum()\nf(raw, top)",
    ],
    ids=["a graded table", "the table behind one", "a graded text"],
)
def test_what_cannot_be_made_up_gives_no_example(tmp_path, cells):
    assert examples(tmp_path / "course", cells) == []


@pytest.mark.usefixtures("launcher")
def test_a_table_of_the_handout_gives_its_rows_but_never_a_graded_result(tmp_path):
    function = "# exercise: f\ndef f(t):\n    return t.x.max()\nf(raw)"
    found = examples(tmp_path / "course", f"# exercise: a\ntop = raw.x.max()\n---\n{function}")
    x = np.random.default_rng(1).normal(5, 2, 60)
    assert found
    for (table,) in map(decode, found):
        assert set(table.x) < set(x) - {x.max()}


def test_made_up_numbers_keep_the_form_that_a_task_may_assume():
    months = pd.Series(np.arange(30.0) + 0.5, pd.date_range("2025-01-01", periods=30, freq="MS"))
    design = np.column_stack([np.ones(30), months])
    real = [months, np.arange(30) % 2, design, [0.25, 0.75], 7, 300]
    series, labels, matrix, shares, part, total = made_up(real, np.random.default_rng(0), 12)
    assert series.index.freq == "MS" and series.is_monotonic_increasing
    assert (len(series), labels.shape, matrix.shape) == (12, (12,), (12, 2))
    assert set(labels) == {0, 1} and set(matrix[:, 0]) == {1}
    assert sum(shares) == pytest.approx(1) and encode(shares) != encode(real[3])
    assert part < total


def test_counts_that_repeat_are_not_taken_for_labels():
    one, other = (made_up([c], np.random.default_rng(0), 12) for c in ([2, 2, 4, 4], [9, 3, 3, 9]))
    assert one == other
