"""An exercise made of parts gets one verdict, from those that its parts got each by itself."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..authoring.exercises import Exercise, Kind
from ..compare.labels import quoted
from ..course.solutions import Solution
from ..course.solved.parts import whole_id
from ..messages.phrases import Message, say
from .results import Public, Status, Verdict


def solution_of_part(whole: Exercise, solution: Solution, part: Exercise) -> Solution:
    """From the whole's. Another part's answer is no by-product of this one."""
    assert part.cell
    others_names = set(whole.names).difference(part.names)
    return replace(
        solution,
        by_products=tuple(name for name in solution.by_products if name not in others_names),
        held=part.cell.held,
        is_typed=part.typed,
    )


def under_whole_ids(verdict: Verdict) -> Verdict:
    """The verdict, naming as its causes only exercises that students see."""
    causes = dict.fromkeys(map(whole_id, verdict.follows_from))
    causes.pop(whole_id(verdict.id), None)
    return replace(verdict, follows_from=tuple(causes))


def verdict_of_whole(blank: Verdict, by_part: Mapping[Exercise, Verdict]) -> Verdict:
    """Each part's verdict has its public side already, and so has the one that is returned."""
    verdict = _merged(blank, by_part)
    publics = [each.public or Public(withheld=True) for each in by_part.values()]
    if any(public.withheld for public in publics):
        return replace(verdict, public=Public(withheld=True))
    seen = _merged(blank, {part: _as_seen(each) for part, each in by_part.items()})
    public = Public(message=seen.message, example=seen.example)
    if any(each.status for each in publics):
        public = replace(public, status=seen.status, score=seen.score)
    return replace(verdict, public=public)


def _as_seen(verdict: Verdict) -> Verdict:
    """As it is shown before publication."""
    public = verdict.public
    assert public
    if public.status:
        verdict = replace(verdict, status=public.status, score=public.score)
    return replace(verdict, message=public.message, example=public.example)


def _merged(blank: Verdict, by_part: Mapping[Exercise, Verdict]) -> Verdict:
    """The first part that is wrong gives the example, the line and the mistake."""
    verdicts = list(by_part.values())
    score = _score(blank, verdicts)
    status = _status(verdicts, score)
    attempted = [each for each in verdicts if each.status is not Status.NOT_ATTEMPTED]
    wrong = [each for each in attempted if each.status is not Status.PASSED]
    causes = dict.fromkeys(cause for each in verdicts for cause in each.follows_from)
    return replace(
        (wrong or attempted or verdicts)[0],
        id=blank.id,
        title=blank.title,
        status=status,
        score=score,
        max_score=blank.max_score,
        message=_message(by_part),
        follows_from=tuple(causes),
        signature=wrong[0].signature if len(wrong) == 1 and attempted == verdicts else None,
    )


def _score(blank: Verdict, verdicts: Sequence[Verdict]) -> float | None:
    """None while some part has no score."""
    scores = [each.score for each in verdicts if each.score is not None]
    if len(scores) < len(verdicts):
        return None
    share = sum(scores) / sum(each.max_score for each in verdicts)
    return round(blank.max_score * share, 4)


def _status(verdicts: Sequence[Verdict], score: float | None) -> Status:
    statuses = [each.status for each in verdicts]
    if len(set(statuses)) == 1:
        return statuses[0]
    if score is None:
        return Status.GRADER_ERROR if Status.GRADER_ERROR in statuses else Status.MANUAL
    if any(each.score for each in verdicts):
        return Status.PARTIAL
    return next(status for status in statuses if status is not Status.NOT_ATTEMPTED)


def _message(by_part: Mapping[Exercise, Verdict]) -> Message:
    """What is said of each part under its name, or once if it is the same for all."""
    messages = [each.message for each in by_part.values()]
    if len(set(messages)) == 1:
        return messages[0]
    message: Message = ()
    for part, verdict in by_part.items():
        message += _heading(part) + verdict.message
    return message


def _heading(part: Exercise) -> Message:
    if part.names:
        return say("part.named", names=quoted(part.names))
    return say("part.figure" if part.kind is Kind.PLOT else "part.result")
