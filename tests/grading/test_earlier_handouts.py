"""Work that is right for the handout that the student had never gets a final zero."""

import pytest

from tests.courses import filled_notebook, grade, hand_in
from tests.quiz import BLANK, BY_N, MEAN_BLOCK, MEAN_GRADER, ON_TIME, edit, released, submit
from tests.solved.homework import Homework, course_with

HANDOUT, GRADER = "assignments/quiz.md", "graders/quiz.py"
GIVEN = "## Variance\n\n```python\nLOST = 1\n```\n"
USES_GIVEN = "def variance(v):\n    return v.var(ddof=LOST)"
COPIES_GIVEN = USES_GIVEN.replace("LOST", "1")  # so the new value cannot put it right


@pytest.fixture
def course(teacher):
    course = edit(teacher.course, HANDOUT, "## Variance\n", GIVEN)
    released(course, "quiz")
    return course


def correct_the_given_value(course):
    edit(course, "reference/quiz.py", "len(v) - 1", "len(v) - 2")
    return edit(course, HANDOUT, "LOST = 1", "LOST = 2")


def test_a_corrected_value_sends_work_on_the_old_handout_to_review(teacher, course):
    submit(course, "old", at=ON_TIME, variance=COPIES_GIVEN, why=BLANK)
    submit(course, "wrong-before", BY_N, at=ON_TIME, why=BLANK)
    teacher("grade", "quiz", status=0)
    late = filled_notebook(course, "quiz", None, {"variance": COPIES_GIVEN, "why": BLANK})
    course = correct_the_given_value(course)
    hand_in(course, "old-late", "quiz", late)
    hand_in(course, "old-late", "quiz", ON_TIME.encode(), "timestamp.txt")
    submit(course, "new", at=ON_TIME, variance=USES_GIVEN, why=BLANK)
    submit(course, "new-wrong", BY_N, at=ON_TIME, why=BLANK)
    assert (
        "  old: 6/10 → 2/10 so far; variance: 4/4 → needs review"
        in teacher("grade", "quiz", "--dry-run").out
    )
    said = teacher("grade", "quiz", status=1).err
    assert "has changed since the version" in said and "released handout of quiz is older" in said
    assert teacher.grades() == {
        "old": "variance",
        "old-late": "variance",
        "wrong-before": 3,
        "new": 6,
        "new-wrong": 3,
    }
    released(course, "quiz")
    assert "released notebook" not in teacher("grade", "quiz").err


def test_an_exercise_that_was_added_is_no_zero_for_those_who_never_saw_it(teacher):
    edit(teacher.course, GRADER, MEAN_GRADER, "# mean")
    course = edit(teacher.course, HANDOUT, MEAN_BLOCK, "To come.")
    released(course, "quiz")
    submit(course, "old", BY_N, at=ON_TIME, why=BLANK)
    edit(course, GRADER, "# mean", MEAN_GRADER)
    course = edit(course, HANDOUT, "To come.", MEAN_BLOCK)
    submit(course, "new", at=ON_TIME, mean="# I skipped it.", why=BLANK)
    teacher("grade", "quiz", status=1)
    assert teacher.grades() == {"old": "mean", "new": 4}


def test_new_wording_and_comments_send_nothing_to_review(teacher, course):
    submit(course, "old", BY_N, at=ON_TIME, why=BLANK)
    edit(course, HANDOUT, "LOST = 1", "import math\n\nLOST = 1  # to the mean")
    edit(course, HANDOUT, "## Variance\n", "## Variance\n\nOf the sample.\n")
    teacher("grade", "quiz", status=0)
    assert teacher.grades() == {"old": 3}


def test_corrected_data_sends_what_was_right_for_the_old_data_to_review(teacher, course):
    by_size = "def mean(v):\n    return v.sum() / 4"
    submit(course, "old", at=ON_TIME, mean=by_size, why=BLANK)
    submit(course, "wrong-before", BY_N, at=ON_TIME, why=BLANK)
    teacher("grade", "quiz", status=0)
    edit(course, "datasets/sample.csv", "2", "3")
    course = edit(course, GRADER, "size=4", "size=5")
    assert "mean: 2/2 → needs review" in teacher("grade", "quiz", "--dry-run").out
    assert "graded with the earlier version" in teacher("release", "quiz").out
    submit(course, "new", at=ON_TIME, mean=by_size, why=BLANK)
    teacher("grade", "quiz", status=1)
    assert teacher.grades() == {"old": "mean", "wrong-before": 3, "new": 4}


def test_a_typed_answer_that_comes_after_new_data_may_be_right_for_the_old(tmp_path, launcher):
    solved = """import pandas as pd
x = pd.read_csv("x.csv").x
---
# exercise: mean
mean = x.mean()
---
# exercise: is_large
is_large = x.max() > 10"""
    course = course_with(tmp_path / "course", solved, {"x.csv": "x\n1\n2\n6\n"})
    typed = Homework(course, launcher).work(mean="mean = x.median()", is_large="is_large = False")
    hand_in(course, "early", "hw", Homework(course, launcher).work())
    grade(course, launcher, "hw")
    edit(course, "assignments/hw/x.csv", "6", "60")
    grade(course, launcher, "hw")
    hand_in(course, "later", "hw", typed)
    _, later = grade(course, launcher, "hw").student_grades
    assert [each.score for each in later.result.exercises] == [0, None]
