"""What running the cells showed, as it goes into a result."""

from collections.abc import Sequence

from ..results import Cell
from ..wire.protocol import CellRun, Raised
from .wording import Wording, joined

MAX_ERROR_NOTES = 5


def transcribed(source: str, own: bool, run: CellRun, say: Wording) -> Cell:
    output = "\n".join(text.rstrip("\n") for text in (run.output, run.value) if text)
    error = "\n".join(dict.fromkeys(map(say.error, run.failures[:3])))
    return Cell("code", source, own, output, error, run.images)


def notes_of(runs: Sequence[CellRun], say: Wording) -> list[str]:
    """The rescues that applied, and the failures that a student would not meet on their own."""
    codes = dict.fromkeys(f"note-{note}" for run in runs for note in run.notes)
    rescues = [
        say(code) for code in codes if code in say.catalogue and "{" not in say.catalogue[code]
    ]
    failures = [
        joined(say("in-cell", number=number), say.error(failure))
        for number, run in enumerate(runs, 1)
        for failure in [failure for failure in run.failures if _is_news(failure)][:1]
    ]
    return rescues + failures[:MAX_ERROR_NOTES]


def _is_news(failure: Raised) -> bool:
    kinds = ("limit-", "NoKeyboard", "SystemExit", "ModuleNotFoundError", "PermissionError")
    return failure.too_early or failure.kind.startswith(kinds)
