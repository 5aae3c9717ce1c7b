"""The teacher's page for the LMS: registering it, its courses, who is who, and its grades."""

from collections import Counter
from functools import partial
from typing import Any

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue as Reply
from sqlalchemy import update

from ...errors import UsageError
from ...integrations.lti.platform import require_secure
from ...server.links import Visitor, sections_of
from ...server.lti import confirming, contexts, platforms, staff
from ...server.lti.accounts import present_accounts
from ...server.lti.comparing import State, linked_line_items
from ...server.lti.reading import read_members
from ...server.task_runner import Work
from ...store.bonus import full_scale
from ...store.facts import Role
from ...store.lms import Account, Context, SentScore, StaffMember
from .. import task_pages
from ..context import address, grade_cache_of, said, service
from ..guards.access import allow
from ..replies import done, show

pages = Blueprint("lms", __name__, url_prefix="/lms")
URLS = "login_url", "token_url", "keys_url"
MOST_SPARE = 100  # students who are offered for every account, besides those whom it resembles


@pages.get("")
@allow(Role.TEACHER)
def settings() -> Reply:
    return _page()


@pages.get("/grades/<int:id>")
@allow(Role.TEACHER)
def grades(id: int) -> Reply:
    [line_item] = linked_line_items(service.course_state.term.store, id=id) or abort(404)
    grade_cache = grade_cache_of(line_item.assignment)
    rows = service.outbox.comparisons(line_item)
    rows.sort(key=lambda row: (list(State).index(row.state), row.account.name))
    reached = {row.student_grade.student for row in rows if row.student_grade}
    graded = [each for each in grade_cache.student_grades if each.grade is not None]
    return show(
        "lms_grades",
        line_item=line_item,
        title=grade_cache.title,
        maximum=full_scale(grade_cache.records.grader.blank) if grade_cache.records.grader else 100,
        rows=rows,
        missed=[each for each in graded if each.student not in reached],
    )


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
    platforms.save_platform(service.course_state.term.store, **fields)
    return done(url_for(".settings"), said("mark.saved"))


@pages.post("/courses/<int:id>")
@allow(Role.TEACHER, holds_term=False)
def course(id: int) -> Reply:
    """Unlinks a course, or reads its members again."""
    with service.course_state as course_state:
        context = course_state.term.store.session.get(Context, id) or abort(404)
        if "unlink" in request.form:
            context.linked = False
            course_state.term.store.people_changed()
            course_state.term.store.commit()
            return done(url_for(".settings"), said("lms.unlinked"))
    if fault := read_members(course_state, id):
        raise UsageError(fault)
    return done(url_for(".settings"), said("lms.read"))


@pages.post("/accounts")
@allow(Role.TEACHER)
def confirm() -> Reply:
    answers = {
        account.id: request.form.get(f"account-{account.id}", "")
        for account in present_accounts(service.course_state.term.store)
    }
    return _as_task(partial(confirming.confirm, answers))


@pages.post("/undo")
@allow(Role.TEACHER)
def undo() -> Reply:
    return _as_task(partial(confirming.undo_confirmation, _chosen_account().id))


@pages.post("/strays")
@allow(Role.TEACHER)
def stray() -> Reply:
    account = _chosen_account()
    if not account.person:
        abort(404)
    return _as_task(partial(confirming.give_stray, account.id, request.form["person"]))


@pages.post("/staff/<int:id>")
@allow(Role.TEACHER)
def role(id: int) -> Reply:
    store = service.course_state.term.store
    member = store.session.get(StaffMember, id) or abort(404)
    staff.set_role(store, member, request.form.get("role", type=Role) or abort(400))
    store.commit()
    return done(url_for(".settings"), said("mark.saved"))


@pages.post("/grades")
@allow(Role.TEACHER)
def resend() -> Reply:
    """Checks the LMS at once, perhaps after forgetting a line item or all that was sent to it."""
    store = service.course_state.term.store
    if line_item := request.form.get("forget", type=int):
        contexts.forget_line_item(store, line_item)
    if line_item := request.form.get("all", type=int):
        sent = update(SentScore).filter_by(line_item=line_item)
        store.session.execute(sent.values(confirmed=False))
    service.outbox.retry()
    return done(url_for(".settings"))


def _chosen_account() -> Account:
    accounts = {each.id: each for each in present_accounts(service.course_state.term.store)}
    return accounts.get(request.form.get("account", 0, int)) or abort(404)


def _as_task(work: Work) -> Reply:
    """Changing who is who takes the course's lock, which no request waits for."""
    return task_pages.send(task_pages.begin("match"), work, ".settings")


def _page(register: str = "", code: str = "") -> Reply:
    store = service.course_state.term.store
    return show(
        "lms",
        site=address.url,
        is_public=address.is_secure,
        register=register,
        code=code,
        platforms=platforms.registered(store),
        contexts=contexts.linked_contexts(store),
        staff=[
            (each, sections_of(store, Visitor(each.name, each.role))) for each in staff.staff(store)
        ],
        sections=service.course_state.term.roster.sections,
        tasks=task_pages.to_show("", "match"),
        **_about_students(),
        **_about_grades(),
    )


def _about_students() -> dict[str, Any]:
    term = service.course_state.term
    accounts = present_accounts(term.store)
    questions, with_account = confirming.questions(term), confirming.with_account(term)
    spoken_for = with_account | {question.suggested for question in questions}
    spoken_for.update(account.person for account in accounts)
    spare = [person for person in term.roster.people if person.id not in spoken_for]
    return {
        "sizes": Counter(each.context for each in accounts if each.person or not each.confirmed),
        "students": [account for account in accounts if account.person],
        "questions": questions,
        "spare": spare if len(spare) <= MOST_SPARE else [],
        "with_work": confirming.with_work(term),
        "with_account": with_account,
        "strays": confirming.strays(term),
        "confirmed": [
            (account, term.roster.person(account.person) if account.person else None)
            for account in accounts
            if account.confirmed
        ],
    }


def _about_grades() -> dict[str, Any]:
    line_items = linked_line_items(service.course_state.term.store)
    placed = {line_item.assignment for line_item in line_items}
    published = [each for each in service.course_state.grade_caches() if each.records.published]
    return {
        "line_items": [
            (line_item, Counter(each.state for each in service.outbox.comparisons(line_item)))
            for line_item in line_items
        ],
        "every_state": list(State),
        "unplaced": [each.title for each in published if each.name not in placed],
    }
