"""What people do in nbgrader's own tools, between our commands."""

import shutil

import pytest

from tests.classic import homework
from tests.quiz import ON_TIME, edit, submit
from tests.teacher import Teacher


@pytest.fixture
def course(teacher):
    submit(teacher.course, "ana", at="2026-03-17 12:00 -06:00")
    teacher("grade", "quiz")
    return teacher.course


def comment(teacher, text):
    with teacher.gradebook() as book:
        book.find_comment("why", "quiz", "quiz", "ana").manual_comment = text
        book.db.commit()


def test_a_typed_score_is_taken_in_once_and_can_be_changed_from_either_side(teacher, course):
    teacher.type_in_formgrader("ana", "why", 4)
    comment(teacher, "Typed there.")
    assert teacher.grades() == teacher.grades() == {"ana": 8}
    assert teacher("history", "quiz", "ana").out.count("why:") == 1
    teacher("score", "quiz", "ana", "why", "1.5")
    assert teacher.grades() == teacher.in_nbgrader() == {"ana": 6}
    teacher.type_in_formgrader("ana", "why", None)
    assert teacher.grades() == {"ana": "why"} and "Typed there." in teacher.page("ana")


def test_a_score_typed_for_the_earlier_answer_is_not_the_new_ones(teacher, course):
    submit(course, "ana", why="Something else.")
    teacher("extend", "quiz", "ana", "2026-03-20")
    teacher.type_in_formgrader("ana", "why", 4)
    teacher("grade", "quiz")
    assert teacher.grades() == {"ana": "why"}
    comment(teacher, "A comment agrees to nothing.")
    assert teacher.grades() == {"ana": "why"}
    teacher.type_in_formgrader("ana", "why", 4)
    assert teacher.grades() == {"ana": 10}


def test_an_older_copy_of_the_gradebook_undoes_nothing(teacher, course):
    teacher("score", "quiz", "ana", "why", "1")
    shutil.copy(course.root / "gradebook.db", teacher.home / "copy.db")
    teacher("score", "quiz", "ana", "why", "4")
    shutil.copy(teacher.home / "copy.db", course.root / "gradebook.db")
    assert teacher.grades() == teacher.in_nbgrader() == {"ana": 8}


def test_a_due_date_and_an_extension_entered_through_nbgrader_count(teacher, course):
    teacher("score", "quiz", "ana", "why", "4")
    edit(course, "nbgrader_config.py", "c.Residuo.due", "# c.Residuo.due")
    assert teacher.grades() == {"ana": 10}
    with teacher.gradebook() as book:
        book.update_or_create_assignment("quiz", duedate="2026-03-14 20:00 UTC")
        book.grant_extension("quiz", "ana", days=2)
    assert teacher.grades() == {"ana": 9}
    (course.root / "gradebook.db").unlink()
    assert teacher.grades() == teacher.in_nbgrader() == {"ana": 9}


def test_the_settings_due_date_wins_and_says_so(teacher, course):
    with teacher.gradebook() as book:
        book.update_or_create_assignment("quiz", duedate="2026-04-01 00:00 UTC")
    assert "gives way" in teacher("score", "quiz", "ana", "why", "4").err
    assert teacher.grades() == {"ana": 8}


def test_nbgraders_copy_of_a_timestamp_without_its_offset_is_no_fact(teacher, course):
    submit(course, "ana", at=ON_TIME)
    teacher("score", "quiz", "ana", "why", "4")
    with teacher.gradebook() as book:
        book.update_or_create_submission("quiz", "ana", timestamp="2026-03-20 20:00")
    assert teacher.grades() == {"ana": 10}


@pytest.mark.slow
def test_scores_given_before_residuo_came_stand_unless_the_answer_changed(tmp_path, launcher):
    cells = [*homework.doubling(), homework.answer("why", "Because.", 2, "markdown")]
    teacher = Teacher(homework.make_course(tmp_path / "course", cells), launcher)
    homework.nbgrader(teacher.root, "generate_assignment", "ps")
    for student in "ana", "eva":
        homework.submit(teacher.course, student, {"double": homework.RIGHT, "why": "A <b>sum</b>."})
    homework.nbgrader(teacher.root, "autograde", "ps")
    for student in "ana", "eva":
        teacher.type_in_formgrader(student, "why", 1.5, assignment="ps")
    homework.submit(teacher.course, "eva", {"double": homework.RIGHT, "why": "No idea."})
    teacher("grade", "ps")
    assert teacher.grades(assignment="ps") == {"ana": 3.5, "eva": "ps/why"}
