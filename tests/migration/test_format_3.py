"""format-3.zip is a term that the release of format 3 wrote; write_format_3.py tells how."""

import shutil
from pathlib import Path

import pytest

from residuo.course.folder import Course
from tests.quiz import edit, final
from tests.teacher import Teacher
from tests.web.conftest import open_site  # noqa: F401
from tests.web.site import QUIZ, Visitor


@pytest.fixture
def teacher(tmp_path, launcher):
    shutil.unpack_archive(Path(__file__).with_name("format-3.zip"), tmp_path)
    return Teacher(Course.open(tmp_path / "course"), launcher)


def test_the_term_opens_whole(teacher):
    for name, arguments in ("quiz", ["quiz"]), ("term", []):
        teacher("export", *arguments, "-o", "../now.csv")
        assert (teacher.home / "now.csv").read_bytes() == (
            teacher.home / f"{name}.csv"
        ).read_bytes()
    assert "Say which mean." in teacher.page("s1")


def test_a_folder_that_had_been_moved_away_counts_again_when_it_is_back(teacher):
    assert teacher.grades()["s6"] == "not_submitted"
    (teacher.home / "moved-away").rename(teacher.course.work("submitted", "s6", "quiz"))
    assert teacher.grades()["s6"] == 6


@pytest.mark.parametrize("is_edited", [False, True])
def test_the_site_grades_only_with_files_that_are_as_they_were(teacher, open_site, is_edited):  # noqa: F811
    notebook = final(teacher.course, mean="def mean(v):\n    return v.mean()")
    if is_edited:
        edit(teacher.course, "graders/quiz.py", "credit=0.25", "credit=0.5")
    open_site(teacher)  # its upkeep, which these tests run only when it stops, takes the snapshot
    site = open_site(teacher)
    student = Visitor(site, (teacher.home / "link.txt").read_text())
    assert "6 / 10" in student.get("/")()
    result = student.hand_in(notebook)
    assert (result is None) == is_edited
    assert ("no copy of that version was kept" in site.teacher.get(QUIZ)()) == is_edited
