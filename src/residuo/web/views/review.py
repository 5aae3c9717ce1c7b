"""Reviewing many answers at once: those with one fault, or with one item of the rubric."""

from collections import defaultdict
from collections.abc import Sequence

from flask import Blueprint, g, request, url_for
from flask.typing import ResponseReturnValue as Reply

from ...errors import UsageError
from ...marking.answers import TAKEN_BACK, Answer, give, grouped
from ...marking.manual_scores import Changes
from ...marking.rules import Offer, listed_rules, make_rule, offers, remove_rule, rules_of
from ...server.grade_cache import GradeCache
from ...server.links import STAFF
from ...server.progress import is_held, reasons
from ...store.scores import with_paragraph
from ..context import grade_cache_of, me, said, service, signer, writing
from ..faults import Stale
from ..forms import exercise_of, overtaken, require_own, shown_answers, typed_comment, typed_score
from ..guards.access import allow
from ..replies import done, show
from ..section_filter import chosen_section, listed
from .rules import may_change, require_own_rules

pages = Blueprint("review", __name__, url_prefix="/assignments/<name>")


@pages.get("/review")
@allow(*STAFF, by_section=True)
def groups(name: str) -> Reply:
    permitted = grade_cache_of(name)  # rules are for the whole class, whatever section is chosen
    grade_cache, exercises, offered = listed(permitted), [], list[Offer]()
    grader, grades = grade_cache.records.grader, grade_cache.student_grades
    if grader and any(each.run for each in grades):
        for verdict in grader.blank.exercises:
            alike: dict[str, list[Answer]] = defaultdict(list)
            for each in _faulty(grade_cache, verdict.id):
                alike[each.fault].append(each)
            exercises.append((verdict, sorted(alike.values(), key=len, reverse=True)))
            offered += offers(grade_cache.records, _faulty(permitted, verdict.id))
    return show(
        "review",
        grade_cache=grade_cache,
        exercises=exercises,
        held=[(each, reasons(each)) for each in grades if is_held(each)],
        offers=[] if g.own_sections else offered,
        rules=listed_rules(grade_cache.records, permitted.student_grades),
    )


def _faulty(grade_cache: GradeCache, exercise: str) -> list[Answer]:
    return [each for each in grade_cache.answers(exercise).values() if each.fault and each.is_open]


@pages.get("/answers")
@allow(*STAFF, by_section=True)
def answers(name: str) -> Reply:
    grade_cache = grade_cache_of(name)
    exercise, found = exercise_of(grade_cache), _asked_for(listed(grade_cache))
    rubric, key = grade_cache.records.rubric(exercise.id), request.args.get("item", 0, int)
    written = service.text_indexes.written_answers(grade_cache, exercise.id)
    return show(
        "answers",
        grade_cache=grade_cache,
        exercise=exercise,
        answer_groups=written.in_order(sorted(grouped(found), key=len, reverse=True)),
        inconsistent=len(written.inconsistent_pairs()),
        found=found,
        waiting=sum(each.waits for each in found),
        verdict=found[0].score.verdict if _is_of_one_fault() and found else None,
        item=next(iter(rubric.chosen([key])), None) if rubric else None,
        some_sections=bool(g.own_sections) or chosen_section() is not None,
        last_rule=max((rule.id for rule in rules_of(found)), default=0),
    )


@pages.post("/answers")
@allow(*STAFF, by_section=True)
def save(name: str) -> Reply:
    """What is left empty stays as each answer has it."""
    with writing(name) as grade_cache:
        shown = shown_answers(grade_cache.answers(exercise_of(grade_cache).id), "answer")
        chosen = list(shown.values())
        changes = _typed_changes(chosen)
        _require_no_conflict(shown, changes)
        if changes is TAKEN_BACK:
            message = _take_back(grade_cache, chosen)
        else:
            message = _give(grade_cache, chosen, changes)
    return done(url_for(".answers", name=name, **request.args), message)  # type: ignore[arg-type]


def _asked_for(grade_cache: GradeCache) -> list[Answer]:
    """The answers that the address asks for."""
    fault, key = request.args.get("fault"), request.args.get("item", 0, int)
    rule = request.args.get("rule", 0, int)
    return [
        each
        for each in grade_cache.answers(exercise_of(grade_cache).id).values()
        if each.is_open
        and fault in (None, each.fault)
        and (not key or key in [item.key for item in each.score.items])
        and (not rule or rule in [reaching.id for reaching in each.score.rules])
    ]


def _is_of_one_fault() -> bool:
    return bool(request.args.get("fault")) and request.args.keys().isdisjoint(["item", "rule"])


