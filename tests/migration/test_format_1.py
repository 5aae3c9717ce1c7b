"""format-1.zip is a term that the release of format 1 wrote; write_format_1.py tells how."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from residuo.course.folder import Course
from tests.quiz import edit, final, work
from tests.simulated import rows_of, tree, write
from tests.teacher import Teacher

QUIZ = {"s101": 10, "s102": 6, "s103": 9.5, "s104": "why", "s105": "variance mean why"}
QUIZ |= {"s107": 7, "s108": 8, "s106": "not_submitted"}
# Ends the process, with no cleaning up, at the nth commit to a database.
KILLED = """
import itertools, os, sys
from sqlalchemy import Engine, event
from residuo.cli import run
count = itertools.count(1)
event.listen(Engine, "commit", lambda _: next(count) == int(sys.argv[1]) and os._exit(9))
run(["roster"])
"""


def unpacked(folder, launcher):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), folder)
    return Teacher(Course.open(folder / "course"), launcher)


@pytest.fixture
def teacher(tmp_path, launcher):
    return unpacked(tmp_path, launcher)


def assert_exports_as_before(teacher):
    calls = {
        "quiz": ["quiz"],
        "ps": ["ps"],
        "term": [],
        "worksheet": ["quiz", "--into", "../worksheet.csv"],
        "canvas": ["ps", "--into", "../canvas.csv"],
    }
    for name, arguments in calls.items():
        teacher("export", *arguments, "-o", "../now.csv")
        now, before = teacher.home / "now.csv", teacher.home / "exported" / f"{name}.csv"
        if name in ("quiz", "ps"):
            # Format 1 left out the ids of those who had not submitted.
            rows = [["", *row[1:]] if row[2] == "not_submitted" else row for row in rows_of(now)]
            assert sorted(rows) == sorted(rows_of(before))
        else:
            assert now.read_bytes() == before.read_bytes()
    teacher("export", "quiz", "-o", "../now.zip")
    listed = json.loads((teacher.home / "exported/feedback.json").read_text())
    assert ZipFile(teacher.home / "now.zip").namelist() == listed


@pytest.mark.slow
def test_the_exports_are_the_same_before_and_after_and_once_regraded(teacher):
    assert_exports_as_before(teacher)
    for name, count in ("quiz", 7), ("ps", 2):
        assert f"Graded {count};" in teacher("grade", name).err
    (teacher.root / "gradebook.db").unlink()
    assert_exports_as_before(teacher)


def test_the_old_files_stay_as_a_backup(teacher):
    before, gradebook = tree(teacher.root / "results"), (teacher.root / "gradebook.db").read_bytes()
    assert "as a backup" in teacher("roster").err
    assert "as a backup" not in teacher("grade", "quiz").err
    assert (
        tree(teacher.root / "results").items()
        >= (before | {"format-1/gradebook.db": gradebook}).items()
    )


def test_comments_earlier_work_and_unused_extensions_come_along(teacher):
    teacher("grade", "quiz")
    comments = {"s101": "Well put.", "s102": "A fair convention.", "s103": "Typed in formgrader."}
    assert all(comment in teacher.page(student) for student, comment in comments.items())
    assert "why: 4" in teacher("history", "quiz", "s104", "--files", "../leo").out
    assert "What Leo first wrote." in (teacher.home / "leo/1/quiz.ipynb").read_text()
    write(teacher.course.work("submitted", "s106", "quiz") / "timestamp.txt", "2026-03-24 10:00")
    write(teacher.course.work("submitted", "s106", "quiz") / "t.ipynb", final(teacher.course))
    teacher("grade", "quiz")
    assert teacher.grades() == QUIZ | {"s106": 6}


def test_the_old_downloads_are_known_and_undo_no_correction(teacher):
    for name in "second.zip", "first.zip":
        teacher("grade", "quiz", teacher.home / name, "--times", "../worksheet.csv")
        assert teacher.grades() == QUIZ


@pytest.mark.parametrize("result_lost", [False, True])
def test_an_essay_that_changed_before_the_upgrade_goes_back_for_review(teacher, result_lost):
    changed = work(teacher.course, why="Changed since.")
    write(teacher.course.work("submitted", "s101", "quiz") / "quiz.ipynb", changed)
    for student in ("s101", "s102") * result_lost:
        (teacher.root / f"results/quiz/{student}.jsonl").unlink()
    teacher.refused("export", "quiz", "-o", "../now.csv")
    teacher("grade", "quiz")
    assert teacher.grades() == QUIZ | {"s101": "why"}


def test_points_that_changed_before_the_upgrade_stop_the_export(teacher):
    edit(teacher.course, "graders/quiz.py", "mean, points=2", "mean, points=3")
    assert "residuo grade quiz" in teacher.refused("export", "quiz", "-o", "../now.csv")


def test_a_gradebook_that_a_question_mark_put_outside_the_course_is_found(teacher, launcher):
    (teacher.root / "gradebook.db").rename(teacher.home / "why")
    moved = Teacher(Course.open(teacher.root.rename(teacher.home / "why? 2026")), launcher)
    assert moved.grades() == QUIZ


def test_a_damaged_file_is_named_and_nothing_is_migrated(teacher):
    write(teacher.root / "results/lms/extensions.json", "{")
    assert "extensions.json is damaged" in teacher.refused("roster")
    assert not (teacher.root / "results/store/term.db").exists()


@pytest.mark.slow
def test_a_kill_at_any_commit_loses_nothing(tmp_path, launcher):
    for commit in range(1, 60):
        teacher = unpacked(tmp_path / str(commit), launcher)
        done = subprocess.run([sys.executable, "-P", "-c", KILLED, str(commit)], cwd=teacher.root)
        assert_exports_as_before(teacher)
        if done.returncode != 9:
            break
    assert (done.returncode, commit > 8) == (0, True)
