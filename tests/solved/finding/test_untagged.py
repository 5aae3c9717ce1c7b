"""Tagging one exercise does not give the other solutions out."""

import pytest

from residuo.course.cells import as_bytes
from residuo.course.notebooks import notebook
from residuo.course.solved.finding.tagging import tagged
from residuo.course.solved.notebook import read_solution
from residuo.release.verify.release_search.untagged import untagged_faults
from tests.simulated import write
from tests.solved.homework import Homework, course_with, document

START = """\
:# Heights
---
import numpy as np
v = np.arange(9.0) ** 2
---
:Compute the mean of `v`.
---
# exercise: mean
mean = v.mean()
---
"""
SPREAD = ":Compute its standard deviation.\n---\nspread = v.std(ddof=1)"


def handout(text, released=()):
    return read_solution(tagged(document(text), None, "hw", released), "hw", {}).handout


@pytest.mark.parametrize(
    "rest",
    [
        SPREAD,
        ":b. Its standard deviation.\n---\nv.std(ddof=1)",
        "# Question 2\nprint(v.std(ddof=1))",
        "# Compute the standard deviation\nspread = v.std(ddof=1)",
        ":Which divisor does the sample variance have?\n---\ndivisor = 'ddof=1'",
        ":Why is it unbiased?\n\n**Answer:** With ddof=1, one degree of freedom goes to the mean.",
    ],
)
def test_a_solution_with_no_tag_is_kept_from_students(rest):
    assert "ddof=1" not in handout(START + rest)


@pytest.mark.parametrize(
    "rest",
    [
        SPREAD.replace("spread =", "# Given\nspread ="),
        ":Run the next cell to compute the spread.\n---\nspread = v.std(ddof=1)",
        ":Check your answer.\n---\nprint(mean / v.std(ddof=1))",
        "print(mean / v.std(ddof=1))",
        ":Set your number.\n---\nseed = 0  # your number\nspread = seed * v.std(ddof=1)",
    ],
)
def test_what_is_meant_for_students_stays_given(rest):
    assert "ddof=1" in handout(START + rest)


def test_a_cell_that_the_class_has_already_stays_given():
    assert "ddof=1" in handout(START + SPREAD, released={"spread = v.std(ddof=1)"})


@pytest.mark.slow
def test_the_courses_copy_is_refused_unless_it_was_released_so(tmp_path, launcher):
    course = course_with(tmp_path, START + SPREAD)
    homework = Homework(course, launcher)
    [fault] = untagged_faults(homework.notebook_grader)
    assert "hw.ipynb, cell 6: it looks like the solution" in fault
    write(course.stage("release") / "hw" / "hw.ipynb", as_bytes(notebook(homework.assignment)))
    assert not list(untagged_faults(homework.notebook_grader))
