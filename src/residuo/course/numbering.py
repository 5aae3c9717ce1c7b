"""The numbers of a handout's exercises: in their headings, and where the text cites them."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from ..messages import wording
from .handout import HEADING, Block

WORDS = "exercise|problem|question|task|part|ejercicio|problema|pregunta|tarea|parte"
NUMBER = r"\d+(?:\.\d+)*"
# As in "## 3. Means", "### Exercise 2.1:" or "**Question 4**".
NUMBERED = re.compile(
    rf"(?im)^(?P<opening>#{{1,6}} +|\*\*(?={WORDS}))(?P<word>(?:{WORDS}) +|Q|)"
    rf"(?P<number>{NUMBER})\b(?P<closing>[.):]? *)"
)
# As in "from exercises 2 and 3".
CITED = re.compile(
    rf"(?i)(?<=\w )(?P<word>(?:{WORDS})s? +)"
    rf"(?P<numbers>{NUMBER}(?:(?:, | and | y | to | a ){NUMBER})*)"
)
Number = tuple[int, ...]  # 2.1 is (2, 1)


def is_cited(headings: Iterable[Block], later: Iterable[Block]) -> bool:
    """Whether some later block refers to one of these headings by its number."""
    numbers = {found["number"] for block in headings for found in NUMBERED.finditer(block.source)}
    citations = (found["numbers"] for block in later for found in CITED.finditer(block.source))
    return any(numbers.intersection(re.findall(NUMBER, citation)) for citation in citations)


def last_heading_start(text: str) -> int:
    return list(HEADING.finditer(text))[-1].start()


def unnumbered(text: str) -> str:
    """Without the number of its last heading, or without that heading if it says no more."""
    start = last_heading_start(text)
    heading, newline, rest = text[start:].partition("\n")
    title = NUMBERED.sub(r"\g<opening>", heading, count=1)
    if not title.strip("# "):
        return text[:start] + rest
    return text[:start] + title + newline + rest


def renumbered(blocks: Sequence[Block], before: Sequence[Block]) -> tuple[Block, ...]:
    """With no gaps for the numbers that are gone since `before`. Those are cited by title."""
    gone = _titles(before, None).keys() - _titles(blocks, None).keys()
    return tuple(
        _renumbered(block, before, gone) if block.kind == "markdown" else block for block in blocks
    )


def _renumbered(block: Block, before: Sequence[Block], gone: Collection[Number]) -> Block:
    titles = _titles(before, block.language)

    def cited_number(found: re.Match[str]) -> str:
        number = _parsed(found[0])
        if number in gone and titles.get(number):
            return wording(block.language or "en").say("quoted", text=titles[number])
        return _lowered(number, gone)

    def citation(found: re.Match[str]) -> str:
        return found["word"] + re.sub(NUMBER, cited_number, found["numbers"])

    def heading(found: re.Match[str]) -> str:
        number = _lowered(_parsed(found["number"]), gone)
        return found["opening"] + found["word"] + number + found["closing"]

    return replace(block, source=NUMBERED.sub(heading, CITED.sub(citation, block.source)))


def _lowered(number: Number, gone: Collection[Number]) -> str:
    """At each level, it moves down by as many as went before it at that level."""
    parts = []
    for level, part in enumerate(number):
        earlier = [other for other in gone if other[:-1] == number[:level] and other[-1] < part]
        parts.append(str(part - len(earlier)))
    return ".".join(parts)


def _titles(blocks: Sequence[Block], language: str | None) -> dict[Number, str]:
    """What follows each number in the first heading that has it. None takes every language."""
    titles: dict[Number, str] = {}
    for block in blocks:
        if block.kind == "markdown" and language in (None, block.language):
            for found in NUMBERED.finditer(block.source):
                title = block.source[found.end() :].partition("\n")[0]
                titles.setdefault(_parsed(found["number"]), title)
    return titles


def _parsed(number: str) -> Number:
    return tuple(map(int, number.split(".")))
