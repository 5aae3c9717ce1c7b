"""What a student sees of a result before it is published: trying again must give nothing away.

A phrase is private unless a rule here makes it public.
"""

import ast
import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ..messages.phrases import Message, Phrase, as_code, say
from .results import Public, Result, State, Status, Verdict

if TYPE_CHECKING:
    from ..course.assignment import Assignment

# Their details are the handout's names, or the student's own.
OWN = """
    undefined misspelt not-a-function needs-earlier left-undefined follows follows-too ruled-out
    not-an-option kind-numbers kind-text kind-mapping kind-parts kind-table kind-model
    not-one-number broadcast follows-form follows-state may-follow may-share kind-truth spelling
    still-text typed chance.follows chance.overlap chance.unpaired
    given.edited given.added given.draws given.missing given.moved
"""
POINTERS = "slip.", "only-line", "calls."  # to a line of the student's, and what it does
OF_THE_RUN = "raised", "at-line"  # private in a second run, which may have had hidden inputs
IF_STATED = "keys", "columns", "within", "parts-right", "other-columns"  # the answer's own parts
REVEALING = "relation-", "solution."  # from "twice the expected value" it follows
PUBLIC_NOTES = "note-", "unreadable-", "in-cell"
PRIVATE_NOTES = "note-budget", "note-grader-error", "note-unseen"  # withheld verdicts bear on them


class Discloser:
    """Picks the part of each verdict that a student may see while they can still submit again."""

    def __init__(self, assignment: "Assignment") -> None:
        self.handout = "\n".join(block.source for block in assignment.every_block)
        trees = map(ast.parse, assignment.code.sources.values())
        nodes = (node for tree in trees for node in ast.walk(tree))
        # A text that a check has formatted may hold the expected value.
        self.literals = {node.value for node in nodes if isinstance(node, ast.Constant)}

    def public(self, verdict: Verdict) -> Public:
        """Of a verdict that is not withheld."""
        if verdict.public:
            pointers = tuple(each for each in verdict.message if each.code.startswith(POINTERS))
            return replace(verdict.public, message=verdict.public.message + pointers)
        kept = tuple(phrase for phrase in verdict.message if self._is_public(phrase, verdict))
        return Public(_with_a_reason(kept))

    def _is_public(self, phrase: Phrase, verdict: Verdict) -> bool:
        code, details = phrase.code, [text for _, text in phrase.details]
        if not code:
            return self.literals.issuperset(details)
        if code in OF_THE_RUN:
            return not verdict.follows_from
        if code in IF_STATED:
            names = (name for text in details for name in re.findall(r"[^`,\s][^`,]*", text))
            return all(name in self.handout for name in names)
        if code.startswith(REVEALING):
            return False
        return not details or code in OWN.split() or code.startswith(POINTERS)


def _with_a_reason(message: Message) -> Message:
    """If all that is left only points or places, it is at least said that the result is wrong."""
    if any(
        not phrase.code.startswith((*POINTERS, "within", "follows-", "older-"))
        for phrase in message
    ):
        return message
    if message and message[0].code == "within":
        return message[:1] + say("values") + message[1:]
    return say("values") + message


def held_in_private(verdict: Verdict, reason: Message) -> Verdict:
    """Sends a verdict to review for a reason that rests on the expected value.

    Until publication the student sees it as it was, or a list of guesses would find that value.
    """
    assert verdict.public
    public = replace(verdict.public, status=verdict.status, score=verdict.score)
    # The reason may say that the right result is there, which these would contradict.
    is_only_unexpected = all(each.code in ("values", "follows-too") for each in verdict.message)
    message = reason if is_only_unexpected else verdict.message + reason
    return replace(verdict, status=Status.MANUAL, score=None, message=message, public=public)


def disclosed(result: Result) -> Result:
    """A classic assignment's cells hold what its hidden tests printed."""
    notes = tuple(
        note
        for note in result.notes
        if note[0].code.startswith(PUBLIC_NOTES) and note[0].code not in PRIVATE_NOTES
    )
    return replace(
        result,
        state=result.state if result.state is State.UNREADABLE else State.GRADED,
        exercises=tuple(map(_verdict, result.exercises)),
        notes=notes,
        doubtful=False,
        cells=tuple(cell for cell in result.cells if not cell.notebook),
    )


def _verdict(verdict: Verdict) -> Verdict:
    public = verdict.public or Public(withheld=True)
    if public.status:
        verdict = replace(verdict, status=public.status, score=public.score)
    shown = replace(verdict, example=None, line=None, signature=None, public=None)
    if public.withheld:
        # Even the cell that is taken for the answer depends on whether it is right.
        return Verdict(
            id=verdict.id,
            title=verdict.title,
            status=Status.WITHHELD,
            score=None,
            max_score=verdict.max_score,
            message=public.message + say("withheld"),
            written=verdict.written,
            is_code=verdict.is_code,
            answer=verdict.answer if verdict.is_prose else "",
            pictures=verdict.pictures,
            bonus=verdict.bonus,
        )
    if verdict.status is Status.GRADER_ERROR:
        return replace(shown, message=say("feedback.grader_error"))
    line = verdict.line if _points_to(public.message, verdict.line) else None
    return replace(shown, message=public.message, example=public.example, line=line)


def _points_to(message: Message, line: str | None) -> bool:
    return bool(line) and any(("line", as_code(str(line)[:200])) in p.details for p in message)
