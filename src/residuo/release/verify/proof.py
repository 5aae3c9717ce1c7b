"""Verifying an assignment by grading notebooks made from its own suite."""

import hashlib
import logging
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...atomic import write_atomically
from ...authoring import Exercise
from ...course.assignment import Assignment, load_assignment
from ...course.folder import Course
from ...course.projects import load_project
from ...errors import Faults, UsageError
from ...judge.fingerprint import engine_digest, grader_digest, imported_by
from ...judge.notebook_grader import NotebookGrader
from ...messages.staff import translate
from ...sandbox.launcher import Launcher, LaunchError
from .numbers import FEW, MANY, NumberTrial, own_number_remarks
from .release_search.faults import ReleaseSearch
from .soundness import Soundness
from .strength import Strength, strengths
from .sweep import sweep
from .texts import translation_faults
from .trial import TrialRun
from .unknown_names import unknown_name_faults
from .unsound import Fault, Unsound
from .variants import variants

log = logging.getLogger("residuo")


@dataclass(frozen=True)
class Proof:
    """What verifying an assignment found. It may be released if there are no faults."""

    assignment: str
    faults: tuple[str, ...]
    exercises: int = 0
    points: float = 0
    alternatives: int = 0
    mistakes: int = 0
    remarks: tuple[str, ...] = ()
    strengths: tuple[Strength, ...] = ()
    answers: tuple[tuple[str, float, str], ...] = ()  # each exercise's id, points and what it asks
    unsound: tuple[Unsound, ...] = ()  # those faults that end if a person grades the exercise

    def naming(self, place: str, name: str) -> "Proof":
        """With another name for one file."""
        return replace(
            self,
            faults=tuple(fault.replace(place, name) for fault in self.faults),
            remarks=tuple(remark.replace(place, name) for remark in self.remarks),
        )


@dataclass
class _Findings:
    """Filled in step by step, so that a step that crashes loses none of the earlier ones."""

    faults: list[Fault]
    remarks: list[str] = field(default_factory=list)
    strengths: list[Strength] = field(default_factory=list)


def verify(
    course: Course, name: str, launcher: Launcher, jobs: int, seeds: int = 0, strength: bool = False
) -> Proof:
    try:
        if course.is_project(name):  # it has no solution, so it only has to load
            return Proof(name, (), exercises=1, points=load_project(course, name).points)
        notebook_grader = NotebookGrader(course, load_assignment(course, name))
    except UsageError as error:
        return refused(name, error)
    return prove(notebook_grader, launcher, jobs, seeds, strength, numbers=MANY)


def refused(name: str, error: UsageError) -> Proof:
    """The proof of an assignment that could not even be loaded."""
    return Proof(name, error.faults if isinstance(error, Faults) else (str(error),))


def prove(
    notebook_grader: NotebookGrader,
    launcher: Launcher,
    jobs: int,
    seeds: int = 0,
    strength: bool = False,
    brief: bool = False,
    numbers: int = FEW,
) -> Proof:
    """`brief` leaves out follow-through, which depends on no seed, data or library.

    With per-student data, it tries so many students' `numbers`.
    """
    course, assignment = notebook_grader.course, notebook_grader.assignment
    # A solved notebook is in the one language that it was written in.
    languages = {assignment.language} if assignment.solution_notebook else _languages(course)
    try:
        for language in languages - {assignment.language}:
            load_assignment(course, assignment.name, language)
    except UsageError as error:
        return refused(assignment.name, error)
    found = _Findings(faults=list(translation_faults(assignment, languages)))
    try:
        if _can_be_graded(notebook_grader, found):
            search = ReleaseSearch(notebook_grader)
            found.faults += search.faults()
            found.remarks += search.remarks()
            trial = TrialRun(notebook_grader, launcher, jobs)
            found.faults += trial.faults()
            if not found.faults and not brief:
                found.faults += trial.follow_through_faults()
            found.faults += sweep(assignment, seeds, jobs)
            _try_numbers(notebook_grader, launcher, jobs, numbers, found)
        if strength and not found.faults:
            found.strengths += strengths(notebook_grader, launcher, jobs)
    except LaunchError:
        raise
    except Exception as error:
        log.debug("Verifying %s stopped", assignment.name, exc_info=True)
        found.faults.append(assignment.code.explain(error))
    if found.faults:  # which an earlier, briefer proof may have missed
        _stamp(course, assignment.name).unlink(missing_ok=True)
    else:
        write_atomically(_stamp(course, assignment.name), _proven(course, assignment))
    return _summary(course, assignment, found)


def _can_be_graded(notebook_grader: NotebookGrader, found: _Findings) -> bool:
    """Looks for the author's mistakes that would make grading anything pointless."""
    assignment = notebook_grader.assignment
    with assignment.code.running():
        faults: list[Fault] = list(unknown_name_faults(assignment))
    if assignment.solution_notebook and not faults:
        soundness = Soundness(notebook_grader, assignment.solution_notebook)
        with soundness.runner.keeping("soundness"):  # verifying again then repeats no run
            faults = soundness.faults()
            found.remarks += soundness.remarks()
    found.faults += faults
    return all(isinstance(fault, Unsound) for fault in faults)


def _try_numbers(
    notebook_grader: NotebookGrader, launcher: Launcher, jobs: int, count: int, found: _Findings
) -> None:
    """A fault on the teacher's own number would only be repeated on every other."""
    cell = notebook_grader.assignment.per_student
    if not cell:
        found.remarks += own_number_remarks(notebook_grader.assignment)
    elif not found.faults:
        trial = NumberTrial(notebook_grader, cell, launcher, jobs)
        found.faults += trial.faults(count)
        found.remarks += trial.remarks()


def _summary(course: Course, assignment: Assignment, found: _Findings) -> Proof:
    exercises = assignment.exercises
    faults = (_from_root(course, str(fault)) for fault in found.faults)
    tried = [variant for exercise in exercises for variant in variants(exercise)]
    return Proof(
        assignment=assignment.name,
        faults=tuple(dict.fromkeys(faults)),
        exercises=len(exercises),
        points=sum(exercise.points for exercise in exercises if not exercise.bonus),
        alternatives=sum(not variant.mistake for variant in tried),
        mistakes=sum(len(exercise.mistakes) for exercise in exercises),
        remarks=tuple(_from_root(course, remark) for remark in found.remarks),
        strengths=tuple(found.strengths),
        answers=tuple((each.id, each.points, _asked(each)) for each in exercises),
        unsound=tuple(fault for fault in found.faults if isinstance(fault, Unsound)),
    )


def _asked(exercise: Exercise) -> str:
    kind = translate(f"kind.{exercise.kind.name.lower()}")
    return f"{kind} {', '.join(exercise.names)}".strip()


def _from_root(course: Course, text: str) -> str:
    return text.removeprefix(str(course.root)).lstrip("/\\")


def is_proven(course: Course, assignment: Assignment) -> bool:
    """Whether it was verified just as it now is, with this engine."""
    stamp = _stamp(course, assignment.name)
    return stamp.is_file() and stamp.read_text() == _proven(course, assignment)


def _stamp(course: Course, name: str) -> Path:
    return course.root / ".residuo" / "verified" / name


def _proven(course: Course, assignment: Assignment) -> str:
    engine = engine_digest(course, imported_by(assignment.code.sources.values()))
    grader = grader_digest(course, assignment.name, assignment.inputs)
    parts = grader, engine, sorted(_languages(course))
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _languages(course: Course) -> set[str]:
    return {course.settings.language, *course.settings.languages}
