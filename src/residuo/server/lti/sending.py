"""Sending one score to an LMS, and recording how that went."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, update

from ...integrations.lti import services
from ...integrations.lti.platform import LtiFault, Platform
from ...store.lms import Context, SentScore
from ..course_state import CourseState
from .comparing import LOCKED, Comparison, compare, linked_line_items
from .platforms import platform_of

APART = timedelta(seconds=1.1)  # Moodle refuses a second score within one second
# In seconds. The wait after a failure doubles each time, up to these.
LONGEST_AFTER_OUTAGE, LONGEST_AFTER_REFUSAL = 30, 900


def not_before(comparison: Comparison) -> datetime:
    """When the next score for this account and line item may be sent."""
    sent = comparison.sent
    if not sent:
        return datetime.min.replace(tzinfo=UTC)
    earliest: datetime = max(sent.tried + APART, sent.again or sent.tried)
    return earliest


def send(course_state: CourseState, line_item_id: int, account_id: int) -> bool:
    """Sends an account's present grade, if the LMS lacks it. Returns whether the LMS is up."""
    store = course_state.term.store
    with course_state:
        comparison = _current(course_state, line_item_id, account_id)
        if not comparison or not comparison.is_behind:
            return True
        platform = platform_of(store, store.session.get_one(Context, comparison.line_item.context))
        now = datetime.now(UTC)
        store.session.merge(_unanswered(comparison, now))  # it may land and get no reply
        store.commit()

    key = {"line_item": line_item_id, "account": account_id}
    change, is_up = update(SentScore).filter_by(**key), True
    try:
        _post(platform, comparison, now)
        taken = change.values(confirmed=True, failures=0, error="", status=0)
        outcome = taken if comparison.wanted else delete(SentScore).filter_by(**key)
    except LtiFault as fault:
        is_up = fault.status == LOCKED or not fault.is_outage
        failures = comparison.sent.failures if comparison.sent else 0
        longest = LONGEST_AFTER_REFUSAL if is_up else LONGEST_AFTER_OUTAGE
        again = datetime.now(UTC) + timedelta(seconds=min(2**failures, longest))
        outcome = change.values(
            failures=failures + 1, again=again, error=str(fault), status=fault.status
        )
    with course_state:
        store.session.execute(outcome)
        store.commit()
    return is_up


def _current(course_state: CourseState, line_item_id: int, account_id: int) -> Comparison | None:
    """None if the line item or the account has gone since the sending was planned."""
    course_state.refresh()
    line_items = linked_line_items(course_state.term.store, id=line_item_id)
    if not line_items or line_items[0].assignment not in course_state.term.course.every_assignment:
        return None
    found = compare(course_state.grade_cache(line_items[0].assignment), line_items[0], account_id)
    return found[0] if found else None


def _unanswered(comparison: Comparison, now: datetime) -> SentScore:
    """The record of a try that has no answer yet. An erasure keeps that of the score it erases."""
    last, wanted = comparison.sent, comparison.wanted
    return SentScore(
        line_item=comparison.line_item.id,
        account=comparison.account.id,
        assignment=comparison.line_item.assignment if wanted else last.assignment,
        score=wanted.points if wanted else last.score,
        maximum=wanted.maximum if wanted else last.maximum,
        tried=now,
        confirmed=False,
        again=None,
        failures=last.failures if last else 0,
        error=last.error if last else "",
        status=last.status if last else 0,
    )


def _post(platform: Platform, comparison: Comparison, now: datetime) -> None:
    url, subject = comparison.line_item.url, comparison.account.subject
    if comparison.wanted and comparison.student_grade:
        submitted_at = comparison.student_grade.submitted_at
        services.put_score(platform, url, subject, comparison.wanted, now, submitted_at)
    else:
        services.erase_score(platform, url, subject, now)
