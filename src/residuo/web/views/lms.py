"""The teacher's page for the LMS: registering it, its courses, doubtful matches and grades sent."""

from collections import Counter
from functools import partial

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue as Reply
from sqlalchemy import select, update

from ...errors import UsageError
from ...integrations.lti.platform import require_secure
from ...server.lti import contexts, platforms
from ...server.lti.overview import linked_columns, strays, students
from ...server.lti.reading_members import read_members
from ...store.facts import Role
from ...store.lms import Context, SentScore
from .. import task_pages
from ..context import address, grade_cache_of, said, service
from ..guards.access import allow
from ..replies import done, show

pages = Blueprint("lms", __name__, url_prefix="/lms")
URLS = "login_url", "token_url", "keys_url"


@pages.get("")
@allow(Role.TEACHER)
def settings() -> Reply:
    return _page()


@pages.get("/grades/<int:id>")
@allow(Role.TEACHER)
def grades(id: int) -> Reply:
    term = service.course_state.term
    column = next((c for c in linked_columns(term.store) if c.id == id), None) or abort(404)
    rows, grade_cache = list(service.outbox.rows(column)), grade_cache_of(column.assignment)
    reached = {row.student_grade.student for row in rows if row.student_grade}
    missed = [
        s for s in grade_cache.student_grades if s.grade is not None and s.student not in reached
    ]
    rows.sort(key=lambda row: (row.state in ("sent", "none"), row.state, row.account.name))
    return show("deliveries", column=column, title=grade_cache.title, rows=rows, missed=missed)


@pages.post("/secret")
@allow(Role.TEACHER)
def secret() -> Reply:
    store = service.course_state.term.store
    if "register" in request.form:
        return _page(
            register=f"{address.url}/lti/register/{platforms.new_secret(store, 'register')}"
        )
    return _page(code=platforms.new_secret(store, "link"))


@pages.post("/platform")
@allow(Role.TEACHER)
def platform() -> Reply:
    fields = {
        name: request.form.get(name, "").strip() for name in ("issuer", "client", "audience", *URLS)
    }
    if not fields["issuer"] or not fields["client"]:
        raise UsageError(said("lms.incomplete"))
    for name in URLS:
        require_secure(fields[name])
    deployments = request.form.get("deployments", "").replace(",", " ").split()
    platforms.save_platform(service.course_state.term.store, deployments=deployments, **fields)
    return done(url_for(".settings"), said("mark.saved"))


@pages.post("/courses/<int:id>")
@allow(Role.TEACHER, holds_term=False)
def classroom(id: int) -> Reply:
    with service.course_state as course_state:
        room = course_state.term.store.session.get(Context, id) or abort(404)
        if "unlink" in request.form:
            room.linked = False
            course_state.term.store.people_changed()
            course_state.term.store.commit()
            return done(url_for(".settings"), said("lms.unlinked"))
    if fault := read_members(course_state, id):
        raise UsageError(fault)
    return done(url_for(".settings"), said("lms.read"))


@pages.post("/accounts")
@allow(Role.TEACHER)
def match() -> Reply:
    term, same_as, id = (
        service.course_state.term,
        request.form["person"],
        request.form.get("account", 0, int),
    )
    if all(account.id != id for account in students(term.store)) or same_as not in (
        "",
        *(p.id for p in term.roster.people),
    ):
        abort(404)
    return task_pages.send(
        task_pages.begin("match"), partial(contexts.settle_doubt, id, same_as), ".settings"
    )


@pages.post("/grades")
@allow(Role.TEACHER)
def resend() -> Reply:
    store = service.course_state.term.store
    for column in (c for c in linked_columns(store) if str(c.id) == request.form.get("forget")):
        contexts.forget_column(store, column.id)
    for column in (c for c in linked_columns(store) if str(c.id) == request.form.get("all")):
        store.session.execute(update(SentScore).filter_by(column=column.id).values(confirmed=False))
    service.outbox.retry()
    return done(url_for(".settings"))


def _page(register: str = "", code: str = "") -> Reply:
    term, session = service.course_state.term, service.course_state.term.store.session
    accounts = students(term.store)
    claimed = {term.roster.person(account.person).id for account in accounts}
    free = [person for person in term.roster.people if person.id not in claimed]
    columns = [
        (c, Counter(row.state for row in service.outbox.rows(c)))
        for c in linked_columns(term.store)
    ]
    placed = {column.assignment for column, _ in columns}
    return show(
        "lms",
        site=address.url,
        is_public=address.is_secure,
        register=register,
        code=code,
        peers=platforms.peers(term.store),
        rooms=session.scalars(select(Context).where(Context.linked)).all(),
        sizes=Counter(account.classroom for account in accounts),
        doubtful=[(a, [*map(term.roster.person, a.doubts)]) for a in accounts if a.doubts],
        strays=strays(term),
        accounts=accounts,
        free=free,
        failing=any(states["failed"] for _, states in columns),
        columns=columns,
        unplaced=[
            b
            for b in service.course_state.grade_caches()
            if b.records.published and b.name not in placed
        ],
        tasks=task_pages.to_show("", "match"),
    )
