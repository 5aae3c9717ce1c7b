"""All that the store holds on one student's or one group's work, in the order that it happened."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from ..errors import UsageError
from ..integrations.submitted import replace_folder
from ..messages.staff import translate
from ..store.facts import (
    Attempt,
    AttemptReview,
    DueDate,
    ExamStart,
    ExtraTime,
    Fact,
    GradeOverride,
    ManualScore,
    Override,
    Rule,
    RuleRemoval,
    Source,
    Timing,
    VariantDecision,
)
from ..store.files import DamagedFile
from ..store.groups import Work
from ..store.policy import Policy
from ..store.records import AssignmentRecords
from ..store.rules import rules_reaching
from ..store.schedule import EVERYONE, deadline_of
from ..store.student_grades import StudentGrade, student_grade
from ..term import Term
from .decisions import named

LISTED_FILES = 5


def numbered_attempt(term: Term, records: AssignmentRecords, who: str, number: int) -> Attempt:
    """The one that `history` shows under that number."""
    attempts = records.of(Attempt, *named(term, records, who)[0][0].owners)
    if not 1 <= number <= len(attempts):
        raise UsageError(translate("course.no_attempt", who=who, number=number))
    return attempts[number - 1]


def history(
    term: Term, records: AssignmentRecords, who: str, folder: Path | None
) -> list[tuple[str, str]]:
    """Each fact's time and description. `folder` gets the files of each attempt."""
    works, policy = named(term, records, who)[0], term.policy(records)
    if folder:
        _write_files(term, records.of(Attempt, *works[0].owners), folder)
    events = [*_attempts(records, policy, works[0]), *_decisions(records, policy, works)]
    events += [*_clock(records, works[0]), *_rules(records, works[0])]
    events.sort(key=lambda event: event[0].recorded)
    return [(_shown(fact.recorded, policy), text.strip()) for fact, text in events]


def _write_files(term: Term, attempts: Sequence[Attempt], folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(translate("course.not_empty", folder=folder))
    for number, attempt in enumerate(attempts, 1):
        files = {}
        for name in attempt.files:
            try:
                files[name] = term.store.files.of_attempt(term.course, attempt, name)
            except DamagedFile as damage:
                term.tell(str(damage), attention=True)
        replace_folder(folder / str(number), files, None)


def _attempts(records: AssignmentRecords, policy: Policy, work: Work) -> Iterator[tuple[Fact, str]]:
    """Each attempt, and what has been said of it."""
    grade = student_grade(records, policy, work)
    for number, attempt in enumerate(records.of(Attempt, *work.owners), 1):
        text = translate(
            "history.counts" if attempt in work.attempts else "history.attempt",
            number=number,
            origin=attempt.layout or "submitted/",
            files=", ".join([*attempt.files, *attempt.faults][:LISTED_FILES]) or "–",
        )
        if attempt is work.attempt and grade.days_late:
            text += f" ({_lateness(grade)})"
        yield attempt, text
        yield from _said_of(records, policy, attempt, number)


def _said_of(
    records: AssignmentRecords, policy: Policy, attempt: Attempt, number: int
) -> Iterator[tuple[Fact, str]]:
    for timing in records.of(Timing, attempt.id):
        if said := _timing(timing, policy):
            text = translate("history.timing", number=number, said=said, source=timing.source)
            yield timing, text
    for decision in records.of(VariantDecision, attempt.id):
        text = translate(
            "data_decision.accepted" if decision.accepted else "data_decision.declined",
            number=number,
            author=decision.author,
        )
        yield decision, text
    for review in records.of(AttemptReview, attempt.owner):
        if review.attempt == attempt.id:
            text = translate(
                "after_publication.declined" if review.declined else "after_publication.came",
                number=number,
            )
            yield review, text


def _decisions(
    records: AssignmentRecords, policy: Policy, works: Sequence[Work]
) -> Iterator[tuple[Fact, str]]:
    """The manual scores, excuses, totals and extensions."""
    people = {id for work in works for id in work.person.ids}
    for score in records.of(ManualScore, *works[0].owners):
        if not score.alone or score.owner in people:
            yield score, f"{score.exercise}: {_points(score)} ({score.author}) {score.comment}"
    for override in records.of(GradeOverride, *people):
        what = _override(override)
        yield override, f"{override.person}: {what} ({override.author}) {override.reason}"
    for date in records.of(DueDate, *works[0].owners):
        until = _shown(deadline_of(records, policy, date), policy)
        what = translate("history.due" if date.until else "history.no_date", when=until)
        yield date, f"{date.person}: {what} ({date.source})"


def _clock(records: AssignmentRecords, work: Work) -> Iterator[tuple[Fact, str]]:
    """The start of a timed assignment, and any extra time."""
    for start in records.of(ExamStart, *work.owners):
        yield start, translate("history.started", who=start.person)
    for extra in records.of(ExtraTime, EVERYONE, *work.owners):
        minutes = f"{round(extra.minutes, 1):+g}"
        yield extra, translate("history.extra_time", minutes=minutes, author=extra.author)


def _rules(records: AssignmentRecords, work: Work) -> Iterator[tuple[Fact, str]]:
    """Those that reach an answer in any of the attempts, or did until they were removed."""
    removals = {removal.rule: removal for removal in records.every(RuleRemoval)}
    answers = [
        (attempt, verdict)
        for attempt in records.of(Attempt, *work.owners)
        if (run := records.done(attempt))
        for verdict in records.result_of(run).exercises
    ]
    for number, rule in enumerate(records.every(Rule), 1):
        if not any(rules_reaching([rule], records.grader, *answer) for answer in answers):
            continue
        credit = translate("rule.no_credit")
        if rule.share is not None:
            credit = translate("rule.share", percent=f"{100 * rule.share:.4g}")
        name = translate("rule.name", exercise=rule.exercise, number=number)
        yield rule, f"{name}, {credit} ({rule.author}) {rule.hint}"
        if removal := removals.get(rule.id):
            yield removal, f"{name}, {translate('rule.removed')} ({removal.author})"


def _lateness(grade: StudentGrade) -> str:
    text = translate("lateness.days", n=grade.days_late)
    if grade.slip_days:
        text += ", " + translate("lateness.slip_days", n=grade.slip_days)
    return text


def _timing(timing: Timing, policy: Policy) -> str:
    parts = []
    if timing.source is Source.TEACHER:
        parts.append(translate("history.accepted"))
    if timing.flag:
        parts.append(translate(f"flag.{timing.flag.name}"))
    if timing.at:
        parts.append(translate("history.handed_in", when=_shown(timing.at, policy)))
    return ", ".join(parts)


def _points(score: ManualScore) -> str:
    text = translate("history.no_score") if score.score is None else f"{score.score:g}"
    if score.extra:
        text += f" + {score.extra:g}"
    if score.alone:
        text += translate("history.alone", who=score.owner)
    return text


def _override(override: GradeOverride) -> str:
    if override.excused:
        return translate("history.excused")
    if override.total is not None:
        return translate("history.total", points=f"{override.total:g}")
    if override.undoes is Override.EXCUSE:
        return translate("undone.excuse")
    return translate("undone.total" if override.undoes else "history.no_ruling")


def _shown(moment: datetime | None, policy: Policy) -> str:
    known = policy.moment(moment)
    if known is None:
        return translate("history.unknown")
    return f"{known.astimezone(policy.zone or UTC):%Y-%m-%d %H:%M %Z}"
