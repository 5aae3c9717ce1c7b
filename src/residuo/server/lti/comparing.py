"""Each grade that an LMS should hold, beside what was sent to it and what it does hold."""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from math import isclose
from typing import Any

from sqlalchemy import select

from ...integrations.lti.services import Score
from ...store.bonus import full_scale
from ...store.database import Store
from ...store.lms import Account, Context, LineItem, SentScore
from ...store.student_grades import StudentGrade
from ...submissions.on_site import is_published
from ..grade_cache import GradeCache

ROUNDING = 0.005  # in points: an LMS rounds a grade that it scales
LOCKED = 500  # Moodle's answer to a score for a locked grade or column
REFUSALS = {400: "rejected", 404: "deleted", 422: "closed", LOCKED: "locked"}


class State(StrEnum):
    """How one student's grade stands in the LMS. Those that most need the teacher come first."""

    DIFFERS = "differs"
    FAILED = "failed"
    UNCONFIRMED = "doubt"
    QUEUED = "queued"
    UNCHECKED = "unchecked"  # the LMS took it, and it has not been read back
    WAITS = "waits"
    SENT = "sent"
    NONE = "none"


@dataclass(frozen=True)
class Comparison:
    """One account's grade in one line item. The first three fields are rows of their tables."""

    line_item: Any
    account: Any
    sent: Any  # None if nothing was ever sent
    student_grade: StudentGrade | None
    is_published: bool

    @property
    def is_in_doubt(self) -> bool:
        """Whether the account may be that of a known student who has another grade."""
        account = self.account
        return not account.confirmed and (not account.person or bool(account.doubts))

    @property
    def wanted(self) -> Score | None:
        """What the LMS should hold. Only a published, final grade is sent.

        LTI allows a score above the maximum. An LMS that cuts it is found out by reading it back.
        """
        found = self.student_grade
        if not found or found.grade is None or not full_scale(found.result):
            return None
        if self.is_in_doubt or not self.is_published:
            return None
        return Score(max(found.grade, 0), full_scale(found.result))

    @property
    def is_left_over(self) -> bool:
        """Whether we sent a grade of the assignment that the activity was for before."""
        return bool(self.sent) and self.sent.assignment != self.line_item.assignment

    @property
    def is_taken_back(self) -> bool:
        """Whether we sent a grade for work that has since been excused or withdrawn.

        One that somebody has changed in the LMS is theirs, and is not erased.
        """
        found, sent = self.student_grade, self.sent
        if not sent or not found or self.is_in_doubt or found.grade is not None or found.waiting:
            return False
        if not self.is_read_back or self.held is None:
            return True
        is_capped = sent.score > sent.maximum and isclose(self.held, 1)
        return is_capped or self._holds(Score(sent.score, sent.maximum))

    @property
    def is_behind(self) -> bool:
        """Whether there is a score to send, or one to erase."""
        if self.is_left_over or self.is_taken_back:
            return True
        sent = self.sent
        is_taken = sent and sent.confirmed and (sent.score, sent.maximum) == self.wanted
        return bool(self.wanted) and not is_taken

    @property
    def is_read_back(self) -> bool:
        read_at = self.line_item.read_at
        if not read_at or self.line_item.fault:
            return False
        return not self.sent or bool(read_at >= self.sent.tried)

    @property
    def held(self) -> float | None:
        """What the LMS held when it was last read, as a share of the maximum."""
        share: float | None = self.line_item.results.get(self.account.subject)
        return share

    @property
    def state(self) -> State:
        if self.is_behind:
            has_failed = self.line_item.outage or (self.sent and self.sent.error)
            return State.FAILED if has_failed else State.QUEUED
        if wanted := self.wanted:
            if not self.is_read_back:
                return State.UNCHECKED
            return State.SENT if self._holds(wanted) else State.DIFFERS
        has_grade_there = self.held is not None if self.is_read_back else bool(self.sent)
        if has_grade_there:
            return State.DIFFERS
        if self.is_in_doubt:
            return State.UNCONFIRMED
        return State.WAITS if self.student_grade and self.student_grade.waiting else State.NONE

    @property
    def cause(self) -> str:
        """Why the LMS does not hold the right grade, as a key under `lms_cause`; or nothing."""
        if self.state is State.FAILED:
            status = 0 if self.line_item.outage else self.sent.status
            return REFUSALS.get(status, "refused" if 400 <= status < 500 else "outage")
        return self._cause_of_difference() if self.state is State.DIFFERS else ""

    def _cause_of_difference(self) -> str:
        found = self.student_grade
        if wanted := self.wanted:
            is_capped = wanted.points > wanted.maximum and self.held and isclose(self.held, 1)
            return "capped" if is_capped else "overridden"
        if found and found.excused:
            return "excused"
        if not self.sent:
            return "not_ours"
        if self.is_in_doubt:
            return "unconfirmed"
        if found and found.waiting:
            return "reopened"
        return "unpublished" if found and found.grade is not None else "no_grade"

    def _holds(self, score: Score) -> bool:
        if self.held is None:
            return False
        return isclose(self.held * score.maximum, score.points, abs_tol=ROUNDING)


def linked_line_items(store: Store, **only: int) -> list[Any]:
    """The line items that get grades, as rows that also have their course's title and outage."""
    query = select(LineItem.__table__).filter_by(**only).where(LineItem.assignment != "")
    query = query.join(Context).where(Context.linked).add_columns(Context.title, Context.outage)
    return list(store.session.execute(query.order_by(LineItem.id)))


def compare(grade_cache: GradeCache, line_item: Any, only: int | None = None) -> list[Comparison]:
    """The grades of everyone in a line item's course, or of `only` one account."""
    records, now = grade_cache.records, datetime.now(UTC)
    session, policy = records.store.session, grade_cache.term.policy(records)
    accounts = select(Account.__table__).filter_by(context=line_item.context, active=True)
    scores = select(SentScore.__table__).filter_by(line_item=line_item.id)
    if only:
        accounts, scores = accounts.filter_by(id=only), scores.filter_by(account=only)
    sent = {score.account: score for score in session.execute(scores)}
    comparisons = []
    for account in session.execute(accounts).all():
        if account.confirmed and not account.person:  # not a student
            continue
        found = grade_cache.grade_of(account.person) if account.person else None
        comparison = Comparison(
            line_item=line_item,
            account=account,
            sent=sent.get(account.id),
            student_grade=found,
            is_published=found is not None and is_published(records, policy, found, now),
        )
        comparisons.append(comparison)
    return comparisons
