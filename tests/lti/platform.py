"""A simulated LMS on loopback: an LTI 1.3 platform built on `lti1p3platform`.

It was written from the IMS specifications and from notes on Moodle and Canvas, without sight of
the tool. This file has registration, launches and deep linking; `services` has the rest.
"""

import secrets
import threading
from functools import cache
from types import SimpleNamespace
from urllib.parse import urlencode

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from flask import Flask, abort, render_template_string, request
from lti1p3platform import exceptions
from lti1p3platform.constants import LTI_1P3_ACCESS_TOKEN_SCOPES as SCOPES
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.registration import Registration
from werkzeug.serving import make_server

from tests.lti.services import ROLES, Activity, Course, Member, Services, require

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
DEEP_LINK = "LtiDeepLinkingRequest"
AUTH = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post"}
REFUSALS = (
    jwt.PyJWTError,
    exceptions.LtiException,
    exceptions.LtiDeepLinkingResponseException,
    exceptions.MissingRequiredClaim,
    exceptions.PreflightRequestValidationException,
    exceptions.UnsupportedGrantType,
)
FORM = """<!doctype html><title>LMS</title>
{% if frame %}<iframe name="tool" title="Tool" width="1000" height="700"></iframe>{% endif %}
<form method="post" action="{{ action }}"{% if frame %} target="tool"{% endif %}>
{% for name, value in fields.items() %}<input type="hidden" name="{{ name }}" value="{{ value }}">
{% endfor %}</form><script>document.forms[0].submit()</script>"""


@cache
def private_key(owner):
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class Signer(Registration):
    """The platform's keys, with which it signs launches and tokens."""

    def get_kid(self):
        # From the public key, so that the private one need not be a PEM, which is slow to load.
        return self.get_jwks()[0]["kid"]

    @staticmethod
    def encode_and_sign(payload, *args, **kwargs):
        # Without a jti, two access tokens issued in one second would be the same token.
        return Registration.encode_and_sign(payload | {"jti": secrets.token_hex()}, *args, **kwargs)


class Config(LTI1P3PlatformConfAbstract):
    """The library's view of the platform. It holds the last JWT, so each request makes its own."""

    def init_platform_config(self, lms):
        key = private_key("platform")
        public = key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
        self._registration = signer = Signer().set_iss(lms.url).set_client_id(lms.client_id)
        signer.set_deployment_id(lms.deployment)
        signer.set_platform_private_key(key).set_platform_public_key(public.decode())
        if lms.tool:
            signer.set_tool_key_set_url(lms.tool.keys).set_deeplink_launch_url(lms.tool.deep_link)

    def get_registration_by_params(self, **_):
        return self._registration


class Launch(LTIAdvantageMessageLaunchAbstract):
    """A launch whose fields we put into our own form."""

    def render_launch_form(self, launch_data, **_):
        return launch_data


