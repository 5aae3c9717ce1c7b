"""Writing an assignment's release, and declaring it to nbgrader."""

from collections.abc import Collection
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from ...atomic import write_atomically
from ...course.cells import as_bytes
from ...course.notebooks import notebook, solved_notebook
from ...judge.autograder import SuiteAutograder
from ...messages import wording
from ..grade import declare
from ..keeping import current, settle
from ..selfcheck import pack_self_check, zipped
from ..term import Term


def write_release(term: Term, autograder: SuiteAutograder) -> Path:
    """Returns the zip to post, which stands beside the folder that nbgrader's exchange copies."""
    course, notebook_grader, assignment = (
        term.course,
        autograder.notebook_grader,
        autograder.assignment,
    )
    name, blank, say = assignment.name, notebook(assignment), wording(assignment.language).say
    declare(term, ledger := current(term, name), autograder)
    settle(term, ledger)
    files = assignment.files | {"selfcheck.pyz": pack_self_check(notebook_grader)}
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
    archive = course.stage("release") / f"{name}.zip"
    _withdraw(archive, keep=files)
    for file, content in files.items():
        write_atomically(course.stage("release") / name / file, content)
    solved = solved_notebook(assignment)
    for file, content in (assignment.files | {f"{name}.ipynb": solved}).items():
        write_atomically(course.stage("source") / name / file, content)
    write_atomically(
        archive, zipped({f"{name}/{file}": content for file, content in files.items()})
    )
    return archive


def _withdraw(archive: Path, keep: Collection[str]) -> None:
    """Removes what only the earlier release had. Files that the instructor added stay."""
    folder = archive.with_suffix("")
    if is_zipfile(archive):
        with ZipFile(archive) as earlier:
            released = earlier.namelist()
        for file in folder.glob("*"):
            if f"{folder.name}/{file.name}" in released and file.name not in keep:
                file.unlink()
