"""Finding each written answer, whole: its text, its pictures, and code added under the question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..messages.phrases import say
from .layout import Layout, defines, lines_of, squeezed
from .reading import SubmittedCell
from .results import Cell, Status, Verdict

ESSAY_WORDS = 15  # less stray text than this is a name or a title, not a misplaced answer
SENTENCE_WORDS = 6
HANDING_IN = re.compile(r"[#\s]*(from selfcheck import\b|(selfcheck\.)?hand_in *\()")


@dataclass(frozen=True)
class Writing:
    text: str  # empty if the question was not attempted
    cell: int | None = None  # None if the text was not where the answer goes
    pictures: tuple[str, ...] = ()
    cut: bool = False

    def verdict(self, blank: Verdict) -> Verdict:
        found = replace(blank, answer=self.text, cell=self.cell, pictures=self.pictures)
        message = say("manual-elsewhere" if self.cell is None else "manual")
        message += say("manual-cut") * self.cut
        return (
            replace(found, status=Status.MANUAL, score=None, message=message)
            if self.text
            else found
        )


def writings(
    layout: Layout, cells: Sequence[SubmittedCell], ran: Sequence[Cell]
) -> dict[str, Writing]:
    """A question is not attempted only if it is untouched, or no text could answer it."""
    parts: dict[str | None, list[Writing]] = {}
    untouched = set()
    place = -1
    for number, cell in enumerate(cells):
        lines = lines_of(cell.source)
        if cell.kind == "markdown" or not layout.is_own(cell):
            place = max((layout.places[x] for x in lines if x in layout.places), default=place)
        question = cell.id if cell.id in layout.written else layout.question_at.get(place)
        if layout.placeholders.intersection(lines):
            untouched.add(question)
        if text := _prose(layout, cell, question is not None):
            drawn = [f"data:image/png;base64,{png}" for png in ran[number].images if question]
            part = Writing(text, number, (*cell.pictures, *drawn), cell.cut)
            parts.setdefault(question, []).append(part)
    # What follows the last question's own answer may be meant for any of them.
    last = layout.written[-1] if layout.written else ""
    trailing = [p for p in parts.get(last, [])[last not in untouched :] if p.text[:3] != "```"]
    stray = _joined(parts.get(None, []) + trailing)
    everything = _joined([part for found in parts.values() for part in found])
    found = {}
    for question in layout.written:
        if own := parts.get(question):
            found[question] = replace(_joined(own), cell=own[0].cell)
        elif question in untouched:
            found[question] = stray if len(stray.text.split()) >= ESSAY_WORDS else Writing("")
        else:
            found[question] = stray if stray.text else everything
    return found


def _joined(parts: Sequence[Writing]) -> Writing:
    pictures = tuple(picture for part in parts for picture in part.pictures)
    text = "\n\n".join(part.text for part in parts)
    return Writing(text, None, pictures, any(part.cut for part in parts))


def _prose(layout: Layout, cell: SubmittedCell, in_question: bool) -> str:
    lines = cell.source.split("\n")
    if not layout.is_own(cell):
        return ""
    if cell.kind != "code" or cell.id in layout.written:
        return "\n".join(_without_statement(layout, cell, lines)).strip()
    new = [
        line for line in lines if squeezed(line) not in layout.lines and not HANDING_IN.match(line)
    ]
    if not "".join(new).strip():
        return ""
    if in_question and all(line.lstrip()[:1] in "#" for line in new):
        return "\n".join(new).strip()
    answers = any(defines(cell.source, name) for name in layout.assignment.names())
    if in_question and not answers and not cell.id.endswith("-answer"):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", cell.source))])
        return f"{fence}python\n{cell.source.strip()}\n{fence}"
    return "\n".join(filter(_is_sentence, new)).strip()


def _without_statement(layout: Layout, cell: SubmittedCell, lines: list[str]) -> list[str]:
    """A student may type in the statement's own cell. Elsewhere, every line is theirs."""
    left = list(layout.placeholders)
    if cell.id not in layout.written:
        typed = set(lines_of(cell.source))
        for theirs in dict.fromkeys(tuple(lines_of(source)) for source in layout.texts):
            telling = [line for line in theirs if len(line) > 8]
            if typed.issuperset(theirs[:1]) and 2 * len(typed.intersection(telling)) > len(telling):
                left += theirs
    kept = []
    for line in lines:
        if squeezed(line) in left:
            left.remove(squeezed(line))
        else:
            kept.append(line)
    return kept


def _is_sentence(line: str) -> bool:
    """Words in a row, whether in a comment, a string or bare."""
    run = 0
    for word in line.split():
        run = run + 1 if word.strip("#\"'.,;:¿?¡!").isalpha() else 0
        if run >= SENTENCE_WORDS and not re.search(r"\b(import|for \w+ in)\b", line):
            return True
    return False
