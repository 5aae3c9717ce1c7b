"""Courses, downloads and worksheets of simulated students."""

import csv
import zipfile
from io import BytesIO

from residuo.course.folder import Course
from residuo.judge.results import Result, State, Status, Verdict
from residuo.store.roster_plan import plan_roster
from residuo.store.scores import Score
from residuo.store.student_grades import StudentGrade
from residuo.submissions import downloads, rosters
from residuo.sync.opening import current, open_term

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


def take_in(course, assignment, source):
    with open_term(course) as term:
        return downloads.take_in(term, current(term, assignment), source)


def hand_in(course, files, assignment="hw1", notebooks=(), **options):
    """With `notebooks`, it is an assignment written for nbgrader."""
    for name in notebooks:
        (course.root / "assignments" / f"{assignment}.md").unlink(missing_ok=True)
        write(course.stage("source") / assignment / name, "")
    source = write(course.root.parent / "download.zip", zipped(files, **options))
    return take_in(course, assignment, source)


def import_roster(course, file, answers=None):
    with open_term(course) as term:
        plan = plan_roster(term.roster, rosters.read_class_list(file), answers)
        if not plan.questions:
            rosters.apply_roster(term, plan.roster)
    return roster_of(course)


def roster_of(course):
    with open_term(course) as term:
        return term.roster


def grades_of(course, assignment="hw1"):
    with open_term(course) as term:
        return {each.student: each for each in term.student_grades(current(term, assignment))}


def moodle(name, number, file="tarea.ipynb"):
    return f"{name}_{number}_assignsubmission_file/{file}"


def worksheet(course, *students, header=SPANISH, maximum="10,00", more=""):
    """Each is a number, a name, an address, and perhaps a time, a status and the `more` columns."""
    word = "Participante " if header == SPANISH else "Participant "
    rows = []
    for number, name, email, *rest in students:
        time, status, *others = *rest, *("-", "Enviado")[len(rest) :]
        cells = "".join(f',"{cell}"' for cell in others)
        rows.append(
            f'{word}{number},"{name}",{email},"{status}",,"{maximum}",Sí,"{time}",-,{cells}'
        )
    text = "\n".join([f"{header},{more}" if more else header, *rows, ""])
    return write(course.root.parent / "worksheet.csv", "\ufeff" + text)


def student_grade(student, *scores, name=None, state=State.GRADED, **fields):
    """Each exercise is worth 10 points."""
    verdicts = [Verdict(f"q{i}", "", Status.PARTIAL, s, 10) for i, s in enumerate(scores, 1)]
    result = Result("hw1", "Gradient descent", state, tuple(verdicts))
    scores = tuple(Score(verdict, verdict.score) for verdict in verdicts)
    return StudentGrade(student, name or student, result, scores, **fields)


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def submitted(course):
    return {name: data.decode() for name, data in tree(course.stage("submitted")).items()}


def rows_of(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))
