"""Whose scores would move if the class were graded under other files. Nothing is recorded."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...grading.pool import local_pool
from ...judge.autograder import Autograder
from ...sandbox.launcher import Launcher
from ...store.facts import Grader, Run
from ...store.records import AssignmentRecords
from ...store.scores import Score
from ...store.student_grades import ReviewReason, StudentGrade
from ...submissions.files import read_submission
from ...term import Term


@dataclass(frozen=True)
class Move:
    student: str
    before: str
    after: str
    causes: tuple[str, ...]


def moves(
    term: Term,
    records: AssignmentRecords,
    autograder: Autograder,
    launcher: Launcher,
    jobs: int,
    progress: Callable[[int, int], None],
) -> list[Move]:
    first = 0 if term.policy(records).best else -1
    counting = (each for owner in records.current for each in records.succession(owner)[first:])
    attempts = [each for each in dict.fromkeys(counting) if records.done(each)]
    submissions = (read_submission(term.course, term.store, attempt) for attempt in attempts)
    results = {}
    for position, result in local_pool(autograder, launcher, jobs, pictures=False).grade(
        submissions
    ):
        results[attempts[position].id] = result
        progress(len(results), len(attempts))
    # The runs are added and rolled back, so that marks, groups and penalties count as they will.
    term.store.reserve()
    try:
        supposed = AssignmentRecords(term.store, records.name)
        before = term.student_grades(supposed)
        supposed.add(
            Grader(digest=autograder.digest, inputs=[], blank=autograder.blank, notebooks={})
        )
        for id, result in results.items():
            run = supposed.add(
                Run(attempt=id, grader=autograder.digest, timeout=autograder.timeout)
            )
            supposed.finish(run, result, "supposed")
        pairs = zip(before, term.student_grades(supposed), strict=True)
        return [
            Move(_label(old), _total(old), _total(new), causes)
            for old, new in pairs
            if (causes := tuple(_causes(old, new)))
        ]
    finally:
        term.store.session.rollback()


def _causes(before: StudentGrade, after: StudentGrade) -> Iterator[str]:
    old, new = ({score.verdict.id: score for score in each.scores} for each in (before, after))
    for id in old | new:
        was, now = old.get(id), new.get(id)
        if was and now and was.by_hand and now.reopened:
            yield f"{id}: the mark by hand ({_points(was)}) would wait again"
        elif _points(was) != _points(now):
            yield f"{id}: {_points(was)} → {_points(now)}"
    if before.total is not None and after.review_reason is ReviewReason.TOTAL:
        yield "the total by hand would wait again"


def _points(score: Score | None) -> str:
    if score is None:
        return "absent"
    return f"{'–' if score.points is None else format(score.points, 'g')}/{score.maximum:g}"


def _total(found: StudentGrade) -> str:
    return f"{found.points if found.so_far is None else found.so_far:g}/{found.maximum:g}"


def _label(found: StudentGrade) -> str:
    return found.name if found.name == found.student else f"{found.name} ({found.student})"
