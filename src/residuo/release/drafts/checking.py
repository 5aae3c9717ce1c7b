"""Checking a draft as `residuo new` checks a notebook, in a course of its own."""

import shutil
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from ...atomic import write_atomically
from ...contents import Content
from ...course.cells import as_bytes
from ...course.data import replacement_warnings
from ...course.folder import Course
from ...course.notebooks import notebook, solved_notebook
from ...course.solved.copying import course_copy
from ...course.solved.finding.tagging import tagged
from ...course.solved.finding.untagged import released_cells
from ...course.solved.notebook import read_document, read_solution
from ...errors import Faults, UsageError
from ...judge.autograder import SuiteAutograder
from ...messages.places import split_cell
from ...sandbox.launcher import Launcher
from ..adopting import add_notes, place_of_copy, settle, trial_course
from ..verify.soundness import has_handout
from .draft import DraftFolder
from .editing import Edited, edited
from .review import Note, Review, handout_file, note_step
from .rows import add_answers, rows_of


def trial_of(draft: DraftFolder) -> Course:
    """The course in which the draft was last checked."""
    return replace(draft.course, root=draft.cache / "course")


def check(draft: DraftFolder, launcher: Launcher, jobs: int) -> Review:
    """Reads the draft and runs it. What was found before a fault stays in the review."""
    state = draft.read()
    review = Review(revision=state.revision)
    try:
        note_step(draft, "finding")
        blank = read_document(draft.handout, state.handout) if state.handout else None
        solved = read_document(draft.solved, state.solved)
        document = tagged(solved, blank, state.solved, released_cells(draft.course, draft.name))
        found = read_solution(document, state.solved, {})
        changed = edited(document, found, state.edits)
        review.rows, review.closing = rows_of(found, changed)
        review.unplaced = changed.unplaced
        if changed.faults:
            raise Faults(changed.faults)
        _run(draft, changed, review, launcher, jobs)
    except UsageError as error:
        faults = error.faults if isinstance(error, Faults) else [str(error)]
        review.faults = _as_notes(draft, faults)
    return review


def _run(
    draft: DraftFolder, changed: Edited, review: Review, launcher: Launcher, jobs: int
) -> None:
    note_step(draft, "running")
    place = place_of_copy(draft.name)
    files = course_copy(draft.course, changed.document, draft.solved, place, within=draft.files)
    add_notes(
        files,
        draft.name,
        has_handout=bool(draft.read().handout) or has_handout(changed.document),
        edits=[edit.model_dump() for edit in changed.edits.values()],  # to outlast the draft
    )
    trial = _fresh_trial(draft, files)
    adoption = settle(trial, draft.name, launcher, jobs, partial(note_step, draft, "verifying"))
    review.faults = _as_notes(draft, adoption.proof.faults)
    remarks = *replacement_warnings(draft.course, files), *adoption.proof.remarks
    review.remarks = _as_notes(draft, remarks)
    review.given, review.files = list(adoption.given), list(files)
    if not adoption.answers:
        return
    note_step(draft, "showing")
    grader = SuiteAutograder(trial, draft.name).notebook_grader
    solved = grader.grade(launcher, solved_notebook(grader.assignment), pictures=True, follow=False)
    add_answers(review.rows, grader.assignment, adoption.answers, solved)
    write_atomically(handout_file(draft), as_bytes(notebook(grader.assignment)))


def _fresh_trial(draft: DraftFolder, files: Mapping[str, Content]) -> Course:
    """It keeps only what earlier runs gave, so that a small edit is quick to check."""
    root = trial_of(draft).root
    for folder in root.glob("[!.]*"):
        shutil.rmtree(folder)
    return trial_course(draft.course, root, files)


def _as_notes(draft: DraftFolder, texts: Iterable[str]) -> list[Note]:
    """Takes the place off the start of each text, and gives her notebook its own name."""
    name = draft.read().solved
    notes = []
    for text in texts:
        for ours in str(draft.solved), place_of_copy(draft.name):
            text = text.replace(ours, name)
        cell, rest = split_cell(name, text)
        notes.append(Note(text=rest, cell=cell))
    return notes
