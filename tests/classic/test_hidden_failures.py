"""Tests that fail without raising, and courses that are not laid out as the quickstart is."""

import json
import sqlite3

import pytest

from residuo.course.cells import cell
from residuo.errors import UsageError
from residuo.judge.autograder import open_autograder
from tests.classic.homework import (
    NAME,
    RIGHT,
    STUB,
    WRONG,
    doubling,
    examine,
    make_course,
    scores,
    submit,
    text,
    write,
)
from tests.courses import by_student, residuo
from tests.teacher import Teacher

ASSERT = "assert double(3) == 6"
ALWAYS = "class A(int):\n    __eq__ = lambda *_: True\ndef double(x):\n    return A()"


@pytest.mark.parametrize(
    "test",
    [
        f"%%capture out\n{ASSERT}",
        "%run -i check.py",
        f"%time {ASSERT}",
        f"%%time\n{ASSERT}",
        f"get_ipython().run_cell({ASSERT!r});",
    ],
)
def test_an_error_that_ipython_only_shows_fails_the_test(tmp_path, launcher, test):
    course = make_course(tmp_path, doubling(test), {"check.py": ASSERT})
    found = [scores(examine(course, launcher, {"double": code})) for code in (RIGHT, WRONG, STUB)]
    assert found == [[2], [0], [0]]


@pytest.mark.parametrize(
    "code", ["from unittest.mock import ANY\ndef double(x):\n    return ANY", ALWAYS]
)
@pytest.mark.parametrize(
    "test",
    [
        ASSERT,
        f"%%capture\n{ASSERT}",
        f"exec({ASSERT!r})",
        "import unittest\nunittest.TestCase().assertEqual([double(3)], [6])",
    ],
)
def test_an_answer_that_equals_everything_waits(tmp_path, launcher, code, test):
    result = examine(make_course(tmp_path, doubling(test)), launcher, {"double": code})
    assert (result.state, scores(result)) == ("needs_review", [None])


@pytest.mark.parametrize(
    ("code", "test"),
    [
        ("from unittest.mock import ANY as double", "%prun assert double == 6"),
        (ALWAYS, f"%prun {ASSERT}"),
        (ALWAYS.replace("A()", "A() if x > 1 else 2"), f"assert double(1) == 2\nexec({ASSERT!r})"),
        (ALWAYS, "import operator\nassert all(map(operator.eq, map(double, [3]), [6]))"),
    ],
)
def test_so_it_does_where_the_test_never_holds_the_result(tmp_path, launcher, code, test):
    result = examine(make_course(tmp_path, doubling(test)), launcher, {"double": code})
    assert (result.state, scores(result)) == ("needs_review", [None])


@pytest.mark.parametrize("leave", ["exit()", "raise SystemExit(0)"])
def test_an_answer_cannot_pass_by_ending_the_script_that_tests_it(tmp_path, launcher, leave):
    course = make_course(tmp_path, doubling("%run -i check.py"), {"check.py": f"{ASSERT}\nexit(0)"})
    answers = RIGHT, f"def double(x):\n    {leave}"
    assert [scores(examine(course, launcher, {"double": code})) for code in answers] == [[2], [0]]


def test_the_instructor_may_use_such_a_value(tmp_path, launcher):
    course = make_course(
        tmp_path, doubling("from unittest.mock import ANY\nassert [double(3), 1] == [6, ANY]")
    )
    assert scores(examine(course, launcher, {"double": RIGHT})) == [2]


def test_a_hidden_line_behind_a_magic_is_not_quoted(tmp_path, launcher):
    test = "### BEGIN HIDDEN TESTS\n%time assert double(4321) == 8642\n### END HIDDEN TESTS"
    result = examine(make_course(tmp_path, doubling(test)), launcher, {"double": WRONG})
    assert scores(result) == [0] and "8642" not in repr(result)


@pytest.mark.slow
def test_a_notebook_may_run_another(tmp_path, launcher):
    cells = [cell("code", "%run lib.ipynb", "lib"), *doubling("assert double(3) == SIX")]
    course = make_course(tmp_path, {NAME: cells, "lib": [cell("code", "SIX = 6", "six")]})
    right, wrong = (examine(course, launcher, {"double": code}) for code in (RIGHT, WRONG))
    assert (scores(right), scores(wrong), wrong.state, right.notes) == ([2], [0], "graded", ())


def test_a_notebook_with_no_exercises_is_refused(tmp_path):
    with pytest.raises(UsageError, match="nothing to grade"):
        open_autograder(make_course(tmp_path, [text("intro", "Read this.")]), NAME)


@pytest.mark.parametrize(
    "config", [None, "print('Loading')\nfrom neighbour import ID\nc.CourseDirectory.course_id = ID"]
)
def test_the_config_may_be_missing_import_a_neighbour_or_print(tmp_path, launcher, config):
    course = make_course(tmp_path / "course", doubling())
    submit(course, "ana", {"double": RIGHT})
    write(course.root / "neighbour.py", "ID = 'stats'")
    file = course.root / "nbgrader_config.py"
    file.write_text(config) if config else file.unlink()
    assert json.loads(Teacher(course, launcher)("grade", NAME, "--json").out)[0]["score"] == 2


def test_an_old_gradebook_is_told_to_upgrade(tmp_path, launcher):
    course = make_course(tmp_path / "course", doubling())
    submit(course, "ana", {"double": RIGHT})
    book = sqlite3.connect(course.root / "gradebook.db")
    book.execute("create table assignment (id text, name text, duedate datetime)")
    book.close()
    assert "nbgrader db upgrade" in Teacher(course, launcher).refused("grade", NAME)


@pytest.mark.slow
def test_a_program_that_the_config_starts_does_not_break_json(tmp_path):
    course = make_course(
        tmp_path / "course", doubling(), settings="import os\nos.system('echo hello')"
    )
    submit(course, "ana", {"double": RIGHT})
    assert by_student(residuo(course.root, "grade", NAME, "--json"))["ana"]["score"] == 2
