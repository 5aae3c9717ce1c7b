"""Making an assignment from a teacher's solved notebook, or bringing in her changes to it."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..atomic import write_atomically
from ..contents import Content, read_content
from ..course.assignment import load_assignment
from ..course.bundled import copy_folder
from ..course.cells import as_bytes
from ..course.data import keep_replaced, replacement_warnings
from ..course.folder import Course
from ..course.loader import FOLDERS
from ..course.scaffold import STARTERS, require_free
from ..course.solved.copying import course_copy, kept_back_report
from ..course.solved.finding.tagging import tagged
from ..course.solved.finding.untagged import released_cells
from ..course.solved.notebook import read_document, read_solution
from ..course.solved.retagging import retagged
from ..course.solved.written_cells import notes_of, rewritten, source_of
from ..errors import Faults, UsageError
from ..judge.notebook_grader import NotebookGrader
from ..messages.phrases import Message, say
from ..messages.staff import translate
from ..sandbox.launcher import Launcher
from ..text.names import module_of
from .overview import FoundAnswer, found_answers
from .verify.proof import Proof, prove, refused
from .verify.soundness import has_handout
from .verify.unsound import Unsound


@dataclass(frozen=True)
class Adoption:
    """What came of `residuo new --from`."""

    proof: Proof
    answers: tuple[FoundAnswer, ...] = ()  # none if the notebook could not be run
    given: tuple[str, ...] = ()  # the files that students get beside the notebook
    kept_back: Message = ()  # which files they do not get
    warnings: tuple[str, ...] = ()  # about data that takes the place of earlier data
    written: tuple[Path, ...] = ()  # none if there were faults


def place_of_copy(name: str) -> str:
    """Where a course keeps the solved notebook of that assignment."""
    return f"assignments/{name}/{name}.ipynb"


def require_adoptable(course: Course, name: str) -> None:
    """Stops unless the name is free, or is that of a solved notebook, which is then replaced."""
    if course.is_project(name):
        raise UsageError(translate("new_project.no_solution", name=name))
    if not course.is_solved_notebook(name):
        require_free(course, name, own_suite=True)


def adopt(
    course: Course,
    name: str,
    source: Path,
    launcher: Launcher,
    jobs: int,
    handout: Path | None = None,
) -> Adoption:
    """Copies the notebook and its data into the course, as the assignment `name`.

    Nothing changes unless it verifies, so a class is never graded with a half-made edit.
    """
    for path in filter(None, (source, handout)):
        if not path.is_file():
            raise UsageError(translate("course.no_file", file=path))
    require_adoptable(course, name)
    place = place_of_copy(name)
    blank = read_document(handout, str(handout)) if handout else None
    try:
        solved = read_document(source, str(source))
        document = tagged(solved, blank, str(source), released_cells(course, name))
        files = course_copy(course, document, source, place)
    except Faults as error:
        return Adoption(refused(name, error))
    add_notes(files, name, has_handout=bool(handout) or has_handout(document))
    with tempfile.TemporaryDirectory(prefix="residuo-") as folder:
        trial = trial_course(course, Path(folder), files)
        adoption = settle(trial, name, launcher, jobs)
        adoption = replace(adoption, proof=adoption.proof.naming(place, str(source)))
        warnings = *replacement_warnings(course, files), *_edits_replaced(course, name)
        adoption = replace(adoption, warnings=warnings)
        if adoption.proof.faults:
            return adoption
        return replace(adoption, written=install(trial, course, name, files))


def add_notes(files: dict[str, Content], name: str, **notes: object) -> None:
    """Puts those that say something in the metadata of the notebook among the files."""
    copy = files[place_of_copy(name)]
    assert isinstance(copy, bytes)
    document = json.loads(copy)
    document["metadata"]["residuo"] |= {key: value for key, value in notes.items() if value}
    files[place_of_copy(name)] = as_bytes(document)


def trial_course(course: Course, folder: Path, files: Mapping[str, Content]) -> Course:
    """A course in `folder` with the same settings and code, and with only those files."""
    trial = replace(course, root=folder.resolve())
    for part in FOLDERS:
        copy_folder(course.root / part, trial.root / part)
    for file, content in files.items():
        write_atomically(trial.root / file, content)
    return trial


def settle(
    trial: Course,
    name: str,
    launcher: Launcher,
    jobs: int,
    has_run: Callable[[], None] = lambda: None,
) -> Adoption:
    """Verifies the assignment, and tags `manual` each exercise that cannot be graded soundly."""
    _start_additions(trial, name)
    copy = trial.root / place_of_copy(name)
    while True:
        try:
            notebook_grader = NotebookGrader(trial, load_assignment(trial, name))
        except UsageError as error:
            return Adoption(refused(name, error))
        has_run()
        proof = prove(notebook_grader, launcher, jobs, brief=True)
        document = json.loads(copy.read_bytes())
        settled = _left_to_a_person(document, proof.unsound)
        if settled == document:
            answers = found_answers(notebook_grader, manual_reasons(document))
            assignment = notebook_grader.assignment
            assert assignment.solution_notebook
            kept_back = kept_back_report(assignment.solution_notebook)
            return Adoption(proof, answers, given=tuple(assignment.files), kept_back=kept_back)
        write_atomically(copy, as_bytes(settled))


def install(trial: Course, course: Course, name: str, files: Iterable[str]) -> tuple[Path, ...]:
    """Brings a verified assignment into the course, with its keys and the record of verifying."""
    written = [*_start_additions(course, name)]
    for file in files:
        content = read_content(trial.root / file)
        keep_replaced(course.root, course.root / file, content)
        write_atomically(course.root / file, content)
        written.append(course.root / file)
    shutil.copytree(trial.root / ".residuo", course.root / ".residuo", dirs_exist_ok=True)
    return tuple(written)


def manual_reasons(document: Mapping[str, Any]) -> dict[str, Message]:
    """Why verifying left some exercises of the course's copy to a person, by their ids."""
    stored = (notes_of(cell).get("unsound") for cell in document["cells"])
    return {each["exercise"]: say(each["reason"], **each["details"]) for each in stored if each}


def _left_to_a_person(document: dict[str, Any], faults: Iterable[Unsound]) -> dict[str, Any]:
    """Each exercise is tagged `manual`, and its cell keeps the first of its reasons."""
    reasons = {fault.exercise: fault.reason for fault in reversed(list(faults))}
    for id in reasons:
        document = retagged(document, id, manual=True)
    cells = list(document["cells"])
    for cell in read_solution(document, "", {}).cells:
        if cell.tag and (reason := reasons.get(cell.tag.id)):
            note = {"exercise": cell.tag.id, "reason": reason.code, "details": dict(reason.details)}
            written = cells[cell.number - 1]
            cells[cell.number - 1] = rewritten(written, source_of(written), unsound=note)
    return document | {"cells": cells}


def _edits_replaced(course: Course, name: str) -> list[str]:
    """A warning if the course's version has changes that were made on the site."""
    copy = course.root / place_of_copy(name)
    try:
        has_edits = "edits" in notes_of(read_document(copy, name))
    except UsageError:  # there is none yet, or it is damaged
        return []
    return [translate("upload.edits_replaced", name=name)] if has_edits else []


def _start_additions(course: Course, name: str) -> list[Path]:
    """Writes the file for the teacher's own mistakes and checks, unless she has one."""
    suite = course.root / "graders" / module_of(name)
    file = suite.with_suffix(".py")
    if suite.is_dir() or file.exists():
        return []
    write_atomically(file, (STARTERS / "additions.txt").read_bytes())
    return [file]
