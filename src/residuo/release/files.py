"""The files that students get. Releasing writes them, and verifying searches them for leaks."""

from ..contents import Content
from ..course.cells import as_bytes
from ..course.notebooks import notebook
from ..course.released_cells import SELF_CHECK_FILE, has_self_check, released_notebook
from ..judge.notebook_grader import NotebookGrader
from ..messages import wording
from .selfcheck import grading_versions, pack_self_check


def release_files(notebook_grader: NotebookGrader) -> dict[str, Content]:
    """The data, any self-check, the instructions and the blank notebook, by name.

    The notebook comes last, where a download can cheaply put the student's own.
    """
    assignment = notebook_grader.assignment
    course, say = notebook_grader.course, wording(assignment.language).say
    files, name = dict(assignment.files), f"{assignment.name}.ipynb"
    details = {
        "title": assignment.titles[None],
        "notebook": name,
        "versions": ", ".join(map(" ".join, grading_versions(notebook_grader).values())),
    }
    if has_self_check(course, assignment.name):
        files[SELF_CHECK_FILE] = pack_self_check(notebook_grader)
        steps = say("instructions", files=", ".join(files), **details)
        instructions = f"{steps}\n{say('selfcheck-versions', **details)}"
    else:
        upload = say("instructions-upload", files=", ".join(files)) if files else ""
        instructions = say("instructions-no-selfcheck", upload=upload, **details)
    return files | {
        say("instructions-file"): instructions.encode("utf-8-sig"),
        name: as_bytes(released_notebook(course, assignment.name, notebook(assignment))),
    }
