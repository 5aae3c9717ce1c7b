"""The one queue of work to grade: the runs in the store that have no result yet.

Commands and the site both add to it, work through it and record results with these functions.
"""

from typing import TYPE_CHECKING

from ..course.folder import Course
from ..judge.fingerprint import engine_digest
from ..judge.results import Result
from ..store.facts import Attempt, Grader, Run
from ..store.records import AssignmentRecords
from ..term import Term
from .earlier_handouts import review_changed_exercises

if TYPE_CHECKING:
    from ..judge.autograder import Autograder


def grader_of(autograder: "Autograder") -> Grader:
    """What the store records of an assignment, apart from its snapshot."""
    return Grader(
        digest=autograder.digest,
        inputs=autograder.inputs,
        blank=autograder.blank,
        notebooks=autograder.sources(),
        guides=autograder.guides(),
    )


def counting_attempts(term: Term, records: AssignmentRecords) -> list[Attempt]:
    """Those on which grades rest: each owner's last, or all of theirs where the best counts."""
    if not term.policy(records).best:
        return list(records.current.values())
    every = (attempt for owner in records.current for attempt in records.succession(owner))
    return list(dict.fromkeys(every))


def queue_class(
    term: Term,
    records: AssignmentRecords,
    timeout: float,
    force: bool = False,
    only: str | None = None,
) -> list[tuple[Attempt, Run]]:
    """Queues all work that has no current result, so that an interruption leaves no stale grade.

    `force` adds everyone's other work. `only` adds one owner's, and returns just their runs.
    """
    records.refresh()
    unanswered = [a for a in records.attempts.values() if a.is_from_site and not records.done(a)]
    queue = []
    for attempt in dict.fromkeys([*counting_attempts(term, records), *unanswered]):
        run = records.queued(attempt)
        is_asked_for = force or attempt.owner == only
        if not run and (
            is_asked_for or not has_current_result(term.course, records, attempt, timeout)
        ):
            run = records.enqueue(attempt, timeout)
        if run and only in (None, attempt.owner):
            queue.append((attempt, run))
    term.store.commit()
    return queue


def has_current_result(
    course: Course, records: AssignmentRecords, attempt: Attempt, timeout: float
) -> bool:
    run = records.done(attempt)
    if not records.grader or not run or not run.result or run.result.retry:
        return False
    now = records.grader.digest, timeout, engine_digest(course, run.result.imports)
    return (run.grader, run.timeout, run.engine) == now


def record_result(
    course: Course, records: AssignmentRecords, run: Run, result: Result, timeout: float
) -> Result:
    """Returns the result as it was recorded. The caller commits."""
    result = review_changed_exercises(records, records.attempts[run.attempt], result)
    run.timeout = timeout
    records.finish(run, result, engine_digest(course, result.imports))
    return result
