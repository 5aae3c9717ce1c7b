"""Whose scores would move if the class were graded under other files. Nothing is recorded."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...judge.autograder import Autograder
from ...sandbox.launcher import Launcher
from ...store.facts import Grader, Run
from ...store.ledger import Ledger
from ...store.marks import Score
from ...store.standings import Hold, Standing
from ..handins import read_handin
from ..pool import local_pool
from ..term import Term


@dataclass(frozen=True)
class Move:
    student: str
    before: str
    after: str
    causes: tuple[str, ...]


def moves(
    term: Term,
    ledger: Ledger,
    autograder: Autograder,
    launcher: Launcher,
    jobs: int,
    progress: Callable[[int, int], None],
) -> list[Move]:
    first = 0 if term.policy(ledger).best else -1
    counting = (each for owner in ledger.current for each in ledger.succession(owner)[first:])
    attempts = [each for each in dict.fromkeys(counting) if ledger.done(each)]
    handins = (read_handin(term.course, term.store, attempt) for attempt in attempts)
    results = {}
    for position, result in local_pool(autograder, launcher, jobs, pictures=False).grade(handins):
        results[attempts[position].id] = result
        progress(len(results), len(attempts))
    # The runs are added and rolled back, so that marks, groups and penalties count as they will.
    term.store.reserve()
    try:
        supposed = Ledger(term.store, ledger.name)
        before = term.standings(supposed)
        supposed.add(
            Grader(digest=autograder.digest, inputs=[], blank=autograder.blank, notebooks={})
        )
        for id, result in results.items():
            run = supposed.add(
                Run(attempt=id, grader=autograder.digest, timeout=autograder.timeout)
            )
            supposed.finish(run, result, "supposed")
        pairs = zip(before, term.standings(supposed), strict=True)
        return [
            Move(_label(old), _total(old), _total(new), causes)
            for old, new in pairs
            if (causes := tuple(_causes(old, new)))
        ]
    finally:
        term.store.session.rollback()


def _causes(before: Standing, after: Standing) -> Iterator[str]:
    old, new = ({score.verdict.id: score for score in each.scores} for each in (before, after))
    for id in old | new:
        was, now = old.get(id), new.get(id)
        if was and now and was.by_hand and now.reopened:
            yield f"{id}: the mark by hand ({_points(was)}) would wait again"
        elif _points(was) != _points(now):
            yield f"{id}: {_points(was)} → {_points(now)}"
    if before.total is not None and after.hold is Hold.TOTAL:
        yield "the total by hand would wait again"


def _points(score: Score | None) -> str:
    if score is None:
        return "absent"
    return f"{'–' if score.points is None else format(score.points, 'g')}/{score.maximum:g}"


def _total(found: Standing) -> str:
    return f"{found.points if found.so_far is None else found.so_far:g}/{found.maximum:g}"


def _label(found: Standing) -> str:
    return found.name if found.name == found.student else f"{found.name} ({found.student})"
