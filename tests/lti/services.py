"""The simulated LMS's records and services: tokens, grades (AGS) and members (NRPS)."""

import threading
import time
from collections import namedtuple
from dataclasses import dataclass, field
from datetime import datetime
from types import SimpleNamespace

import jwt
from flask import abort, jsonify, make_response, request
from lti1p3platform.membership import Context
from lti1p3platform.score import ActivityProgress, GradeProgress, UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

LIS = "http://purl.imsglobal.org/vocab/lis/v2/"
AGS = "https://purl.imsglobal.org/spec/lti-ags/scope/"
ASSERTION = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
SUBMISSION = "https://canvas.instructure.com/lti/submission"
ROLES = {  # the role in the course, and the one in the institution
    "Learner": ("Learner", "Student"),
    "Instructor": ("Instructor", "Instructor"),
    "TeachingAssistant": ("Instructor", "Instructor"),
    "Mentor": ("Mentor", "Observer"),
    "NonEditingTeacher": ("Instructor", "Instructor"),  # Moodle's
    "TestStudent": ("Learner", "Student"),  # Canvas's
}
PATHS = {
    "moodle": {
        "members": "/mod/lti/services.php/CourseSection/<course>/bindings/1/memberships",
        "line items": "/mod/lti/services.php/<course>/lineitems",
        "line item": "/mod/lti/services.php/<course>/lineitems/<item>/lineitem",
    },
    "canvas": {
        "members": "/api/lti/courses/<course>/names_and_roles",
        "line items": "/api/lti/courses/<course>/line_items",
        "line item": "/api/lti/courses/<course>/line_items/<item>",
    },
}

Post = namedtuple("Post", "body status")
Result = namedtuple("Result", "grade attempts timestamp received")


@dataclass
class Member:
    """A user in one course, whom each kind of LMS describes in its own way."""

    sub: str
    name: str
    email: str | None
    role: str
    sourcedid: str | None
    username: str

    def roles(self, kind):
        here, institution = ROLES[self.role]
        roles = [f"{LIS}membership#{here}"]
        if kind == "canvas":
            if self.role == "TeachingAssistant":
                roles.append(f"{LIS}membership/Instructor#TeachingAssistant")
            if self.role == "TestStudent":
                roles.append("http://purl.imsglobal.org/vocab/lti/system/person#TestUser")
            roles.append(f"{LIS}institution/person#{institution}")
        return roles

    def listed(self, kind):
        known = {"name": self.name, "email": self.email, "lis_person_sourcedid": self.sourcedid}
        roles = self.roles(kind)
        if kind == "moodle":
            roles = ["Learner" if self.role == "NonEditingTeacher" else ROLES[self.role][0]]
            known["ext_user_username"] = self.username
        return {"user_id": self.sub, "roles": roles} | {k: v for k, v in known.items() if v}


@dataclass
class Course:
    id: str
    title: str
    deployment: str
    members: dict = field(default_factory=dict)


@dataclass
class Activity:
    """A link to the tool in a course, with its column of grades."""

    id: str
    course: Course
    title: str
    custom: dict
    url: str | None
    line_item: dict | None = None
    published: bool = True
    results: dict = field(default_factory=dict)
    locked: set = field(default_factory=set)  # these two are by subject
    overrides: dict = field(default_factory=dict)

    def grade(self, sub):
        """What the gradebook shows."""
        posted = self.results[sub].grade if sub in self.results else None
        return self.overrides.get(sub, posted)


def require(condition, message, status=400):
    if not condition:
        abort(make_response({"error": message}, status))


def refuse_as_moodle(status):
    """Moodle says nothing of why it refuses a score."""
    abort(make_response("[]", status, {"Content-Type": "application/vnd.ims.lis.v1.score+json"}))


def incoming(**query):
    """The current request, as the library's services read it."""
    body = request.get_json(force=True, silent=True)
    headers = request.headers
    return SimpleNamespace(method=request.method, headers=headers, get_data=query, json=body)


