import json

import pytest

from residuo.reports.similar.pairs import REFERENCE, matches
from residuo.reports.similar.shingles import shingles
from tests.quiz import ON_TIME, edit, submit

LOOP = """
def variance(v):
    total, count = 0.0, 0
    for value in list(v):  # first pass
        total, count = total + float(value), count + 1
    centre, squares = total / count, []
    while len(squares) < count:
        squares.append(pow(v[len(squares)] - centre, 2))
    return sum(sorted(squares)) / max(count - 1, 1)
"""
DISGUISED = """
def variance(data: "array") -> float:
    'My own work.'
    s, n = 0.0, 0

    for x in list(data):
        s, n = s + float(x), n+1
    print("halfway", s)
    m, sq = s / n, []
    while len(sq) < n:
        sq.append(
            pow(data[len(sq)] - m, 2),
        )
    return sum(sorted(sq)) / max(n - 1, 1)
"""
ESSAY = (
    "When we estimate the mean from the same sample we loose one degre of freedom, becuase the "
    "deviations have to add up to zero, so only the rest of them can vary freely."
)
MODEL = (
    "The deviations from the sample mean are bound to sum to zero, which leaves one fewer of them "
    "free, and dividing by that smaller count removes the downward bias of the estimate."
)


def runs(text):
    return set(shingles(text, False))


def test_names_comments_and_layout_count_for_nothing():
    assert runs(LOOP) == runs(DISGUISED) != runs(LOOP.replace("sorted", "reversed"))


@pytest.mark.parametrize(("copies", "listed"), [(2, 1), (3, 3), (18, 0)])
def test_a_match_weighs_as_much_as_it_is_rare(copies, listed):
    own = {f"s{n}": runs(LOOP) if n < copies else {n} for n in range(20)}
    assert len(matches({"a": own}, {"a": set()}, set())) == listed


def test_a_copy_of_the_reference_is_not_a_pair():
    own = {f"s{n}": runs(DISGUISED) if n < 2 else {n} for n in range(9)}
    found = matches({"a": own}, {"a": runs(LOOP)}, set())
    assert [match.owners for match in found] == [("s0", REFERENCE), ("s1", REFERENCE)]


def test_the_command_lists_copies_and_leaves_short_answers_and_the_statement_out(teacher):
    edit(teacher.course, "graders/quiz.py", "One degree of freedom goes to the mean.", MODEL)
    asked = "Explain in your own words why " + " ".join(f"word{n}" for n in range(40))
    course = edit(teacher.course, "assignments/quiz.md", "## Why", f"## Why\n\n{asked}")
    short = "def variance(v):\n    return v.var(ddof=1)"
    submit(course, "ana", variance=LOOP, why=ESSAY, at=ON_TIME)
    submit(course, "bea", variance=DISGUISED, why=ESSAY.replace("When", "If"), at=ON_TIME)
    submit(course, "cai", variance=short, why=MODEL, at=ON_TIME)
    for name in "dan", "eva":
        submit(course, name, variance=short, why=f"{asked}? Because {name} says so.", at=ON_TIME)
    teacher("grade", "quiz")
    before = teacher.grades()
    found = json.loads(teacher("similar", "quiz", "--json", status=0).out)
    assert [(each["students"], each["exercises"], each["reference"]) for each in found] == [
        (["ana", "bea"], ["variance", "why"], False),
        (["cai"], ["why"], True),
    ]
    assert teacher.grades() == before and "the reference" in teacher("similar", "quiz").out
