"""The delimiters and the master notebooks of nbgrader, Otter and other courses."""

import pytest

from residuo.course.solved.delimiters import starter_code
from tests.solved.finding.reading import START, exercise, found, solutions
from tests.solved.homework import document


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        ("### BEGIN SOLUTION", "### END SOLUTION"),
        ("# BEGIN SOLUTION NO PROMPT", "# END SOLUTION"),
        ("### START CODE HERE ### (≈ 1 line of code)", "### END CODE HERE ### "),
        ("# YOUR CODE STARTS HERE", "# YOUR CODE ENDS HERE"),
        ("# *****START OF YOUR CODE (DO NOT DELETE THIS LINE)*****", "# **END OF YOUR CODE**"),
        ("### YOUR CODE HERE (1 line)", "### END YOUR CODE"),
        ("# INICIO DE LA SOLUCIÓN", "# FIN DE LA SOLUCIÓN"),
    ],
)
def test_the_code_around_delimiters_is_starter_code(begin, end):
    code = f'def f(x):\n    """Doubles."""\n    {begin}\n    y = 2 * x\n    {end}\n    return y'
    notebook = found(f"{START}{code}\n---\nf(3)")
    starter = exercise(notebook, "q1").starter
    assert starter.startswith('def f(x):\n    """Doubles."""\n')
    assert starter.endswith("    return y")
    assert "2 * x" not in notebook.handout
    assert notebook.handout.endswith("f(3)")


@pytest.mark.parametrize(
    ("code", "starter"),
    [
        ("a, b = 1, 2 # SOLUTION\na", "a, b = ...\na"),
        ("t['a'] = f(x=1,\n    y=2)  #SOLUTION", "t['a'] = ..."),
        ("plot(x=1) # SOLUTION", "..."),
        ("if a == 1: # SOLUTION\n    b = 2", "if ...:\n    b = 2"),
        (
            "def f():\n    a = 1 # SOLUTION NO PROMPT\n    return a # SOLUTION",
            "def f():\n    return ...",
        ),
        ("def f():\n# BEGIN SOLUTION NO PROMPT\n    return 1\n# END SOLUTION", "def f():\n    ..."),
        ("a = [\n# BEGIN SOLUTION\n1,\n# END SOLUTION\n2]", "a = [\n...,\n2]"),
        ("a = 1\n### BEGIN SOLUTION\nb = 2", "a = 1\n..."),
        ('a = 1 # SOLUTION NO PROMPT\n""" # BEGIN PROMPT\na = ...\n"""; # END PROMPT', "a = ..."),
        ("# BEGIN SOLUTION\nif a:\n# END SOLUTION\n    b = 2", None),
        ("# start the code that times it\na = 1", None),
    ],
)
def test_starter_code_has_a_gap_for_each_solution_and_parses(code, starter):
    assert starter_code(code) == starter


def test_hidden_tests_run_and_are_not_released():
    tests = "assert f(1) == 2\n### BEGIN HIDDEN TESTS\nassert f(21) == 42\n### END HIDDEN TESTS"
    notebook = found(f"# exercise: f\ndef f(x):\n    return 2 * x\n---\n{tests}")
    assert notebook.code[-1].source == "assert f(21) == 42"
    assert [block.source for block in notebook.blocks] == ["", "assert f(1) == 2"]


OTTER = """\
:# ASSIGNMENT CONFIG
name: hw
---
import otter
grader = otter.Notebook()
x = 2
---
:# BEGIN QUESTION
name: Q1.a
points:
  - 1
  - 2
---
:# BEGIN SOLUTION
---
y = x * 21 # SOLUTION
---
:# END SOLUTION
---
:# BEGIN TESTS
---
# HIDDEN
y == 42
---
:# END TESTS
---
:# END QUESTION
---
## Ignore ##
z = 42
---
:# BEGIN QUESTION
name: why
manual: true
---
:Why?
---
:# BEGIN PROMPT
---
:_Say why._
---
:# END PROMPT
---
:# BEGIN SOLUTION
---
:It is 42.
---
:# END SOLUTION
---
:# END QUESTION
---
:Draw it.
```
BEGIN QUESTION
name: old
points: 2
manual: true
```
---
plot(42) # SOLUTION
---
## Test ##
42
"""


def test_an_otter_master_keeps_its_questions():
    notebook = found(OTTER)
    tags = [(c.tag.id, c.kind, c.tag.points, c.tag.manual) for c in notebook.cells if c.tag]
    assert tags == [
        ("q1-a", "code", 3, False),
        ("why", "markdown", 1, False),
        ("old", "code", 2, True),
    ]
    assert notebook.handout == "x = 2\ny = ...\nWhy?\n_Say why._\nDraw it.\n..."


def test_an_nbgrader_source_keeps_its_names_and_points():
    source = document(
        "a = 1\n### BEGIN SOLUTION\nb = 42\n### END SOLUTION\n---\n"
        "assert b\n### BEGIN HIDDEN TESTS\nassert b == 42\n### END HIDDEN TESTS\n---\n"
        "assert a\n---\n"
        ":It is 42.\n---\n"
        ":Draw it.\n=== BEGIN MARK SCHEME ===\nIt shows 42.\n=== END MARK SCHEME ==="
    )
    settings = [
        {"solution": True, "grade_id": "sum"},
        {"grade": True, "points": 2},
        {"grade": True, "points": 1},
        {"solution": True, "grade": True, "points": 4, "grade_id": "cell-12ab"},
        {"task": True, "points": 5, "grade_id": "draw"},
    ]
    for cell, each in zip(source["cells"], settings, strict=True):
        cell["metadata"]["nbgrader"] = each
    notebook = found(source)
    points = {id: exercise(notebook, id).tag.points for id in solutions(notebook)}
    assert points == {"sum": 3, "q1": 4, "draw": 5}
    assert notebook.handout == "a = 1\n...\nassert b\nassert a\nDraw it."
