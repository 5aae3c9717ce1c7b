"""The files that students get. Releasing writes them, and verifying searches them for leaks."""

from ..contents import Content
from ..course.cells import as_bytes
from ..course.notebooks import notebook
from ..course.self_check_cells import SELF_CHECK_FILE, has_self_check, without_self_check
from ..judge.notebook_grader import NotebookGrader
from ..messages import wording
from .selfcheck import grading_versions, pack_self_check


def release_files(notebook_grader: NotebookGrader) -> dict[str, Content]:
    """The data, any self-check, the instructions and the blank notebook, by name.

    The notebook comes last, where a download can cheaply put the student's own.
    """
    assignment = notebook_grader.assignment
    say, blank = wording(assignment.language).say, notebook(assignment)
    files, name = dict(assignment.files), f"{assignment.name}.ipynb"
    details = {
        "title": assignment.titles[None],
        "notebook": name,
        "versions": ", ".join(map(" ".join, grading_versions(notebook_grader).values())),
    }
    if has_self_check(notebook_grader.course, assignment.name):
        files[SELF_CHECK_FILE] = pack_self_check(notebook_grader)
        steps = say("instructions", files=", ".join(files), **details)
        instructions = f"{steps}\n{say('selfcheck-versions', **details)}"
    else:
        blank = without_self_check(blank)
        upload = say("instructions-upload", files=", ".join(files)) if files else ""
        instructions = say("instructions-no-selfcheck", upload=upload, **details)
    return files | {
        say("instructions-file"): instructions.encode("utf-8-sig"),
        name: as_bytes(blank),
    }
