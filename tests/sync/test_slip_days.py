"""The mirror and the feedback pages, in a course with slip days and sections."""

import shutil
from datetime import timedelta

from tests.courses import filled_notebook, hand_in
from tests.quiz import BLANK, GRADER, STATEMENT, submit
from tests.simulated import write


def test_an_extension_in_one_assignment_moves_the_copies_of_the_next(teacher):
    write(teacher.root / "assignments/next.md", STATEMENT)
    write(teacher.root / "graders/next.py", GRADER)
    teacher.configure('c.Residuo.due["next"] = "2026-03-22 23:59"', "c.Residuo.slip_days = 3")
    course = teacher.course
    submit(course, "ana", at="2026-03-17 12:00 -06:00", why=BLANK)
    hand_in(course, "ana", "next", filled_notebook(course, "next", answers={"why": BLANK}))
    hand_in(course, "ana", "next", b"2026-03-24 12:00 -06:00", "timestamp.txt")
    teacher("grade", "next")  # the quiz, which has not been graded yet, takes two of the days
    assert teacher.in_nbgrader("next") == {"ana": 5.4}
    assert "one of your slip days" in teacher.page("ana", "next")

    teacher("grade", "quiz")
    assert "go from 1 to 2" in teacher("excuse", "quiz", "ana", "--reason", "Ill.").err
    assert "grade is now 5.4/10" in teacher("excuse", "quiz", "ana", "--undo").err
    teacher("extend", "quiz", "ana", "2026-03-20")
    assert teacher.in_nbgrader("next") == {"ana": 6}
    assert "2 of your slip days" in teacher.page("ana", "next")
    assert teacher.table("next")["ana"]["slip_days"] == teacher.table()["ana"]["slip_days"] == "2"


def test_a_sections_date_never_comes_back_as_an_extension(teacher):
    def set_dates(b):
        sections = {"B": {"due": b}, "C": {"due": "2026-03-14 23:59"}}
        teacher.configure(f"c.Residuo.assignments = {{'quiz': {{'sections': {sections}}}}}")

    set_dates("2026-03-17 23:59")
    teacher.enrol("id,name,Section\nana,Ana,B\neva,Eva,C\n")
    for student in "ana", "eva":
        submit(teacher.course, student, at="2026-03-17 12:00 -06:00", why=BLANK)
    teacher("grade", "quiz")
    with teacher.gradebook() as book:
        shown = {each.student_id: each.extension for each in book.assignment_submissions("quiz")}
    assert shown == {"ana": timedelta(2), "eva": timedelta(-1)}

    shutil.rmtree(teacher.root / "results")  # so that the gradebook is all there is to go by
    teacher("grade", "quiz")
    set_dates("2026-03-16 23:59")
    assert teacher.grades() == teacher.in_nbgrader() == {"ana": 5.4, "eva": 4.2}
    assert teacher.table()["eva"]["section"] == teacher.table("quiz")["eva"]["section"] == "C"
