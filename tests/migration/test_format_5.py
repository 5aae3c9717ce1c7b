"""format-5.zip is a term that the release of format 5 wrote; write_format_5.py tells how."""

import shutil
from pathlib import Path

from residuo.course.folder import Course
from tests.teacher import Teacher


def test_the_term_opens_whole_and_takes_an_accommodation(tmp_path, launcher):
    shutil.unpack_archive(Path(__file__).with_name("format-5.zip"), tmp_path)
    teacher = Teacher(Course.open(tmp_path / "course"), launcher)
    for name, arguments in ("quiz", ["quiz"]), ("term", []):
        teacher("export", *arguments, "-o", "../now.csv")
        assert (tmp_path / "now.csv").read_bytes() == (tmp_path / f"{name}.csv").read_bytes()
    assert "Tidy code." in teacher.page("s1") and "Use n - 1." in teacher.page("s2")
    assert teacher.grades()["s2"] == teacher.in_nbgrader()["s2"] == 4.5
    teacher("accommodate", "s2", "--days", "2")
    assert teacher.grades()["s2"] == 5
