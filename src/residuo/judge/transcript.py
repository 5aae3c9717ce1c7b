"""What running the cells showed, as it goes into a result."""

import re
from collections.abc import Collection, Iterable, Sequence

from ..compare.explaining import explain_error
from ..messages.phrases import Message, say
from ..protocol.records import CellRun, Raised
from .fingerprint import imported_by
from .results import Cell

MAX_ERROR_NOTES = 5
RESCUES = """
    skipped-install skipped-shell colab foreign-path output-cut figures-cut mended restored
    other-file foreign-folder
"""


def transcribed(source: str, own: bool, run: CellRun, cause: Message = ()) -> Cell:
    output = "\n".join(text.rstrip("\n") for text in (run.output, run.value) if text)
    errors = (cause,) if cause else tuple(dict.fromkeys(map(explain_error, run.failures[:3])))
    return Cell("code", source, own, output, errors, run.images)


def notes_of(
    runs: Sequence[CellRun],
    unexplained: Collection[int] = (),
    blamed: Collection[int] = (),
    numbers: Sequence[int] = (),
) -> list[Message]:
    """The rescues that applied, and the failures that are not some earlier one's doing.

    Outside the `unexplained` cells, only those that a student would not meet on their own.
    `numbers` are the cells' own, where they did not run from top to bottom.
    """
    noted = dict.fromkeys(note for run in runs for note in run.notes)
    surprises, errors = [], []
    for cell, run in enumerate(runs):
        news = [] if cell in blamed else list(filter(_is_news, run.failures))
        number = numbers[cell] if numbers else cell + 1
        if surprise := next(filter(_is_a_surprise, news), None):
            surprises.append(say("in-cell", number=number) + explain_error(surprise))
        elif news and cell in unexplained:
            errors.append(say("in-cell", number=number) + explain_error(news[0]))
    rescues = [say(f"note-{note}") for note in noted if note in RESCUES.split()]
    return rescues + (surprises + errors)[:MAX_ERROR_NOTES]


def imports_of(code: Iterable[str], runs: Iterable[CellRun]) -> tuple[str, ...]:
    """What the code imports, and what a library missed on its behalf."""
    kinds = "ImportError", "ModuleNotFoundError"
    missed = " ".join(f.text for run in runs for f in run.failures if f.kind in kinds)
    return tuple(
        sorted(imported_by(code) | set(re.findall(r"['`](?:Import )?(\w+)", missed)))[:200]
    )


def _is_news(failure: Raised) -> bool:
    return not failure.missing and failure.kind != "NotImplementedError"


def _is_a_surprise(failure: Raised) -> bool:
    """Whether the student may not have met it in their own session."""
    kinds = ("limit-", "NoKeyboard", "SystemExit", "ModuleNotFoundError", "PermissionError")
    return failure.too_early or failure.kind.startswith(kinds)
