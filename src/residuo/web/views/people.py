"""The page of the course's people, and who has a link to the site."""

from io import BytesIO
from pathlib import Path

from flask import Blueprint, abort, g, request, send_file, url_for
from flask.typing import ResponseReturnValue as Reply

from ...integrations.score_tables import Rows, table_file
from ...server import links
from ...server.links import Invitation, Visitor
from ...server.task_runner import Outcome
from ...store.facts import Role
from ...store.people import Person
from ...store.people_history import last_change
from ...store.roster_wording import change_lines
from ...submissions.sections import lms_sections
from ...text.names import plain
from .. import task_pages
from ..context import address, me, said, service, signer
from ..guards.access import allow
from ..replies import done, show
from ..section_filter import is_listed

pages = Blueprint("people", __name__, url_prefix="/people")
LINKS_FILE = "links.csv"


@pages.get("")
@allow(Role.TEACHER)
def listing() -> Reply:
    term = service.course_state.term
    holders, change = links.holders(term.store), last_change(term.store)
    linked = {term.roster.person(each.person).id for each in holders if each.role is Role.STUDENT}
    others = [
        person
        for person in term.roster.people
        if not person.enrolled and (person.dropped or person.has_work or person.id in linked)
    ]
    staff = [each for each in holders if each.role is not Role.STUDENT]
    made = _take_once("link")
    return show(
        "people",
        students=sorted(filter(is_listed, term.roster.enrolled), key=_alphabetical),
        others=sorted(filter(is_listed, others), key=_alphabetical),
        linked=linked,
        staff={each: links.sections_of(term.store, each) for each in staff},
        sections=term.roster.sections,
        in_lms=len(lms_sections(term)),
        new_link=made and (term.roster.name_of(made[0].person), made[0].link),
        links_task=task_pages.asked_for("links"),
        links_file=LINKS_FILE,
        held_back=bool(term.held_back),
        change=change and (change.id, change_lines(change.before, change.after)),
        tasks=task_pages.to_show("", "roster", "people"),
        is_public=address.is_secure,
    )


def _alphabetical(person: Person) -> str:
    return plain(person.name or person.id)


@pages.post("/invite")
@allow(Role.TEACHER)
def invite() -> Reply:
    """One link is shown; the roster's come as a table, for a mail merge."""
    term, names = service.course_state.term, request.form.getlist("person")
    role = request.form.get("role", None, Role) or abort(400)
    made = links.invite(term, names, role, request.form.getlist("section") or None)
    term.store.commit()
    task = task_pages.begin("link" if names else "links")
    service.task_runner.report(task, Outcome(value=made))
    return done(url_for(".listing", task=task.id))


@pages.post("/sections")
@allow(Role.TEACHER)
def give_sections() -> Reply:
    term = service.course_state.term
    sections = request.form.getlist("section")
    links.limit_to_sections(term, [request.form["staff"]], Role.ASSISTANT, sections)
    term.store.commit()
    return done(url_for(".listing"), said("mark.saved"))


@pages.get(f"/{LINKS_FILE}")
@allow(Role.TEACHER)
def links_table() -> Reply:
    roster = service.course_state.term.roster
    rows: Rows = [["student", "name", "email", "link"]]
    for each in _take_once("links") or abort(404, said("people.links_gone")):
        person = roster.person(each.person)
        rows.append([person.shown_id, person.name, person.email, each.link])
    content = BytesIO(table_file(Path(LINKS_FILE), rows))
    return send_file(content, as_attachment=True, download_name=LINKS_FILE)


def _take_once(kind: str) -> list[Invitation]:
    """The links that the visitor has just made, which the site then forgets."""
    task = task_pages.asked_for(kind)
    if not task or not task.outcome:
        return []
    service.task_runner.tasks.remove(task)
    return list(task.outcome.value)


@pages.post("/revoke")
@allow(Role.TEACHER)
def revoke() -> Reply:
    """The link by which the teacher is signed in is spared, so that nobody locks themselves out."""
    term = service.course_state.term
    if "staff" in request.form:
        name = signer(request.form["staff"])
        holders = [Visitor(request.form["staff"], role) for role in links.STAFF]
    else:
        person = term.roster.person(request.form["person"])
        name = person.name or person.shown_id
        holders = [Visitor(id, Role.STUDENT) for id in person.ids]
    for holder in holders:
        links.end_links(term.store, holder, spared_token=g.token)
    term.store.commit()
    code = "people.revoked_others" if me() in holders else "people.revoked"
    return done(url_for(".listing"), said(code, name=name))
