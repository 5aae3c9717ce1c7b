"""Bringing a linked LMS's grades into line with the published ones, however often it fails."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import insert, select, update

from ...course.folder import Course
from ...integrations.lti import services
from ...integrations.lti.platform import LtiFault, Platform
from ...messages.staff import on_site
from ...store.database import Store, database_file, open_store
from ...store.lms import Context, SentScore
from ...store.lock import is_held, lock_of
from ..course_state import CourseState
from .contexts import add_columns
from .overview import Row, linked_columns, rows_of
from .platforms import peers

APART = timedelta(seconds=1.1)  # Moodle refuses a second score within one second
OUTAGE_WAIT, REFUSAL_WAIT = 30, 900  # the longest, in seconds; each wait doubles up to it
LOOK_AGAIN = 60  # seconds: for a missing column, and for an extension that has ended


class Outbox:
    def __init__(self, course_state: CourseState) -> None:
        self.course_state, self._closed = course_state, False
        self._planned: dict[int, tuple[object, float]] = {}  # by column: on what, and until when
        self._searched: dict[int, float] = {}  # by classroom

    def close(self) -> None:
        with self.course_state:
            self._closed = True

    def retry(self) -> None:
        """At once, whatever each has left to wait."""
        with self.course_state as course_state:
            course_state.term.store.session.execute(update(SentScore).values(again=None))
            course_state.term.store.commit()
            self._planned.clear()
            self._searched.clear()

    def flush(self) -> None:
        """It holds the term only between requests, so a slow LMS keeps no page waiting."""
        with self.course_state as course_state:
            if self._closed or not (
                known := {peer.id: peer for peer in peers(course_state.term.store)}
            ):
                return
            course_state.refresh()
        with on_site(course_state.term.course.settings.language):
            self._find_columns(known)
            with course_state:
                due = [] if self._closed else list(self._due())
            silent = set()
            for column, account in due:
                if column.platform not in silent and not self._send(
                    known[column.platform], column, account
                ):
                    silent.add(column.platform)

    def rows(self, column: Any, only: int | None = None) -> Iterator[Row]:
        if column.assignment in self.course_state.term.course.every_assignment:
            grade_cache = self.course_state.grade_cache(column.assignment)
            policy = grade_cache.term.policy(grade_cache.records)
            yield from rows_of(grade_cache.records, policy, column, grade_cache.grade_of, only)

    def _find_columns(self, known: dict[int, Platform]) -> None:
        """Of activities that nobody has opened yet."""
        with self.course_state as course_state:
            have = {(c.classroom, c.assignment) for c in linked_columns(course_state.term.store)}
            published = [
                grade_cache.name
                for grade_cache in course_state.grade_caches()
                if grade_cache.records.published
            ]
            rooms = select(Context.__table__).where(Context.linked, Context.columns_url != "")
            lacking = [
                room
                for room in course_state.term.store.session.execute(rooms).all()
                if any((room.id, name) not in have for name in published)
                and time.monotonic() > self._searched.get(room.id, 0)
            ]
        for room in lacking:
            self._searched[room.id] = time.monotonic() + LOOK_AGAIN
            with suppress(LtiFault):  # the page says that the assignment has no column
                found = services.columns(known[room.platform], room.columns_url)
                with course_state:
                    add_columns(course_state.term, room.id, [] if self._closed else found)

    def _due(self) -> Iterator[tuple[Any, int]]:
        term, now = self.course_state.term, datetime.now(UTC)
        for column in linked_columns(term.store):
            if column.assignment not in term.course.every_assignment:
                continue
            under = (
                len(self.course_state.grade_cache(column.assignment).records.news),
                self.course_state.version,
            )
            planned, until = self._planned.get(column.id, (None, 0))
            if planned == under and time.monotonic() < until:
                continue
            behind = [row for row in self.rows(column) if row.state in ("queued", "failed")]
            waits = [(_not_before(row) - now).total_seconds() for row in behind]
            self._planned[column.id] = under, time.monotonic() + min([LOOK_AGAIN, *waits])
            yield from (
                (column, row.account.id)
                for row, wait in zip(behind, waits, strict=True)
                if wait <= 0
            )

    def _send(self, peer: Platform, column: Any, account: int) -> bool:
        """Whether the platform is answering. A try is recorded first: it may land with no reply."""
        with self.course_state as course_state:
            store = course_state.term.store
            still = not self._closed and column in linked_columns(store)
            row = next(self.rows(column, account), None) if still else None
            if not row or not row.wanted or not row.student_grade or row.state == "sent":
                return True
            last = row.delivery
            now = max(datetime.now(UTC), last.tried + APART) if last else datetime.now(UTC)
            failures, (score, maximum) = last.failures if last else 0, row.wanted
            tried = {
                "column": column.id,
                "account": account,
                "tried": now,
                "score": score,
                "maximum": maximum,
            }
            _record(store, tried, failures, error=last.error if last else "")
        outcome, answers = partial(_record, store, tried, 0, confirmed=True), True
        try:
            services.put_score(
                peer,
                column.url,
                row.account.subject,
                row.wanted,
                now,
                row.student_grade.submitted_at,
            )
        except LtiFault as fault:
            answers = 400 <= fault.status < 500 and fault.status != 429
            wait = min(2 ** min(failures, 10), REFUSAL_WAIT if answers else OUTAGE_WAIT)
            again = datetime.now(UTC) + timedelta(seconds=wait)
            outcome = partial(_record, store, tried, failures + 1, again=again, error=str(fault))
        with course_state:
            if not self._closed and column in linked_columns(store):
                outcome()
        return answers


def _record(store: Store, tried: dict[str, Any], failures: int, **outcome: Any) -> None:
    whole = tried | {"failures": failures, "confirmed": False, "again": None, "error": ""} | outcome
    store.session.execute(insert(SentScore).prefix_with("or replace").values(whole))
    store.commit()


def _not_before(row: Row) -> datetime:
    last = row.delivery
    return (
        max(last.tried + APART, last.again or last.tried)
        if last
        else datetime.min.replace(tzinfo=UTC)
    )


def send_now(folder: Path, assignment: str) -> list[str]:
    """For a command. Returns what to tell the teacher."""
    course = Course.open(folder)
    with open_store(database_file(course)) as store:
        if not store.session.scalar(select(Context.id).where(Context.linked).limit(1)):
            return []
        if is_held(lock_of(course, "site")):
            return ["The site is sending the grades to the LMS. Its page LMS shows how that goes."]
        outbox = Outbox(CourseState(folder, course, store))
        outbox.flush()
        own = (column for column in linked_columns(store) if column.assignment == assignment)
        states = Counter(row.state for column in own for row in outbox.rows(column))
    lines = [f"The LMS holds {states['sent']} of these grades."]
    behind = states["queued"] + states["failed"]
    return lines + [f"{behind} could not be sent; `residuo serve` keeps trying."] * bool(behind)
