"""Writes the files beside it, as LibreOffice saves them: python -m tests.libreoffice.write_files

It needs `soffice`. The files that are here came from LibreOffice 7.4.
"""

import io
import subprocess
import tempfile
from pathlib import Path

from openpyxl import Workbook, load_workbook

from residuo.course.confinement import launcher_for
from residuo.marking.answers import answer_of
from residuo.marking.workbooks.writing import write_sheet
from residuo.sync.opening import current, open_term
from tests.courses import grade, hand_in
from tests.pages.simulated import png
from tests.quiz import ON_TIME, quiz_course, submit, work
from tests.web.conftest import with_rubric

SAVED = Path(__file__).parent
ESSAYS = {
    "flo": "=1+1 \ufffe\uffff\x07 HALF _x0041_ x² ñ\n- two",
    "gil": "Long " + "_x0041_ 😀 " * 3000,
}
SCORES = [
    ["Simulated scores"],
    [],
    ["Alumno", "Ejercicio", "Puntos", "Comentario"],
    ["Íñigo Simulado", "why", "=1+1.5", "Sí:\n- dos"],
    [1234, "why", 3],
]
SPANISH_CSV = "csv:Text - txt - csv (StarCalc):59,34,1"  # semicolons, in Windows-1252


def submit_essays(course):
    for id, essay in ESSAYS.items():
        content = work(course, why=essay).replace(b"HALF", rb"\ud83d")  # a lone surrogate
        hand_in(course, id, "quiz", content)
        hand_in(course, id, "quiz", ON_TIME.encode(), "timestamp.txt")


def filled_workbook(folder):
    """Each of `ESSAYS` gets a rubric item, a score by formula and a comment."""
    course = with_rubric(quiz_course(folder / "course"))
    submit_essays(course)
    submit(course, "hal", why=f"Skipped ![](data:image/png;base64,{png()})")
    with launcher_for(course, own_code=True) as launcher:
        grade(course, launcher)
    with open_term(course) as term:
        records = current(term, "quiz")
        answers = (answer_of(records, each, "why") for each in term.student_grades(records))
        by_token = {answer.token: answer for answer in answers}
        book = load_workbook(io.BytesIO(write_sheet(records, lambda _: by_token, ["why"])))
    for _, answer, *_, items, score, comment, _ in list(book.active.rows)[1:]:
        if not answer.value.startswith("Skipped"):
            items.value, score.value, comment.value = "1", "=1+1.5", "Sí:\n- dos"
    return book


def save_in_libreoffice(book, file, formats):
    book.save(file)
    profile = f"-env:UserInstallation={file.with_name('profile').as_uri()}"
    for each in formats:
        command = ["soffice", profile, "--headless", "--convert-to", each, "--outdir", SAVED, file]
        subprocess.run(command, check=True)


def main(folder):
    save_in_libreoffice(filled_workbook(folder), folder / "answers.xlsx", ["xlsx", SPANISH_CSV])
    scores = Workbook()
    for row in SCORES:
        scores.active.append(row)
    save_in_libreoffice(scores, folder / "scores.xlsx", ["xlsx", "ods", "xls", SPANISH_CSV])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
