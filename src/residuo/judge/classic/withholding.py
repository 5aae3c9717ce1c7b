"""Keeping out of the feedback all that a process said once it had held a hidden test.

The pages in feedback/ go back to students who may submit again, and a student's code can save a
hidden test and print it in any later cell. So until publication they give only the scores.
"""

import builtins
from collections.abc import Collection, Sequence
from dataclasses import replace

from ...messages.phrases import Message, as_code, say
from ...sandbox.limits import Limit
from ..results import Cell, Result, Status, Verdict

FROM_HIDDEN = "classic-from-hidden"  # opens a note on what happened from the first hidden test on


def is_classic(result: Result) -> bool:
    """Whether it is of an assignment written for nbgrader, whose exercises are "notebook/cell"."""
    return any("/" in verdict.id for verdict in result.exercises)


def exposed_places(cells: Sequence[Cell]) -> set[int]:
    """Those of the code cells that ran when their notebook's process held a hidden test."""
    exposed_notebooks = set()
    places = set()
    for place, cell in enumerate(cells):
        if cell.kind != "code":
            continue
        if cell.hidden:
            exposed_notebooks.add(cell.notebook)
        if cell.notebook in exposed_notebooks:
            places.add(place)
    return places


def before_publication(result: Result) -> Result:
    """The result with the same scores. It must have its cells."""
    exposed = exposed_places(result.cells)
    if not exposed:
        return result
    cells = tuple(
        replace(cell, output="", errors=(), images=()) if place in exposed else cell
        for place, cell in enumerate(result.cells)
    )
    given = (cell.source for cell in result.cells if not cell.own)
    lines = {as_code(line.strip()) for source in given for line in source.split("\n")}
    verdicts = tuple(
        replace(each, message=_public_message(each, lines)) for each in result.exercises
    )
    # The cause of a review is also a note.
    withheld = {each.message for each in result.exercises} - {each.message for each in verdicts}
    notes = [note for note in result.notes if note not in withheld and note[0].code != FROM_HIDDEN]
    notes.append(say("classic-outputs-withheld"))
    return replace(result, exercises=verdicts, notes=tuple(notes), cells=cells)


def _public_message(verdict: Verdict, released_lines: Collection[str]) -> Message:
    public = verdict.public
    if not public or not (public.withheld or public.status):
        return verdict.message
    if verdict.status in (Status.PASSED, Status.NOT_ATTEMPTED, Status.MANUAL):
        return verdict.message  # a fixed sentence
    if public.status is verdict.status:  # a visible test that failed without the hidden ones too
        return public.message
    if verdict.status is Status.GRADER_ERROR:
        return say("feedback.grader_error")
    return _outline(verdict.message, released_lines) + say("classic-cause-withheld")


def _outline(message: Message, released_lines: Collection[str]) -> Message:
    """What stopped a test, in words that the process can choose among but cannot write."""
    outline: Message = ()
    for phrase in message:
        details = dict(phrase.details)
        if phrase.code == "raised":
            kind = details["error"].partition(":")[0]
            is_builtin = isinstance(getattr(builtins, kind, None), type)
            outline += say("raised", error=kind if is_builtin else "Exception")
        elif phrase.code in list(Limit) or details.get("line") in released_lines:
            outline += (phrase,)
    return outline
