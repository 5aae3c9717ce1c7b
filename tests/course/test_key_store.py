"""A suite's keys are computed once, and again whenever anything that bears on them has changed."""

from dataclasses import replace

import pytest

from residuo.compare.matching import assess
from residuo.course import key_store, stored
from residuo.course.assignment import load_assignment
from residuo.course.key_store import KeyStore
from residuo.course.keys import build_key
from residuo.protocol.encoding import encode
from tests.quiz import edit, quiz_course
from tests.simulated import write

HANDOUT = '```python\nbase = 1\n```\n\n```python exercise="total"\n```\n\n## Why'
TOTAL = """
from pathlib import Path

from residuo.authoring import variable


def summed(base):
    from reference.late import STEP

    named = int(Path("named.txt").read_text())
    apart = int((Path(__file__).parents[1] / "tables" / "apart.txt").read_text())
    return base + STEP + named + apart


total = variable("total", "total", summed, points=1)
"""


@pytest.fixture
def course(tmp_path):
    course = quiz_course(tmp_path / "course")
    write(course.root / "reference/late.py", "STEP = 10")
    write(course.root / "datasets/named.txt", "100")
    write(course.root / "tables/apart.txt", "1000")
    edit(course, "assignments/quiz.md", "## Why", HANDOUT)
    return edit(course, "graders/quiz.py", "mean.inputs(samples)", "mean.inputs(samples)" + TOTAL)


@pytest.fixture
def computed(monkeypatch):
    """Grows by one for each key that is computed."""
    made, compute = [], key_store.compute_results
    monkeypatch.setattr(key_store, "compute_results", lambda *of: made.append(1) or compute(*of))
    return made


def opened(course, **changes):
    """A function from an exercise's id to its key, as a new command would have it."""
    assignment = replace(load_assignment(course, "quiz"), **changes)
    store = KeyStore(assignment, course)
    return lambda id: store.key(next(each for each in assignment.exercises if each.id == id))


def total(course):
    return opened(course)("total").rights[0][0]


def contents(key):
    facts = key.arguments, key.public, key.untold, key.in_place
    return encode([key.cases, key.rights, key.mistakes, facts])


def test_a_stored_key_is_the_one_that_was_computed(course, computed):
    opened(course)("variance")
    key = opened(course)("variance")
    assert len(computed) == 1
    assert contents(key) == contents(build_key(load_assignment(course, "quiz").exercises[0], 7))
    assert assess(key, [case["v"].var() for case in key.cases]).mistake == "divided-by-n"


def test_each_seed_has_its_own(course):
    assert opened(course)("mean").arguments != opened(course, seed=8)("mean").arguments


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("assignments/quiz.md", "base = 1", "base = 2", 1112),
        ("graders/quiz.py", "base + STEP", "base - STEP", 1091),
        ("reference/late.py", "10", "20", 1121),
        ("datasets/named.txt", "100", "200", 1211),
        ("tables/apart.txt", "1000", "2000", 2111),
    ],
)
def test_an_edit_of_any_file_that_it_comes_from_makes_a_new_key(course, file, old, new, expected):
    assert total(course) == 1111
    assert total(edit(course, file, old, new)) == expected


def test_a_key_is_not_stored_if_a_file_was_edited_after_loading(course):
    key_of = opened(course)
    edit(course, "tables/apart.txt", "1000", "2000")
    key_of("total")
    assert total(edit(course, "tables/apart.txt", "2000", "1000")) == 1111


def test_only_what_bears_on_a_key_has_it_computed_again(course, computed, monkeypatch, tmp_path):
    total(course)
    write(course.root / "roster.csv", "name\nAna\n")
    total(course)
    assert len(computed) == 1
    write(tmp_path / "site" / "numpy-99.dist-info" / "METADATA", "")
    monkeypatch.setattr(stored, "OWN", replace(stored.OWN, folders=(str(tmp_path / "site"),)))
    total(course)
    assert len(computed) == 2


def test_a_damaged_key_is_computed_again(course):
    total(course)
    [file] = course.root.glob(".residuo/keys/quiz/*")
    file.write_bytes(file.read_bytes().replace(b'"1111"', b'"1112"'))
    assert b'"1112"' in file.read_bytes() and total(course) == 1111
