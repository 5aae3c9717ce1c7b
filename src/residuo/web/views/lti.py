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
from ...server.grade_cache import GradeCache
from ...server.links import Visitor, lend
from ...server.lti import accounts, contexts, platforms, staff
from ...server.lti.reading import read_line_items, read_members
from ...store.bonus import full_scale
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
        registered = platforms.registered(course_state.term.store)
    given = {name: text[:4000] for name, text in request.values.items() if name in LOGIN}
    onward, cookies = launching.login(registered, given, tickets, f"{address.url}/lti/launch")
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
        registered = platforms.registered(course_state.term.store)
    try:
        arrived = launching.launch(registered, request.form, request.cookies, tickets)
    except LtiFault as fault:
        abort(400, f"{said('lti.refused')} {fault}")
    if not arrived.member.role or not arrived.member.subject:
        abort(400, said("lti.no_role"))
    if arrived.member.is_test_student:
        abort(400, said("lti.preview"))
    with course_state:
        context = contexts.context_of(course_state.term.store, arrived)
        if context and context.linked:
            context_id = context.id
        elif arrived.member.role is Role.TEACHER:
            return show("lti", step="link", ticket=_ticket("link", arrived), launch=arrived)
        else:
            abort(400, said("lti.not_linked"))
    return _admit(arrived, context_id)


@pages.post("/link")
@from_lms
def link() -> Reply:
    """Teaching some course of that LMS is not enough: it takes a code from this site."""
    arrived = _waiting("link")
    with service.course_state as course_state:
        store = course_state.term.store
        if not platforms.is_secret(store, "link", request.form.get("code", "")):
            ticket = request.form["ticket"]
            return show("lti", step="link", ticket=ticket, launch=arrived, wrong=True), 400
        context_id = contexts.link(store, arrived).id
        staff.set_role(store, staff.admit_staff(store, arrived), Role.TEACHER)
        platforms.spend_secret(store, "link")
    return _admit(arrived, context_id, is_new_link=True)


@pages.post("/pick")
@allow(*ANYONE, from_lms=True)
def pick() -> Reply:
    arrived, grade_cache = _waiting("pick"), grade_cache_of(request.form.get("assignment", ""))
    url = f"{address.url}/lti/launch"
    onward, message = arrived.picked(grade_cache.name, grade_cache.title, _points(grade_cache), url)
    return show("lti", step="picked", onward=onward, message=message)


def _admit(arrived: Launch, context: int, is_new_link: bool = False) -> Reply:
    """Lets in someone from a linked course, or shows them the assignments to choose from."""
    _learn_members(arrived, context, is_new_link)
    _learn_line_item(arrived, context)
    with service.course_state as course_state:
        course_state.refresh()
        if arrived.deep_linking:
            return _picker(arrived)
        visitor = _visitor(arrived, context)
        token = lend(course_state.term.store, visitor.person, visitor.role, SESSION).token
        course_state.term.store.commit()
    if _is_framed():
        onward = url_for("entry.join", token=token, to=arrived.assignment)
        return show("lti", step="open", onward=onward)
    return remember(redirect(landing(visitor.role, arrived.assignment), 303), token)


def _learn_members(arrived: Launch, context_id: int, is_new_link: bool) -> None:
    """Reads the course's members as soon as that is possible, and again when a stranger comes."""
    with service.course_state as course_state:
        store = course_state.term.store
        context = store.session.get_one(Context, context_id)
        has_new_address = arrived.members_url not in ("", context.members_url)
        contexts.note_services(context, arrived)
        store.commit()
        account = accounts.account_of(store, context_id, arrived.member.subject)
        is_stranger = not (account and account.active)
    was_just_read = tickets.get(f"read {context_id}")
    if is_new_link or has_new_address or (is_stranger and not was_just_read):
        tickets.put(True, f"read {context_id}", REREAD)
        read_members(course_state, context_id)


def _learn_line_item(arrived: Launch, context: int) -> None:
    """Records which assignment the activity is for, if that is news."""
    url, assignment = arrived.line_item_url, arrived.assignment
    with service.course_state as course_state:
        course_state.refresh()
        if not url or assignment not in course_state.term.course.every_assignment:
            return
        known = contexts.line_item_at(course_state.term.store, context, url)
        if known and known.assignment == assignment:
            return
    read_line_items(course_state, context)  # first, so that the launch has the last word
    with course_state:
        contexts.note_opened(course_state.term.store, context, url, assignment)
        course_state.term.store.commit()


def _visitor(arrived: Launch, context: int) -> Visitor:
    term = service.course_state.term
    if arrived.member.role is not Role.STUDENT:
        member = staff.admit_staff(term.store, arrived)
        return Visitor(member.name, member.role)
    if staff.staff_member_of(term.store, arrived):  # as after Moodle's "Switch role"
        abort(400, said("lti.preview"))
    return Visitor(accounts.admit_student(term, context, arrived.member), Role.STUDENT)


def _picker(arrived: Launch) -> Reply:
    if arrived.member.role is not Role.TEACHER:
        abort(400, said("lti.teachers_pick"))
    choices = []
    for each in service.course_state.grade_caches():
        maximum = arrived.column_maximum(_points(each))
        is_scaled = maximum != _points(each)
        choices.append({"name": each.name, "title": each.title, "scale": is_scaled and maximum})
    return show("lti", step="pick", ticket=_ticket("pick", arrived), choices=choices)


def _points(grade_cache: GradeCache) -> float:
    """What an assignment is worth; 0 until it is released."""
    grader = grade_cache.records.grader
    return full_scale(grader.blank) if grader else 0


def _is_framed() -> bool:
    return request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")


def _ticket(step: str, held: object) -> str:
    return tickets.put(held, f"{step}-{secrets.token_hex(16)}")


def _waiting(step: str) -> Any:
    ticket = request.values.get("ticket", "")
    return (ticket.startswith(f"{step}-") and tickets.get(ticket)) or abort(400, said("lti.again"))
