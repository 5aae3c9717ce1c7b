"""Whether a multiple-choice answer is among the options at all."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .comparison import items, plain
from .explaining import quoted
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
