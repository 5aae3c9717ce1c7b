"""On sound submissions, nbgrader and Residuo record the same scores."""

import csv
import shutil

import pytest

from residuo.course.folder import Course
from tests.classic.homework import NAME, RIGHT, WRONG, make_course, nbgrader, recorded, submit
from tests.classic.test_course import FILES, NOTEBOOKS, WRITTEN
from tests.courses import by_student, residuo

pytestmark = pytest.mark.slow

SQUARES = "def squares(n):\n    return [i * i for i in range(1, n + 1)]"
QUICKSTART = {
    "right": {
        "squares": SQUARES.replace("return", "if n < 1: raise ValueError\n    return"),
        "sum_of_squares": "def sum_of_squares(n):\n    return sum(squares(n))",
        "sum_of_squares_equation": r"$\sum i^2$",
        "sum_of_squares_application": "sum_of_squares(4)",
        "part-a": "It computes Fibonacci numbers.",
    },
    "wrong": {
        "squares": SQUARES,
        "sum_of_squares": "def sum_of_squares(n):\n    return n * (n + 1) * (2 * n + 1) // 6",
    },
    "blank": {},
}


def graded_by_both(course, assignment, twin):
    """Residuo's output, once the two gradebooks and nbgrader's exports of them agree."""
    shutil.copytree(course.root, twin)
    nbgrader(twin, "autograde", assignment)
    ours = by_student(residuo(course.root, "grade", assignment, "--json"))
    assert recorded(course, assignment) == recorded(Course.open(twin), assignment)
    exports = []
    for root in course.root, twin:
        nbgrader(root, "export")
        rows = csv.DictReader((root / "grades.csv").read_text().splitlines())
        exports.append({row["student_id"]: row for row in rows})
    for student, row in exports[1].items():
        if ours[student]["waiting"]:  # nbgrader counts an answer that has no score yet as 0
            row["score"] = ""
    assert exports[0] == exports[1]
    assert {item["status"] for item in ours.values()} == {"graded"}
    return {student: item["score"] for student, item in ours.items()}


def test_the_quickstart_course(tmp_path):
    nbgrader(tmp_path, "quickstart", "course")
    course = Course.open(tmp_path / "course")
    nbgrader(course.root, "generate_assignment", "ps1")
    for student, answers in QUICKSTART.items():
        for notebook in "problem1", "problem2":
            submit(course, student, answers, notebook=notebook, assignment="ps1")
    assert graded_by_both(course, "ps1", tmp_path / "twin") == {
        "right": 3,
        "wrong": 1.5,
        "blank": 0,
    }
    nbgrader(course.root, "generate_feedback", "ps1", "--force")
    assert (course.work("feedback", "wrong", "ps1") / "problem1.html").is_file()


def test_hidden_tests_partial_credit_support_files_and_a_missing_notebook(tmp_path):
    course = make_course(tmp_path / "course", NOTEBOOKS, FILES)
    nbgrader(course.root, "generate_assignment", NAME)
    submit(course, "ana", {"double": RIGHT}, notebook="one")
    submit(course, "ana", WRITTEN, notebook="two")
    submit(course, "eva", {"double": WRONG, "partly": "3"}, notebook="one")
    assert graded_by_both(course, NAME, tmp_path / "twin") == {"ana": 5, "eva": 2}
