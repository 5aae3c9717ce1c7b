"""Reading what staff type when they mark."""

from collections.abc import Mapping, Sequence

from flask import abort, request

from ..errors import UsageError
from ..judge.results import Verdict
from ..marking.answers import Answer, has_already
from ..marking.manual_scores import LONGEST_COMMENT, Changes
from ..server.grade_cache import GradeCache
from ..store.facts import Role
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


def shown_answers(answers: Mapping[str, Answer], field: str) -> dict[str, Answer]:
    """Those that a form is about, by the version that it sent. They must be as it showed them."""
    versions = " ".join(request.form.getlist(field)).split()
    found = {version: answers.get(version.partition(".")[0]) for version in versions}
    same = {b: a for b, a in found.items() if a and b.startswith(f"{a.token}.{a.content}.")}
    if not versions:
        raise UsageError(said("answers.none_chosen"))
    if len(same) < len(found):
        raise Stale(said("mark.changed"))
    return same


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
