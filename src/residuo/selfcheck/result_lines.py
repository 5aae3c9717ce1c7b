"""An attempt's result as a student reads it in the notebook, with sums that can be checked."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ..messages.phrases import Wording
from .checking import RIGHT, UNKNOWN, WRONG


def result_lines(result: Mapping[str, Any], words: Wording) -> Iterator[str]:
    """`result` is as the API gives it."""
    for note in result["notes"]:
        yield f"{UNKNOWN} {note}"
    if result["score"] is None:
        return
    yield from (_exercise_line(each, words) for each in result["exercises"])
    if result["score"] or any(each["score"] is not None for each in result["exercises"]):
        yield from _sum_lines(result, words)


def _exercise_line(exercise: Mapping[str, Any], words: Wording) -> str:
    score, most = exercise["score"], exercise["max_score"]
    if score is None:
        sign, points = UNKNOWN, "–"
    else:
        sign, points = RIGHT if score >= most else WRONG, f"{score:g}"
    message = "" if sign == RIGHT else exercise["message"]
    title = exercise["title"]
    if exercise.get("bonus"):
        title += f" · {words.say('bonus.label')}"
        if exercise["status"] == "not_attempted":
            sign, message = UNKNOWN, words.say("bonus.skipped")
    return f"{sign} {title} ({points}/{most:g}) {message}".rstrip()


def _sum_lines(result: Mapping[str, Any], words: Wording) -> Iterator[str]:
    """Each point of the maximum is in one of them: graded, withheld or waiting for a person."""
    earned = graded = withheld = pending = 0.0
    for exercise in result["exercises"]:
        if exercise["score"] is not None:
            earned += exercise["score"]
            graded += 0 if exercise.get("bonus") else exercise["max_score"]
        elif exercise["status"] == "withheld":
            withheld += exercise["max_score"]
        else:
            pending += exercise["max_score"]
    score, penalty = result["score"], result["late_penalty"]
    yield words.say("hand-in.graded", points=f"{earned:g}", most=f"{graded:g}")
    for code, points in ("hand-in.withheld", withheld), ("hand-in.pending", pending):
        if points:
            yield words.say(code, points=words.say("page.points", n=f"{points:g}"))
    if penalty:
        yield words.say(
            "hand-in.penalty", points=f"{earned:g}", penalty=f"{penalty:g}", score=f"{score:g}"
        )
    if round(earned - penalty - score, 2):
        yield words.say("hand-in.overridden")
    yield words.say("hand-in.total", points=f"{score:g}", most=f"{result['max_score']:g}")
