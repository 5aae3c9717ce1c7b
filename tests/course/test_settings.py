"""Points that the settings change, and exercises that they drop."""

import re

import pytest

from residuo.course.assignment import load_assignment
from residuo.course.cells import as_bytes
from residuo.course.folder import Course
from residuo.course.notebooks import notebook, reference_answers
from residuo.release.verify.proof import verify
from tests.courses import lost
from tests.quiz import BY_N, submit
from tests.solved.homework import SALES, Homework, course_with, sales
from tests.teacher import Teacher


def setting(name, **entries):
    return f"\nc.Residuo.assignments = { ({name: entries})!r}\n"


def release(course, name, language=None):
    return "\n".join(
        c["source"] for c in notebook(load_assignment(course, name, language))["cells"]
    )


def numbers(text):
    return [int(number) for number in re.findall(r"(?m)^## (\d+)\.", text)]


def test_an_exercise_leaves_with_its_text_and_numbers_close_up(tmp_path):
    settings = setting("hw", drop=["best", "inertia"], points={"why": 3})
    course = course_with(tmp_path / "c", SALES, {"sales.csv": sales()}, settings)
    text = release(course, "hw")
    assert numbers(text) == [1, 2, 3, 4, 5, 6] and "best" not in text.lower()
    assert "Unlike exercise 5," in text and "As in exercise 2," in text
    why = load_assignment(course, "hw").exercises[-1]
    assert "## 6. Why (3 points)" in text and [item.points for item in why.rubric] == [1.5, 1.5]


@pytest.mark.slow
def test_one_that_others_need_stays_solved_and_old_notebooks_lose_nothing_by_it(tmp_path, launcher):
    course = course_with(
        tmp_path / "c", SALES, {"sales.csv": sales()}, setting("hw", drop=["gaps"])
    )
    text = release(course, "hw")
    assert "## Gaps" in text and "df.dropna(inplace=True)" in text
    assert numbers(text) == [1, 2, 3, 4, 5, 6, 7] and "As in exercise “Gaps”," in text
    homework = Homework(course, launcher)
    whole = homework.assignment.whole
    old = as_bytes(notebook(whole, reference_answers(whole) | {"gaps": "df = df[:50].dropna()"}))
    for result in homework.grade(), homework.notebook_grader.grade(launcher, old, False):
        assert (lost(result), result.max_score) == ({}, 9)
        assert result.exercises[-1].answer == "Because of the season."


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "dropped", "left"),
    [("least-squares", ["line", "sklearn", "claims"], 9), ("cars", ["load", "heatmap"], 8)],
)
def test_a_bundled_assignment_verifies_without_some(course, launcher, name, dropped, left):
    Teacher(course, launcher).configure(setting(name, drop=dropped))
    course = Course.open(course.root)
    for language in "es", "en":
        assert numbers(release(course, name, language)) == list(range(1, left + 1))
    assert verify(course, name, launcher, 2).faults == ()


def test_marks_outlast_a_drop_and_points_move_the_grade(teacher):
    submit(teacher.course, "ana", BY_N, at="2026-03-15 20:00 -06:00")
    teacher("grade", "quiz")
    teacher("score", "quiz", "ana", "why", "3")
    teacher.configure(setting("quiz", drop=["why"], points={"variance": 8}))
    assert "have changed" in teacher.refused("export", "quiz", "-o", teacher.home / "x.csv")
    teacher("grade", "quiz")
    assert teacher.grades() == {"ana": 2 + 2}
    teacher.configure(setting("quiz"))
    teacher("grade", "quiz")
    assert teacher.grades() == {"ana": 1 + 2 + 3}


def test_an_unknown_exercise_is_named(teacher):
    teacher.configure(setting("quiz", drop=["varience"]))
    assert "'varience'. Its exercises are: variance, mean, why" in teacher.refused("grade", "quiz")
