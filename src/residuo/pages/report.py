"""The page that tells the teacher how the class did, what to reteach and what is left to do."""

import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..judge.results import State, Status, Verdict
from ..store.rules import fault_of
from ..store.scores import Score
from ..store.student_grades import StudentGrade
from ..text.names import plain
from .charts import histogram, pass_rates
from .document import render


@dataclass(frozen=True)
class Alike:
    """Students whose answers to one exercise have something in common."""

    verdict: Verdict  # of one of them
    people: list[StudentGrade]


def render_report(title: str, everyone: Sequence[StudentGrade], language: str) -> str:
    return render("report", language, **report_content(title, everyone))


def report_content(title: str, everyone: Sequence[StudentGrade]) -> dict[str, Any]:
    everyone = _roll(everyone)
    missing = [each for each in everyone if each.state in (State.NOT_SUBMITTED, State.DRAFT)]
    student_grades = [
        e for e in everyone if e.state not in (State.NOT_SUBMITTED, State.DRAFT, State.EXCUSED)
    ]
    readable = [each for each in student_grades if each.so_far is not None]
    scored = [each for each in readable if each.begun]
    unsettled = [each for each in readable if each.waiting]
    points = [each.earned for each in scored]
    return dict(  # noqa: C408
        title=title,
        submitted=len(student_grades),
        scored=len(scored),
        provisional=sum(bool(each.waiting) for each in scored),
        max_score=max((each.maximum for each in scored), default=0),
        mean=statistics.fmean(points) if points else None,
        median=statistics.median(points) if points else None,
        bins=histogram(scored),
        bars=pass_rates(scored),
        mistakes=_groups(scored, _named_mistake),
        identical=[group for group in _groups(scored, _unexplained) if len(group.people) > 1],
        has_own_data=any(each.result.variant for each in scored),
        unreadable=[each for each in student_grades if each.state is State.UNREADABLE],
        to_review=[each for each in student_grades if each.state is State.NEEDS_REVIEW],
        grader_errors=_groups(unsettled, lambda score: score.status is Status.GRADER_ERROR),
        waiting=_groups(unsettled, lambda score: score.status is Status.MANUAL),
        late=[each for each in student_grades if each.days_late and each.total is None],
        missing=missing,
    )


def _roll(student_grades: Sequence[StudentGrade]) -> list[StudentGrade]:
    """In alphabetical order, with namesakes told apart by their ids."""
    uses = Counter(each.name for each in student_grades)
    distinct = (
        replace(each, name=f"{each.name} ({each.student})") if uses[each.name] > 1 else each
        for each in student_grades
    )
    return sorted(distinct, key=lambda each: plain(each.name))


def _named_mistake(score: Score) -> str | None:
    return None if score.status is Status.PASSED else score.verdict.mistake


def _unexplained(score: Score) -> object:
    explained = score.status is Status.PASSED or score.verdict.mistake
    return None if explained or not score.verdict.signature else fault_of(score.verdict)


def _groups(
    student_grades: Sequence[StudentGrade], trait: Callable[[Score], object]
) -> list[Alike]:
    """Groups each exercise's answers by a trait, leaving out those without it; largest first."""
    groups: dict[tuple[str, object], Alike] = {}
    for student_grade in student_grades:
        for score in student_grade.scores:
            if shared := trait(score):
                group = groups.setdefault((score.verdict.id, shared), Alike(score.verdict, []))
                group.people.append(student_grade)
    return sorted(groups.values(), key=lambda group: -len(group.people))
