"""What students download: with no self-check, and with each one's own number."""

import json
import random
from zipfile import ZipFile

from residuo.archives import zipped
from residuo.course.cells import as_bytes, cell, wrapped
from residuo.course.per_student import CELL_ID, asking_for_id
from residuo.course.variant_numbers import number_for
from residuo.grading.earlier_handouts import is_release_stale
from residuo.release.download import handout_zip
from residuo.store.facts import Grader
from residuo.store.groups import Work
from residuo.store.people import Person
from residuo.sync.opening import open_term
from tests.quiz import released
from tests.simulated import write


def is_stale(teacher):
    with open_term(teacher.course) as term:
        return is_release_stale(term.course, term.records("quiz"))


def test_a_release_without_feedback_has_no_self_check_and_the_same_grader(teacher):
    _, folder = released(teacher.course, "quiz")
    teacher.configure('c.Residuo.assignments = {"quiz": {"feedback": "none"}}')
    assert is_stale(teacher)

    released(teacher.course, "quiz")
    assert not is_stale(teacher)
    with ZipFile(folder.with_suffix(".zip")) as archive:
        assert archive.namelist() == ["quiz/sample.csv", "quiz/README.txt", "quiz/quiz.ipynb"]
    for file in folder.iterdir():
        assert "check" not in file.read_text()
    with open_term(teacher.course) as term:
        assert len(term.records("quiz").every(Grader)) == 1

    teacher.configure("c.Residuo.assignments = {}")
    assert is_stale(teacher)


def test_a_download_has_the_number_of_its_student_or_group_and_the_data_as_released(teacher):
    asking = asking_for_id("# per-student: seed\nseed = 5\nn = 2", "abc", "en")
    files = {
        "quiz/años.bin": random.Random(1).randbytes(50_000),
        "quiz/quiz.ipynb": as_bytes(wrapped([cell("code", asking, CELL_ID)])),
        "quiz/README.txt": b"After the notebook",
    }
    write(teacher.root / "release/quiz.zip", zipped(files))
    ana = Person(ids=("ana",), group="Team 1")

    def downloaded(group=""):
        work = Work("ana", ana, (ana,), (), group)
        with handout_zip(teacher.course, "quiz", work) as stream, ZipFile(stream) as archive:
            assert archive.namelist() == list(files)
            for name in "quiz/años.bin", "quiz/README.txt":
                assert archive.read(name) == files[name]
            return json.loads(archive.read("quiz/quiz.ipynb"))["cells"][0]["source"]

    assert f"seed = {number_for('abc', 'ana')}\n" in downloaded()
    assert f"seed = {number_for('abc', 'Blue')}\n" in downloaded("Blue")
    teacher.configure('c.Residuo.assignments = {"quiz": {"groups": True}}')
    assert f"seed = {number_for('abc', 'Team 1')}\n" in downloaded()
