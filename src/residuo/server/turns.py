"""Who has which answers open, so that two people are not handed the same one."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

LASTS = 150  # seconds; a page that stays open renews it
Question = tuple[str, str]  # the assignment and the exercise


@dataclass(frozen=True)
class Turn:
    person: str
    question: Question
    contents: frozenset[str]  # of the answers, and so of all that are identical to them
    until: float


class Turns:
    """Each open page has a turn of its own, so one person may have several."""

    def __init__(self) -> None:
        self._turns: dict[tuple[str, str], Turn] = {}  # by person and page, the oldest first
        self._skipped: dict[tuple[str, Question], set[str]] = defaultdict(set)

    def take(self, person: str, page: str, question: Question, contents: Iterable[str]) -> None:
        until = time.monotonic() + LASTS
        self._turns[person, page] = Turn(person, question, frozenset(contents), until)

    def renew(self, person: str, page: str) -> None:
        if turn := self._turns.get((person, page)):
            self._turns[person, page] = replace(turn, until=time.monotonic() + LASTS)

    def end(self, person: str, page: str) -> None:
        self._turns.pop((person, page), None)

    def holders(self, question: Question) -> dict[str, str]:
        """Who was the first to open each answer to this question that is open, by its content."""
        now = time.monotonic()
        self._turns = {key: turn for key, turn in self._turns.items() if turn.until > now}
        return {
            content: turn.person
            for turn in reversed(self._turns.values())
            if turn.question == question
            for content in turn.contents
        }

    def skipped(self, person: str, question: Question) -> set[str]:
        """The answers that this person has left for later, by content. The caller adds to it."""
        return self._skipped[person, question]
