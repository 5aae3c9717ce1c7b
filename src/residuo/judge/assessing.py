"""Assessing what a worker sent, once for all the students whose code gives the very same values."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..compare.matching import AnswerKey, Finding, assess, is_rounded
from ..protocol.projections import Named
from ..protocol.records import Raised
from ..sandbox.session import value_of

MOST_KEPT = 4_000_000  # characters for one exercise. The commonest answers come early


class Assessment(NamedTuple):
    outcomes: Sequence[Any]
    finding: Finding
    rounded: bool
    size: int


def assessed(key: AnswerKey, sent: Sequence[str | Raised], names: Sequence[str] = ()) -> Assessment:
    """`sent` has an encoded value or an error for each case or, with `names`, for each variable."""
    if known := key.assessed.get(sent := tuple(sent)):
        return known
    outcomes = [value_of(each) if isinstance(each, str) else each for each in sent]
    outcomes = [Named.of(names, outcomes)] if names[1:] else outcomes
    finding = assess(key, outcomes)
    rounded = not finding.refusals and is_rounded(outcomes, finding.expected)
    size = 1000 + sum(len(each) if isinstance(each, str) else 1000 for each in sent)
    made = Assessment(outcomes, finding, rounded, size)
    if made.size + sum(each.size for each in list(key.assessed.values())) < MOST_KEPT:
        key.assessed[sent] = made
    return made
