"""The cell that is tagged `per-student` stays a given one, however the exercises are found."""

import pytest

from residuo.course.solved.finding.tagging import tagged
from residuo.course.solved.notebook import read_solution
from tests.solved.homework import document

CELL = "# per-student: seed\nseed = 3\nsize = 20 + seed % 7"
SOLVED = f"""\
:Enter your number, and compute the size of your sample.
---
{CELL}
---
{{tag}}half = size / 2
"""


@pytest.mark.parametrize(
    ("tag", "in_the_handout"),
    [("", None), ("# exercise: half\n", None), ("", CELL), ("", "seed = ...  # yours"), ("", "")],
)
def test_it_is_given_as_it_was_written(tag, in_the_handout):
    handout = None
    if in_the_handout is not None:
        blank = SOLVED.replace(CELL, in_the_handout).replace("{tag}half = size / 2", "half = ...")
        handout = document(blank)
    copy = tagged(document(SOLVED.format(tag=tag)), handout, "hw")
    given, solution = read_solution(copy, "hw", {}).code
    assert (given.source, given.is_given) == (CELL, True)
    assert solution.tag
