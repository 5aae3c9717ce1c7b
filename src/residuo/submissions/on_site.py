"""A student submits on the site: whether they may, what it will count for, and recording it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath

from ..course.folder import Course
from ..course.released_cells import without_own_number
from ..errors import UsageError
from ..judge.reading import SubmittedCell, Unreadable, read_cells, read_file
from ..judge.results import State
from ..messages.staff import translate, worded
from ..selfcheck.saved_work import without_snippet
from ..store.after_publication import could_have_seen_answers
from ..store.damage import damage_note
from ..store.extensions import times_extended
from ..store.facts import (
    Attempt,
    AttemptReview,
    Choice,
    ExamStart,
    Publication,
    Source,
    Timing,
)
from ..store.groups import Work
from ..store.policy import Penalty, Policy
from ..store.records import AssignmentRecords
from ..store.schedule import Schedule, extension_end, schedule_of
from ..store.student_grades import StudentGrade
from ..term import Term
from ..text.names import is_notebook
from .recording import Effect, record_attempt
from .rosters import take_groups

MAX_MB, MAX_FILES = 25, 20  # of one submission
MAX_WAITING, MAX_A_MINUTE, MAX_STORED_MB = 10, 30, 500  # of one student, in one assignment


class Refusal(UsageError):
    """It uses no attempt. `code` tells a program why."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.code = code


@dataclass(frozen=True)
class SubmissionWindow:
    """Whether one student may submit at one moment, and what an attempt would count for."""

    student_grade: StudentGrade
    policy: Policy
    now: datetime
    released: bool
    published: bool  # to them
    could_have_seen_answers: bool
    attempts: Sequence[Attempt]  # theirs or their group's on the site, the oldest first
    counted: Sequence[Attempt]  # those of them that were not for practice
    unaccepted: Sequence[Attempt]  # those of these that lack the teacher's acceptance
    schedule: Schedule
    extensions: Sequence[datetime]  # when a teacher gave each

    @property
    def work(self) -> Work:
        assert self.student_grade.work
        return self.student_grade.work

    @property
    def closes(self) -> datetime | None:
        return self.schedule.last_moment

    @property
    def is_listed(self) -> bool:
        return self.released or self.published or bool(self.attempts)

    @property
    def has_opened(self) -> bool:
        return self.released and (self.schedule.dates.opens or self.now) <= self.now

    @property
    def has_closed(self) -> bool:
        return has_ended(self.schedule, self.now)

    @property
    def is_unstarted(self) -> bool:
        """Whether it is timed, and their clock has not started."""
        return bool(self.schedule.time_limit and not self.schedule.started)

    @property
    def can_start(self) -> bool:
        return self.is_unstarted and self.has_opened and not self.has_closed

    @property
    def has_handout(self) -> bool:
        """Whether they may download it with no clock to start first."""
        missed_and_published = self.has_closed and self.published
        return self.has_opened and (not self.is_unstarted or missed_and_published)

    @property
    def seconds_left(self) -> float | None:
        """On their clock, once it has started."""
        ends = self.schedule.ends
        return max((ends - self.now).total_seconds(), 0) if ends else None

    @property
    def shows_feedback(self) -> bool:
        """If not, they get a receipt, and nothing that grading has found."""
        return self.policy.gives_feedback or self.published

    @property
    def has_work(self) -> bool:
        return bool(self.student_grade.work and self.student_grade.work.attempts)

    @property
    def days_late(self) -> int:
        due = self.student_grade.due
        return self.policy.days_late(self.now, due) if due else 0

    def penalty(self, days_late: int) -> Penalty:
        return self.policy.penalty(days_late, self.student_grade.due, [self.work.person])

    @property
    def is_practice(self) -> bool:
        """They have seen the answers, and no date says that they may still improve their work.

        After a draft or an unreadable file, a teacher is asked about the attempt that mends it.
        """
        in_time = self.student_grade.due and not self.days_late
        needs_mending = self.student_grade.state in (State.DRAFT, State.UNREADABLE)
        return self.published and self.has_work and not in_time and not needs_mending

    @property
    def needs_acceptance(self) -> bool:
        """Whether an attempt made now would count only once a teacher accepts it."""
        return self.could_have_seen_answers and not self.is_practice

    @property
    def effect(self) -> Effect:
        if self.needs_acceptance:
            return Effect.NEEDS_ACCEPTANCE
        return Effect.NONE if self.is_practice else Effect.COUNTS

    @property
    def left(self) -> int | None:
        """How many more attempts can count; None if nothing limits them, as in practice.

        An extension that is given when none is left brings one more. Of the attempts that need
        acceptance, each takes the place of the one before, so only one can count.
        """
        if self.is_practice or not (limit := self.policy.attempts):
            return None
        for given in self.extensions:
            used = sum(attempt.recorded < given for attempt in self.counted)
            if used >= limit:
                limit = used + 1
        unused = max(limit - len(self.counted), 0)
        return min(unused, 1) if self.needs_acceptance else unused

    @property
    def barred(self) -> Refusal | None:
        if not self.has_opened:
            return Refusal("unopened", translate("handing.unopened"))
        if self.has_closed and self.schedule.ends:
            ended = clock_time(self.schedule.ends, self.policy)
            return Refusal("closed", translate("exam.time_is_over", when=ended))
        if self.has_closed:
            return Refusal("closed", translate("handing.closed"))
        if self.left == 0:
            return Refusal("attempts", translate("handing.used_up", n=len(self.counted)))
        return None

    @property
    def warning(self) -> str:
        """What they must agree to first: that a late attempt may lower their grade."""
        replaces_work = self.has_work and not self.policy.best
        if not (self.days_late and replaces_work and self.effect is Effect.COUNTS):
            return ""
        share = float(self.penalty(self.days_late).share)
        return translate("handing.late_last", share=f"{share * 100:g}") if share else ""


