"""Running every attempt whose result is not current, and recording each as soon as it is done."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..errors import UsageError
from ..judge.fingerprint import engine_digest, grader_digest
from ..judge.results import Result, State
from ..lms.reasons import advice
from ..messages import wording
from ..messages.staff import told
from ..store.facts import Attempt, Grader, Run
from ..store.ledger import Ledger
from ..store.lock import queue_lock
from ..store.standings import Standing, standing
from ..text.names import plain
from .feedback import has_page, write_page
from .handins import read_handin
from .intake.rosters import explain_groups
from .keeping import current, settle
from .mirroring import declare_cells
from .rubrics import adopt_rubrics
from .term import Term

if TYPE_CHECKING:
    from ..judge.autograder import Autograder
    from .pool import Pool


@dataclass(frozen=True)
class Grading:
    standings: list[Standing]
    graded: int
    unchanged: int
    changes: list[str]  # whose automatic score changed, and why


def declare(term: Term, ledger: Ledger, autograder: "Autograder") -> None:
    """From here on, no result under another grader is current."""
    facts = {"digest": autograder.digest, "blank": autograder.blank, "guides": autograder.guides()}
    grader = Grader(inputs=autograder.inputs, notebooks=autograder.sources(), **facts)  # type: ignore[arg-type]
    if any(getattr(ledger.grader, name, None) != value for name, value in facts.items()):
        declare_cells(term, ledger, grader)
        term.store.reserve()
        ledger.refresh()
        for exercise in adopt_rubrics(ledger, grader):
            term.tell(told("rubric.kept", exercise=exercise))
        ledger.add(grader)
        term.store.commit()


def supply_guides(term: Term, ledger: Ledger) -> None:
    """Format 2 kept none. If the grader has changed since, the next grading brings them."""
    grader, course = ledger.grader, term.course
    if (
        grader
        and grader.guides is None
        and grader.digest == grader_digest(course, ledger.name, grader.inputs)
    ):
        from ..judge.autograder import open_autograder

        declare(term, ledger, open_autograder(course, ledger.name))


def enqueue(
    term: Term,
    ledger: Ledger,
    autograder: "Autograder",
    force: bool = False,
    only: str | None = None,
) -> list[tuple[Attempt, Run]]:
    """All that is due is queued at once, so that a run that is cut short leaves no grade stale."""
    declare(term, ledger, autograder)
    ledger.refresh()
    queue, best = [], term.policy(ledger).best
    counting = (a for o in ledger.current for a in ledger.succession(o)[0 if best else -1 :])
    unheard = (a for a in ledger.attempts.values() if a.is_from_site and not ledger.done(a))
    for attempt in dict.fromkeys([*counting, *unheard]):
        owner = attempt.owner
        run = ledger.queued(attempt)
        if not run and (
            force or owner == only or not _is_current(ledger.done(attempt), autograder)
        ):
            run = ledger.add(
                Run(attempt=attempt.id, grader=autograder.digest, timeout=autograder.timeout)
            )
        if run and only in (None, owner):
            queue.append((attempt, run))
    term.store.commit()
    return queue


def grade_class(
    term: Term,
    ledger: Ledger,
    autograder: "Autograder",
    pool: "Pool",
    force: bool = False,
    only: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Grading:
    changes, policy, works = list[str](), term.policy(ledger), defaultdict(list)
    best = policy.best  # then a new attempt may change nothing
    for work in () if only else term.allotment(ledger).works():
        works[work.attempt and work.attempt.id].append(work)
    term.store.commit()
    with queue_lock(term.course, ledger.name):
        queue = enqueue(term, ledger, autograder, force, only)
        progress(0, len(queue))
        handins = (read_handin(term.course, term.store, attempt) for attempt, _ in queue)
        for done, (position, result) in enumerate(pool.grade(handins), 1):
            attempt, run = queue[position]
            term.store.reserve()
            ledger.refresh()
            if run.engine is None:  # or the site has done a student's hand-in first
                changes += (
                    _changes(ledger, attempt, result) if ledger.done(attempt) or not best else ()
                )
                run.timeout = autograder.timeout
                ledger.finish(run, result, engine_digest(result.imports))
            term.store.commit()
            # `settle` would write them too, but on one core and with the others idle.
            for each in (standing(ledger, policy, work) for work in works[attempt.id]):
                if has_page(each):
                    write_page(term, ledger, each)
            progress(done, len(queue))
    standings = settle(term, ledger, repair=not only)
    unchanged = ledger.current.keys() - {attempt.owner for attempt, _ in queue}
    return Grading(standings, len(queue), len(unchanged), sorted(changes))


def for_each_with_work(term: Term, grade: Callable[[str], list[Standing]]) -> list[Standing]:
    """An assignment that cannot be graded stops no other. Each remark names its own."""
    names = [name for name in term.course.every_assignment if current(term, name).attempts]
    if not names:
        term.tell("Nothing has been handed in. Name an assignment and its download.")
    standings = []
    for name in names:
        start = len(term.remarks)
        try:
            standings += grade(name)
        except UsageError as error:
            term.tell(str(error), attention=True)
        term.remarks[start:] = [r._replace(text=f"{name}: {r.text}") for r in term.remarks[start:]]
    return standings


def summarise(term: Term, ledger: Ledger, grading: Grading) -> None:
    """As remarks: what changed, what is left to do, and each grade that needs a decision."""
    standings, words = grading.standings, wording(term.course.settings.language)
    explain_groups(term, ledger)
    unmarked = sum(any(id != each.hold for id in each.waiting) for each in standings)
    missing = sorted(
        (each.name for each in standings if each.state is State.NOT_SUBMITTED), key=plain
    )
    lines = dict.fromkeys(grading.changes, True) | {
        f"Graded {grading.graded}; {grading.unchanged} were unchanged.": True,
        f"Feedback is in {term.course.stage('feedback')}.": True,
        f"{unmarked} wait for a person: mark them with `residuo serve`.": bool(unmarked),
        f"Nothing came from: {', '.join(missing)}.": bool(missing),
    }
    for line in (line for line, applies in lines.items() if applies):
        term.tell(line)
    causes = defaultdict(list)
    for each in standings:
        if each.state in (State.NEEDS_REVIEW, State.UNREADABLE, State.DRAFT):
            held = each.hold and each.state is not State.UNREADABLE
            causes[f"{advice(each)}." if held else words(each.notes[0])].append(each.name)
        for verdict in (v for v in each.result.exercises if v.crash and v.id in each.unmarked):
            causes[f"The grader crashed at {verdict.crash}"].append(each.name)
    for cause, names in causes.items():
        term.tell(f"{'; '.join(dict.fromkeys(names))}: {cause}", attention=True)


def _is_current(run: Run | None, autograder: "Autograder") -> bool:
    if not run or not run.result or run.result.retry:
        return False
    now = autograder.digest, autograder.timeout, engine_digest(run.result.imports)
    return (run.grader, run.timeout, run.engine) == now


def _changes(ledger: Ledger, attempt: Attempt, after: Result) -> Iterator[str]:
    runs = [run for other in ledger.succession(attempt.owner) if (run := ledger.done(other))]
    before = runs[-1].result if runs else None
    if (
        before
        and attempt is ledger.counting(attempt.owner)
        and (differences := _differences(before, after))
    ):
        regraded = runs[-1].attempt == attempt.id
        cause = "a change to the grader, data or settings" if regraded else "a new submission"
        scores = f"{_number(before.score)} → {_number(after.score)}"
        yield f"{attempt.owner}: {scores}, after {cause}: {differences}"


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