def timestamp_of(score):
    """The time of a score, which is refused if it does not follow the AGS schema."""
    try:
        ActivityProgress(score["activityProgress"])
        GradeProgress(score["gradingProgress"])
        timestamp = datetime.fromisoformat(score["timestamp"])
        given = score.get("scoreGiven")
        require(given is None or (given >= 0 and score["scoreMaximum"] > 0), "score out of range")
        require(isinstance(score["userId"], str), "userId must be a string")
    except (KeyError, TypeError, ValueError) as error:
        require(False, f"malformed score: {error!r}")
    require(timestamp.tzinfo, "the timestamp has no time zone")
    return timestamp.timestamp()


class Grades(AssignmentsGradesService):
    """The library's grade service, with each LMS's own rules for a score."""

    create_lineitem = update_lineitem = delete_lineitem = get_results = None  # not used

    def __init__(self, lms, course, **query):
        super().__init__(incoming(**query), lms.config(), request.base_url)
        self.lms = lms
        self.graded = {a.id: a for a in lms.activities if a.course is course and a.line_item}

    @property
    def allowed_scopes(self):  # the library would take any AGS scope for any call
        names = ["score"] if request.method == "POST" else ["lineitem", "lineitem.readonly"]
        return [AGS + name for name in names]

    def find_lineitems(self, **wanted):
        items = [activity.line_item for activity in self.graded.values()]
        return {"content": [i for i in items if wanted.items() <= i.items()], "has_next": False}

    def find_lineitem(self, line_item_id):
        return (self.graded.get(line_item_id) or abort(404)).line_item

    def update_score(self, line_item_id, score):
        activity = self.graded.get(line_item_id) or abort(404)
        require(request.mimetype == "application/vnd.ims.lis.v1.score+json", "wrong type", 415)
        timestamp, now = timestamp_of(score), time.monotonic()
        member = activity.course.members.get(score["userId"])
        learner = member and member.role == "Learner"
        last = activity.results.get(score["userId"], Result(None, 0, 0, float("-inf")))
        if self.lms.kind == "moodle":
            if not learner:
                refuse_as_moodle(400)
            if now - last.received < 1 or int(timestamp) <= int(last.timestamp):
                return UpdateScoreStatus.OLD_TIMESTAMP
            if member.sub in activity.locked:
                refuse_as_moodle(500)
            graded, attempt = score["gradingProgress"] == "FullyGraded", True
        else:
            require(activity.published, "the assignment is unpublished", 422)
            require(learner, "not a student of this course", 422)
            require(timestamp >= last.timestamp, "the timestamp is before the last one")
            graded = score["gradingProgress"] in ("FullyGraded", "PendingManual")
            attempt = score.get(SUBMISSION, {}).get("new_submission") is not False
        grade = None
        if graded and score.get("scoreGiven") is not None:
            grade = score["scoreGiven"] * activity.line_item["scoreMaximum"] / score["scoreMaximum"]
        activity.results[member.sub] = Result(grade, last.attempts + attempt, timestamp, now)
        return UpdateScoreStatus.SUCCESS


class Roster(NamesRoleProvisioningService):
    """One page of a course's members."""

    def __init__(self, lms, course, start, stop):
        super().__init__(incoming(), lms.config(), request.url)
        self.course = course
        self.page = [member.listed(lms.kind) for member in course.members.values()][start:stop]

    def get_context_by_id(self):
        return Context(self.course.id, self.course.id.upper(), self.course.title)

    def get_member_data_page(self):
        return {"content": self.page, "has_next": False}  # the library cannot make a Link header


