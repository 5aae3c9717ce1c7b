"""Running a project's notebook with its student's own files. It gives no score, not even a zero."""

import logging
import mimetypes
import posixpath
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from ...course.folder import PROJECT, Course
from ...course.projects import EXERCISE, load_project
from ...messages import wording
from ...messages.phrases import Message, say
from ...protocol.records import CellRun, Raised, Script
from ...sandbox.launcher import Launcher, LaunchError
from ...sandbox.limits import Limit
from ...sandbox.session import Session
from ...sandbox.work_folders import Files
from ...text.names import is_notebook
from ..fingerprint import files_digest, grader_digest
from ..pictures import REFERENCE, picture_name, reference_in, with_attachments_named
from ..reading import LEFT_OUT, MAX_PICTURE_MB, PICTURE, SubmittedCell, read_cells
from ..results import Cell, Guide, OutputKind, ProjectOutput, Public, Result, State, Status, Verdict
from ..transcript import imports_of, transcribed
from .differences import differs
from .saved import saved_outputs

# Jupyter starts in the notebook's own folder, and shows up to 20 columns of a table.
PREAMBLE = """\
__import__("os").chdir({folder!r})
__import__("sys").path.insert(0, __import__("os").getcwd())
__import__("pandas").set_option("display.max_columns", 20)"""
RESCUES = "skipped-install", "skipped-shell", "colab", "mended"
COMMENT_LINE = re.compile(r"(?m)^[ \t]*#.*\n?")
Saved = Sequence[Sequence[ProjectOutput]]  # by cell


class ProjectAutograder:
    """The autograder of a project, which has one exercise: the whole notebook."""

    def __init__(self, course: Course, name: str) -> None:
        project = self.project = load_project(course, name)
        self.inputs = [f"assignments/{name}/{file}" for file in (PROJECT, *project.files)]
        self.reach: list[Path] = []
        self.imports: set[str] = set()
        self.timeout = course.settings.timeout
        self.digest = grader_digest(course, name, self.inputs)
        verdict = Verdict(
            id=EXERCISE,
            title=wording(project.language).say("project.title"),
            status=Status.MANUAL,
            score=None,
            max_score=project.points,
            message=say("project.manual"),
            public=Public(say("project.manual")),
            written=True,
            is_code=True,
            is_project=True,
        )
        self.blank = Result(name, project.title, State.GRADED, (verdict,))

    def sources(self) -> dict[str, dict[str, Any]]:
        return {self.project.name: self.project.notebook}

    def guides(self) -> dict[str, Guide]:
        return {EXERCISE: Guide(question=self.project.text)}

    def grade(self, launcher: Launcher, files: Mapping[str, bytes], pictures: bool) -> Result:
        """`files` has one notebook, and whatever came with it."""
        path = max(map(PurePosixPath, files), key=is_notebook)
        content, folder = files[str(path)], path.parent
        data = {name: file for name, file in files.items() if name not in (str(path), LEFT_OUT)}
        submitted = read_cells(content)
        saved = saved_outputs(content)
        code = [cell.source if cell.kind == "code" else "" for cell in submitted]
        given = {str(folder / name): file for name, file in self.project.files.items()}
        at_hand = {**given, **data, str(folder / ".notebook"): b""}  # so that its folder exists
        preamble = PREAMBLE.format(folder=str(folder))
        script = Script(cells=(preamble, *code), data=(*data, *given), pictures=pictures)
        runs, notes = self._best_run(launcher, script, at_hand, saved)
        cells = tuple(map(_cell, _with_pictures(submitted, folder, data), saved, runs))
        if LEFT_OUT in files:
            notes.append(say("note-project-left-out"))
        [blank] = self.blank.exercises
        answer = _bare_code(code, self.project.language)
        verdict = replace(blank, answer=answer, signature=files_digest(files))
        if any(cell.cut for cell in submitted):
            verdict = replace(verdict, message=verdict.message + say("manual-cut"))
        return replace(
            self.blank,
            exercises=(verdict,),
            notes=(*_notes(cells, runs), *notes),
            confinement=launcher.confinement,
            imports=imports_of(code, runs),
            cells=cells,
        )

    def _best_run(
        self, launcher: Launcher, script: Script, files: Files, saved: Saved
    ) -> tuple[list[CellRun], list[Message]]:
        """Our libraries may be newer than the student's, which is no fault of the notebook."""
        runs = self._run(launcher, script, files)
        if _count_signs(saved, runs) and any(map(_may_need_older_libraries, saved, runs)):
            older = self._run(launcher, replace(script, older_libraries=True), files)
            if _count_signs(saved, older) < _count_signs(saved, runs):
                return older, [say("note-project-older")]
        return runs, []

    def _run(self, launcher: Launcher, script: Script, files: Files) -> list[CellRun]:
        """Of the student's cells. Even after a fault of ours, a person can read what was saved."""
        try:
            with Session(launcher, script, files, self.timeout) as session:
                return session.runs[1:]
        except LaunchError:
            raise
        except Exception:
            logging.getLogger(__name__).exception("A notebook of %s did not run.", self.blank.title)
            return [CellRun(failures=(Raised(Limit.CRASH),))] * len(script.cells[1:])


