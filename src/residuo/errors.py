"""The errors that users see."""

from collections.abc import Sequence


class UsageError(Exception):
    """A call that cannot be carried out. Its text is one line: what is wrong, and what to do."""


class Faults(UsageError):
    """Several at once, each with its place, so that they can all be mended in one go."""

    def __init__(self, faults: Sequence[str]) -> None:
        super().__init__(faults)
        self.faults = tuple(faults)

    def __str__(self) -> str:
        return f"{'. '.join(self.faults)}."
