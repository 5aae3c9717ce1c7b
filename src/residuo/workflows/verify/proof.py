"""Verifying an assignment by grading notebooks made from its own suite."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from ...atomic import write_atomically
from ...authoring.exercises import Kind
from ...course.assignment import Assignment, load_assignment
from ...course.cells import as_bytes
from ...course.folder import Course
from ...course.notebooks import answer, notebook, reference_answers
from ...errors import Faults, UsageError
from ...judge.fingerprint import engine_digest, grader_digest, imported_by
from ...judge.notebook_grader import NotebookGrader
from ...judge.results import Result, Status
from ...messages import wording
from ...messages.phrases import Message
from ...protocol.records import Script
from ...sandbox.launcher import Launcher, LaunchError
from ..selfcheck import pack_self_check
from .reuse import reuses
from .slips import slip_faults
from .soundness import Soundness
from .strength import Strength, strengths
from .sweep import sweep
from .texts import leak_faults, translation_faults
from .variants import Variant, untold_faults, variants


def _words(message: Message, crash: str = "") -> str:
    return crash or wording("en")(message)


@dataclass(frozen=True)
class Proof:
    assignment: str
    faults: tuple[str, ...]
    exercises: int = 0
    points: float = 0
    alternatives: int = 0
    mistakes: int = 0
    remarks: tuple[str, ...] = ()
    strengths: tuple[Strength, ...] = ()
    answers: tuple[tuple[str, float, str], ...] = ()  # each exercise's id, points and what it asks

    def naming(self, place: str, name: str) -> "Proof":
        """With another name for one file."""
        faults, remarks = (
            tuple(t.replace(place, name) for t in s) for s in (self.faults, self.remarks)
        )
        return replace(self, faults=faults, remarks=remarks)


def verify(
    course: Course, name: str, launcher: Launcher, jobs: int, seeds: int = 0, strength: bool = False
) -> Proof:
    try:
        notebook_grader = NotebookGrader(course, load_assignment(course, name))
    except UsageError as error:
        return _refused(name, error)
    return prove(notebook_grader, launcher, jobs, seeds, strength)


def _refused(name: str, error: UsageError) -> Proof:
    return Proof(name, error.faults if isinstance(error, Faults) else (str(error),))


def prove(
    notebook_grader: NotebookGrader,
    launcher: Launcher,
    jobs: int,
    seeds: int = 0,
    strength: bool = False,
    brief: bool = False,
) -> Proof:
    """`brief` leaves out follow-through, which depends on no seed, data or library."""
    course, assignment, name = (
        notebook_grader.course,
        notebook_grader.assignment,
        notebook_grader.assignment.name,
    )
    # A solved notebook is in the one language that it was written in.
    languages = {assignment.language} if assignment.solution_notebook else _languages(course)
    try:
        for language in languages - {assignment.language}:
            load_assignment(course, name, language)
    except UsageError as error:
        return _refused(name, error)
    faults, remarks, strong = list(translation_faults(assignment, languages)), [], []
    try:
        faults += leak_faults(assignment)
        with assignment.code.running():
            slips = list(slip_faults(assignment))
        if assignment.solution_notebook and not slips:
            soundness = Soundness(notebook_grader, assignment.solution_notebook)
            slips, remarks = soundness.faults(), list(soundness.remarks())
        trial = _Trial(notebook_grader, launcher, jobs)
        faults += slips or list(trial.faults()) or (() if brief else trial.follow_through_faults())
        faults += () if slips else sweep(assignment, seeds, jobs)
        strong = strengths(notebook_grader, launcher, jobs) if strength and not faults else []
    except LaunchError:
        raise
    except Exception as error:
        faults.append(assignment.code.explain(error))
    if not faults:
        write_atomically(_stamp(course, name), _proven(course, assignment))
    exercises = assignment.exercises
    return Proof(
        name,
        tuple(dict.fromkeys(f.removeprefix(str(course.root)).lstrip("/\\") for f in faults)),
        len(exercises),
        sum(exercise.points for exercise in exercises),
        sum(not variant.mistake for exercise in exercises for variant in variants(exercise)),
        sum(len(exercise.mistakes) for exercise in exercises),
        tuple(remarks),
        tuple(strong),
        tuple(
            (e.id, e.points, f"{e.kind.name.lower()} {', '.join(e.names)}".strip())
            for e in exercises
        ),
    )


def is_proven(course: Course, assignment: Assignment) -> bool:
    stamp = _stamp(course, assignment.name)
    return stamp.is_file() and stamp.read_text() == _proven(course, assignment)


def _stamp(course: Course, name: str) -> Path:
    return course.root / ".residuo" / "verified" / name


def _proven(course: Course, assignment: Assignment) -> str:
    engine = engine_digest(imported_by(assignment.code.sources.values()))
    grader = grader_digest(course, assignment.name, assignment.inputs)
    parts = grader, engine, sorted(_languages(course))
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _languages(course: Course) -> set[str]:
    return {course.settings.language, *course.settings.languages}


class _Trial:
    def __init__(self, notebook_grader: NotebookGrader, launcher: Launcher, jobs: int) -> None:
        self.notebook_grader, self.launcher, self.jobs = notebook_grader, launcher, jobs
        self.assignment = notebook_grader.assignment
        self.automatic = [e for e in self.assignment.exercises if e.kind is not Kind.WRITTEN]
        self.reference = reference_answers(self.assignment)

    def faults(self) -> Iterator[str]:
        for exercise in self.automatic:
            yield from untold_faults(exercise, self.notebook_grader.key(exercise).untold)
        pack_self_check(self.notebook_grader)
        yield from self._reference_and_blank()
        # Many variants share a notebook. One that fails there is tried again among right
        # answers, since another's mistake may have spoilt its inputs.
        every = [variants(exercise) for exercise in self.automatic]
        rounds = [[v for v in round if v] for round in zip_longest(*every)]
        suspects = [[variant] for variant, _ in self._try(rounds, follow=False)]
        yield from (fault for _, fault in self._try(suspects))

    def follow_through_faults(self) -> Iterator[str]:
        made = notebook(self.assignment, reference_answers(self.assignment, reusing=True))
        code = {cell["id"]: cell["source"] for cell in made["cells"] if cell["cell_type"] == "code"}
        script = Script(tuple(code.values()), self.assignment.names(Kind.FUNCTION), pictures=False)
        with self.notebook_grader.session(self.launcher, script) as session:
            tried = list(reuses(self.assignment, dict(zip(code, session.runs, strict=True))))
        for reuse, result in zip(tried, self._grade(r.answers for r in tried), strict=True):
            yield from reuse.faults(result)

    def _reference_and_blank(self) -> Iterator[str]:
        solved, blank = self._grade([self.reference, {}])
        yield from (
            f for _, f in _faults([Variant(e, e.solutions[0]) for e in self.automatic], solved)
        )
        for made, cell in zip(notebook(self.assignment)["cells"], solved.cells, strict=True):
            for error in cell.errors[:1]:
                place = self._place(made["id"])
                yield f"{place}: a cell fails in the solved notebook: {_words(error)}"
        for verdict in (v for v in blank.exercises if v.status is not Status.NOT_ATTEMPTED):
            said = _words(verdict.message, verdict.crash)
            said = "the statement's own cells give its answer" if verdict.score else said
            place = self._place(f"{verdict.id}-answer")
            yield f"{place}: the blank {verdict.id} is {verdict.status}: {said}"

    def _place(self, id: str) -> str:
        """Of a cell of the released notebook."""
        blocks = enumerate(self.assignment.blocks)
        numbers = [
            b.cell for n, b in blocks if id in (f"given-{n}", f"{b.exercise}-answer") and b.cell
        ]
        return "".join([self.assignment.place, *(f", cell {number}" for number in numbers)])

    def _try(
        self, rounds: Sequence[Sequence[Variant]], follow: bool = True
    ) -> list[tuple[Variant, str]]:
        answers = (
            self.reference
            | {v.exercise.id: answer(self.assignment, v.exercise, v.code) for v in round}
            for round in rounds
        )
        results = self._grade(answers, follow)
        return [
            f for round, result in zip(rounds, results, strict=True) for f in _faults(round, result)
        ]

    def _grade(self, answer_sets: Iterable[Mapping[str, str]], follow: bool = True) -> list[Result]:
        def grade(answers: Mapping[str, str]) -> Result:
            content = as_bytes(notebook(self.assignment, answers))
            return self.notebook_grader.grade(self.launcher, content, pictures=False, follow=follow)

        pool = ThreadPoolExecutor(self.jobs)
        try:
            return list(pool.map(grade, answer_sets))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _faults(tried: Sequence[Variant], result: Result) -> Iterator[tuple[Variant, str]]:
    verdicts = {verdict.id: verdict for verdict in result.exercises}
    for variant in tried:
        verdict = verdicts[variant.exercise.id]
        if fault := variant.fault(
            verdict.status is Status.PASSED, verdict.mistake, _words(verdict.message, verdict.crash)
        ):
            yield variant, fault
