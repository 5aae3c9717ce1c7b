"""The files that students get. Releasing writes them, and verifying searches them for leaks."""

from ..contents import Content
from ..course.cells import as_bytes
from ..course.notebooks import notebook
from ..judge.notebook_grader import NotebookGrader
from ..messages import wording
from .selfcheck import grading_versions, pack_self_check

SELF_CHECK_FILE = "selfcheck.pyz"


def release_files(notebook_grader: NotebookGrader) -> dict[str, Content]:
    """The data, the self-check, the blank notebook and the instructions, by name."""
    assignment = notebook_grader.assignment
    say, blank = wording(assignment.language).say, f"{assignment.name}.ipynb"
    files = assignment.files | {SELF_CHECK_FILE: pack_self_check(notebook_grader)}
    steps = say(
        "instructions", title=assignment.titles[None], notebook=blank, files=", ".join(files)
    )
    versions = ", ".join(map(" ".join, grading_versions(notebook_grader).values()))
    instructions = f"{steps}\n{say('selfcheck-versions', versions=versions)}"
    return files | {
        blank: as_bytes(notebook(assignment)),
        say("instructions-file"): instructions.encode("utf-8-sig"),
    }
