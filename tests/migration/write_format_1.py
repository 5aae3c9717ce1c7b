"""Writes format-1.zip: a simulated term, played with the release that wrote format 1.

    mkdir OLD && git archive 7354b14 | tar -x -C OLD
    python tests/migration/write_format_1.py OLD

The zip holds the course, what was given to it, and what that release exported from it.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

from nbgrader.api import Gradebook

OLD = Path(sys.argv[1]).resolve()
TARGET = Path(__file__).resolve().with_name("format-1")
sys.path[:0] = [str(OLD), str(OLD / "src")]

from tests.grading.quiz import BY_N, DUE, quiz_course, work  # noqa: E402
from tests.term.simulated import moodle, worksheet, write, zipped  # noqa: E402

from tests.classic import homework  # noqa: E402

ON_TIME, LATE = "domingo, 15 de marzo de 2026, 23:10", "martes, 17 de marzo de 2026, 09:00"
CLASS = [
    (101, "Ana Simulada", "ana1@example.edu", ON_TIME),
    (102, "Ana Simulada", "ana2@example.edu", LATE),
    (103, "Eva Inventada", "eva@example.edu", LATE),
    (104, "Leo Supuesto", "leo@example.edu", ON_TIME),
    (105, "Sol Imaginaria", "sol@example.edu", ON_TIME),
    (106, "Max Ausente", "max@example.edu"),
    (107, "Noa Ficticia", "noa@example.edu"),
    (108, "Teo Fingido", "teo@example.edu", ON_TIME),
]


def residuo(*arguments):
    command = [sys.executable, "-P", "-m", "residuo", *map(str, arguments)]
    done = subprocess.run(command, cwd=root, env=os.environ | {"PYTHONPATH": str(OLD / "src")})
    assert done.returncode in (0, 1)


def download(name, files):
    return write(home / name, zipped(files))


with tempfile.TemporaryDirectory() as folder:
    home = Path(folder)
    course = quiz_course(root := home / "course", DUE.replace("2027", "2026"))
    people = [f"s{number},{name},{email}" for number, name, email, *_ in CLASS]
    residuo("roster", write(home / "list.csv", "\n".join(["id,name,email", *people])))
    residuo("release", "quiz")
    residuo("extend", "quiz", "s103", "2026-03-17")
    residuo("extend", "quiz", "s106", "2026-03-25")  # never used

    sheet = worksheet(course, *CLASS, maximum="100,00")
    files = {
        moodle("Ana Simulada", 101): work(course, BY_N, why="A first try."),
        moodle("Ana Simulada", 102): work(course, BY_N),
        moodle("Eva Inventada", 103): work(course),
        moodle("Leo Supuesto", 104): work(course, why="What Leo first wrote."),
        moodle("Sol Imaginaria", 105, "tarea.pdf"): b"%PDF",
        moodle("Teo Fingido", 108, "a.ipynb"): work(course),
        moodle("Teo Fingido", 108, "b.ipynb"): work(course, BY_N),
    }
    residuo("grade", "quiz", download("first.zip", files), "--times", sheet)
    residuo("score", "quiz", "s104", "why", "4")
    files[moodle("Ana Simulada", 101)] = work(course)
    files[moodle("Leo Supuesto", 104)] = work(course, why="What Leo wrote afterwards.")
    residuo("grade", "quiz", download("second.zip", files), "--times", sheet)
    (course.work("submitted", "s108", "quiz") / "b.ipynb").unlink()
    write(course.work("submitted", "s107", "quiz") / "by-email.ipynb", work(course))
    residuo("grade", "quiz")
    residuo("score", "quiz", "s101", "why", "4", "--comment", "Well put.")
    residuo("score", "quiz", "s102", "why", "2.5")
    residuo("score", "quiz", "s102", "variance", "3", "--comment", "A fair convention.")
    residuo("score", "quiz", "s107", "why", "1")
    residuo("score", "quiz", "s108", "why", "2")
    with Gradebook(course.db_url, course.course_id) as book:  # as formgrader saves them
        grade = book.find_grade("why", "quiz", "quiz", "s103")
        grade.manual_score, grade.extra_credit, grade.needs_manual_grade = 3, 0.5, False
        book.find_comment("why", "quiz", "quiz", "s103").manual_comment = "Typed in formgrader."
        book.db.commit()

    essay = homework.answer("why", "Because.", 2, "markdown")
    homework.add_assignment(course, [*homework.doubling(), essay])
    answers = {"double": homework.RIGHT, "why": "It adds it to itself."}
    canvas = {
        "inventadaeva_13_901_ps.ipynb": homework.copy(course, answers),
        "supuestoleo_14_902_ps.ipynb": homework.copy(course, answers | {"double": homework.WRONG}),
    }
    residuo("grade", "ps", download("canvas.zip", canvas))
    for student in "s103", "s104":
        write(course.work("submitted", student, "ps") / "timestamp.txt", "2026-04-03 12:00:00 UTC")
        residuo("score", "ps", student, "ps/why", "2")
    with Gradebook(course.db_url, course.course_id) as book:
        book.update_or_create_assignment("ps", duedate="2026-04-01 00:00 UTC")
        book.grant_extension("ps", "s104", days=2)

    columns = "Student,ID,Section,ps (8)\nPoints Possible,,,8\nEva I.,13,A,\nLeo S.,14,A,\n"
    (home / "exported").mkdir()
    residuo("export", "quiz", "-o", "../exported/quiz.csv")
    residuo("export", "ps", "-o", "../exported/ps.csv")
    residuo("export", "-o", "../exported/term.csv")
    residuo("export", "quiz", "-o", "../exported/worksheet.csv", "--into", sheet)
    residuo("export", "quiz", "-o", "../exported/feedback.zip")
    residuo(
        "export", "ps", "-o", "../exported/canvas.csv", "--into", write(home / "c.csv", columns)
    )
    with ZipFile(io.BytesIO((home / "exported/feedback.zip").read_bytes())) as pages:
        write(home / "exported/feedback.json", json.dumps(pages.namelist()))
    (home / "exported/feedback.zip").unlink()
    (home / "c.csv").rename(home / "canvas.csv")
    shutil.rmtree(root / "feedback")  # large, and made again
    shutil.make_archive(str(TARGET), "zip", home)