def has_ended(schedule: Schedule, now: datetime) -> bool:
    """Its last second counts whole."""
    return schedule.last_moment is not None and now.replace(microsecond=0) > schedule.last_moment


def clock_time(moment: datetime, policy: Policy) -> str:
    """To the second, on the course's clock."""
    return f"{moment.astimezone(policy.zone or UTC):%Y-%m-%d %H:%M:%S %Z}"


def is_released(term: Term, name: str) -> bool:
    return any((term.course.stage("release") / name).glob("*.ipynb"))


def is_published(
    records: AssignmentRecords, policy: Policy, student_grade: StudentGrade, now: datetime
) -> bool:
    """Whether they could see the answers at `now`, which for a submission is when it arrived."""
    earlier = [fact for fact in records.every(Publication) if fact.recorded <= now]
    is_shown = bool(earlier) and earlier[-1].shown
    return is_shown and not is_extended(records, policy, student_grade, now)


def is_extended(
    records: AssignmentRecords, policy: Policy, student_grade: StudentGrade, now: datetime
) -> bool:
    """Whether an extension of theirs is still running, so that they may not see the answers."""
    assert student_grade.work
    end = extension_end(records, policy, student_grade.work.members)
    return end is not None and now.replace(microsecond=0) <= end


def window(
    term: Term, records: AssignmentRecords, student_grade: StudentGrade, now: datetime
) -> SubmissionWindow:
    work, policy = student_grade.work, term.policy(records, for_student=True)
    assert work
    owners = work.owners
    attempts = _attempts_on_site(records, owners)
    chosen = {choice.attempt for choice in records.of(Choice, *owners)}
    unaccepted = {review.attempt for review in records.of(AttemptReview, *owners)} - chosen
    return SubmissionWindow(
        student_grade=student_grade,
        policy=policy,
        now=now,
        released=is_released(term, records.name),
        published=is_published(records, policy, student_grade, now),
        could_have_seen_answers=could_have_seen_answers(records, policy, work, now),
        attempts=attempts,
        counted=[each for each in attempts if each.id in chosen or each.id in unaccepted],
        unaccepted=[each for each in attempts if each.id in unaccepted],
        schedule=schedule_of(records, policy, work.members),
        extensions=times_extended(records, work.members),
    )


def _attempts_on_site(records: AssignmentRecords, owners: Iterable[str]) -> list[Attempt]:
    """A teacher's correction by hand is a copy that keeps the time, and uses no attempt."""
    by_time: dict[datetime, Attempt] = {}
    for attempt in records.of(Attempt, *owners):
        if attempt.is_from_site:
            by_time.setdefault(attempt.recorded, attempt)
    return list(by_time.values())


def start_clock(term: Term, records: AssignmentRecords, state: SubmissionWindow) -> None:
    """Records the start of a timed assignment, unless it has had one. The caller commits."""
    if not state.is_unstarted:
        return
    if state.barred and not state.can_start:
        raise state.barred
    records.add(ExamStart(person=state.work.person.id, recorded=state.now))
    take_groups(term, records)  # a group has one clock


