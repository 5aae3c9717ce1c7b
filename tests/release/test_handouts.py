"""What students download: with no self-check, and with each one's own number."""

from zipfile import ZipFile

from residuo.grading.earlier_handouts import is_release_stale
from residuo.store.facts import Grader
from residuo.sync.opening import open_term
from tests.quiz import released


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
