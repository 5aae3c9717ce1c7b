import json

import pytest

from residuo.reports.similar.exercise import REFERENCE, ExerciseAnswers
from residuo.reports.similar.pairs import matches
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


SHORT_FUNCTIONS = [
    "top = v[0]\nfor x in v:\n    if x > top:\n        top = x\nreturn top - min(v)",
    "s = sorted(v)\nwhile len(s) > 2:\n    s = s[1:-1]\nreturn sum(s) / len(s)",
    "n = {}\nfor x in v:\n    n[x] = n.get(x, 0) + 1\nreturn max(n, key=n.get)",
]
PAIR = [("s0", "s1")]


def runs(text):
    return set(shingles(text, False))


def listed(*shared, copies=2, size=100, model=""):
    """In each exercise the first students have the same traits, and the rest have their own."""
    exercises = []
    for number, traits in enumerate(shared):
        answers = {f"s{n}": traits if n < copies else {n} for n in range(size)}
        exercises.append(ExerciseAnswers(f"q{number}", answers, runs(model), written=False))
    return [match.owners for match in matches(exercises)]


def test_names_comments_and_layout_count_for_nothing():
    assert runs(LOOP) == runs(DISGUISED) != runs(LOOP.replace("sorted", "reversed"))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("if a < b: return a, b", "if (a < b):\n    return (a, b)"),
        ("a = b * .5 + 1e3; c = a", "a = b * 0.5 + 1_000.0\nc = a"),
        ("if a: b\nelse:\n  if c: d", "if a: b\nelif c: d"),
        ("max = list[0] + sum(list)", "top = values[0] + sum(values)"),
        ("a = f(b, 'x' 'y') + c\npass", 'a = f(\n  b,\n  "xy",\n) + c\nprint(\n  f(a)\n)'),
        ("print((a\n\nfor x in y z +", "for item in items rest +"),  # neither parses
    ],
)
def test_a_formatter_or_a_renaming_changes_no_run(one, other):
    assert runs(one) == runs(other) != set()


def test_the_order_of_names_counts():
    assert runs("a = a + b * 2") == runs("x = x + y * 2") != runs("x = y + x * 2")


@pytest.mark.parametrize(("copies", "pairs"), [(2, 1), (3, 3), (18, 0)])
def test_a_match_weighs_as_much_as_it_is_rare(copies, pairs):
    assert len(listed(runs(LOOP), runs(SHORT_FUNCTIONS[0]), copies=copies, size=20)) == pairs


def test_short_functions_are_evidence_together_and_not_alone():
    functions = [runs(code) for code in SHORT_FUNCTIONS]
    assert listed(*functions) == PAIR
    assert listed(functions[0]) == []
    assert listed(*[functions[0]] * 3) == []  # one habit, three times


def test_more_students_and_more_exercises_need_more_evidence():
    assert listed(runs(LOOP), size=20) == PAIR
    assert listed(runs(LOOP), size=1000) == []
    assert listed(runs(LOOP), *[set()] * 20, size=20) == []


def test_single_lines_are_evidence_only_with_the_same_wrong_results():
    lines = [runs(f"m = df[df['a'] > 0]['b'].statistic{n}()") for n in range(12)]
    assert listed(*lines) == []
    assert listed(*[line | {f"wrong {n}"} for n, line in enumerate(lines[:4])]) == PAIR


def test_a_long_notebook_counts_though_few_of_its_runs_are_rare():
    usual, own = set(range(1000, 1600)), set(range(2000, 2030))
    answers = {f"s{n}": usual | (own if n < 2 else {n}) for n in range(100)}
    [match] = matches([ExerciseAnswers("project", answers, set(), written=False)])
    assert match.owners == PAIR[0]


def test_half_of_a_long_notebook_is_enough():
    cells = [f"a = b.step{n}(c, {n}) + a" for n in range(600)]
    answers = {f"s{n}": {n} for n in range(100)}
    answers |= {"s0": runs("\n".join(cells[:400])), "s1": runs("\n".join(cells[200:]))}
    [match] = matches([ExerciseAnswers("project", answers, set(), written=False)])
    assert match.owners == PAIR[0] and not match.likenesses[0].is_nearly_whole


def test_a_copy_of_the_reference_is_not_a_pair():
    assert listed(runs(DISGUISED), size=20, model=LOOP) == [("s0", REFERENCE), ("s1", REFERENCE)]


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
