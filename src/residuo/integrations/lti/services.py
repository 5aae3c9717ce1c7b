"""A platform's services: the members of a course, its line items, and posting a score."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from typing import Any

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.grade import Grade
from pylti1p3.service_connector import ServiceConnector

from .launching import TAG
from .members import Member
from .platform import (
    ALL_COLUMNS,
    COLUMNS,
    MEMBERS,
    SCORE,
    LtiFault,
    Platform,
    SecureSession,
    talking,
)

MOST_PAGES = 1000
SUBMISSION = "https://canvas.instructure.com/lti/submission"
_tokens: dict[tuple[Platform, str], tuple[str, float]] = {}  # each with its end


class _Connector(ServiceConnector):
    def __init__(self, peer: Platform, line: SecureSession) -> None:
        super().__init__(peer.registration(), line)
        self.peer = peer

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, until = _tokens.get((self.peer, scope_key), (None, 0))
        return token if time.time() < until else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        _tokens[self.peer, scope_key] = access_token, time.time() + float(expires_in) - 60

    def pages(self, scope: str, url: str, kind: str) -> list[Any]:
        replies = self.get_paginated_data([scope], url, accept=f"application/vnd.ims.{kind}+json")
        found = [reply["body"] for reply in islice(replies, MOST_PAGES)]
        if len(found) == MOST_PAGES:
            raise ValueError("its pages never end")
        return found


@contextmanager
def _connected(peer: Platform) -> Iterator[_Connector]:
    try:
        with talking(), SecureSession() as line:
            yield _Connector(peer, line)
    except LtiFault as fault:
        for key in [key for key in list(_tokens) if key[0] == peer and fault.status in (401, 403)]:
            _tokens.pop(key, None)  # the next try gets another
        raise


def members(peer: Platform, url: str) -> list[Member]:
    with _connected(peer) as connector:
        return [
            Member.read(
                each["user_id"],
                each,
                each.get("roles") or (),
                each.get("lis_person_sourcedid"),
                each.get("ext_user_username"),
            )
            for page in connector.pages(MEMBERS, url, "lti-nrps.v2.membershipcontainer")
            for each in page["members"]
            if each.get("status", "Active") == "Active"
        ]


def columns(peer: Platform, url: str) -> list[tuple[str, str]]:
    """The assignment and the address of each line item that we asked for."""

    def read(scope: str) -> list[tuple[str, str]]:
        with _connected(peer) as connector:
            pages = connector.pages(scope, url, "lis.v2.lineitemcontainer")
            ours = (item for page in pages for item in page if item.get("tag") == TAG)
            return [(str(item.get("resourceId")), str(item["id"])) for item in ours]

    try:
        return read(COLUMNS)
    except LtiFault as fault:
        if not 400 <= fault.status < 500:
            raise
    return read(ALL_COLUMNS)  # a platform may grant either scope


def put_score(
    peer: Platform,
    url: str,
    subject: str,
    score: tuple[float, float],
    now: datetime,
    handed_in: datetime | None,
) -> None:
    """Always a final one: Moodle and Canvas erase the grade for any other."""
    grade = Grade().set_user_id(subject).set_timestamp(now.isoformat(timespec="milliseconds"))
    grade.set_score_given(score[0]).set_score_maximum(score[1])
    grade.set_activity_progress("Completed").set_grading_progress("FullyGraded")
    at = handed_in and min(handed_in, now).isoformat(timespec="milliseconds")
    # Or else each post would use up one of Canvas's attempts, and be dated now.
    extra: dict[str, Any] = {
        SUBMISSION: {"new_submission": False} | ({"submitted_at": at} if at else {})
    }
    grade.set_extra_claims(extra | ({"submission": {"submittedAt": at}} if at else {}))
    with _connected(peer) as connector:
        endpoint: Any = {"scope": [SCORE], "lineitem": url}
        AssignmentsGradesService(connector, endpoint).put_grade(grade)
