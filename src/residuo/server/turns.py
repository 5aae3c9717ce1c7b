"""Who has which answer open, so that two people are not handed the same one."""

import time
from dataclasses import dataclass

LASTS = 120  # seconds; a page that stays open renews it


@dataclass(frozen=True)
class Turn:
    person: str
    question: tuple[str, str]  # the assignment and the exercise
    content: str  # of the answer, and so of all that are identical to it
    until: float


class Turns:
    """Each browser has one at a time."""

    def __init__(self) -> None:
        self._turns: dict[str, Turn] = {}

    def take(self, browser: str, person: str, question: tuple[str, str], content: str) -> None:
        """Whoever came first keeps it."""
        self._turns.pop(browser, None)
        if content not in self.others(browser, question):
            self._turns[browser] = Turn(person, question, content, time.monotonic() + LASTS)

    def others(self, browser: str, question: tuple[str, str]) -> dict[str, str]:
        """The people who have an answer to this question open, by its content."""
        now = time.monotonic()
        self._turns = {whose: turn for whose, turn in self._turns.items() if turn.until > now}
        return {
            turn.content: turn.person
            for whose, turn in self._turns.items()
            if whose != browser and turn.question == question
        }
