"""What `verify` and `new` print."""

import re
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..messages import wording
from ..messages.staff import staff_language, translate
from . import show

if TYPE_CHECKING:
    from ..release.adopting import Adoption
    from ..release.verify.proof import Proof
    from ..release.verify.strength import Strength

MOST_SHOWN = 4  # passing changes of one exercise
LONGEST_LINE = 160  # characters of a task or a value
MOST_VALUES = 6  # lines of one answer
SENTENCE = 5  # words


def summary(proofs: Sequence["Proof"]) -> None:
    show.table(
        ["assignment", "exercises", "points", "alternatives", "mistakes", "faults"],
        [
            (p.assignment, p.exercises, f"{p.points:g}", p.alternatives, p.mistakes, len(p.faults))
            for p in proofs
        ],
    )


def answers(adoption: "Adoption") -> None:
    """Shows what was taken for each answer, so that no guess goes unseen."""
    words = wording(staff_language(), "staff")
    for found in adoption.answers:
        points = words.say("page.points", n=f"{found.points:g}")
        show.say(f"{found.id} ({points})  {_shortened(_gist(found.task))}")
        reason = f": {words(found.manual)}" if found.manual else ""
        show.say(f"    {words(found.answer)}{reason}")
        values = "\n".join(map(words, found.values)).splitlines()
        for line in values[:MOST_VALUES]:
            show.say(f"        {_shortened(line)}")
        if more := len(values[MOST_VALUES:]):
            show.say("        " + translate("terminal.proof.more", n=more))
    if adoption.answers:
        given = ", ".join([translate("terminal.proof.handout"), *adoption.given])
        show.say(translate("terminal.proof.given", files=given))
    if adoption.kept_back:
        show.say(words(adoption.kept_back))
    show.remarks(adoption.warnings)


def _gist(task: str) -> str:
    """The task from its last heading on, or else its last paragraph that has a sentence."""
    _, *sections = re.split(r"(?m)^#+ ", task)
    paragraphs = [text for text in task.split("\n\n") if len(text.split()) >= SENTENCE]
    return (sections or paragraphs or [task])[-1]


def _shortened(text: str) -> str:
    return textwrap.shorten(text, LONGEST_LINE, placeholder="…")


def details(proof: "Proof") -> None:
    strengths = {each.exercise: each for each in proof.strengths}
    if strengths:
        rows = [(id, f"{n:g}", asks, _strength(strengths.get(id))) for id, n, asks in proof.answers]
        show.table(["exercise", "points", "answer", "changes_caught"], rows, proof.assignment)
    for each in (each for each in proof.strengths if each.passing):
        show.say(translate("terminal.proof.passing", id=each.exercise))
        for text in each.passing[:MOST_SHOWN]:
            show.say(f"  {text}")
        if more := len(each.passing[MOST_SHOWN:]):
            show.say("  " + translate("terminal.proof.more", n=more))
    for line in (*proof.remarks, *proof.faults):
        show.say(line)


def _strength(found: "Strength | None") -> str:
    if not found:
        return ""
    if found.drawn is not None:
        kinds = ", ".join(f"{kind} × {n}".removesuffix(" × 1") for kind, n in found.drawn)
        return (
            translate("terminal.proof.drawn", kinds=kinds)
            if kinds
            else translate("terminal.proof.own_check")
        )
    tried = found.caught + len(found.passing)
    return (
        translate("terminal.proof.caught", caught=found.caught, tried=tried)
        if tried
        else translate("terminal.proof.none_runs")
    )
