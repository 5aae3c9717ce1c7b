"""Commands under a Spanish locale."""

import pytest

from tests.quiz import BY_N, quiz_course, submit
from tests.teacher import Teacher


@pytest.fixture(scope="module")
def teacher(tmp_path_factory, launcher):
    course = quiz_course(tmp_path_factory.mktemp("languages") / "course")
    submit(course, "ana", BY_N)
    made = Teacher(course, launcher)
    made("grade", "quiz")
    return made


def test_tables_remarks_and_errors_are_in_spanish(teacher, monkeypatch):
    monkeypatch.setenv("LC_MESSAGES", "es_MX.UTF-8")
    done = teacher("grade", "quiz")
    assert "Estudiante" in done.out and "Entregas calificadas: 0; sin cambios: 1." in done.err
    assert "no tiene ninguna tarea 'quizz'" in teacher.refused("grade", "quizz")


def test_json_and_exports_are_the_same_under_any_locale(teacher, monkeypatch, tmp_path):
    outputs = []
    for locale in "C", "es_MX.UTF-8":
        monkeypatch.setenv("LC_MESSAGES", locale)
        file = tmp_path / f"{locale}.csv"
        teacher("export", "quiz", "-o", file)
        outputs.append((teacher("grade", "quiz", "--json").out, file.read_bytes()))
    assert outputs[0] == outputs[1] and b"ana" in outputs[0][1]
