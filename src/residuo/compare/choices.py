"""Which options a multiple-choice answer holds, and whether they are options at all."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .containers import as_mapping, items
from .labels import Spelling, not_among, plain, quoted
from .problems import Problem


def not_an_option(answer: Any, options: Sequence[str]) -> Problem | None:
    """The problem with an answer that picks something that was not offered."""
    groups = answer.values() if isinstance(answer, Mapping) else [answer]
    try:
        picks = [pick for group in groups for pick in items(group)]
    except Problem as problem:
        return problem
    odd = not_among(picks, options, Spelling(options))
    if not odd:
        return None
    listed = ", ".join(quoted([option]) for option in options)
    return Problem("not-an-option", got=str(odd[0])[:60], options=listed)


def picks_the_same(answer: Any, expected: Any, options: Sequence[str]) -> bool:
    """Whether both pick the same options, however little tells two of the options apart."""
    spell = Spelling(options)
    return set(map(spell, items(answer))) == set(map(spell, items(expected)))


def misjudged(answer: Any, expected: Any) -> list[str]:
    """In plain spelling, the options picked wrongly; of a set, then those left out wrongly."""
    if isinstance(expected, Mapping):
        picks = as_mapping(answer, expected)
        return [option for key in expected for option in misjudged(picks[key], expected[key])]
    picked = set(map(plain, items(answer)))
    right = set(map(plain, items(expected)))
    left_out = set() if isinstance(expected, str) else right - picked
    return sorted(picked - right) + sorted(left_out)
