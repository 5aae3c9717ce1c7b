"""What `verify` and `new` print."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from . import show

if TYPE_CHECKING:
    from ..release.verify.proof import Proof
    from ..release.verify.strength import Strength

MOST_SHOWN = 4  # passing changes of one exercise


def summary(proofs: Sequence["Proof"]) -> None:
    show.table(
        ["Assignment", "Exercises", "Points", "Alternatives", "Mistakes", "Faults"],
        [
            (p.assignment, p.exercises, f"{p.points:g}", p.alternatives, p.mistakes, len(p.faults))
            for p in proofs
        ],
    )


def details(proof: "Proof") -> None:
    strengths = {each.exercise: each for each in proof.strengths}
    if strengths:
        rows = [(id, f"{n:g}", asks, _strength(strengths.get(id))) for id, n, asks in proof.answers]
        show.table(["Exercise", "Points", "Answer", "Changes caught"], rows, proof.assignment)
    for each in (each for each in proof.strengths if each.passing):
        show.say(f"In {each.exercise}, these changes to the solution would still pass:")
        for text in each.passing[:MOST_SHOWN]:
            show.say(f"  {text}")
        if more := len(each.passing[MOST_SHOWN:]):
            show.say(f"  and {more} more")
    for line in (*proof.remarks, *proof.faults):
        show.say(line)


def _strength(found: "Strength | None") -> str:
    if not found:
        return ""
    if found.drawn is not None:
        kinds = ", ".join(f"{kind} × {n}".removesuffix(" × 1") for kind, n in found.drawn)
        return f"data of {kinds}" if kinds else "by its own check"
    tried = found.caught + len(found.passing)
    return f"{found.caught} of {tried}" if tried else "none runs"
