"""The class in one assignment, and each student's work with what a teacher decides for them."""

from datetime import UTC
from functools import partial
from pathlib import PurePosixPath

from flask import Blueprint, abort, request, send_file, url_for
from flask.typing import ResponseReturnValue as Reply

from ...errors import UsageError
from ...judge.reading import MAX_MB
from ...marking import decisions
from ...marking.answers import answer_of, give
from ...marking.extensions import extensions_of
from ...marking.history import history
from ...pages.feedback import feedback_content
from ...pages.notebook import ShownCell
from ...server import tasks
from ...server.grade_cache import GradeCache
from ...server.links import STAFF
from ...server.progress import is_held, reasons
from ...server.section_grades import is_within
from ...store.bonus import bonus_points
from ...store.facts import Attempt, Role, VariantDecision
from ...store.scores import Score
from ...store.student_grades import ReviewReason, StudentGrade
from ...store.variants import data_to_decide
from ...submissions.student_view import if_accepted
from ...sync.feedback import has_page, with_cells
from ...text.names import is_notebook, plain, safe_name
from .. import task_pages
from ..context import grade_cache_of, known, me, said, service, writing
from ..faults import Stale
from ..guards.access import FORM, allow
from ..moves import reported_moves
from ..replies import done, show
from ..section_filter import listed

pages = Blueprint("students", __name__, url_prefix="/assignments/<name>")


@pages.get("/students")
@allow(*STAFF, by_section=True)
def listing(name: str) -> Reply:
    grade_cache = listed(grade_cache_of(name))
    student_grades = sorted(grade_cache.student_grades, key=lambda each: plain(each.name))
    roster = grade_cache.term.roster
    return show(
        "students",
        grade_cache=grade_cache,
        student_grades=student_grades,
        enrolled=bool(roster.enrolled),
        withdrawn={
            owner: roster.name_of(owner)
            for owner in grade_cache.records.withdrawn
            if is_within(grade_cache, owner)
        },
        extensions=extensions_of(grade_cache.term, grade_cache.records, student_grades),
        tasks=reported_moves(),
    )


@pages.get("/student")
@allow(*STAFF, by_section=True)
def work(name: str) -> Reply:
    grade_cache = grade_cache_of(name)
    found, records = _student_grade(grade_cache), grade_cache.records
    policy = grade_cache.term.policy(records)

    def links(score: Score) -> str:
        answer = answer_of(records, found, score.verdict.id)
        place = {
            "exercise": score.verdict.id,
            "answer": answer and answer.token,
            "from": found.student,
        }
        return url_for("marking.answer", name=name, one=1, **place)  # type: ignore[arg-type]

    def comment_url(shown: ShownCell) -> str | None:
        """A regrade can move the cells of an assignment for nbgrader, so those take no comment."""
        assert found.work and found.work.attempt
        url = url_for(
            "projects.comment", name=name, cell=shown.place, attempt=found.work.attempt.id
        )
        return None if shown.cell.notebook else url

    assert found.work
    owners = found.work.owners
    around = {
        "others": [a for a in records.of(Attempt, *owners)[::-1] if a not in found.work.attempts],
        "grade_cache": grade_cache,
        "student_grade": found,
        "due": found.due and found.due.astimezone(policy.zone or UTC),
        "reasons": reasons(found) if is_held(found) else [],
        "links": links,
        "name_of": grade_cache.term.roster.name_of,
        "comment_url": comment_url,
        "offered": if_accepted(records, policy, found),
        "other_data": data_to_decide(records, policy, found.work),
        "is_extended": bool(extensions_of(grade_cache.term, records, [found])),
        "most": found.maximum + bonus_points(found.result),
        "history": history(grade_cache.term, records, found.student, None),
    }
    if not has_page(found) and found.review_reason is not ReviewReason.OTHER_DATA:
        return show("work", **around)
    content = feedback_content(with_cells(records, found))
    return show("feedback", frame="work.html", **content | around)


@pages.get("/student/file")
@allow(*STAFF, by_section=True)
def file(name: str) -> Reply:
    grade_cache, path = grade_cache_of(name), request.args.get("file", "")
    attempt = grade_cache.records.attempts.get(request.args.get("attempt", 0, int)) or abort(404)
    if path not in attempt.files or not is_within(grade_cache, attempt.owner):
        abort(404)
    stored = grade_cache.term.store.files.of_attempt(grade_cache.term.course, attempt, path)
    called = safe_name(f"{attempt.owner}-{PurePosixPath(path).name}")
    return send_file(stored, "application/octet-stream", True, called)


