"""Bringing a linked LMS's grades into line with the published ones, however often it fails."""

import time
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import update

from ...course.folder import Course
from ...messages.staff import on_site, translate
from ...store.database import database_file, open_store
from ...store.lms import SentScore
from ...store.lock import is_held, lock_of
from ..course_state import CourseState
from .accounts import present_accounts
from .comparing import Comparison, State, compare, linked_line_items
from .confirming import strays, unconfirmed
from .contexts import linked_contexts
from .reading import read_line_items, read_results
from .sending import not_before, send

OUTAGE_WAIT = timedelta(seconds=10)
LOOK_AGAIN = timedelta(minutes=1)  # for a missing column, and for an extension that has ended
CHECK_AGAIN = timedelta(minutes=10)  # for what has been changed in the LMS


@dataclass(frozen=True)
class SendingPlan:
    """What is to be done for one line item. It holds until `until`, or until `version` changes."""

    version: object
    until: datetime
    due: list[Comparison]
    problems: int


@dataclass
class Timer:
    """Says when a kind of request may next be made of each context."""

    wait: timedelta

    def __post_init__(self) -> None:
        self._started: dict[int, float] = {}

    def start(self, context: int) -> None:
        self._started[context] = time.monotonic()

    def is_running(self, context: int) -> bool:
        started = self._started.get(context)
        return started is not None and time.monotonic() - started < self.wait.total_seconds()

    def clear(self) -> None:
        self._started.clear()


class Outbox:
    """Sends the grades that an LMS lacks, and reads back what it holds.

    It holds the term only between requests, so a slow LMS keeps no page waiting.
    """

    def __init__(self, course_state: CourseState) -> None:
        self.course_state, self._closed = course_state, False
        self._plans: dict[int, SendingPlan] = {}  # by line item
        self._paused = Timer(OUTAGE_WAIT)
        self._listed = Timer(LOOK_AGAIN)
        self._checked = Timer(CHECK_AGAIN)

    def close(self) -> None:
        with self.course_state:
            self._closed = True

    def retry(self) -> None:
        """Makes the next flush send and read everything, whatever it had left to wait."""
        with self.course_state as course_state:
            course_state.term.store.session.execute(update(SentScore).values(again=None))
            course_state.term.store.commit()
            self._plans.clear()
            for timer in self._paused, self._listed, self._checked:
                timer.clear()

    def flush(self) -> None:
        with self.course_state as course_state:
            if self._closed:
                return
            contexts = [context.id for context in linked_contexts(course_state.term.store)]
            if contexts:
                course_state.refresh()
        with on_site(course_state.term.course.settings.language):
            for context in contexts:
                if not self._paused.is_running(context) and not self._update(context):
                    self._paused.start(context)
                    self._checked.clear()  # so that everything is read back after the outage

    def comparisons(self, line_item: Any) -> list[Comparison]:
        if line_item.assignment not in self.course_state.term.course.every_assignment:
            return []
        return compare(self.course_state.grade_cache(line_item.assignment), line_item)

    def attention(self) -> int:
        """How many accounts and grades need the teacher."""
        term = self.course_state.term
        accounts = unconfirmed(present_accounts(term.store))
        likely_strays = [person for person, alike in strays(term) if alike]
        grades = sum(self._plan(line_item).problems for line_item in self._line_items())
        return len(accounts) + len(likely_strays) + grades

    def _update(self, context: int) -> bool:
        """Does what is due in one course. Returns whether its LMS is up."""
        is_check_due = not self._checked.is_running(context)
        if not (is_check_due or self._due(context) or self._should_look_for_column(context)):
            return True
        # The list comes first, so that no grade goes to an activity that now has other content.
        self._listed.start(context)
        if self._closed or not read_line_items(self.course_state, context):
            return False
        due = self._due(context)
        if not self._send(due):
            return False
        to_read = {each.line_item.id for each in due}
        if is_check_due:
            self._checked.start(context)
            to_read.update(line_item.id for line_item in self._line_items(context=context))
        for line_item in sorted(to_read):
            if not self._closed:
                read_results(self.course_state, line_item)
        return True

    def _send(self, due: list[Comparison]) -> bool:
        """Returns whether it got to the end, which a refusal of one grade does not prevent."""
        for each in due:
            is_up = not self._closed and send(self.course_state, each.line_item.id, each.account.id)
            self._plans.pop(each.line_item.id, None)
            if not is_up:
                return False
        return True

    def _line_items(self, **only: int) -> list[Any]:
        """Those that are for one of the course's assignments."""
        with self.course_state as course_state:
            if self._closed:
                return []
            found = linked_line_items(course_state.term.store, **only)
            assignments = course_state.term.course.every_assignment
            return [line_item for line_item in found if line_item.assignment in assignments]

    def _should_look_for_column(self, context: int) -> bool:
        """Whether a published assignment may have an activity that nobody has opened yet."""
        with self.course_state as course_state:
            if self._closed or self._listed.is_running(context):
                return False
            placed = {line_item.assignment for line_item in self._line_items(context=context)}
            unplaced = [each for each in course_state.grade_caches() if each.name not in placed]
            return any(each.records.published for each in unplaced)

    def _due(self, context: int) -> list[Comparison]:
        """The grades to send now. Those that have failed come last, so they delay no other."""
        with self.course_state:
            plans = [self._plan(line_item) for line_item in self._line_items(context=context)]
        due = [each for plan in plans for each in plan.due]
        return sorted(due, key=lambda each: each.sent.failures if each.sent else 0)

    def _plan(self, line_item: Any) -> SendingPlan:
        now = datetime.now(UTC)
        records = self.course_state.grade_cache(line_item.assignment).records
        version = len(records.news), self.course_state.version, tuple(line_item)
        plan = self._plans.get(line_item.id)
        if plan and plan.version == version and now < plan.until:
            return plan
        comparisons = self.comparisons(line_item)
        behind = [each for each in comparisons if each.is_behind]
        later = [not_before(each) for each in behind if not_before(each) > now]
        plan = self._plans[line_item.id] = SendingPlan(
            version=version,
            until=min([now + LOOK_AGAIN, *later]),
            due=[each for each in behind if not_before(each) <= now],
            problems=sum(each.state in (State.DIFFERS, State.FAILED) for each in comparisons),
        )
        return plan


def send_now(folder: Path, assignment: str) -> list[str]:
    """Sends the grades once, for a command. Returns what to tell the teacher."""
    course = Course.open(folder)
    with open_store(database_file(course)) as store:
        if not linked_contexts(store):
            return []
        if is_held(lock_of(course, "site")):
            return [translate("terminal.lms.sending")]
        outbox = Outbox(CourseState(folder, course, store))
        outbox.flush()
        states: Counter[State] = Counter()
        for line_item in linked_line_items(store):
            if line_item.assignment == assignment:
                states.update(each.state for each in outbox.comparisons(line_item))
    lines = [translate("terminal.lms.holds", n=states[State.SENT])]
    if unchecked := states[State.UNCHECKED]:
        lines.append(translate("terminal.lms.unchecked", n=unchecked))
    if unsent := states[State.QUEUED] + states[State.FAILED]:
        lines.append(translate("terminal.lms.unsent", n=unsent))
    if need_teacher := states[State.DIFFERS] + states[State.UNCONFIRMED]:
        lines.append(translate("terminal.lms.attention", n=need_teacher))
    return lines
