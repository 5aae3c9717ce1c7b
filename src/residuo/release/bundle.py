"""Writing an assignment's release, and declaring it to nbgrader."""

from pathlib import Path

from ..atomic import write_atomically
from ..course.folder import Course
from ..course.notebooks import as_bytes, notebook, reference_answers
from ..gradebook.book import open_book
from ..judge.examiner import Examiner
from ..term.deadlines import Deadlines
from .selfcheck import pack_self_check, zipped


def write_release(course: Course, examiner: Examiner) -> Path:
    """Returns the zip to post, which stands beside the folder that nbgrader's exchange copies."""
    assignment, say = examiner.assignment, examiner.say
    name, blank = assignment.name, notebook(assignment)
    with open_book(course, name) as book:
        book.declare({name: blank}, Deadlines.load(course).due(name))
    files = assignment.files | {"selfcheck.pyz": pack_self_check(examiner)}
    instructions = say(
        "instructions",
        title=assignment.titles[None],
        notebook=f"{name}.ipynb",
        files=", ".join(files),
    )
    files |= {
        f"{name}.ipynb": as_bytes(blank),
        say("instructions-file"): instructions.encode("utf-8-sig"),
    }
    for file, content in files.items():
        write_atomically(course.stage("release") / name / file, content)
    solved = as_bytes(notebook(assignment, reference_answers(assignment)))
    for file, content in (assignment.files | {f"{name}.ipynb": solved}).items():
        write_atomically(course.stage("source") / name / file, content)
    archive = course.stage("release") / f"{name}.zip"
    write_atomically(
        archive, zipped({f"{name}/{file}": content for file, content in files.items()})
    )
    return archive