def _count_signs(saved: Saved, runs: Sequence[CellRun]) -> int:
    """The cells that fail, or differ from what they had saved."""
    pairs = zip(saved, runs, strict=True)
    return sum(bool(run.failures) or differs(outputs, run) for outputs, run in pairs)


def _may_need_older_libraries(saved: Sequence[ProjectOutput], run: CellRun) -> bool:
    obstacles = (obstacle for statement in run.statements for obstacle in statement.obstacles)
    ran_there = bool(saved) and saved[-1].kind is not OutputKind.ERROR
    fails_in_a_library = any(failure.library and not failure.missing for failure in run.failures)
    return any(obstacle.library for obstacle in obstacles) or (ran_there and fails_in_a_library)


def _cell(submitted: SubmittedCell, saved: tuple[ProjectOutput, ...], run: CellRun) -> Cell:
    if submitted.kind != "code" or not submitted.source.strip():
        return Cell(submitted.kind, submitted.source, pictures=submitted.pictures)
    ran = transcribed(submitted.source, True, run)
    return replace(ran, saved=saved, differs=not run.failures and differs(saved, run))


def _with_pictures(
    cells: Sequence[SubmittedCell], folder: PurePosixPath, data: Mapping[str, bytes]
) -> Iterator[SubmittedCell]:
    """Each text cell as if the student's picture files that it shows had been pasted into it."""
    room = MAX_PICTURE_MB * 10**6
    for cell in cells:
        if cell.kind == "code":
            yield cell
            continue
        text, pictures = with_attachments_named(cell.source, cell.attachments), list(cell.pictures)
        for found in REFERENCE.finditer(cell.source):
            address = reference_in(found).address
            content = data.get(posixpath.normpath(folder / unquote(address)), b"")
            if 0 < len(content) <= room and (url := _data_url(address, content)):
                room -= len(content)
                pictures.append(url)
                text = text.replace(found[0], found[0].replace(address, picture_name(url)))
        yield replace(cell, source=text, pictures=tuple(pictures))


def _data_url(name: str, content: bytes) -> str:
    """Empty unless it is a picture of a kind that pages show."""
    url = f"data:{mimetypes.guess_type(name)[0]};base64,{b64encode(content).decode()}"
    return url if PICTURE.fullmatch(url) else ""


def _bare_code(code: Sequence[str], language: str) -> str:
    """What lists and workbooks show. Text and comments are left out, as they name the author."""
    cells = (COMMENT_LINE.sub("", source).strip("\n") for source in code)
    return "\n\n".join([f"# {wording(language).say('project.only_code')}", *filter(None, cells)])


def _notes(cells: Sequence[Cell], runs: Sequence[CellRun]) -> Iterator[Message]:
    """What the student is told at once, while there is time to submit again."""
    if failed := sum(bool(cell.errors) for cell in cells):
        yield say("note-project-failed", n=failed)
    if different := sum(cell.differs for cell in cells):
        yield say("note-project-differs", n=different)
    noted = {note for run in runs for note in run.notes}
    yield from (say(f"note-{note}") for note in RESCUES if note in noted)
