"""`nbgrader export` gives Residuo's grades, with no change to the course's settings."""

import csv
import json

import pytest

from tests.classic.homework import NAME, RIGHT, doubling, grade, make_course, nbgrader, submit
from tests.courses import hand_in
from tests.quiz import DUE, quiz_course, released, work
from tests.quiz import submit as submit_quiz
from tests.simulated import write
from tests.teacher import Teacher

ON_TIME, A_DAY_LATE = "2026-03-16 05:00:00 UTC", "2026-03-16 18:00:00 UTC"


def exported(course, *options):
    log = nbgrader(course.root, "export", *options).stderr
    with (course.root / "grades.csv").open(encoding="utf-8") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}, log


@pytest.mark.slow
def test_a_score_is_empty_unless_it_is_final(tmp_path, launcher):
    course = quiz_course(tmp_path / "course", DUE)
    teacher = Teacher(course, launcher)
    released(course, "quiz")
    teacher.enrol("id,name\nsol,Sol Oral\nivo,Ivo Enfermo\n")
    for student in "final", "unmarked", "excused":
        submit_quiz(course, student, at=ON_TIME)
    submit_quiz(course, "late", at=A_DAY_LATE)
    submit_quiz(course, "undated")
    hand_in(course, "damaged", "quiz", work(course)[:200])
    teacher("grade", "quiz")
    for student in "final", "excused", "undated":
        teacher("score", "quiz", student, "why", "3")
    for student in "excused", "ivo":
        teacher("excuse", "quiz", student, "--reason", "In hospital.")
    teacher("total", "quiz", "sol", "7", "--reason", "Oral exam.")
    teacher.type_in_formgrader("late", "why", 4)  # the gradebook's penalty is now too small

    rows, log = exported(course)
    assert {student: (row["raw_score"], row["score"]) for student, row in rows.items()} == {
        "final": ("9.0", "9.0"),
        "late": ("10.0", "9.0"),
        "sol": ("7.0", "7.0"),
        "unmarked": ("6.0", ""),
        "undated": ("9.0", ""),
        "damaged": ("", ""),
        "excused": ("", ""),
        "ivo": ("", ""),
    }
    assert all(student in log for student in ("unmarked", "undated", "damaged"))


@pytest.mark.slow
def test_what_nbgrader_has_graded_since_is_exported_as_it_scored_it(tmp_path, launcher):
    course = make_course(tmp_path / "course", doubling())
    nbgrader(course.root, "generate_assignment", NAME)
    needs_a_process = f"import subprocess\nsubprocess.run('true')\n{RIGHT}"
    for student in "ana", "eva", "leo":
        submit(course, student, {"double": needs_a_process})
    grade(course, launcher)
    nbgrader(course.root, "autograde", NAME, "--student", "ana", "--force")
    rows, _ = exported(course, "--student", "ana", "--student", "eva", "--assignment", NAME)
    assert {student: row["score"] for student, row in rows.items()} == {"ana": "2.0", "eva": ""}


def test_the_teachers_own_exporter_and_settings_stay(tmp_path, launcher):
    course = make_course(tmp_path / "course", doubling())
    teacher, file = Teacher(course, launcher), course.root / "nbgrader_config.json"
    write(file, '{"Exchange": {"root": "shared"}}')
    submit(course, "ana", {"double": RIGHT})
    teacher("grade", NAME)
    assert json.loads(file.read_text())["ExportApp"]["plugin_class"].startswith("residuo.")
    teacher.configure("c.ExportApp.plugin_class = 'mine.Exporter'")
    teacher("grade", NAME)
    settings = json.loads(file.read_text())
    assert (settings["ExportApp"], settings["Exchange"]) == ({}, {"root": "shared"})
