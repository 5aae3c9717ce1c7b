"""format-4.zip is a term that the release of format 4 wrote; write_format_4.py tells how."""

import shutil
from pathlib import Path

from residuo.course.folder import Course
from tests.teacher import Teacher
from tests.web.conftest import open_site  # noqa: F401
from tests.web.site import QUIZ


def test_the_term_opens_whole_and_takes_a_rule(tmp_path, launcher, open_site):  # noqa: F811
    shutil.unpack_archive(Path(__file__).with_name("format-4.zip"), tmp_path)
    teacher = Teacher(Course.open(tmp_path / "course"), launcher)
    for name, arguments in ("quiz", ["quiz"]), ("term", []):
        teacher("export", *arguments, "-o", "../now.csv")
        assert (tmp_path / "now.csv").read_bytes() == (tmp_path / f"{name}.csv").read_bytes()
    assert "Say which mean." in teacher.page("s1")
    staff = open_site(teacher).teacher
    assert "Which other mean is there?" in staff.get(f"{QUIZ}/requests")()
    group = staff.get(f"{QUIZ}/review").follow("2 answers")
    assert "as a rule" in group.submit("/answers", accept="")()
