"""Running every attempt whose result is not current, and recording each as soon as it is done."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..errors import UsageError
from ..integrations.reasons import advice, beside_the_grade
from ..judge.fingerprint import engine_digest, grader_digest
from ..judge.results import Result, State
from ..marking.rubrics import adopt_rubrics
from ..messages import wording
from ..messages.staff import translate
from ..store.facts import Attempt, Grader, Run
from ..store.lock import queue_lock
from ..store.records import AssignmentRecords
from ..store.student_grades import StudentGrade, student_grade
from ..submissions.files import read_submission
from ..submissions.rosters import explain_groups
from ..sync.feedback import has_page, write_page
from ..sync.mirror import declare_cells
from ..sync.opening import current, write_copies
from ..term import Term
from ..text.names import plain

if TYPE_CHECKING:
    from ..judge.autograder import Autograder
    from .pool import Pool


@dataclass(frozen=True)
class Grading:
    student_grades: list[StudentGrade]
    graded: int
    unchanged: int
    changes: list[str]  # whose automatic score changed, and why


def declare(term: Term, records: AssignmentRecords, autograder: "Autograder") -> None:
    """From here on, no result under another grader is current."""
    facts = {"digest": autograder.digest, "blank": autograder.blank, "guides": autograder.guides()}
    grader = Grader(inputs=autograder.inputs, notebooks=autograder.sources(), **facts)  # type: ignore[arg-type]
    if any(getattr(records.grader, name, None) != value for name, value in facts.items()):
        declare_cells(term, records, grader)
        term.store.reserve()
        records.refresh()
        for exercise in adopt_rubrics(records, grader):
            term.tell(translate("rubric.kept", exercise=exercise))
        records.add(grader)
        term.store.commit()


def supply_guides(term: Term, records: AssignmentRecords) -> None:
    """Format 2 kept none. If the grader has changed since, the next grading brings them."""
    grader, course = records.grader, term.course
    if (
        grader
        and grader.guides is None
        and grader.digest == grader_digest(course, records.name, grader.inputs)
    ):
        from ..judge.autograder import open_autograder

        declare(term, records, open_autograder(course, records.name))


def enqueue(
    term: Term,
    records: AssignmentRecords,
    autograder: "Autograder",
    force: bool = False,
    only: str | None = None,
) -> list[tuple[Attempt, Run]]:
    """All that is due is queued at once, so that a run that is cut short leaves no grade stale."""
    declare(term, records, autograder)
    records.refresh()
    queue, best = [], term.policy(records).best
    counting = (a for o in records.current for a in records.succession(o)[0 if best else -1 :])
    unheard = (a for a in records.attempts.values() if a.is_from_site and not records.done(a))
    for attempt in dict.fromkeys([*counting, *unheard]):
        owner = attempt.owner
        run = records.queued(attempt)
        if not run and (
            force or owner == only or not _is_current(records.done(attempt), autograder)
        ):
            run = records.add(
                Run(attempt=attempt.id, grader=autograder.digest, timeout=autograder.timeout)
            )
        if run and only in (None, owner):
            queue.append((attempt, run))
    term.store.commit()
    return queue


def grade_class(
    term: Term,
    records: AssignmentRecords,
    autograder: "Autograder",
    pool: "Pool",
    force: bool = False,
    only: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Grading:
    changes, policy, works = list[str](), term.policy(records), defaultdict(list)
    best = policy.best  # then a new attempt may change nothing
    for work in () if only else term.allotment(records).works():
        works[work.attempt and work.attempt.id].append(work)
    term.store.commit()
    with queue_lock(term.course, records.name):
        queue = enqueue(term, records, autograder, force, only)
        progress(0, len(queue))
        submissions = (read_submission(term.course, term.store, attempt) for attempt, _ in queue)
        for done, (position, result) in enumerate(pool.grade(submissions), 1):
            attempt, run = queue[position]
            term.store.reserve()
            records.refresh()
            if run.engine is None:  # or the site has done a student's submission first
                changes += (
                    _changes(records, attempt, result) if records.done(attempt) or not best else ()
                )
                run.timeout = autograder.timeout
                records.finish(run, result, engine_digest(result.imports))
            term.store.commit()
            # `settle` would write them too, but on one core and with the others idle.
            for each in (student_grade(records, policy, work) for work in works[attempt.id]):
                if has_page(each):
                    write_page(term, records, each)
            progress(done, len(queue))
    student_grades = write_copies(term, records, repair=not only)
    unchanged = records.current.keys() - {attempt.owner for attempt, _ in queue}
    return Grading(student_grades, len(queue), len(unchanged), sorted(changes))


def for_each_with_work(
    term: Term, grade: Callable[[str], list[StudentGrade]]
) -> list[StudentGrade]:
    """An assignment that cannot be graded stops no other. Each remark names its own."""
    names = [name for name in term.course.every_assignment if current(term, name).attempts]
    if not names:
        term.tell("Nothing has been handed in. Name an assignment and its download.")
    student_grades = []
    for name in names:
        start = len(term.remarks)
        try:
            student_grades += grade(name)
        except UsageError as error:
            term.tell(str(error), attention=True)
        term.remarks[start:] = [r._replace(text=f"{name}: {r.text}") for r in term.remarks[start:]]
    return student_grades


def summarise(term: Term, records: AssignmentRecords, grading: Grading) -> None:
    """As remarks: what changed, what is left to do, and each grade that needs a decision."""
    student_grades, words = grading.student_grades, wording(term.course.settings.language)
    explain_groups(term, records)
    unmarked = sum(any(id != each.review_reason for id in each.waiting) for each in student_grades)
    missing = sorted(
        (each.name for each in student_grades if each.state is State.NOT_SUBMITTED), key=plain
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
    for each in student_grades:
        if each.state in (State.NEEDS_REVIEW, State.UNREADABLE, State.DRAFT):
            held = each.review_reason and each.state is not State.UNREADABLE
            causes[f"{advice(each)}." if held else words(each.notes[0])].append(each.name)
        for cause in beside_the_grade(each):
            causes[cause].append(each.name)
        for verdict in (v for v in each.result.exercises if v.crash and v.id in each.unmarked):
            causes[f"The grader crashed at {verdict.crash}"].append(each.name)
    for cause, names in causes.items():
        term.tell(f"{'; '.join(dict.fromkeys(names))}: {cause}", attention=True)


def _is_current(run: Run | None, autograder: "Autograder") -> bool:
    if not run or not run.result or run.result.retry:
        return False
    now = autograder.digest, autograder.timeout, engine_digest(run.result.imports)
    return (run.grader, run.timeout, run.engine) == now


def _changes(records: AssignmentRecords, attempt: Attempt, after: Result) -> Iterator[str]:
    runs = [run for other in records.succession(attempt.owner) if (run := records.done(other))]
    before = runs[-1].result if runs else None
    if (
        before
        and attempt is records.counting(attempt.owner)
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
