import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from residuo.judge import reading as notebook
from residuo.judge.reading import Unreadable, read_cells, read_file
from residuo.messages import wording
from tests.courses import bare_notebook

keys = st.sampled_from(
    [
        "cells",
        "worksheets",
        "source",
        "input",
        "cell_type",
        "metadata",
        "nbgrader",
        "grade_id",
        "id",
    ]
)
documents = st.recursive(
    st.none() | st.integers() | st.text() | st.just("code"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
)
SOUND = bare_notebook("x = 'ñ'", "print(x)")


def cause(content):
    with pytest.raises(Unreadable) as refusal:
        read_cells(content)
    return refusal.value.code


@given(
    st.binary()
    | documents.map(lambda d: json.dumps({"cells": [d]}).encode())
    | documents.map(lambda d: json.dumps(d).encode())
)
def test_any_bytes_give_cells_or_a_cause_that_can_be_worded(content):
    try:
        cells = read_cells(content)
    except Unreadable as refusal:
        assert wording("es")(refusal.message)
    else:
        assert all(isinstance(cell.source + cell.id, str) for cell in cells)


@given(
    st.lists(
        st.text(st.characters(codec="utf-8", exclude_characters="\0\r")).map("x{}".format),
        min_size=1,
    )
)
def test_code_is_read_as_it_was_written(sources):
    assert [cell.source for cell in read_cells(bare_notebook(*sources))] == sources


def test_a_notebook_cut_anywhere_is_said_to_be_cut_short():
    assert {cause(SOUND[:end]) for end in range(1, len(SOUND) - 1)} == {"cut"}


def test_each_limit_is_refused_by_name(tmp_path, monkeypatch):
    assert cause(b"[" * 100_000) == "nesting"
    assert cause(b"[" + b"[]," * notebook.MAX_CONTAINERS) == "nesting"
    assert cause(bare_notebook(*["x"] * (notebook.MAX_CELLS + 1))) == "cells"
    assert cause(bare_notebook("x" * (notebook.MAX_CODE + 1))) == "code"
    monkeypatch.setattr(notebook, "MAX_MB", 1)
    (tmp_path / "large.ipynb").write_bytes(bytes(3 * 10**6))
    start = read_file(tmp_path / "large.ipynb")
    assert (len(start), cause(start)) == (10**6 + 1, "size")
