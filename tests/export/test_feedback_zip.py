from zipfile import ZipFile

import pytest

from residuo.errors import UsageError
from residuo.export.feedback_zip import write_feedback_zip
from tests.term.simulated import hand_in, make_course, moodle, standing, write


def test_pages_are_laid_out_by_this_assignments_participant_numbers(tmp_path):
    course = make_course(tmp_path)
    hand_in(course, {moodle("Ana", 50): "A"}, "hw2")
    hand_in(course, {moodle("Ana", 1): "A", moodle("Eva", 2): "E"})
    for student in ("ana", "leo"):
        write(course.work("feedback", student, "hw1") / "hw1.html", student)
    standings = [
        standing("ana", 5, name="../Ana_2_Simulada"),
        standing("eva", 5),
        standing("leo", 5),
    ]
    lines = write_feedback_zip(course, "hw1", standings, tmp_path / "out.zip")
    with ZipFile(tmp_path / "out.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            "Ana 2 Simulada_1_assignsubmission_file_/hw1.html": b"ana",
            "leo/hw1.html": b"leo",
        }
    assert "no feedback page" in lines[0] and "Moodle will skip" in lines[1]


def test_nothing_is_written_before_there_are_pages(tmp_path):
    with pytest.raises(UsageError, match="residuo grade"):
        write_feedback_zip(make_course(tmp_path), "hw1", [standing("ana", 5)], tmp_path / "out.zip")
    assert not (tmp_path / "out.zip").exists()
