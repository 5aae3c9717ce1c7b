"""Where an LMS registers us, and sends its people."""

import secrets
from datetime import timedelta
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply
from pylti1p3.registration import Registration

from ...errors import UsageError
from ...integrations.lti import launching
from ...integrations.lti.launching import Launch
from ...integrations.lti.platform import LtiFault
from ...integrations.lti.registering import Registering
from ...server.links import LONGEST_NAME, lend
from ...server.lti import contexts, platforms
from ...server.lti.reading_members import read_members
from ...store.facts import Role
from ...store.lms import Context
from ..context import address, grade_cache_of, said, service, tickets
from ..guards.access import ANYONE, allow, remember
from ..replies import landing, show

pages = Blueprint("lti", __name__, url_prefix="/lti")
LOGIN = "iss", "login_hint", "target_link_uri", "lti_message_hint", "client_id"
SESSION = timedelta(hours=12)
STATE_LASTS, REREAD = 600, 60  # seconds; the second, between two readings of a course's members
from_lms = allow(*ANYONE, holds_term=False, from_lms=True)


@pages.get("/keys")
@allow(*ANYONE)
def keys() -> Reply:
    return {"keys": [Registration.get_jwk(platforms.own_keys(service.course_state.term.store)[1])]}


@pages.get("/register/<secret>")
@from_lms
def register(secret: str) -> Reply:
    with service.course_state as course_state:
        if not platforms.is_secret(course_state.term.store, "register", secret):
            abort(404, said("lti.old_address"))
    if not (configuration := request.args.get("openid_configuration")):
        raise UsageError(said("lti.paste_it"))
    token, name = request.args.get("registration_token", ""), f"Residuo: {course_state.folder.name}"
    fields = Registering(address.url, name, configuration, token).run()
    with course_state:
        platforms.save_platform(course_state.term.store, **fields)
        platforms.spend_secret(course_state.term.store, "register")
    return show("lti", step="registered")


@pages.route("/login", methods=["GET", "POST"])
@from_lms
def login() -> Reply:
    """In a frame, it first finds out whether the browser keeps our cookie there."""
    with service.course_state as course_state:
        peers = platforms.peers(course_state.term.store)
    given = {name: text[:4000] for name, text in request.values.items() if name in LOGIN}
    onward, cookies = launching.login(peers, given, tickets, f"{address.url}/lti/launch")
    if _is_framed():
        onward = url_for(".check", ticket=_ticket("check", (onward, given, [*cookies])))
    reply = redirect(onward)
    crossing: dict[str, Any] = (
        {"secure": True, "samesite": "None", "partitioned": True} if address.is_secure else {}
    )
    for name, value in cookies.items():
        reply.set_cookie(
            name, value, STATE_LASTS, path=f"{address.prefix}/lti", httponly=True, **crossing
        )
    return reply


@pages.get("/check")
@from_lms
def check() -> Reply:
    onward, given, names = _waiting("check")
    if all(name in request.cookies for name in names):
        return redirect(onward)
    return show("lti", step="open", onward=url_for(".login", **given))


@pages.post("/launch")
@from_lms
def launch() -> Reply:
    with service.course_state as course_state:
        peers = platforms.peers(course_state.term.store)
    try:
        arrived = launching.launch(peers, request.form, request.cookies, tickets)
    except LtiFault as fault:
        abort(400, f"{said('lti.refused')} {fault}")
    if not arrived.member.role or not arrived.member.subject:
        abort(400, said("lti.no_role"))
    with course_state:
        room = contexts.classroom_of(course_state.term.store, arrived)
        if room and room.linked:
            room_id = room.id
        elif arrived.member.role is Role.TEACHER:
            return show("lti", step="link", ticket=_ticket("link", arrived), launch=arrived)
        else:
            abort(400, said("lti.not_linked"))
    return _admit(arrived, room_id)


@pages.post("/link")
@from_lms
def link() -> Reply:
    """Teaching some course of that LMS is not enough: it takes a code from this site."""
    arrived = _waiting("link")
    with service.course_state as course_state:
        if not platforms.is_secret(
            store := course_state.term.store, "link", request.form.get("code", "")
        ):
            ticket = request.form["ticket"]
            return show("lti", step="link", ticket=ticket, launch=arrived, wrong=True), 400
        room_id = contexts.link(store, arrived).id
        platforms.spend_secret(store, "link")
    return _admit(arrived, room_id)


@pages.post("/pick")
@allow(*ANYONE, from_lms=True)
def pick() -> Reply:
    arrived, grade_cache = _waiting("pick"), grade_cache_of(request.form.get("assignment", ""))
    maximum = grade_cache.records.grader.blank.max_score if grade_cache.records.grader else 0
    url = f"{address.url}/lti/launch"
    onward, message = arrived.picked(grade_cache.name, grade_cache.title, maximum or 100, url)
    return show("lti", step="picked", onward=onward, message=message)


def _admit(arrived: Launch, room: int) -> Reply:
    course_state, member = service.course_state, arrived.member
    with course_state:
        course_state.refresh()
        store = course_state.term.store
        contexts.note_launch(course_state.term, store.session.get_one(Context, room), arrived)
        account = contexts.account_of(store, room, member.subject)
        is_known = bool(account and account.active)
    if not is_known and not tickets.get(f"read {room}"):
        tickets.put(True, f"read {room}", REREAD)
        read_members(course_state, room)
    with course_state:
        course_state.refresh()
        if arrived.picking:
            if member.role is not Role.TEACHER:
                abort(400, said("lti.teachers_pick"))
            return show(
                "lti",
                step="pick",
                ticket=_ticket("pick", arrived),
                grade_caches=course_state.grade_caches(),
            )
        assert member.role
        person = f"{(member.name or member.subject)[: LONGEST_NAME - 6]} (LMS)"
        if member.role is Role.STUDENT:
            person = contexts.arrive(course_state.term, room, member)
        token = lend(store, person, member.role, SESSION).token
        store.commit()
    if _is_framed():
        return show(
            "lti", step="open", onward=url_for("entry.join", token=token, to=arrived.assignment)
        )
    return remember(redirect(landing(member.role, arrived.assignment), 303), token)


def _is_framed() -> bool:
    return request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")


def _ticket(step: str, held: object) -> str:
    return tickets.put(held, f"{step}-{secrets.token_hex(16)}")


def _waiting(step: str) -> Any:
    ticket = request.values.get("ticket", "")
    return (ticket.startswith(f"{step}-") and tickets.get(ticket)) or abort(400, said("lti.again"))
