"""Why an answer was refused, as data that is worded later."""

from __future__ import annotations

from collections.abc import Mapping


class Wrong(Exception):
    """Raised by a check, with its own text (`es=`, `en=`) or the id of one of its mistakes.

    `credit` is the share of the points that the answer still earns.
    """

    def __init__(self, *, mistake: str | None = None, credit: float = 0, **text: str) -> None:
        self.mistake, self.credit, self.text = mistake, credit, text

    def worded(self, language: str, catalogue: Mapping[str, str]) -> str:
        return self.text.get(language) or next(iter(self.text.values()), "")


class Problem(Wrong):
    """A difference that the engine found: a key of the message catalogue, and its details."""

    def __init__(self, code: str, where: str = "", **details: object) -> None:
        super().__init__()
        self.code, self.where, self.details = code, where, details

    def worded(self, language: str, catalogue: Mapping[str, str]) -> str:
        details = {
            name: catalogue[f"kind-{value}"] if name == "wanted" else value
            for name, value in self.details.items()
        }
        text = catalogue[self.code].format(**details)
        return catalogue["within"].format(where=self.where, text=text) if self.where else text
