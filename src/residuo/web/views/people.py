"""The roster, and who has a link to the site."""

from functools import partial

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...atomic import write_atomically
from ...integrations.score_tables import table_file
from ...server import links
from ...server.task_runner import Outcome
from ...server.tasks import load_roster
from ...store.facts import Role
from ...text.names import plain
from .. import task_pages
from ..context import address, said, service
from ..guards.access import allow
from ..replies import done, show

pages = Blueprint("people", __name__, url_prefix="/people")


@pages.get("")
@allow(Role.TEACHER)
def listing() -> Reply:
    term = service.course_state.term
    holders = links.holders(term.store)
    return show(
        "people",
        students=sorted(term.roster.enrolled, key=lambda person: plain(person.name or person.id)),
        linked={
            term.roster.person(each.person).id for each in holders if each.role is Role.STUDENT
        },
        staff=[each for each in holders if each.role is not Role.STUDENT],
        tasks=task_pages.to_show("", "roster", "links"),
        is_public=address.is_secure,
    )


@pages.post("/roster")
@allow(Role.TEACHER, body=task_pages.TABLE, holds_term=False)
def roster() -> Reply:
    task = task_pages.begin("roster")
    [file] = task_pages.keep(task_pages.uploads("roster")[:1], task.folder) or abort(400)
    return task_pages.send(task, partial(load_roster, file), ".listing")


@pages.post("/invite")
@allow(Role.TEACHER)
def invite() -> Reply:
    """One link is shown; the roster's come as a table, for a mail merge."""
    term, task, names = (
        service.course_state.term,
        task_pages.begin("links"),
        request.form.getlist("person"),
    )
    made = links.invite(term, names, request.form.get("role", None, Role) or abort(400))
    term.store.commit()
    file = task.folder / "links.csv"
    if not names:
        people = [(term.roster.person(each.person), each.link) for each in made]
        rows = [[p.id, p.name, "".join(p.values("email")[-1:]), link] for p, link in people]
        write_atomically(file, table_file(file, [["student", "name", "email", "link"], *rows]))  # type: ignore[list-item]
    service.task_runner.report(task, Outcome(value=made[0] if names else file))
    return done(url_for(".listing", task=task.id))


@pages.post("/revoke")
@allow(Role.TEACHER)
def revoke() -> Reply:
    term, name = service.course_state.term, request.form["person"]
    links.revoke(term, name)
    term.store.commit()
    return done(url_for(".listing"), said("people.revoked", name=term.roster.name_of(name)))
