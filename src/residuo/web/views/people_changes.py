"""Changing who is who: loading a roster, and editing, merging and separating people.

Each change is shown first. Its form then posts to the address of that preview.
"""

from functools import partial

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...marking.accommodations import accommodation_in_force
from ...server import people_tasks
from ...server.settings import change_settings
from ...server.task_runner import Outcome, Work
from ...store.facts import Role
from ...store.people import Person
from ...store.people_history import difference
from ...store.roster import Roster
from ...store.roster_plan import NOBODY, obvious_answers, plan_roster
from ...store.roster_wording import change_lines, described, question_text
from ...submissions.people import PersonEdit, plan_edit, plan_merge, plan_separation
from ...submissions.rosters import read_class_list
from ...submissions.sections import moves_by_section, plan_lms_sections
from ...submissions.strays import plan_taking_back
from ...term import ROSTER
from .. import task_pages
from ..context import known, said, service
from ..guards.access import allow
from ..replies import done, show

pages = Blueprint("people_changes", __name__)


@pages.post("/people/roster")
@allow(Role.TEACHER, body=task_pages.TABLE, holds_term=False)
def read_list() -> Reply:
    """Reads an uploaded class list, or the roster.csv on disk, and leads to its preview."""
    task = task_pages.begin("class list")
    if "on_disk" in request.form:
        rows = read_class_list(service.course_state.term.course.root / ROSTER)
    else:
        [file] = task_pages.keep(task_pages.uploads("roster")[:1], task.folder) or abort(400)
        try:
            rows = read_class_list(file)
        finally:
            file.unlink()
    service.task_runner.report(task, Outcome(value=rows))
    return done(url_for(".preview_list", task=task.id))


@pages.get("/people/list")
@allow(Role.TEACHER)
def preview_list() -> Reply:
    rows, answers = _rows_and_answers()
    plan = plan_roster(service.course_state.term.roster, rows, answers)
    if not plan.questions:
        return _preview(plan.roster)
    return show(
        "people_questions",
        questions=[(question, question_text(question)) for question in plan.questions],
        answers=answers,
        offers_same=len(obvious_answers(plan.questions)) > 1,
        described=described,
        nobody=NOBODY,
    )


@pages.post("/people/list")
@allow(Role.TEACHER)
def apply_list() -> Reply:
    rows, answers = _rows_and_answers()
    loading = partial(people_tasks.load_roster, rows, answers, request.form["version"])
    return task_pages.send(task_pages.begin("roster"), loading, "people.listing")


def _rows_and_answers() -> tuple[dict[int, Person], dict[int, str]]:
    task = task_pages.asked_for("class list")
    if not task or not task.outcome:
        abort(404, said("people.list_gone"))
    rows = task.outcome.value
    if not any(key == "same" or key.startswith("row-") for key in request.args):
        return rows, {}
    questions = plan_roster(service.course_state.term.roster, rows).questions
    answers = obvious_answers(questions) if "same" in request.args else {}
    for question in questions:
        if answer := request.args.get(f"row-{question.number}"):
            answers[question.number] = answer
    return rows, answers


@pages.get("/people/person")
@allow(Role.TEACHER)
def person() -> Reply:
    roster = service.course_state.term.roster
    found = roster.person(request.args.get("id", ""))
    if found not in roster.people:
        abort(404)
    others = (each for each in roster.people if each.enrolled or each.dropped or each.has_work)
    given = (each for each in found.identities if each.kind == "given")
    return show(
        "person",
        person=found,
        sections=roster.sections,
        accommodation=accommodation_in_force(service.course_state.term, found),
        others=sorted((described(each), each.id) for each in others if each is not found),
        given=[each for each in given if each.value not in found.ids],
    )


@pages.get("/people/change")
@allow(Role.TEACHER)
def preview_change() -> Reply:
    return _preview(_asked_change()(service.course_state.term))


@pages.post("/people/change")
@allow(Role.TEACHER)
def apply_change() -> Reply:
    return _send(partial(people_tasks.change, _asked_change(), request.form["version"]))


def _asked_change() -> people_tasks.Plan:
    asked = request.args
    if "into" in asked:
        return partial(plan_merge, who=asked["person"], into=asked["into"])
    if "separate" in asked:
        return partial(plan_separation, id=asked["separate"])
    if "take_back" in asked:
        return partial(plan_taking_back, assignment=asked["assignment"], owner=asked["take_back"])
    if "lms_sections" in asked:
        return plan_lms_sections
    edit = PersonEdit(
        name=asked.get("name"),
        id=asked.get("id"),
        email=asked.get("email"),
        group=asked.get("group"),
        section=asked.get("section"),
        listed="listed" in asked,
    )
    return partial(plan_edit, who=asked["person"], edit=edit)


def _preview(planned: Roster) -> Reply:
    term = service.course_state.term
    return show(
        "people_preview",
        moves=moves_by_section(term, planned),
        lines=change_lines(*difference(term.roster, planned)),
        version=people_tasks.version_of(term, planned),
        size=len(planned.enrolled),
    )


@pages.post("/people/undo")
@allow(Role.TEACHER)
def undo() -> Reply:
    return _send(partial(people_tasks.undo, request.form.get("change", 0, int)))


def _send(work: Work) -> Reply:
    return task_pages.send(task_pages.begin("people"), work, "people.listing")


@pages.post("/assignments/<name>/give")
@allow(Role.TEACHER)
def give(name: str) -> Reply:
    giving = partial(people_tasks.give, known(name), request.form["owner"], request.form["student"])
    task = task_pages.begin("handins", name)
    return task_pages.send(task, giving, "assignment.overview", name=name)


@pages.post("/assignments/<name>/groups")
@allow(Role.TEACHER)
def answer_groups(name: str) -> Reply:
    in_groups = {"yes": True, "no": False}.get(request.form["groups"])
    if in_groups is None:
        abort(400)
    place = "assignments", known(name), "groups"
    change_settings(service.course_state.folder, {place: in_groups})
    code = "whose.is_group_work" if in_groups else "whose.is_individual"
    return done(url_for("assignment.overview", name=name), said(code))