class Services:
    """The routes that the tool calls with an access token."""

    def __init__(self, lms):
        self.lms = lms
        self.tokens, self._assertions = set(), set()
        self._lock = threading.Lock()

    def attach(self, app):
        app.before_request(self._gate)
        app.after_request(self._record)
        app.post("/token", endpoint="token")(self._token)
        paths = PATHS[self.lms.kind]
        app.get(paths["members"])(self._members)
        app.get(paths["line items"])(self._line_items)
        app.get(paths["line item"])(self._line_item)
        app.get(paths["line item"] + "/results")(self._results)
        app.post(paths["line item"] + "/scores", endpoint="score")(self._score)

    def address(self, service, course, item=""):
        path = PATHS[self.lms.kind][service].replace("<course>", course.id).replace("<item>", item)
        query = "?type_id=1" if self.lms.kind == "moodle" and service != "members" else ""
        return f"{self.lms.url}{path}{query}"

    def addressed(self, token, audience):
        """Check the claims that the library leaves out, once it has checked the signature."""
        checks = {"verify_signature": False, "verify_aud": True, "verify_iss": True}
        checks["require"] = ["iat", "exp"]
        return jwt.decode(token, options=checks, audience=audience, issuer=self.lms.client_id)

    def _gate(self):
        service = "course" in (request.view_args or {})
        if service or request.endpoint == "token":
            require(not self.lms.down, "down for maintenance", 503)
        if self.lms.kind == "canvas":
            require(request.headers.get("User-Agent"), "a User-Agent is required", 403)
        if service:
            token = request.headers.get("Authorization", "").partition(" ")[2]
            require(token in self.tokens, "unknown or expired token", 401)
            if self.lms.kind == "moodle" and "/lineitems" in request.path:
                require(request.args.get("type_id") == "1", "the URL's query was changed")

    def _record(self, response):
        if request.endpoint == "score":
            self.lms.posts.append(Post(incoming().json, response.status_code))
        return response

    def _token(self):
        tool, form = self.lms.tool, request.form.to_dict()
        require(tool and form.get("client_assertion_type") == ASSERTION, "invalid_client")
        form["scope"] = " ".join(s for s in request.form["scope"].split() if s in tool.scopes)
        answer = self.lms.config().get_access_token(form)
        claims = self.addressed(form["client_assertion"], self.lms.token_url)
        require(claims.get("sub") == self.lms.client_id, "the assertion's sub is not the client")
        require(claims.get("jti") and claims["jti"] not in self._assertions, "no jti, or used")
        self._assertions.add(claims["jti"])
        self.tokens.add(answer["access_token"])
        return answer

    def _course(self, id):
        return self.lms.courses.get(id) or abort(404)

    def _answer(self, service, handler, part=None, **arguments):
        answer = service.handle_resp(handler, **arguments)
        require(answer.code < 400, answer.message, answer.code)
        if answer.result is None:
            return "", answer.code
        response = jsonify(answer.result[part] if part else answer.result)
        response.content_type = answer.media_type
        return response

    def _members(self, course):
        course = self._course(course)
        start = request.args.get("pageToken", "From0").removeprefix("From")
        require(start.isdigit() and "pagetoken" not in request.args, "unknown page")
        size = min(self.lms.page_size, 50) if self.lms.kind == "canvas" else self.lms.page_size
        stop = int(start) + size
        roster = Roster(self.lms, course, int(start), stop)
        response = self._answer(roster, roster.handle_get_members)
        if stop < len(course.members):
            response.headers["Link"] = f'<{request.base_url}?pageToken=From{stop}>; rel="next"'
        return response

    def _line_items(self, course):
        filters = {"resource_link_id": "resourceLinkId", "resource_id": "resourceId", "tag": "tag"}
        wanted = {filters[name]: value for name, value in request.args.items() if name in filters}
        grades = Grades(self.lms, self._course(course), **wanted)
        return self._answer(grades, grades.handle_get_lineitems, "content")

    def _line_item(self, course, item):
        grades = Grades(self.lms, self._course(course))
        return self._answer(grades, grades.handle_get_lineitem, line_item_id=item)

    def _results(self, course, item):
        require(f"{AGS}result.readonly" in self.lms.tool.scopes, "not permitted", 401)
        activity = Grades(self.lms, self._course(course)).graded.get(item) or abort(404)
        found = []
        for sub in {**activity.results, **activity.overrides}:
            found.append({"id": f"{request.url}#{sub}", "userId": sub})
            if activity.grade(sub) is not None:
                maximum = activity.line_item["scoreMaximum"]
                found[-1].update(resultScore=round(activity.grade(sub), 5), resultMaximum=maximum)
        return found

    def _score(self, course, item):
        grades = Grades(self.lms, self._course(course))
        self.lms.taking_scores.wait()
        with self._lock:
            return self._answer(grades, grades.handle_update_score, line_item_id=item)