def _is_of_some_sections() -> bool:
    """By what the page showed, since another tab may have changed the filter."""
    return bool(g.own_sections) or "some_sections" in request.form


def _is_whole_group(grade_cache: GradeCache, chosen: Sequence[Answer]) -> bool:
    """Answers that have a manual score need not be ticked, nor those that came after the page."""
    group, shown = set(_asked_for(grade_cache)), set(request.form.get("listed", "").split())
    if _is_of_some_sections() or not _is_of_one_fault() or not group.issuperset(chosen):
        return False
    unticked = [each for each in group.difference(chosen) if not shown or each.token in shown]
    are_exceptions = all(each.score.by_hand for each in chosen)
    return not unticked or (all(each.score.by_hand for each in unticked) and not are_exceptions)


def _typed_changes(chosen: Sequence[Answer]) -> Changes:
    if "undo" in request.form:
        return TAKEN_BACK
    most, changes = min(each.score.maximum for each in chosen), Changes()
    if (points := most if "accept" in request.form else typed_score(most)) is not None:
        changes |= {"score": points, "extra": 0}
    if comment := typed_comment():
        changes["comment"] = comment
    if not changes:
        raise UsageError(said("answers.nothing"))
    return changes


def _require_no_conflict(shown: dict[str, Answer], changes: Changes) -> None:
    """With a manual score or a colleague's rule that came after the page was loaded."""
    late = set(overtaken(shown, changes))
    authors = {each.mark.author for each in late if each.mark}
    last_seen = request.form.get("last_rule", 0, int)
    for answer in shown.values():
        for rule in answer.score.rules:
            if rule.id > last_seen and rule.author != me().person:
                late.add(answer)
                authors.add(rule.author)
    if late:
        people = ", ".join(sorted(map(signer, authors)))
        raise Stale(said("answers.conflict", n=len(late), people=people))


def _take_back(grade_cache: GradeCache, chosen: Sequence[Answer]) -> str:
    require_own(chosen)
    rules, message = rules_of(chosen), said("answers.taken_back", n=len(chosen))
    if rules and _is_whole_group(grade_cache, chosen):
        require_own_rules(rules)
        for rule in rules:
            remove_rule(grade_cache.records, rule, me().person)
        message += " " + said("rules.removed", n=len(rules))
    elif rules:
        message += " " + said("answers.rule_stays")
    scored = [each for each in chosen if each.mark and not each.mark.is_empty]
    give(grade_cache.records, scored, TAKEN_BACK, me().person)
    return message


def _give(grade_cache: GradeCache, chosen: Sequence[Answer], changes: Changes) -> str:
    """By a rule where one can be made, and otherwise by hand. Returns which it was."""
    points, comment = changes.get("score"), changes.get("comment", "")
    if obstacle := _why_no_rule(grade_cache, chosen, points):
        _give_by_hand(grade_cache, chosen, changes)
        saved = said("answers.saved", n=len(chosen))
        return f"{saved} {said(obstacle)}" if _is_of_one_fault() else saved
    make_rule(grade_cache.records, chosen, points, comment, me().person)
    unreached = [
        each
        for each in chosen
        if each.score.by_hand or each.score.reopened or _would_lower(each, points)
    ]
    _give_by_hand(grade_cache, unreached, changes)
    made = listed_rules(grade_cache.records, ())[-1]
    return f"{said('answers.made_rule', n=len(chosen))} {made.reach}"


def _why_no_rule(grade_cache: GradeCache, chosen: Sequence[Answer], points: float | None) -> str:
    """The key of the text that says so."""
    if _is_of_some_sections():
        return "sections.no_rule"
    if not _is_whole_group(grade_cache, chosen):
        return "answers.only_some"
    if all(_would_lower(each, points) for each in chosen):
        return "answers.lowers"
    if not all(map(may_change, rules_of(chosen))):
        return "answers.others_rule"
    return ""


def _would_lower(answer: Answer, points: float | None) -> bool:
    return points is not None and points < (answer.score.judged or 0)


def _give_by_hand(grade_cache: GradeCache, chosen: Sequence[Answer], changes: Changes) -> None:
    """The comment goes after any that an answer has of its own."""
    by_comment = defaultdict(list)
    for answer in chosen:
        own = next((mark.comment for mark in answer.score.marks if mark.comment), "")
        by_comment[own if answer.comment else ""].append(answer)
    for own, alike in by_comment.items():
        whole = changes.copy()
        if "comment" in changes:
            whole["comment"] = with_paragraph(own, changes["comment"])
        give(grade_cache.records, alike, whole, me().person)
