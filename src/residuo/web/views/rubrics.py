"""Editing a rubric while others mark with it."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...errors import UsageError
from ...marking.rubrics import NEW, set_rubric
from ...server.links import STAFF
from ...server.section_grades import whole_class
from ...store.facts import Item, Rubric
from ...text.numbers import cents, read_points
from ..context import me, said, writing
from ..faults import Stale
from ..forms import exercise_of
from ..guards.access import allow
from ..replies import done

pages = Blueprint("rubrics", __name__, url_prefix="/assignments/<name>")
MOST_ITEMS, LONGEST_TEXT = 30, 500


@pages.post("/rubric")
@allow(*STAFF, by_section=True)
def edit(name: str) -> Reply:
    with writing(name) as grade_cache:
        exercise, records, form = exercise_of(grade_cache), grade_cache.records, request.form
        versions = records.of(Rubric, exercise.id)
        now = versions[-1] if versions else None
        base = next((each for each in versions if str(each.id) == form.get("version")), None)
        items = _merged(now, base, exercise.max_score)
        deducts = form.get("start") == "full"
        if now and base and deducts == base.deducts:
            deducts = now.deducts
        if len(items) > MOST_ITEMS:
            raise UsageError(said("rubric.too_many", most=MOST_ITEMS))
        if any(i.points for i in items) and not any(
            (i.points < 0) == deducts for i in items if i.points
        ):
            raise UsageError(said("rubric.needs_negative" if deducts else "rubric.needs_positive"))
        before = {
            token: each.score.points for token, each in grade_cache.answers(exercise.id).items()
        }
        everyones = whole_class(grade_cache).answers(exercise.id).values()
        in_use = any(each.score.items for each in everyones)
        if now and deducts != now.deducts and in_use:
            raise UsageError(said("rubric.in_use"))
        set_rubric(records, exercise.id, items, deducts, me().person)
    moved = sum(
        a.score.points != before.get(token) for token, a in grade_cache.answers(exercise.id).items()
    )
    back = url_for("marking.answer", name=name, **request.args)  # type: ignore[arg-type]
    message = said("rubric.moved", n=moved) if moved else said("rubric.saved")
    reach = cents(sum(max(item.points, 0) for item in items))
    if items and not deducts and reach < cents(exercise.max_score):
        message += " " + said("rubric.short", points=f"{reach:g}", most=f"{exercise.max_score:g}")
    return done(back, message)


def _merged(now: Rubric | None, base: Rubric | None, most: float) -> list[Item]:
    """The form's edits to `base`, with what others have changed since then."""
    form, placed = request.form, []
    shown = {item.key: item for item in (base.items if base else ())}
    for place, item in enumerate(now.items if now else (), 1):
        row, was = str(item.key), shown.get(item.key, item)
        if f"remove-{row}" not in form:
            mine = _typed(row, item.key, most) if f"text-{row}" in form else was
            if mine != was and item not in (was, mine):
                raise Stale(said("rubric.conflict", text=item.text), str(now and now.id))
            wanted = form.get(f"place-{row}", place, int)  # one that was moved passes its equal
            placed.append((wanted, wanted - place, item if mine == was else mine))
    items = [item for *_, item in sorted(placed, key=lambda each: each[:2])]
    for row in (field.removeprefix("text-") for field in form if field.startswith("text-new")):
        if form[f"text-{row}"].strip() or form.get(f"points-{row}", "").strip():
            new = _typed(row, NEW, most)
            if all((new.points, new.text) != (item.points, item.text) for item in items):
                items.append(new)
    return items


def _typed(row: str, key: int, most: float) -> Item:
    text, typed = (
        " ".join(request.form[f"text-{row}"].split()),
        request.form.get(f"points-{row}", ""),
    )
    if (points := read_points(typed, -most, most)) is None:
        raise UsageError(said("rubric.range", text=typed[:20], most=f"{most:g}"))
    if not 0 < len(text) <= LONGEST_TEXT:
        raise UsageError(said("rubric.text", most=LONGEST_TEXT))
    return Item(key, points, text)
