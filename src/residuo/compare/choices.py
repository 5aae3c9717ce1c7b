"""Which options a multiple-choice answer holds, and whether they are options at all."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .containers import as_mapping, items
from .labels import plain, quoted
from .problems import Problem


def not_an_option(answer: Any, options: Sequence[str]) -> Problem | None:
    allowed = {plain(option) for option in options}
    try:
        groups = answer.values() if isinstance(answer, Mapping) else [answer]
        odd = [item for group in groups for item in items(group) if plain(item) not in allowed]
    except Problem as problem:
        return problem
    listed = ", ".join(quoted([option]) for option in options)
    return Problem("not-an-option", got=str(odd[0])[:60], options=listed) if odd else None


def misjudged(answer: Any, expected: Any) -> list[str]:
    """In plain spelling, the options picked wrongly; of a set, then those left out wrongly."""
    if isinstance(expected, Mapping):
        picks = as_mapping(answer, expected)
        return [option for key in expected for option in misjudged(picks[key], expected[key])]
    picked, right = ({plain(item) for item in items(value)} for value in (answer, expected))
    return sorted(picked - right) + ([] if isinstance(expected, str) else sorted(right - picked))
