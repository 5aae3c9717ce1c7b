"""Deciding how much each part of a result matters, from its place and from the task's words."""

import math
import re
from collections.abc import Sequence

from ....authoring.shown.parts import Need, Part
from ....authoring.shown.words import is_p_value, is_test_statistic, meanings

ASKS_TWICE = re.compile(
    r"(?i)\b(by hand|manually|a mano|manualmente|two ways|dos (formas|maneras))"
)
ASKS_TO_VERIFY = re.compile(r"(?i)\b(verif|confirm|compr(ue|o)b|make sure|check (that|to|if))")


def weighed(parts: Sequence[Part], task: str) -> list[Part]:
    """The same parts, each once, with its final need."""
    parts = _with_tests_joined(_without_repeats(parts, bool(ASKS_TWICE.search(task))))
    parts = [part._replace(need=_need(part, parts, task)) for part in parts]
    if ASKS_TO_VERIFY.search(task) and any(part.is_change for part in parts):
        # A change to the data is the result, and there are many ways to show that it was made.
        return [part if part.is_change else part._replace(need=Need.WORKING) for part in parts]
    return _with_asides(parts)


def _without_repeats(parts: Sequence[Part], is_asked_twice: bool) -> list[Part]:
    """A result that is shown twice, as by hand and by a library, is one."""
    kept: list[Part] = []
    for part in parts:
        twins = [each for each in kept if each.source != part.source and _are_equal(each, part)]
        if not twins:
            kept.append(part)
            continue
        chosen = part if twins[0].need == Need.WORKING else twins[0]
        is_repeated = is_asked_twice and not part.is_assigned and not twins[0].is_assigned
        kept[kept.index(twins[0])] = chosen._replace(is_repeated=is_repeated)
    return kept


def _are_equal(one: Part, other: Part) -> bool:
    if len(one.values) != len(other.values) or (one.rows and one.name != other.name):
        return False
    return all(
        math.isclose(a, b) if isinstance(a, float) and isinstance(b, float) else a == b
        for a, b in zip(one.values, other.values, strict=True)
    )


def _with_tests_joined(parts: Sequence[Part]) -> list[Part]:
    """A test's statistic and its p-value are one result, which either of them shows."""
    singles = [part for part in parts if not part.is_column]
    p_values = [part for part in singles if is_p_value(part.name) and part.need != Need.WORKING]
    joined = []
    for part in parts:
        is_statistic = part in singles and is_test_statistic(part.name)
        if p_values and (is_statistic or part in p_values):
            _, source = min((abs(each.source - part.source), each.source) for each in p_values)
            part = part._replace(need=Need.SPARE, source=source)
        joined.append(part)
    return joined


def _need(part: Part, parts: Sequence[Part], task: str) -> str:
    """A part matters more if the task has the words that tell it from the others."""
    results = [each for each in parts if each.need != Need.WORKING]
    if results == [part]:
        return Need.ASKED
    others = (meanings(each.name) for each in parts if each is not part)
    words = meanings(part.name).difference(*others)
    is_named = bool(words) and words <= meanings(task)
    if not is_named:
        return part.need
    if part.need == Need.SPARE:
        return Need.SHOWN if is_p_value(part.name) else Need.SPARE
    return Need.STEP if part.need == Need.WORKING else Need.ASKED


def _with_asides(parts: Sequence[Part]) -> list[Part]:
    """Where the task names its results, a number that is shown before them all is not one."""
    asked = [part.source for part in parts if part.need == Need.ASKED]
    first = min(asked, default=0)
    return [
        part._replace(need=Need.WORKING)
        if part.need == Need.SHOWN and part.source < first and not is_p_value(part.name)
        else part
        for part in parts
    ]
