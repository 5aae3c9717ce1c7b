"""A term of simulated students, played through the command as an instructor types it."""

from zipfile import ZipFile

import pytest

from tests.courses import by_student, hand_in, residuo
from tests.quiz import BY_N, DUE, edit, quiz_course, submit, work
from tests.simulated import moodle, rows_of, worksheet, write, zipped

ON_TIME, TWO_DAYS_LATE = (
    "domingo, 15 de marzo de 2026, 23:10",
    "martes, 17 de marzo de 2026, 09:00",
)
CLASS = [
    (101, "Ana Simulada", "ana@example.edu", ON_TIME),
    (102, "Íñigo Ficticio", "inigo@example.edu", ON_TIME),
    (103, "Eva Inventada", "eva@example.edu", TWO_DAYS_LATE),
    (104, "Leo Supuesto", "leo@example.edu", TWO_DAYS_LATE),
    (105, "Sol Imaginaria", "sol@example.edu", ON_TIME),
    (106, "Max Ausente", "max@example.edu"),
]


@pytest.mark.slow
def test_a_term_from_the_release_to_moodles_worksheet(tmp_path):
    course = quiz_course(tmp_path / "course", DUE)

    def run(*arguments, status=0):
        done = residuo(course.root, *arguments)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def scores(done):
        return [item["score"] for item in by_student(done).values()]

    run("release")
    with ZipFile(course.stage("release") / "quiz.zip") as posted:
        blank = posted.read("quiz/quiz.ipynb")
    sheet = worksheet(course, *CLASS, maximum="100,00")
    assert "6 students" in run("roster", sheet).stdout
    download = {
        moodle("Ana Simulada", 101): work(course),
        moodle("Íñigo Ficticio", 102, "quiz (1).ipynb"): work(course, BY_N),
        moodle("Eva Inventada", 103): work(course, why="One is lost."),
        moodle("Leo Supuesto", 104): work(course, BY_N, why="No idea."),
        moodle("Sol Imaginaria", 105): blank,
    }
    source = write(tmp_path / "Modelos-Tarea 1-77.zip", zipped(download))
    graded = run("grade", "quiz", source, "--times", sheet, "--json")
    assert "Nothing came from: Max Ausente." in graded.stderr
    # In the order of their ids: Ana, Eva, Íñigo, Leo, Sol.
    assert scores(graded) == [6, 4.8, 3, 2.4, 0]

    filled = tmp_path / "filled.csv"
    run("export", "quiz", "-o", filled, "--into", sheet, status=1)
    assert [row[4] for row in rows_of(filled)[1:]] == ["", "", "", "", "0,00", ""]

    run("extend", "quiz", "Eva Inventada", "2026-03-17")
    run("score", "quiz", "ana@example.edu", "why", "4", "--comment", "Muy bien.")
    run("score", "quiz", "Inigo Ficticio", "why", "2,5")
    run("score", "quiz", "eva-inventada", "why", "3")
    run("score", "quiz", "Leo Supuesto", "why", "1")

    edit(course, "graders/quiz.py", "credit=0.25", "credit=0.5")
    regraded = run("grade", "quiz", "--json")
    changed = [line.partition(":")[0] for line in regraded.stderr.splitlines() if "→" in line]
    assert changed == ["inigo-ficticio", "leo-supuesto"]
    assert scores(regraded) == [10, 9, 6.5, 4, 0]

    exported = run("export", "quiz", "-o", filled, "--into", sheet, status=1)
    assert "Max Ausente (row 7): left empty" in exported.stderr
    expected = rows_of(sheet)
    grades = ["100,00", "65,00", "90,00", "40,00", "0,00", ""]
    for row, grade in zip(expected[1:], grades, strict=True):
        row[4] = grade
    assert rows_of(filled) == expected

    run("export", "quiz", "-o", tmp_path / "feedback.zip")
    with ZipFile(tmp_path / "feedback.zip") as pages:
        assert len(pages.namelist()) == 5
        assert b"Muy bien." in pages.read("Ana Simulada_101_assignsubmission_file_/quiz.html")
    run("export", "-o", tmp_path / "term.csv")
    assert [row[3] for row in rows_of(tmp_path / "term.csv")[1:]] == [
        "10",
        "9",
        "6.5",
        "4",
        "",
        "0",
    ]
    run("report", "quiz")
    report = (course.root / "reports" / "quiz.html").read_text(encoding="utf-8")
    assert "divided-by-n" in report and "Max Ausente" in report


def test_grade_with_no_assignment_grades_all_that_have_work_past_a_broken_one(teacher):
    for name in "broken", "idle":
        write(teacher.root / "assignments" / f"{name}.md", '```python exercise="lost"\n```')
    hand_in(teacher.course, "ana", "broken", b"{}")
    submit(teacher.course, "ana", at="2026-03-15 20:00 -06:00")
    done = teacher("grade", "--json", status=1)
    assert (done.items["ana"]["assignment"], done.items["ana"]["score"]) == ("quiz", 6)
    assert "quiz: Graded 1" in done.err and "broken: " in done.err and "idle" not in done.err
