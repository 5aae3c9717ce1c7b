"""A whole assignment written for nbgrader, from hand-in to export."""

import re

import nbformat
import pytest

from residuo.course.cells import cell
from residuo.judge.pictures import picture_name
from residuo.judge.results import State, Status
from tests.classic.homework import (
    NAME,
    RIGHT,
    WRONG,
    add_assignment,
    answer,
    check,
    copy,
    grade,
    locked,
    make_course,
    recorded,
    scores,
    submit,
    task,
    text,
    write,
)
from tests.courses import hand_in, said
from tests.teacher import Teacher

HIDDEN = """\
assert double(2) == 4
### BEGIN HIDDEN TESTS
def secret(x):
    assert double(x) == 7654
secret(3827)
### END HIDDEN TESTS"""
SCHEME = "Draw it.\n=== BEGIN MARK SCHEME ===\nTwo points for a secret.\n=== END MARK SCHEME ==="
NOTEBOOKS = {
    "one": [
        locked("setup", "from tools import numbers"),
        answer("double", RIGHT),
        check("hidden", HIDDEN, 2),
        check("partly", "sum(double(n) == n + n for n in numbers())", 3),
    ],
    "two": [
        answer("why", "Because.", 2, "markdown"),
        text("next", "Now some code."),
        answer("own", "print('mine')", 1),
        task("draw", SCHEME, 4),
    ],
}
FILES = {
    "tools.py": "def numbers():\n    return map(int, open('data/n.txt'))",
    "data/n.txt": "0\n2\n5\n",
}
WRITTEN = {"why": "It adds it to itself.", "own": "print(4)"}


@pytest.fixture
def homework(tmp_path):
    course = make_course(tmp_path / "course", NOTEBOOKS, FILES)
    submit(course, "ana", {"double": RIGHT}, notebook="one")
    submit(course, "ana", WRITTEN, notebook="two")
    submit(course, "eva", {"double": WRONG}, notebook="one")
    return course


def result_of(course, launcher, student):
    return next(s.result for s in grade(course, launcher).student_grades if s.name == student)


def test_tests_partial_credit_manual_cells_and_a_missing_notebook(homework, launcher):
    for notebook in NOTEBOOKS:
        submit(homework, "blank", notebook=notebook)
    ana, blank, eva = (
        student_grade.result for student_grade in grade(homework, launcher).student_grades
    )
    assert scores(ana) == [2, 3, None, None, None]
    assert scores(eva) == [0, 2, 0, 0, 0]
    assert scores(blank) == [0, 0, 0, 0, None]
    assert [v.status for v in eva.exercises[:2]] == [Status.WRONG, Status.PARTIAL]
    assert {v.status for v in blank.exercises[:4]} == {Status.NOT_ATTEMPTED}
    assert [*map(said, eva.notes)] == ["The notebook two was not submitted."]
    assert {(r.state, r.max_score) for r in (ana, blank, eva)} == {(State.GRADED, 12)}
    assert recorded(homework)["eva"] == {v.id: v.score for v in eva.exercises}
    for notebook in NOTEBOOKS:
        made = homework.work("autograded", "ana", NAME) / f"{notebook}.ipynb"
        nbformat.validate(nbformat.read(made, 4))


def test_tests_locked_cells_points_and_support_files_come_from_the_source(homework, launcher):
    def cheat(cells):
        cells[2]["metadata"]["nbgrader"]["points"] = 100

    edits = {"double": WRONG, "setup": "numbers = lambda: [2, 2, 2]", "hidden": "", "partly": "3"}
    submit(homework, "eva", edits, cheat, notebook="one")
    hand_in(homework, "eva", NAME, b"2\n2\n2\n", "data/n.txt")
    eva = result_of(homework, launcher, "eva")
    assert (scores(eva)[:2], eva.max_score) == ([0, 2], 12)


def test_a_students_own_module_is_there(homework, launcher):
    submit(homework, "eva", {"double": "from mine import double"}, notebook="one")
    hand_in(homework, "eva", NAME, RIGHT.encode(), "mine.py")
    assert scores(result_of(homework, launcher, "eva"))[:2] == [2, 3]


def test_feedback_shows_neither_hidden_tests_nor_marking_schemes(homework, launcher):
    submit(homework, "eva", notebook="two")
    grade(homework, launcher)
    page = (homework.work("feedback", "eva", NAME) / f"{NAME}.html").read_text()
    page = re.sub(r"<style.*?</style>|<!--.*?-->", "", page, flags=re.DOTALL)
    assert "AssertionError" in page and "double(2) == 4" in page
    assert not re.search("secret|7654|3827", page)
    assert "secret(3827)" in (homework.work("autograded", "eva", NAME) / "one.ipynb").read_text()


