"""Grading every submission that has changed, and recording each as soon as it is done."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ..atomic import write_atomically
from ..course.folder import Course
from ..gradebook.book import Book, open_book
from ..intake.submitted import Submission, submissions
from ..record.fingerprint import engine_digest, files_digest
from ..record.store import load_result, save_result
from ..results import Result, Standing, Verdict
from .handins import Handin, handin_digest, read_handin
from .paper import Graded, Paper
from .pool import Pool
from .standings import publish


@dataclass(frozen=True)
class Run:
    standings: list[Standing]
    graded: int  # the others were unchanged
    changes: list[str]  # whose automatic score changed, and why


def grade_class(
    course: Course,
    paper: Paper,
    pool: Pool,
    force: bool = False,
    only: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Run:
    """The caller holds the course's lock."""
    name, settings = paper.blank.assignment, course.settings
    facts = paper.digest, engine_digest(), settings.timeout, settings.memory_mb
    setup = files_digest({"setup": repr(facts).encode()})
    found = [s for s in submissions(course, name) if only in (None, s.student)]
    with open_book(course, name) as book:
        book.declare(paper.sources())
        recorded = book.entries()
        fingerprints: dict[str, str] = {}

        def read(submission: Submission) -> Handin:
            handin = read_handin(course, name, submission)
            fingerprints[submission.student] = f"{handin_digest(handin)}:{setup}"
            return handin

        def is_current(submission: Submission) -> bool:
            student = submission.student
            if force or only or student not in recorded:
                return False
            before = load_result(course, name, student)
            read(submission)
            shown = any(course.work("autograded", student, name).glob("*.ipynb"))
            return bool(shown and before and before.fingerprint == fingerprints[student])

        pending = [submission for submission in found if not is_current(submission)]
        changes: list[str] = []
        progress(0, len(pending))
        for done, (_, graded) in enumerate(pool.grade((s.student, read(s)) for s in pending), 1):
            result = replace(graded.result, fingerprint=fingerprints[graded.result.student])
            changes += _record(course, book, replace(graded, result=result))
            progress(done, len(pending))
        return Run(publish(course, book, found), len(pending), sorted(changes))


def _record(course: Course, book: Book, graded: Graded) -> Iterator[str]:
    result = graded.result
    before = load_result(course, result.assignment, result.student)
    resubmitted = bool(before) and _handin(before) != _handin(result)
    answers = {verdict.id: _answer(verdict) for verdict in before.exercises} if before else {}
    changed = [v.id for v in result.exercises if resubmitted and answers.get(v.id) != _answer(v)]
    folder = course.work("autograded", result.student, result.assignment)
    for file, content in graded.autograded.items():
        write_atomically(folder / file, content)
    book.record(result, changed)
    # Last, so that a run that is cut short before here grades this student again.
    save_result(course, result)
    if before and (differences := _differences(before, result)):
        cause = "a new submission" if resubmitted else "a change to the grader, data or settings"
        scores = f"{_number(before.score)} → {_number(result.score)}"
        yield f"{result.student}: {scores}, after {cause}: {differences}"


def _answer(verdict: Verdict) -> object:
    """A function changes with the helpers that it calls, which only its values show."""
    return verdict.answer.strip(), verdict.status, verdict.signature


def _handin(result: Result | None) -> str:
    return result.fingerprint.partition(":")[0] if result else ""


def _differences(before: Result, after: Result) -> str:
    old, new = ({v.id: v for v in result.exercises} for result in (before, after))
    lines = [f"{id} was removed" for id in old if id not in new]
    for id, verdict in new.items():
        now = (
            f"{_number(verdict.score)}/{verdict.max_score:g} ({verdict.mistake or verdict.status})"
        )
        if id not in old:
            lines.append(f"{id} is new, {now}")
        elif (old[id].score, old[id].max_score) != (verdict.score, verdict.max_score):
            lines.append(f"{id} {_number(old[id].score)}/{old[id].max_score:g} → {now}")
    return "; ".join(lines)


def _number(score: float | None) -> str:
    return "–" if score is None else f"{score:g}"
