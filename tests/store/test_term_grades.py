from datetime import UTC, datetime, timedelta

import pytest

from residuo.course.folder import Settings
from residuo.judge.results import Result, State, Status, Verdict
from residuo.store.policy import Dates, Policy
from residuo.store.schedule import Schedule
from residuo.store.student_grades import StudentGrade
from residuo.store.term_grades import has_time_left, term_grade

NOW, HOUR = datetime(2027, 3, 1, tzinfo=UTC), timedelta(hours=1)


def graded(points, maximum, bonus=0):
    """With None for work that was not submitted."""
    exercises = tuple(
        Verdict(id=id, title=id, status=Status.PASSED, score=0, max_score=most, bonus=id == "bonus")
        for id, most in [("required", maximum), ("bonus", bonus)]
    )
    result = Result(assignment="", title="", state=State.GRADED, exercises=exercises)
    return StudentGrade("ana", "Ana", result, (), total=points)


def grades(student_grades, not_due=(), weights=None, **settings):
    assignments = {name: {"weight": weight} for name, weight in (weights or {}).items()}
    found = term_grade(student_grades, Settings(assignments=assignments, **settings), not_due)
    return found.grade, found.so_far


def test_a_weight_of_0_leaves_the_others_to_their_points_and_a_missing_one_gives_no_grade():
    own = {"a": graded(5, 10), "b": graded(30, 30), "c": graded(0, 10)}
    assert grades(own) == (70, 70)
    assert grades(own, weights={"c": 0}) == (87.5, 87.5)
    assert grades(own, weights={"a": 1, "c": 0}) == (None, None)


def test_work_that_is_not_due_is_neither_a_zero_nor_the_one_dropped():
    own = {"a": graded(5, 10), "b": graded(9, 10), "c": graded(None, 10)}
    assert grades(own, drop_lowest=1) == (70, 70)
    assert grades(own, not_due=["c"], drop_lowest=1) == (None, 90)
    assert grades(own, not_due=["c"], weights={"c": 0}) == (70, 70)


def test_bonus_points_only_add():
    assert grades({"a": graded(12, 10, bonus=2)}, scale=10) == (12, 12)
    for points, grade in (2, 100), (None, 80):
        own = {"a": graded(8, 10), "b": graded(points, 0, bonus=2)}
        assert grades(own, drop_lowest=1) == (grade, grade)


@pytest.mark.parametrize(
    ("schedule", "has_time"),
    [
        (Schedule(Dates()), False),
        (Schedule(Dates(opens=NOW + HOUR)), True),
        (Schedule(Dates(closes=NOW + HOUR)), True),
        (Schedule(Dates(due=NOW - HOUR / 4)), True),
        (Schedule(Dates(due=NOW - HOUR, closes=NOW + HOUR)), False),
        (Schedule(Dates(due=NOW - HOUR), 3 * HOUR, started=NOW - 2 * HOUR), True),
        (Schedule(Dates(closes=NOW + HOUR), HOUR, started=NOW - 2 * HOUR), False),
    ],
)
def test_work_is_due_by_the_students_own_dates(schedule, has_time):
    assert has_time_left(schedule, Policy(grace=HOUR / 2), NOW) is has_time
