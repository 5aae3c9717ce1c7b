"""A right value that was only typed in needs review, unless it could be read somewhere."""

import datetime
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..compare.labels import plain, quoted
from ..messages.phrases import say
from ..protocol.records import Version
from ..sandbox.session import Session, value_of
from .questions import Judged, Question, for_review

FIGURE = re.compile(r"\d+\.?\d*(?:e[-+]?\d+)?")
SMALL_PLOT = 1_500  # as `Panel.size` counts: a dozen points or bars, whose values can be read
MOST_LOOKED_FOR = 200
READABLE = int, float, str, datetime.date


def unless_typed(
    session: Session, question: Question, judged: Judged, held: Mapping[str, Version]
) -> Judged:
    """`held` has the judged version of each of the answer's variables."""
    typed = [name for name, version in held.items() if version.typed]
    if not typed or not judged.verdict.score or question.solution.is_typed:
        return judged
    sources = Sources(session, f"{question.handout}\n{session.shown(typed)}")
    unseen = [name for name in typed if not sources.show(value_of(held[name].value))]
    if not unseen:
        return judged
    verdict = for_review(judged.verdict, say("typed", names=quoted(unseen)))
    return Judged(verdict, places=judged.places)


class Sources:
    """The figures and words that a student could have read, in a text and in small plots."""

    def __init__(self, session: Session, text: str) -> None:
        self.words = plain(text)
        written = FIGURE.findall(text) + FIGURE.findall(text.replace(",", ""))
        numbers = [np.array(written, float)]
        for run in session.runs:
            for panel in run.panels:
                if panel.size < SMALL_PLOT:
                    numbers += [array.ravel() for array in panel.arrays]
        self.figures = np.abs(np.concatenate(numbers))

    def show(self, value: Any) -> bool:
        """Whether most of its parts can be read here."""
        parts = list(islice(_parts(value), MOST_LOOKED_FOR))
        return not parts or 2 * sum(map(self._show_part, parts)) > len(parts)

    def _show_part(self, part: Any) -> bool:
        if isinstance(part, int | float):
            return _is_among(abs(part), self.figures)
        return plain(part) in self.words


def _parts(value: Any) -> Iterator[Any]:
    """A yes or a no is left out: it is a conclusion, which is drawn and not computed."""
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        value = np.ravel(np.array(value, object)).tolist()
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple | set):
        for part in value:
            yield from _parts(part)
    elif type(value) is not bool and isinstance(value, READABLE) and not pd.isna(value):
        yield value


def _is_among(typed: float, shown: np.ndarray) -> bool:
    """As it stands, or rounded, or as a percentage. A small whole number is no rounding."""
    decimals = next((d for d in range(12) if round(typed, d) == typed), 12)
    slack = 0.5001 * 10.0**-decimals if decimals or typed >= 100 else 0
    return any(
        (np.abs(shown * factor - typed) <= slack + 1e-7 * typed).any() for factor in (1, 100, 0.01)
    )