class Platform:
    """A simulated Moodle or Canvas, which serves while it is entered."""

    def __init__(self, kind="moodle"):
        self.kind = kind
        self.client_id = secrets.token_hex(8)
        self.deployment = {"moodle": "1", "canvas": "7:8865aa05b4b79b64"}[kind]
        self.tool = self.last_launch = None
        self.courses, self.activities, self.posts = {}, [], []
        self.page_size, self.down = 2, False
        self.taking_scores = threading.Event()  # while it is clear, each post is kept waiting
        self.taking_scores.set()
        self._invitations, self._launches = set(), {}
        self._services = Services(self)

    def __enter__(self):
        app = Flask(__name__)
        app.get("/configuration")(self._configuration)
        app.post("/register")(self._register)
        app.get("/keys", endpoint="keys")(lambda: self.config().get_jwks())
        app.get("/start/<hint>")(self._start)
        app.route("/auth", methods=["GET", "POST"])(self._authorize)
        app.post("/deep-link/<hint>")(self._add_content)
        self._services.attach(app)
        for refusal in REFUSALS:
            app.register_error_handler(refusal, lambda error: ({"error": repr(error)}, 400))
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://127.0.0.1:{self._server.port}"
        self.login_url = f"{self.url}/auth"
        self.token_url = f"{self.url}/token"
        self.keys_url = f"{self.url}/keys"
        self._thread = threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.taking_scores.set()
        self._server.shutdown()
        self._thread.join()

    def config(self):
        return Config(lms=self)

    def registration_url(self, tool_address):
        """Where an administrator's browser goes to register the tool. It works once."""
        self._invitations.add(token := secrets.token_urlsafe())
        query = {"openid_configuration": f"{self.url}/configuration", "registration_token": token}
        return tool_address + ("&" if "?" in tool_address else "?") + urlencode(query)

    def add_tool(self, login, launch, keys):
        self.tool = SimpleNamespace(login=login, launch=launch, keys=keys, deep_link=launch)
        vars(self.tool).update(redirects=[launch], scopes=SCOPES, custom={}, registration=None)

    def course(self, id="1"):
        return self.courses.setdefault(id, Course(id, f"Course {id}", self.deployment))

    def enrol(self, sub, name, email=None, role="Learner", sourcedid=None, course="1"):
        """Adds a user to a course, or changes their profile. Their username never changes."""
        assert role in ROLES, role
        self.course(course).members[sub] = Member(sub, name, email, role, sourcedid, f"user-{sub}")

    def add_activity(self, title, custom, maximum, course="1", url=None):
        """An activity, with a line item unless `maximum` is None."""
        activity = Activity(str(len(self.activities) + 1), self.course(course), title, custom, url)
        if maximum is not None:
            activity.line_item = {
                "id": self._services.address("line item", activity.course, activity.id),
                "label": title,
                "scoreMaximum": maximum,
                "resourceLinkId": activity.id,
            }
        self.activities.append(activity)
        return activity

    def duplicate(self, activity):
        """A copy with the same content and a column of its own."""
        maximum = activity.line_item["scoreMaximum"]
        copy = self.add_activity(activity.title, activity.custom, maximum, activity.course.id)
        copy.line_item = activity.line_item | copy.line_item
        return copy

    def point(self, activity, assignment):
        """Gives an activity other content. Its column stays, with the grades in it."""
        activity.custom = {"assignment": assignment}
        activity.line_item["resourceId"] = assignment

    def launch_url(self, sub, activity=None, course="1", frame=False, tamper=None):
        """A page that launches the activity in its own course, or else asks for a deep link."""
        where = activity.course if activity else self.courses[course]
        hint = secrets.token_urlsafe()
        self._launches[hint] = SimpleNamespace(
            member=where.members[sub], activity=activity, course=where, frame=frame, tamper=tamper
        )
        return f"{self.url}/start/{hint}"

    def attempts(self, activity, sub):
        return activity.results[sub].attempts if sub in activity.results else 0

    def expire_tokens(self):
        self._services.tokens.clear()

    def _configuration(self):
        return {
            "issuer": self.url,
            "authorization_endpoint": self.login_url,
            "token_endpoint": self.token_url,
            "jwks_uri": self.keys_url,
            "registration_endpoint": f"{self.url}/register",
            "token_endpoint_auth_methods_supported": ["private_key_jwt"],
            "token_endpoint_auth_signing_alg_values_supported": ["RS256"],
            "id_token_signing_alg_values_supported": ["RS256"],
            "scopes_supported": ["openid", *SCOPES],
            "response_types_supported": ["id_token"],
            "subject_types_supported": ["public"],
            "claims_supported": ["sub", "iss", "name", "email"],
            "https://purl.imsglobal.org/spec/lti-platform-configuration": {
                "product_family_code": self.kind,
                "version": "1",
                "messages_supported": [{"type": "LtiResourceLinkRequest"}, {"type": DEEP_LINK}],
            },
        }

    def _register(self):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        require(token in self._invitations, "unknown or used registration token", 401)
        body = request.get_json()
        for name in ("client_name", "initiate_login_uri", "redirect_uris", "jwks_uri", TOOL):
            require(body.get(name), f"{name} is missing")
        require(body.get("token_endpoint_auth_method") == "private_key_jwt", "wrong auth method")
        require("id_token" in body.get("response_types", []), "wrong response_types")
        require("implicit" in body.get("grant_types", []), "wrong grant_types")
        lti = body[TOOL]
        require(lti.get("domain") and lti.get("target_link_uri"), "no domain or target_link_uri")
        self._invitations.discard(token)
        self.add_tool(body["initiate_login_uri"], lti["target_link_uri"], body["jwks_uri"])
        tool = self.tool
        tool.registration, tool.redirects = body, body["redirect_uris"]
        tool.scopes, tool.custom = body.get("scope", "").split(), lti.get("custom_parameters", {})
        for message in lti.get("messages", []):
            if message.get("type") == DEEP_LINK:
                tool.deep_link = message.get("target_link_uri", tool.launch)
        deployment = {"deployment_id": self.deployment} if self.kind == "moodle" else {}
        return body | {"client_id": self.client_id, TOOL: lti | deployment}

    def _target(self, activity):
        return (activity.url or self.tool.launch) if activity else self.tool.deep_link

    def _start(self, hint):
        visit = self._launches.get(hint) or abort(404)
        deployment = visit.course.deployment
        fields = {
            "iss": self.url,
            "client_id": self.client_id,
            "login_hint": visit.member.sub,
            "lti_message_hint": hint,
            "target_link_uri": self._target(visit.activity),
            "lti_deployment_id" if self.kind == "moodle" else "deployment_id": deployment,
        }
        action = self.tool.login
        return render_template_string(FORM, action=action, fields=fields, frame=visit.frame)

    def _authorize(self):
        asked = request.values.to_dict()
        hint = asked.get("lti_message_hint")
        visit = self._launches.get(hint)
        require(visit and asked.get("login_hint") == visit.member.sub, "wrong hints")
        require(asked.get("redirect_uri") in self.tool.redirects, "unregistered redirect_uri")
        for name, value in (AUTH | {"prompt": "none"}).items():
            require(asked.get(name) == value, f"{name} must be {value}")
        launch = Launch(SimpleNamespace(get_data=asked), self.config())
        self._describe(launch, visit, hint)
        fields = launch.lti_launch()  # checks client_id, state and nonce
        action = fields.pop("launch_url")
        if visit.tamper:
            fields["id_token"] = tampered(fields["id_token"], visit.tamper)
        self.last_launch = fields
        return render_template_string(FORM, action=action, fields=fields)

    def _describe(self, launch, visit, hint):
        member, course, activity = visit.member, visit.course, visit.activity
        offering = "http://purl.imsglobal.org/vocab/lis/v2/course#CourseOffering"
        launch.set_launch_url(self._target(activity))
        launch.set_user_data(member.sub, member.roles(self.kind), member.name, member.email)
        launch.set_launch_context_claim(course.id, [offering], course.title, course.id.upper())
        launch.set_launch_presentation_claim("iframe" if visit.frame else "window")
        launch.set_custom_parameters_claim(self.tool.custom | (activity.custom if activity else {}))
        lis = {"person_sourcedid": member.sourcedid} if member.sourcedid else {}
        extra = {
            f"{CLAIM}lis": lis,
            f"{CLAIM}deployment_id": course.deployment,
            f"{CLAIM}tool_platform": {"guid": "simulated", "product_family_code": self.kind},
        }
        if self.kind == "moodle":
            extra[f"{CLAIM}ext"] = {"user_username": member.username}
        launch.set_extra_claims(extra)
        if self.kind != "moodle" or any(each.course is course for each in self.activities):
            launch.set_nrps(self._services.address("members", course))
        launch.set_ags(
            self._services.address("line items", course),
            activity.line_item["id"] if activity and activity.line_item else None,
            allow_creating_lineitems=False,
            results_service_enabled=False,
        )
        if activity:
            launch.set_resource_link_claim(activity.id, title=activity.title)
        else:
            back = f"{self.url}/deep-link/{hint}"
            launch.set_dl(back, accept_types={"ltiResourceLink"}, extra_data=hint)

    def _add_content(self, hint):
        visit = self._launches.get(hint) or abort(404)
        config = self.config().set_accepted_deeplinking_types(["ltiResourceLink"])
        items = config.validate_deeplinking_resp(request.form)
        claims = self._services.addressed(request.form["JWT"], self.url)
        deployment = claims.get(f"{CLAIM}deployment_id")
        require(deployment == visit.course.deployment, "wrong deployment_id")
        require(claims.get("https://purl.imsglobal.org/spec/lti-dl/claim/data") == hint, "no data")
        for item in items:
            wanted = item.get("lineItem") or {}
            require(not wanted or wanted.get("scoreMaximum", 0) > 0, "no scoreMaximum")
            title, custom = item.get("title"), item.get("custom") or {}
            require(all(isinstance(value, str) for value in custom.values()), "custom is not text")
            maximum = wanted.get("scoreMaximum")
            if wanted and self.kind == "moodle":
                require(maximum in range(1, 101), "Invalid grade value")
            activity = self.add_activity(title, custom, maximum, visit.course.id, item.get("url"))
            if wanted:
                activity.line_item |= wanted
        return f"<!doctype html><title>LMS</title><p>{'Activity' if items else 'Nothing'} added</p>"


def tampered(token, tamper):
    """The token with changed claims, or signed with another key under the same kid."""
    claims = jwt.decode(token, options={"verify_signature": False})
    header = jwt.get_unverified_header(token)
    if tamper == "signature":
        return jwt.encode(claims, private_key("stranger"), "RS256", header)
    return jwt.encode(tamper(claims), private_key("platform"), "RS256", header)
