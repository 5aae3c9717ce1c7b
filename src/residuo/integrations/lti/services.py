"""A platform's services: the members of a course, its line items, their results, and scores."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.grade import Grade
from pylti1p3.service_connector import ServiceConnector

from ...messages.staff import translate
from .launching import TAG
from .members import Member
from .platform import LtiFault, Platform, Scope, SecureSession, talking

MOST_PAGES = 1000
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
_tokens: dict[tuple[Platform, str], tuple[str, float]] = {}  # each with its end


class Score(NamedTuple):
    points: float
    maximum: float


class _Connector(ServiceConnector):
    """The library's client of the services, with access tokens that are kept until they expire."""

    def __init__(self, platform: Platform, session: SecureSession) -> None:
        super().__init__(platform.registration(), session)
        self.platform = platform

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, until = _tokens.get((self.platform, scope_key), (None, 0))
        return token if time.time() < until else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        _tokens[self.platform, scope_key] = access_token, time.time() + float(expires_in) - 60

    def pages(self, scope: Scope, url: str, kind: str) -> list[Any]:
        replies = self.get_paginated_data([scope], url, accept=f"application/vnd.ims.{kind}+json")
        found = [reply["body"] for reply in islice(replies, MOST_PAGES)]
        if len(found) == MOST_PAGES:
            raise ValueError(translate("lti_message.endless"))
        return found


@contextmanager
def _connected(platform: Platform) -> Iterator[_Connector]:
    try:
        with talking(), SecureSession() as session:
            yield _Connector(platform, session)
    except LtiFault as fault:
        if fault.status in (401, 403):  # the next try gets new tokens
            for key in list(_tokens):
                if key[0] == platform:
                    _tokens.pop(key, None)
        raise


def members(platform: Platform, url: str) -> list[Member]:
    with _connected(platform) as connector:
        pages = connector.pages(Scope.MEMBERS, url, "lti-nrps.v2.membershipcontainer")
        listed = [entry for page in pages for entry in page["members"]]
        return [Member.read(entry) for entry in listed if entry.get("status", "Active") == "Active"]


def line_items(platform: Platform, url: str) -> dict[str, str]:
    """The assignment of each line item that we asked for, by the item's address."""

    def read(scope: Scope) -> dict[str, str]:
        with _connected(platform) as connector:
            pages = connector.pages(scope, url, "lis.v2.lineitemcontainer")
            ours = [item for page in pages for item in page if item.get("tag") == TAG]
            return {str(item["id"]): str(item.get("resourceId")) for item in ours}

    try:
        return read(Scope.READ_LINE_ITEMS)
    except LtiFault as fault:
        if fault.is_outage:
            raise
    return read(Scope.LINE_ITEMS)  # a platform may grant either scope


def results(platform: Platform, line_item_url: str) -> dict[str, float]:
    """The grade that the LMS holds for each subject who has one, as a share of its maximum."""
    path, mark, query = line_item_url.partition("?")
    url = f"{path.rstrip('/')}/results{mark}{query}"
    with _connected(platform) as connector:
        pages = connector.pages(Scope.RESULTS, url, "lis.v2.resultcontainer")
        graded = [each for page in pages for each in page if each.get("resultScore") is not None]
        return {
            str(each["userId"]): float(each["resultScore"]) / float(each.get("resultMaximum") or 1)
            for each in graded
        }


def put_score(
    platform: Platform,
    url: str,
    subject: str,
    score: Score,
    now: datetime,
    submitted_at: datetime | None,
) -> None:
    """Sends a final grade. Moodle and Canvas would erase the grade for any other kind."""
    grade = Grade().set_score_given(score.points).set_score_maximum(score.maximum)
    grade.set_activity_progress("Completed").set_grading_progress("FullyGraded")
    # Without these, each post would use up one of Canvas's attempts, and be dated now.
    claims: dict[str, Any] = {CANVAS_SUBMISSION: {"new_submission": False}}
    if submitted_at:
        moment = _timestamp(min(submitted_at, now))
        claims[CANVAS_SUBMISSION]["submitted_at"] = moment
        claims["submission"] = {"submittedAt": moment}
    _post(platform, url, subject, now, grade.set_extra_claims(claims))


def erase_score(platform: Platform, url: str, subject: str, now: datetime) -> None:
    grade = Grade().set_activity_progress("Initialized").set_grading_progress("NotReady")
    grade.set_extra_claims({CANVAS_SUBMISSION: {"new_submission": False}})
    _post(platform, url, subject, now, grade)


def _post(platform: Platform, url: str, subject: str, now: datetime, grade: Grade) -> None:
    grade.set_user_id(subject).set_timestamp(_timestamp(now))
    with _connected(platform) as connector:
        endpoint: Any = {"scope": [Scope.SCORE], "lineitem": url}
        AssignmentsGradesService(connector, endpoint).put_grade(grade)


def _timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")
