"""Each grade that an LMS should hold, beside what it is known to hold."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import select

from ...integrations.lti.matching import are_alike, stems
from ...store.database import Store
from ...store.lms import Account, Context, LineItem, SentScore
from ...store.people import Person
from ...store.policy import Policy
from ...store.records import AssignmentRecords
from ...store.student_grades import StudentGrade
from ...submissions.on_site import is_published
from ...term import Term

MOST_STRAYS = 20  # at a time


class Row(NamedTuple):
    account: Any  # these two are rows of their tables
    delivery: Any
    student_grade: StudentGrade | None
    wanted: tuple[float, float] | None  # the grade and its maximum; None if none is to be sent

    @property
    def state(self) -> str:
        sent = self.delivery
        if not self.wanted:
            waits = self.student_grade and self.student_grade.waiting
            return (
                "stale"
                if sent
                else "doubt"
                if self.account.doubts
                else "waits"
                if waits
                else "none"
            )
        if sent and sent.confirmed and (sent.score, sent.maximum) == self.wanted:
            return "sent"
        return "failed" if sent and sent.error else "queued"


def linked_columns(store: Store) -> list[Any]:
    query = select(LineItem.__table__, Context.platform, Context.title).join(Context)
    return list(store.session.execute(query.where(Context.linked).order_by(LineItem.id)))


def rows_of(
    records: AssignmentRecords,
    policy: Policy,
    column: Any,
    grade_of: Callable[[str], StudentGrade | None],
    only: int | None = None,
) -> Iterator[Row]:
    """A grade that waits is never wanted, so it never takes the place of one that was sent."""
    session, now = records.store.session, datetime.now(UTC)
    accounts = select(Account.__table__).filter_by(classroom=column.classroom, active=True)
    sent = select(SentScore.__table__).filter_by(column=column.id)
    if only:
        accounts, sent = accounts.filter_by(id=only), sent.filter_by(account=only)
    deliveries = {row.account: row for row in session.execute(sent)}
    for account in session.execute(accounts).all():
        found, wanted = grade_of(account.person), None
        final = found and found.grade is not None and found.maximum and not account.doubts
        if found and final and is_published(records, policy, found, now):
            wanted = min(max(found.grade or 0, 0), found.maximum), found.maximum
        yield Row(account, deliveries.get(account.id), found, wanted)


def students(store: Store) -> list[Any]:
    """The accounts that are in a linked course now."""
    query = select(Account.__table__).join(Context).where(Context.linked, Account.active)
    return list(store.session.execute(query.order_by(Account.name)))


def strays(term: Term) -> list[tuple[Person, list[Any]]]:
    """Those who have work and no account, each with the accounts that are named like them."""
    if not (accounts := students(term.store)):
        return []
    known = [person.id for person, _ in term.store.accounts()]
    placed = {
        term.roster.person(id).id for id in (*known, *(d for a in accounts for d in a.doubts))
    }
    lost = [p for p in term.roster.people if p.values("folder") and p.id not in placed]
    names = [(account, stems(account.name)) for account in accounts if lost]
    return [
        (person, [account for account, own in names if own and are_alike(own, words)])
        for person in lost[:MOST_STRAYS]
        for words in [stems(person.name or person.id)]
    ]


def attention(term: Term) -> int:
    """Doubtful matches, and grades that the LMS has refused more than once."""
    accounts = {account.id: account for account in students(term.store)}
    failing = term.store.session.scalars(select(SentScore.account).where(SentScore.failures > 1))
    doubts = [*(a.doubts for a in accounts.values()), *(likely for _, likely in strays(term))]
    return sum(map(bool, doubts)) + sum(id in accounts for id in failing)
