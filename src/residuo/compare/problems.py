"""Why an answer was refused, as data that is worded later."""

from __future__ import annotations

from typing import Any

from ..messages.phrases import Message, say, verbatim


class Wrong(Exception):
    """Raised by a check, with its own text (`es=`, `en=`) or the id of one of its mistakes.

    `credit` is the share of the points that the answer still earns.
    """

    def __init__(self, *, mistake: str | None = None, credit: float = 0, **text: str) -> None:
        self.mistake, self.credit, self.text = mistake, credit, text

    @property
    def message(self) -> Message:
        return verbatim(self.text)


class Problem(Wrong):
    """A difference that the engine found: a key of the message catalogue, and its details."""

    def __init__(self, code: str, where: str = "", **details: object) -> None:
        super().__init__()
        self.code, self.where, self.details = code, where, details
        self.more: Message = ()  # how it differs
        self.numbers: tuple[Any, Any] | None = None  # the answer's, and the expected ones
        self.wrong_at: Any = None  # a mask of those that differ
        self.doubt: Message = ()  # why it may be right after all, so that it needs review

    def but(self, more: Message) -> Problem:
        """Adds how it differs."""
        self.more = more
        return self

    @property
    def message(self) -> Message:
        place = say("within", where=self.where) if self.where else ()
        return place + say(self.code, **self.details) + self.more
