"""Reading what staff type when they mark."""

from collections.abc import Mapping, Sequence

from flask import abort, request

from ..errors import UsageError
from ..judge.results import Verdict
from ..marking.answers import Answer, has_already
from ..marking.manual_scores import LONGEST_COMMENT, Changes
from ..marking.rubrics import scored
from ..server.grade_cache import GradeCache
from ..store.facts import Role, Rubric
from ..store.records import AssignmentRecords
from ..text.numbers import read_points
from .context import me, said
from .faults import Stale


def exercise_of(grade_cache: GradeCache) -> Verdict:
    """The one that the address names, as it is before anyone answers it."""
    exercises = grade_cache.records.grader.blank.exercises if grade_cache.records.grader else ()
    return next((v for v in exercises if v.id == request.args.get("exercise")), None) or abort(404)


def typed_score(most: float) -> float | None:
    text = request.form.get("score", "").strip()
    if (points := read_points(text, 0, most)) is None and text:
        raise UsageError(said("mark.range", text=text[:20], most=f"{most:g}"))
    return points


def typed_comment() -> str:
    text = request.form.get("comment", "").replace("\r\n", "\n").strip()
    if len(text) > LONGEST_COMMENT:
        raise UsageError(said("mark.long", most=LONGEST_COMMENT))
    return text


def rubric_version(rubric: Rubric | None) -> str:
    """What a form sends back in `rubric`, by which we know the points that its items showed."""
    return str(rubric.id) if rubric else ""


def typed_points(records: AssignmentRecords, answer: Answer) -> Changes:
    """The ticked items and the typed score; nothing if the form has neither.

    The items must still come to what they did on the screen.
    """
    exercise, most = answer.score.verdict.id, answer.score.maximum
    keys = sorted(set(request.form.getlist("item", int)))
    points, rubric = typed_score(most), records.rubric(exercise)
    if not keys:
        return {} if points is None else scored(rubric, keys, points, most)
    if not rubric or len(rubric.chosen(keys)) < len(keys):
        raise Stale(said("mark.item_gone"), request.form["version"])
    versions = {rubric_version(each): each for each in records.of(Rubric, exercise)}
    shown = versions.get(request.form.get("rubric", ""))
    if not shown or shown.worth(keys, most) != rubric.worth(keys, most):
        now = f"{rubric.worth(keys, most):g}"
        raise Stale(said("mark.rubric_changed", points=now), request.form["version"])
    return scored(rubric, keys, points, most)


def sent_answers(answers: Mapping[str, Answer], field: str) -> dict[str, Answer | None]:
    """Those that a form is about, by the version that it sent; None if the work has changed."""
    found = {}
    for version in " ".join(request.form.getlist(field)).split():
        answer = answers.get(version.partition(".")[0])
        is_same = answer and version.startswith(f"{answer.token}.{answer.content}.")
        found[version] = answer if is_same else None
    return found


def shown_answers(answers: Mapping[str, Answer], field: str) -> dict[str, Answer]:
    """The same, where there must be some, and all must be as the form showed them."""
    sent = sent_answers(answers, field)
    if not sent:
        raise UsageError(said("answers.none_chosen"))
    if None in sent.values():
        raise Stale(said("mark.changed"))
    return {version: answer for version, answer in sent.items() if answer}


def require_own(answers: Sequence[Answer]) -> None:
    """An assistant takes back other people's marks only one by one."""
    authors = {a.mark.author for a in answers if a.mark and not a.mark.is_empty}
    if answers[1:] and authors - {me().person} and me().role is not Role.TEACHER:
        raise UsageError(said("answers.not_yours"))


def overtaken(shown: Mapping[str, Answer], changes: Changes) -> list[Answer]:
    """Those that someone has marked otherwise since the form was loaded."""
    return [
        a for version, a in shown.items() if version != a.version and not has_already(a, changes)
    ]