@pages.post("/student/agree")
@allow(*STAFF, by_section=True)
def agree(name: str) -> Reply:
    """To the automatic scores of a notebook that is in doubt."""
    with writing(name) as grade_cache:
        found = _student_grade(grade_cache)
        if str(found.run) != request.form.get("run"):
            raise Stale(said("mark.changed"))
        for score in (s for s in found.scores if s.points is None and not s.reopened):
            if score.automatic is not None and (
                answer := answer_of(grade_cache.records, found, score.verdict.id)
            ):
                give(grade_cache.records, [answer], {"score": score.automatic}, me().person)
    return _back(name, found)


@pages.post("/student/<any(extend, accept, total, excuse):decision>")
@allow(Role.TEACHER)
def decide(name: str, decision: str) -> Reply:
    form, undo = request.form, "undo" in request.form
    with service.course_state.writing(known(name)) as grade_cache:
        found = _student_grade(grade_cache)
        about, when = (
            (grade_cache.term, grade_cache.records, found.student),
            form.get("when", "").replace("T", " "),
        )
        if decision == "extend":
            decisions.extend(*about, when)
        elif decision == "accept":
            decisions.accept(*about, when)
        elif decision == "total":
            points = decisions.TAKE_BACK if undo else form.get("score", "")
            decisions.give_total(*about, points, form.get("reason", ""), me().person)
        else:
            decisions.excuse(*about, form.get("reason", ""), undo, me().person)
    return _back(name, found)


@pages.post("/student/after-publication")
@allow(Role.TEACHER)
def after_publication(name: str) -> Reply:
    """Accepts or declines the attempt that the page showed."""
    with service.course_state.writing(known(name)) as grade_cache:
        found = _student_grade(grade_cache)
        if not found.to_accept or found.to_accept.id != request.args.get("attempt", 0, int):
            raise Stale(said("to_accept.changed"))
        if "decline" in request.form:
            decisions.decline(grade_cache.term, grade_cache.records, found.student)
        else:
            decisions.accept(grade_cache.term, grade_cache.records, found.student, None)
    return _back(name, found)


@pages.post("/student/other-data")
@allow(Role.TEACHER)
def decide_on_data(name: str) -> Reply:
    """Whether the attempt that the page showed counts, although it is not on their own data."""
    with writing(name) as grade_cache:
        found, records = _student_grade(grade_cache), grade_cache.records
        assert found.work
        shown = data_to_decide(records, grade_cache.term.policy(records), found.work)
        if not shown or shown.attempt.id != request.args.get("attempt", 0, int):
            raise Stale(said("to_accept.changed"))
        accepted = "decline" not in request.form
        records.add(
            VariantDecision(attempt=shown.attempt.id, author=me().person, accepted=accepted)
        )
    return _back(name, found)


@pages.post("/student/withdraw")
@allow(Role.TEACHER)
def withdraw(name: str) -> Reply:
    removing = partial(tasks.withdraw, known(name), request.form["owner"], "undo" in request.form)
    return task_pages.send(
        task_pages.begin("handins", name), removing, "assignment.overview", name=name
    )


@pages.post("/student/count")
@allow(Role.TEACHER, body=MAX_MB * 10**6 + FORM)
def count(name: str) -> Reply:
    """Makes another attempt count, or one of its notebooks, or a mended one."""
    task, id = task_pages.begin("handins", name), request.args.get("attempt", 0, int)
    attempt, only = (
        grade_cache_of(name).records.attempts.get(id) or abort(404),
        request.form.get("only"),
    )
    mended = task_pages.keep(task_pages.uploads("notebook")[:1], task.folder)
    if (only and only not in attempt.files) or not all(map(is_notebook, mended)):
        raise UsageError(said("own.one_file"))
    making = partial(tasks.make_count, name, id, mended[0] if mended else only)
    return task_pages.send(task, making, "assignment.overview", name=name)


def _student_grade(grade_cache: GradeCache) -> StudentGrade:
    return grade_cache.grade_of(request.args.get("student", "")) or abort(404)


def _back(name: str, found: StudentGrade) -> Reply:
    return done(url_for(".work", name=name, student=found.student), said("mark.saved"))
