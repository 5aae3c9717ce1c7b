"""Who has a standing accommodation, and giving or taking back one. Only teachers see these."""

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...marking import accommodations
from ...store.facts import Role
from ...text.names import plain
from ..context import me, service
from ..guards.access import allow
from ..moves import reported_moves, reporting_moves
from ..replies import done, show

pages = Blueprint("accommodations", __name__, url_prefix="/people/accommodations")


@pages.get("")
@allow(Role.TEACHER)
def listing() -> Reply:
    term = service.course_state.term
    people = sorted(term.roster.people, key=lambda person: plain(person.name or person.shown_id))
    given = [(person, accommodations.accommodation_in_force(term, person)) for person in people]
    return show(
        "accommodations",
        given=[(person, accommodation) for person, accommodation in given if accommodation],
        tasks=reported_moves(),
    )


@pages.post("")
@allow(Role.TEACHER)
def save() -> Reply:
    """An empty field gives nothing more than the class has."""
    term, form = service.course_state.term, request.form
    person = term.roster.person(form["person"])
    if person not in term.roster.people:
        abort(404)
    with reporting_moves() as task:
        if "undo" in form:
            accommodations.take_back(term, person, me().person)
        else:
            time, days = form["time"].strip() or "1", form["days"].strip() or "0"
            accommodations.accommodate(term, person, time, days, me().person)
    return done(url_for(".listing", task=task.id), accommodations.accommodation_text(term, person))
