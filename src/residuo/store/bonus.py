"""Bonus exercises, whose points count for the score and not for the maximum."""

from ..judge.results import Result, Status
from ..text.numbers import cents
from .scores import Score


def bonus_points(result: Result) -> float:
    """How far above the maximum the exercises can take a score."""
    return cents(sum(cents(verdict.max_score) for verdict in result.exercises if verdict.bonus))


def full_scale(result: Result) -> float:
    """The points that stand for 100% in an LMS: the maximum, or the bonus if there is no other."""
    required = (verdict for verdict in result.exercises if not verdict.bonus)
    return cents(sum(cents(verdict.max_score) for verdict in required)) or bonus_points(result)


def is_skipped_bonus(score: Score) -> bool:
    return score.verdict.bonus and score.status is Status.NOT_ATTEMPTED
