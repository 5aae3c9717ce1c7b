"""Small nbgrader courses, simulated students' copies of them, and both tools' scores."""

import json
import os
import subprocess
import sys
import sysconfig

from nbgrader.api import Gradebook

from residuo.course.cells import as_bytes, cell, wrapped
from residuo.course.folder import Course
from residuo.integrations.nbgrader.book import gradebook_url
from residuo.judge.autograder import grade_one, open_autograder
from tests import courses
from tests.courses import hand_in

NAME = "ps"
STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
RIGHT, WRONG = "def double(x):\n    return 2 * x", "def double(x):\n    return x * x"


def marked(made, **marks):
    made["metadata"].setdefault("nbgrader", {"schema_version": 3, "grade_id": made["id"]})
    made["metadata"]["nbgrader"] |= marks
    return made


def text(id, source):
    return cell("markdown", source, id)


def answer(id, source, points=None, kind="code"):
    return cell(kind, source, id, points, solution=True)


def check(id, source, points=1):
    return cell("code", source, id, points)


def locked(id, source):
    return marked(cell("code", source, id), grade=False, solution=False, locked=True)


def task(id, source, points):
    marks = {"grade": False, "solution": False, "locked": True, "task": True, "points": points}
    return marked(text(id, source), **marks)


def doubling(test="assert double(3) == 6"):
    return [text("intro", "Double it."), answer("double", RIGHT), check("test", test, 2)]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def make_course(root, notebooks, files=None, settings=""):
    """`notebooks` is the cells of one notebook, or of several by name."""
    write(root / "nbgrader_config.py", f"c = get_config()\n{settings}")
    course = Course.open(root)
    add_assignment(course, notebooks, files)
    return course


def add_assignment(course, notebooks, files=None):
    notebooks = notebooks if isinstance(notebooks, dict) else {NAME: notebooks}
    made = {f"{name}.ipynb": as_bytes(wrapped(cells)) for name, cells in notebooks.items()}
    for file, content in (made | (files or {})).items():
        write(course.stage("source") / NAME / file, content)


def copy(course, answers=None, edit=None, notebook=NAME, assignment=NAME):
    """The release, or else the source with stubs. `edit` changes its list of cells."""
    file = course.stage("release") / assignment / f"{notebook}.ipynb"
    released = file.is_file()
    file = file if released else course.stage("source") / assignment / file.name
    made = json.loads(file.read_bytes())
    for found in made["cells"]:
        marks = found["metadata"].get("nbgrader", {})
        if marks.get("solution") and not released:
            found["source"] = STUB if found["cell_type"] == "code" else "YOUR ANSWER HERE"
        found["source"] = (answers or {}).get(marks.get("grade_id"), found["source"])
    if edit:
        edit(made["cells"])
    return as_bytes(made)


def strip(cells):
    """As some editors save a notebook."""
    for number, found in enumerate(cells):
        found |= {"metadata": {}, "id": f"new-{number}"}


def submit(course, student, answers=None, edit=None, notebook=NAME, assignment=NAME):
    content = copy(course, answers, edit, notebook, assignment)
    hand_in(course, student, assignment, content, f"{notebook}.ipynb")


def examine(course, launcher, answers=None, edit=None, files=None):
    files = {f"{NAME}.ipynb": copy(course, answers, edit)} | (files or {})
    return grade_one(open_autograder(course, NAME), launcher, files)


def grade(course, launcher, **options):
    return courses.grade(course, launcher, NAME, **options)


def scores(result):
    return [verdict.score for verdict in result.exercises]


def nbgrader(folder, *arguments, check=True):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    command = [sys.executable, "-P", "-m", "nbgrader", *arguments]
    environment = os.environ | {"PATH": path}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert not (check and done.returncode), done.stderr
    return done


def recorded(course, assignment=NAME):
    """The gradebook as nbgrader reads it: each student's points by cell, None while they wait."""
    with Gradebook(gradebook_url(course), course.course_id) as book:
        return {
            submission.student_id: {
                f"{notebook.name}/{grade.name}": None if grade.needs_manual_grade else grade.score
                for notebook in submission.notebooks
                for grade in notebook.grades
            }
            for submission in book.assignment_submissions(assignment)
        }
