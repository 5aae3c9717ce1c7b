"""Courses, downloads and worksheets of simulated students."""

import csv
import zipfile
from io import BytesIO

from residuo.course.folder import Course
from residuo.intake.download import take_in
from residuo.results import Mark, Result, Standing, State, Status, Verdict

ENGLISH = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
SPANISH = (
    "Identificador,Nombre completo,Dirección de correo,Estado,Calificación,Calificación máxima,"
    "La calificación puede ser cambiada,Última modificación (entrega),"
    "Última modificación (calificación),Comentarios de retroalimentación"
)


def make_course(tmp_path, **settings):
    root = tmp_path / "course"
    (root / "assignments").mkdir(parents=True, exist_ok=True)
    for assignment in ("hw1", "hw2"):
        (root / "assignments" / f"{assignment}.md").touch()
    settings = {"timezone": "America/Mexico_City", **settings}
    lines = [f"c.Residuo.{name} = {value!r}" for name, value in settings.items()]
    (root / "nbgrader_config.py").write_text("\n".join(["c = get_config()", *lines]))
    return Course.open(root)


def zipped(files, date=(2027, 3, 20, 12, 0, 0)):
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name, date), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def hand_in(course, files, assignment="hw1", notebooks=(), **options):
    source = write(course.root.parent / "download.zip", zipped(files, **options))
    return take_in(course, assignment, source, notebooks)


def moodle(name, number, file="tarea.ipynb"):
    return f"{name}_{number}_assignsubmission_file/{file}"


def worksheet(course, *students, header=SPANISH, maximum="10,00"):
    """Each student is a participant number, a name, an address and perhaps a time."""
    word = "Participante " if header == SPANISH else "Participant "
    rows = [
        f'{word}{number},"{name}",{email},Enviado,,"{maximum}",Sí,"{time[0] if time else "-"}",-,'
        for number, name, email, *time in students
    ]
    return write(course.root.parent / "worksheet.csv", "\ufeff" + "\n".join([header, *rows, ""]))


def standing(student, *scores, name=None, status=State.GRADED, late_share=0.0):
    """Each exercise is worth 10 points."""
    verdicts = [Verdict(f"q{i}", "", Status.PARTIAL, s, 10) for i, s in enumerate(scores, 1)]
    result = Result(student, "hw1", "Gradient descent", status, tuple(verdicts))
    marks = tuple(Mark(verdict, verdict.score) for verdict in verdicts)
    return Standing(name or student, result, marks, late_share=late_share)


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def submitted(course):
    return {name: data.decode() for name, data in tree(course.stage("submitted")).items()}


def rows_of(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))
