import codecs
import random

import pytest

from residuo.lifecycle.upgrade.merging import merged

BASE = [b"line %d\n" % number for number in range(12)]


def edited(edits):
    return b"".join(edits.get(number, line) for number, line in enumerate(BASE))


def some_edits(rng, side):
    """Up to three lines, each deleted or replaced by one or two others."""
    numbers = rng.sample(range(len(BASE)), rng.randint(1, 3))
    return {number: b"%s %d\n" % (side, number) * rng.randint(0, 2) for number in numbers}


def test_edits_that_lie_apart_are_all_kept_and_none_is_ever_lost():
    rng, outcomes = random.Random(0), set()
    for _ in range(500):
        local, upstream = some_edits(rng, b"local"), some_edits(rng, b"upstream")
        result = merged(edited({}), edited(local), edited(upstream))
        assert result == merged(edited({}), edited(upstream), edited(local))
        lie_apart = all(abs(one - other) > 1 for one in local for other in upstream)
        disagree = any(local[number] != upstream[number] for number in local.keys() & upstream)
        if lie_apart:
            assert result == edited(local | upstream)
        elif disagree:
            assert result is None
        else:
            assert result in (None, edited(local | upstream))
        outcomes.add((lie_apart, disagree))
    assert len(outcomes) == 3


def test_a_change_on_one_side_is_taken_whole_even_among_repeated_lines():
    rng = random.Random(0)
    for _ in range(200):
        base, changed = (b"".join(rng.choices([b"a\n", b"b\n", b"\n"], k=9)) for _ in range(2))
        assert merged(base, base, changed) == merged(base, changed, base) == changed


@pytest.mark.parametrize(
    ("local", "upstream", "result"),
    [
        (b"a\nx\nb\nc\n", b"a\ny\nb\nc\n", None),
        (b"x\nb\nc\n", b"x\nb\nc\nd", b"x\nb\nc\nd"),
        (codecs.BOM_UTF8 + b"x\r\nb\r\nc\r\n", b"a\nb\ny\n", codecs.BOM_UTF8 + b"x\r\nb\r\ny\r\n"),
        (b"\0\nb\nc\n", b"a\nb\ny\n", None),
    ],
)
def test_insertions_shared_edits_line_ends_and_binary_files(local, upstream, result):
    assert merged(b"a\nb\nc\n", local, upstream) == result
