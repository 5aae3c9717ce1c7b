"""Deadlines, extensions and overrides, with no notebook run."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from residuo.course.folder import Course
from residuo.errors import UsageError
from residuo.marking import decisions
from residuo.store.database import database_file
from residuo.store.facts import DueDate, Source
from residuo.store.schedule import FIRST_ZONE
from residuo.submissions.on_site import is_extended, window
from residuo.sync.opening import current, open_term
from tests.quiz import DUE, edit, quiz_course
from tests.simulated import write

MEXICO, MADRID = "America/Mexico_City", "Europe/Madrid"
CLOSES = 'c.Residuo.assignments = {"quiz": {"closes": "2026-03-15 23:59"}}\n'


def course_with(tmp_path, settings):
    write(tmp_path / "roster.csv", "id\nana\n")
    return quiz_course(tmp_path, settings)


def extend(course, until):
    with open_term(course) as term:
        decisions.extend(term, current(term, "quiz"), "ana", until)


def window_at(course, now=datetime(2026, 1, 1, tzinfo=UTC)):
    with open_term(Course.open(course.root)) as term:
        records = current(term, "quiz")
        [grade] = term.student_grades(records)
        state = window(term, records, grade, now)
        return state, is_extended(records, state.policy, grade, now)


def clock_of_due(course):
    state, _ = window_at(course)
    return f"{state.student_grade.due.astimezone(state.policy.zone):%d %H:%M:%S}"


@pytest.mark.parametrize(
    ("typed", "last_second"),
    [
        ("2026-03-20 18:00", "20 18:00:59"),
        ("2026-03-20 6 pm", "20 18:00:59"),
        ("2026-03-20 18:00-06:00", "20 18:00:59"),
        ("2026-03-20 18:00:00", "20 18:00:00"),
        ("2026-03-20 18:00:30", "20 18:00:30"),
        ("2026-03-20", "20 23:59:59"),
    ],
)
def test_a_minute_counts_whole_and_a_second_is_that_second(tmp_path, typed, last_second):
    due = course_with(tmp_path / "due", f'c.Residuo.due = {{"quiz": "{typed}"}}')
    extended = course_with(tmp_path / "extended", DUE)
    extend(extended, typed)
    assert clock_of_due(due) == clock_of_due(extended) == last_second


@pytest.mark.parametrize("source", [Source.WORKSHEET, Source.NBGRADER])
def test_an_extension_from_elsewhere_counts_its_whole_minute(tmp_path, source):
    course = course_with(tmp_path, DUE)
    with open_term(course) as term:
        until = datetime(2026, 3, 20, 18)
        current(term, "quiz").add(DueDate(person="ana", source=source, until=until))
    assert clock_of_due(course) == "20 18:00:59"


@pytest.mark.parametrize(
    ("typed", "in_madrid"),
    [("2026-03-20 10:00", "20 10:00:59"), ("2026-03-20 10:00 -06:00", "20 17:00:59")],
)
def test_a_corrected_time_zone_keeps_the_clock_time_that_was_typed(tmp_path, typed, in_madrid):
    course = course_with(tmp_path, DUE)
    extend(course, typed)
    edit(course, "nbgrader_config.py", MEXICO, MADRID)
    assert clock_of_due(course) == in_madrid


@pytest.mark.parametrize(
    ("source", "stored", "in_madrid"),
    [
        (Source.TEACHER, "2026-03-20T10:00:00-06:00", "20 10:00:59"),
        (Source.TEACHER, "2026-03-20T16:00:00Z", "20 17:00:59"),
        (Source.NBGRADER, "2026-03-20T16:00:00Z", "20 10:00:59"),
    ],
)
def test_an_extension_from_format_3_follows_the_zone_too(tmp_path, source, stored, in_madrid):
    course = course_with(tmp_path, DUE)
    with open_term(course) as term:
        until = datetime.fromisoformat(stored)
        current(term, "quiz").add(DueDate(person="ana", source=source, until=until))
    with closing(sqlite3.connect(database_file(course))) as database, database:
        database.execute("delete from memos where key = ?", [FIRST_ZONE])
    assert clock_of_due(course) == "20 10:00:59"
    edit(course, "nbgrader_config.py", MEXICO, MADRID)
    assert clock_of_due(course) == in_madrid


def test_an_extension_moves_the_closing_date_where_nothing_is_due(tmp_path):
    course = course_with(tmp_path, CLOSES)
    assert window_at(course)[0].closes == datetime.fromisoformat("2026-03-15 23:59:59-06:00")
    with pytest.raises(UsageError, match="before the closing date"):
        extend(course, "2026-03-14")
    extend(course, "2026-03-20 18:00")
    end = datetime.fromisoformat("2026-03-20 18:00:59-06:00")
    state, is_running = window_at(course, end + timedelta(seconds=0.9))
    assert (state.closes, state.days_late, is_running) == (end, 0, True)
    assert not window_at(course, end + timedelta(seconds=1))[1]
