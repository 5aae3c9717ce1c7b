"""From Canvas's and Blackboard's downloads to the grades that go back."""

from contextlib import nullcontext

import pytest

from residuo.cli import grading, run
from tests.quiz import BY_N, DUE, quiz_course, work
from tests.simulated import rows_of, write, zipped

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Quiz (8)
    Points Possible,,,,,5.00,50.00
"Simulada, Ana",11,,ana1,A,4.00,{}
"Simulada, Ana",12,,ana2,A,3.00,{}
"Ficticia, Eva",13,,eva,A,,{}
"""


@pytest.fixture
def course(tmp_path, monkeypatch, launcher):
    course = quiz_course(tmp_path / "course", DUE)
    monkeypatch.chdir(course.root)
    monkeypatch.setattr(grading, "launcher_for", lambda course: nullcontext(launcher))
    return course


@pytest.mark.slow
def test_canvas(course, tmp_path, capsys):
    download = {
        "simuladaana_11_901_quiz.ipynb": work(course),
        "simuladaana_12_902_quiz.ipynb": work(course, BY_N),
        "ficticiaeva_LATE_13_903_tarea.ipynb": work(course),
    }
    write(tmp_path / "submissions.zip", zipped(download))
    write(tmp_path / "grades.csv", CANVAS.format("", "", ""))
    assert run(["roster", "../grades.csv"]) == 0
    assert run(["grade", "quiz", "../submissions.zip"]) == 1
    assert "Ficticia, Eva: the work may be late" in capsys.readouterr().err
    write(course.work("submitted", "eva", "quiz") / "timestamp.txt", "2026-03-16 08:00 -06:00")
    for student in "ana1", "ana2", "eva":
        assert run(["score", "quiz", student, "why", "4"]) == 0
    assert run(["export", "quiz", "-o", "../filled.csv", "--into", "../grades.csv"]) == 0
    assert (tmp_path / "filled.csv").read_text() == CANVAS.format("50.00", "35.00", "45.00")


def test_blackboard(course, tmp_path):
    attempts = {
        "ana_attempt_2026-03-14-10-00-00": work(course, BY_N),
        "ana_attempt_2026-03-15-23-58-00": work(course),
        "eva_attempt_2026-03-16-00-01-00": work(course, BY_N),
    }
    download = {f"Quiz 1_{name}_my_quiz.ipynb": content for name, content in attempts.items()}
    download |= {f"Quiz 1_{name}.txt": "Assignment: Quiz 1" for name in attempts}
    write(tmp_path / "gradebook.zip", zipped(download))
    assert run(["grade", "quiz", "../gradebook.zip"]) == 0
    for student in "ana", "eva":
        assert run(["score", "quiz", student, "why", "4"]) == 0
    assert run(["export", "quiz", "-o", "../scores.csv"]) == 0
    titles, *rows = rows_of(tmp_path / "scores.csv")
    assert {row[0]: row[titles.index("score")] for row in rows} == {"ana": "10", "eva": "6.3"}
