"""Which options a multiple-choice answer holds, and whether they are options at all."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from .containers import as_mapping, items
from .labels import Spelling, not_among, plain, quoted
from .problems import Problem

LONGEST_PICK = 1000  # characters
# As in "(b)", "b) The median", "B. The median" or "option b".
LABELLED_PICK = re.compile(
    r"(?is)\s*(?:(?:option|opci[oó]n) +)?[(\[]?(?P<label>[a-z]|\d)"
    r"(?:[)\]]|[.:](?!\S)| +[-–—] |\s*$)(?P<words>.*)"
)
# As in "b) or c)" or "b) and c", but not "b) P(A) is small" or "b) It has a mean".
FURTHER_LABEL = re.compile(
    r"(?i)(?:^|[\s,;/])[(\[]?([a-z]|\d)(?:[)\]]|[.:]\s)|(?:^|[,;/&]|\b(?:or|and|o|y) )\s*(\w)\W*$"
)


def as_options(answer: Any, options: Sequence[str]) -> Any:
    """The answer, with each pick that is written as the task lists it reduced to its option."""
    if isinstance(answer, str):
        return _as_option(answer, options)
    if type(answer) is dict:
        return {key: as_options(picks, options) for key, picks in answer.items()}
    if type(answer) in (list, tuple, set):
        return type(answer)(as_options(pick, options) for pick in answer)
    return answer


def _as_option(pick: str, options: Sequence[str]) -> str:
    """A text that goes on to name another option picks neither."""
    spell = Spelling(options)
    offered = {spell(option): option for option in options}
    found = LABELLED_PICK.fullmatch(pick) if len(pick) < LONGEST_PICK else None
    if not found or spell(pick) in offered:
        return pick
    further = ["".join(groups) for groups in FURTHER_LABEL.findall(found["words"])]
    named = {spell(label) for label in (found["label"], *further)} & offered.keys()
    return offered[named.pop()] if named == {spell(found["label"])} else pick


def not_an_option(answer: Any, options: Sequence[str]) -> Problem | None:
    """The problem with an answer that picks something that was not offered."""
    answer = as_options(answer, options)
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