def test_scores_by_hand_reach_the_export_and_the_report(homework, launcher):
    teacher = Teacher(homework, launcher)
    teacher("grade", NAME)
    teacher("report", NAME)
    assert "hidden" in (homework.root / "reports" / f"{NAME}.html").read_text()
    assert teacher.grades(assignment=NAME)["ana"] == "two/why two/own two/draw"
    for id, points in ("two/why", "1.5"), ("two/own", "1"), ("two/draw", "4"), ("one/hidden", "2"):
        teacher("score", NAME, "ana", id, points, "--comment", f"On {id}.")
    teacher("grade", NAME, "--force")
    assert teacher.grades(assignment=NAME)["ana"] == 11.5
    assert "On one/hidden." in teacher.page("ana", NAME)
    assert sum(recorded(homework)["ana"].values()) == 11.5


def test_it_is_graded_inside_one_of_our_courses_from_a_download(course, launcher, tmp_path):
    add_assignment(course, NOTEBOOKS, FILES)
    write(tmp_path / "download/ana/one.ipynb", copy(course, {"double": RIGHT}, notebook="one"))
    write(tmp_path / "download/ana/two.ipynb", copy(course, notebook="two"))
    Teacher(course, launcher)("grade", NAME, tmp_path / "download")
    assert scores(result_of(course, launcher, "ana")) == [2, 3, 0, 0, None]


def test_an_answer_in_new_cells_below_its_stub_waits_for_a_person(homework, launcher):
    def add(cells):
        mine = text("mine", "It is a sum. ![](attachment:a.png)")
        mine["attachments"] = {"a.png": {"image/png": "AAAA"}}
        cells[1:1] = [cell("code", "", "empty"), mine]

    submit(homework, "eva", edit=add, notebook="two")
    why, own = result_of(homework, launcher, "eva").exercises[2:4]
    assert (why.score, why.pictures, own.score) == (None, ("data:image/png;base64,AAAA",), 0)
    assert why.answer == f"It is a sum. ![]({picture_name(why.pictures[0])})"
    assert "Missing picture" not in Teacher(homework, launcher).page("eva", NAME)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"one (1)": RIGHT}, [2, 3]),
        ({"one": None, "one-Copy1": RIGHT}, [2, 3]),
        ({"one": WRONG, "one-Copy1": RIGHT}, [0, 2]),
        ({"a": RIGHT, "b": WRONG}, [None, None]),
        ({"one": b"%PDF-1.7"}, [None, None]),
        ({"mine": b"{"}, [None, None]),
        ({"two-Copy1": "two"}, [0, 0]),
        ({"one": "two"}, [None, None]),
    ],
)
def test_which_file_counts(tmp_path, launcher, files, expected):
    course = make_course(tmp_path, NOTEBOOKS, FILES)
    submit(course, "ana", notebook="two")
    for name, work in files.items():
        if work == "two":
            work = copy(course, notebook="two")
        elif not isinstance(work, bytes):
            work = copy(course, work and {"double": work}, notebook="one")
        hand_in(course, "ana", NAME, work, f"{name}.ipynb")
    ana = result_of(course, launcher, "ana")
    assert scores(ana) == [*expected, 0, 0, None]
    assert (ana.state is State.NEEDS_REVIEW) == (None in expected)


def test_a_change_regrades_exactly_what_it_affects(homework, launcher):
    source = homework.stage("source")
    assert grade(homework, launcher).graded == 2

    write(source / "other" / "other.ipynb", "{}")
    write(source / NAME / ".ipynb_checkpoints" / "tools-checkpoint.py", "")
    write(source / NAME / "__pycache__" / "tools.pyc", "")
    assert grade(homework, launcher).graded == 0

    hand_in(homework, "eva", NAME, b"", "mine.py")
    assert grade(homework, launcher).graded == 1

    write(source / NAME / "data/n.txt", "0\n4\n5\n")
    run = grade(homework, launcher)
    assert (run.graded, [s.result.score for s in run.student_grades]) == (2, [5, 1])

    one = source / NAME / "one.ipynb"
    write(one, one.read_text().replace("secret(3827)", "pass"))
    run = grade(homework, launcher)
    assert (run.graded, [s.result.score for s in run.student_grades]) == (2, [5, 3])
    assert grade(homework, launcher).graded == 0
