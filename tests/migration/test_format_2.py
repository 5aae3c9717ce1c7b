"""format-2.zip is a term that the release of format 2 wrote; write_format_2.py tells how."""

import shutil
from pathlib import Path

from residuo.course.folder import Course
from residuo.sync.opening import current, open_term
from tests.teacher import Teacher


def test_the_term_opens_whole_and_gains_its_guides(tmp_path, launcher):
    shutil.unpack_archive(Path(__file__).with_name("format-2.zip"), tmp_path)
    teacher = Teacher(Course.open(tmp_path / "course"), launcher)
    teacher("similar", "quiz", status=0)
    for name, arguments in ("quiz", ["quiz"]), ("term", []):
        teacher("export", *arguments, "-o", "../now.csv")
        assert (tmp_path / "now.csv").read_bytes() == (tmp_path / f"{name}.csv").read_bytes()
    assert "Say which mean." in teacher.page("s1")
    with open_term(teacher.course) as term:
        assert "degree of freedom" in current(term, "quiz").guide("why").model
