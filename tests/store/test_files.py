"""Files that are damaged or missing in the store."""

import shutil
from zipfile import ZipFile

import pytest

from residuo.course.folder import CONFIG
from residuo.lifecycle.backup import back_up
from residuo.store.database import database_file
from residuo.submissions.files import read_submission
from residuo.sync.opening import current, open_term
from tests.quiz import BLANK, BY_N, edit, submit
from tests.simulated import make_course, write


def stored_files(course):
    return list(database_file(course).with_name("files").glob("*/*"))


@pytest.fixture
def course(tmp_path):
    """Ana's notebook, which says A, has been taken in."""
    course = make_course(tmp_path / "course")
    write(course.work("submitted", "ana", "hw1") / "hw1.ipynb", "A")
    with open_term(course) as term:
        current(term, "hw1")
    return course


@pytest.mark.parametrize("harm", [lambda file: file.write_text("B"), lambda file: file.unlink()])
@pytest.mark.parametrize("copy", ["submitted/ana/hw1", "results/replaced/hw1/ana-1", "elsewhere"])
def test_a_file_is_mended_from_a_good_copy_or_else_named(course, harm, copy):
    with open_term(course) as term:
        attempt = current(term, "hw1").counting("ana")
        shutil.rmtree(course.stage("submitted"))
        write(course.root / "results/replaced/hw1/ana-0/hw1.ipynb", "another version")
        write(course.root / copy / "hw1.ipynb", "A")
        harm(*stored_files(course))
        found = read_submission(term, attempt, course)
        if copy == "elsewhere":
            assert (found.code, found.details) == ("damaged", {"file": "hw1.ipynb"})
            term.store.keep(b"A")
            found = read_submission(term, attempt, course)
    assert found == {"notebook": b"A"}


def test_a_regrade_keeps_the_grade_of_a_lost_file_until_it_is_mended(teacher):
    submit(teacher.course, "ana", BY_N, at="2026-03-01 10:00", why=BLANK)
    teacher("grade", "quiz")
    folder = teacher.course.stage("submitted")
    folder.rename(teacher.home / "away")
    notebook = (teacher.home / "away" / "ana" / "quiz" / "quiz.ipynb").read_bytes()
    [stored] = [file for file in stored_files(teacher.course) if file.read_bytes() == notebook]
    stored.write_text("{}")
    edit(teacher.course, "graders/quiz.py", "credit=0.25", "credit=0.5")
    assert "ana: The stored copy of quiz.ipynb" in teacher("grade", "quiz", status=1).err
    assert teacher.grades() == {"ana": 3}
    shutil.rmtree(folder, ignore_errors=True)
    (teacher.home / "away").rename(folder)
    teacher("grade", "quiz", status=0)
    assert teacher.grades() == {"ana": 4}


def test_a_backup_mends_what_it_can_and_names_the_rest(course, tmp_path):
    [stored] = stored_files(course)
    stored.write_text("B")
    assert back_up(course, course.root / CONFIG, tmp_path / "mended.zip") == []
    assert ZipFile(tmp_path / "mended.zip").read(stored.relative_to(course.root).as_posix()) == b"A"
    stored.unlink()
    shutil.rmtree(course.stage("submitted"))
    [line] = back_up(course, course.root / CONFIG, tmp_path / "damaged.zip")
    assert "hw1.ipynb, which ana submitted for hw1" in line


def test_a_backup_leaves_out_only_the_generated_folders_at_the_top(course, tmp_path):
    kept = {"datasets/reports/a.csv", "assignments/feedback/a.md", "results/store/term.db.old"}
    left_out = {"reports/hw1.html", ".residuo/keys/a", "venv/pyvenv.cfg", "graders/__pycache__/a"}
    for name in kept | left_out:
        write(course.root / name, "")
    back_up(course, course.root / CONFIG, tmp_path / "copy.zip")
    assert (kept | left_out).intersection(ZipFile(tmp_path / "copy.zip").namelist()) == kept
