"""The page that tells the teacher how the class did, what to reteach and what is left to do."""

import statistics
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..results import Mark, Standing, State, Status, Verdict
from .charts import histogram, pass_rates
from .document import render


@dataclass(frozen=True)
class Group:
    """Students whose answers to one exercise have something in common."""

    verdict: Verdict  # of one of them
    names: list[str]


def render_report(
    title: str, standings: Sequence[Standing], missing: Sequence[str], language: str
) -> str:
    standings = _roll(standings)
    readable = [each for each in standings if each.so_far is not None]
    scored = [each for each in readable if each.begun]
    points = [each.points for each in scored]
    return render(
        "report",
        language,
        title=title,
        submitted=len(standings),
        scored=len(scored),
        provisional=sum(each.provisional for each in scored),
        max_score=max((each.result.max_score for each in scored), default=0),
        mean=statistics.fmean(points) if points else None,
        median=statistics.median(points) if points else None,
        bins=histogram(scored),
        bars=pass_rates(scored),
        mistakes=_groups(scored, _named_mistake),
        identical=[group for group in _groups(scored, _unexplained) if len(group.names) > 1],
        unreadable=[each for each in standings if each.so_far is None],
        to_review=[each for each in standings if each.result.status is State.NEEDS_REVIEW],
        grader_errors=_groups(readable, lambda mark: mark.status is Status.GRADER_ERROR),
        waiting=_groups(readable, lambda mark: mark.status is Status.MANUAL),
        late=[each for each in standings if each.days_late or each.late_share],
        missing=sorted(missing, key=_alphabetical),
    )


def _roll(standings: Sequence[Standing]) -> list[Standing]:
    """In alphabetical order, with namesakes told apart by their ids."""
    uses = Counter(each.name for each in standings)
    distinct = (
        replace(each, name=f"{each.name} ({each.result.student})") if uses[each.name] > 1 else each
        for each in standings
    )
    return sorted(distinct, key=lambda each: _alphabetical(each.name))


def _alphabetical(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _named_mistake(mark: Mark) -> str | None:
    return None if mark.status is Status.PASSED else mark.verdict.mistake


def _unexplained(mark: Mark) -> str | None:
    explained = mark.status is Status.PASSED or mark.verdict.mistake
    return None if explained else mark.verdict.signature


def _groups(standings: Sequence[Standing], trait: Callable[[Mark], object]) -> list[Group]:
    """Groups each exercise's answers by a trait, leaving out those without it; largest first."""
    groups: dict[tuple[str, object], Group] = {}
    for standing in standings:
        for mark in standing.marks:
            if shared := trait(mark):
                group = groups.setdefault((mark.verdict.id, shared), Group(mark.verdict, []))
                group.names.append(standing.name)
    return sorted(groups.values(), key=lambda group: -len(group.names))