def read_notebooks(course: Course, name: str, files: Mapping[str, bytes]) -> list[SubmittedCell]:
    """It needs no store, so it keeps nobody else waiting."""
    try:
        notebooks = [read_cells(files[file]) for file in files if is_notebook(PurePosixPath(file))]
    except Unreadable as error:
        raise Refusal("unreadable", worded(error.message)) from None
    blanks = []
    for file in (course.stage("release") / name).glob("*.ipynb"):
        with suppress(Unreadable):
            blanks.append(_written(read_cells(read_file(file))))
    if all(_written(cells) in blanks for cells in notebooks):
        raise Refusal("untouched", translate("handing.untouched"))
    return [cell for cells in notebooks for cell in cells]


def _written(cells: Sequence[SubmittedCell]) -> list[str]:
    """What stays the same when a notebook is only run, saved and handed in."""
    texts = (
        without_snippet(without_own_number(cell.source)).strip() + "".join(cell.pictures)
        for cell in cells
    )
    return [text for text in texts if text]


def hand_in(
    term: Term,
    records: AssignmentRecords,
    state: SubmissionWindow,
    files: Mapping[str, bytes],
    cells: Sequence[SubmittedCell],
    agreed: bool,
) -> Attempt:
    """The same files twice in a row are one attempt. The caller commits."""
    work, now = state.student_grade.work, state.now
    assert work
    owner = work.attempts[-1].owner if work.attempts else work.student
    if repeated := _same_as_last(records, state, owner, files):
        _mend(term, records, repeated, files)
        return repeated
    if refusal := state.barred or _too_much(term, records, state) or _foreign(term, records, cells):
        raise refusal
    if state.warning and not agreed:
        raise Refusal("late", state.warning)
    start_clock(term, records, state)
    attempt = Attempt(
        owner=owner,
        signed=work.attempts[-1].signed if work.attempts else owner,
        files={name: term.store.keep(content) for name, content in files.items()},
        layout=Source.SITE,
        modified=now.timestamp(),
        recorded=now,
        submitter=work.person.id,
    )
    record_attempt(records, attempt, Timing(attempt=0, source=Source.SITE, at=now), state.effect)
    take_groups(term, records)
    records.enqueue(attempt, term.course.settings.timeout)
    return attempt


def _same_as_last(
    records: AssignmentRecords, state: SubmissionWindow, owner: str, files: Mapping[str, bytes]
) -> Attempt | None:
    """Their last attempt, if it has these files and a new one would change nothing."""
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    if not state.attempts or state.attempts[-1].files != digests:
        return None
    last = state.attempts[-1]
    stands = last is records.counting(owner) or last is state.student_grade.to_accept
    return last if stands or state.is_practice else None


def _mend(
    term: Term, records: AssignmentRecords, attempt: Attempt, files: Mapping[str, bytes]
) -> None:
    """Keeps an attempt's files again, and grades it again if the store had lost one."""
    for content in files.values():
        term.store.keep(content)
    run = records.done(attempt)
    if run and not records.queued(attempt) and damage_note(records.result_of(run)):
        records.enqueue(attempt, term.course.settings.timeout)


def _too_much(term: Term, records: AssignmentRecords, state: SubmissionWindow) -> Refusal | None:
    attempts = state.attempts
    recent = sum(attempt.recorded > state.now - timedelta(minutes=1) for attempt in attempts)
    # Someone whose clock is running cannot wait for our queue.
    waiting = 0 if state.schedule.time_limit else sum(not records.done(a) for a in attempts)
    if recent >= MAX_A_MINUTE or waiting >= MAX_WAITING:
        return Refusal("rate", translate("handing.rate", minute=MAX_A_MINUTE, waiting=MAX_WAITING))
    kept = {digest for attempt in attempts for digest in attempt.files.values()}
    if sum(map(term.store.files.size, kept)) > MAX_STORED_MB * 10**6:
        return Refusal("attempts", translate("handing.stored", most=MAX_STORED_MB))
    return None


def _foreign(
    term: Term, records: AssignmentRecords, cells: Sequence[SubmittedCell]
) -> Refusal | None:
    """Only where its cells say so. Any other doubt is for grading, and then for a person."""
    if term.course.is_project(records.name):
        return None  # it may have begun as a copy of any notebook
    sources = records.grader.notebooks.values() if records.grader else ()
    ours = {cell["id"] for notebook in sources for cell in notebook["cells"]}
    slots = {cell.id for cell in cells if cell.id.endswith("-answer")}
    known = any(id.endswith("-answer") for id in ours)
    if known and len(slots - ours) > 2 * len(slots & ours):
        return Refusal("foreign", translate("handing.foreign"))
    return None
