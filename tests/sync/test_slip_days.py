"""The mirror and the feedback pages, in a course with slip days and sections."""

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
    teacher("extend", "quiz", "ana", "2026-03-20")
    assert teacher.in_nbgrader("next") == {"ana": 6}
    assert "2 of your slip days" in teacher.page("ana", "next")
    assert teacher.table("next")["ana"]["slip_days"] == teacher.table()["ana"]["slip_days"] == "2"
