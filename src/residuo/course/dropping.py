"""A statement without some of its exercises, in which numbers and later cells stay right."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ..authoring import Exercise
from ..messages import LANGUAGES, wording
from .code import parsed, words_of
from .given import asked_for
from .handout import HEADING, Block

WORDS = "exercise|problem|question|task|part|ejercicio|problema|pregunta|tarea|parte"
NUMBER = r"\d+(?:\.\d+)*"
NUMBERED = re.compile(
    rf"(?im)^(#{{1,6}} +|\*\*(?={WORDS}))((?:{WORDS}) +|Q)?({NUMBER})\b([.):]? *)"
)
CITED = re.compile(
    rf"(?i)(?<=\w )((?:{WORDS})s? +)({NUMBER}(?:(?:, | and | y | to | a ){NUMBER})*)"
)
Number = tuple[int, ...]


def without(
    blocks: Sequence[Block], exercises: Mapping[str, Exercise], dropped: Collection[str]
) -> tuple[Block, ...]:
    """One that the rest relies on stays, solved. Any other goes, with its text."""
    languages = [name for name in LANGUAGES if any(block.language == name for block in blocks)]
    views: list[str | None] = [*languages] or [None]
    kept = list(blocks)
    for at in (at for at, block in [*enumerate(blocks)][::-1] if block.exercise in dropped):
        exercise = exercises[str(blocks[at].exercise)]
        shows = at + 1
        while shows < len(kept) and _only_shows(kept[shows], kept[shows + 1 :], exercises):
            shows += 1
        headings = {place for view in views if (place := _heading(blocks, at, view)) is not None}
        numbers = {
            found[3] for place in headings for found in NUMBERED.finditer(blocks[place].source)
        }
        own = [] if _shares_heading(blocks, at, dropped) else sorted(headings)
        later = kept[shows:]
        cited = {
            n
            for b in later
            for found in CITED.finditer(b.source)
            for n in re.findall(NUMBER, found[2])
        }
        if _is_needed(_made_by(exercise), later, exercises, exercise.names) or (
            own and numbers & cited
        ):
            kept[at] = replace(blocks[at], exercise=None, solution_of=exercise.id)
            for place in own:
                kept[place] = replace(kept[place], source=_unnumbered(kept[place].source))
            continue
        for place in range(at, shows):
            kept[place] = replace(kept[place], source="", exercise=None)
        for place in _text_above(blocks, at, own, headings):
            start = [*HEADING.finditer(kept[place].source)][-1].start() if place in own else 0
            kept[place] = replace(kept[place], source=kept[place].source[:start].rstrip())
    left = [block for block in kept if block.source or block.exercise or block.solution_of]
    return _renumbered(left, blocks)


def _heading(blocks: Sequence[Block], at: int, language: str | None) -> int | None:
    """The block with the exercise's own heading, which the assignment's title is not."""
    texts = [
        n
        for n, b in enumerate(blocks[:at])
        if b.kind == "markdown" and b.language in (None, language)
    ]
    found = [n for n in texts for _ in HEADING.finditer(blocks[n].source)][1:]
    return found[-1] if found and not any(b.exercise for b in blocks[found[-1] : at]) else None


def _shares_heading(blocks: Sequence[Block], at: int, dropped: Collection[str]) -> bool:
    for block in blocks[at + 1 :]:
        if block.kind == "markdown" and HEADING.search(block.source):
            break
        if block.exercise and block.exercise not in dropped:
            return True
    return False


def _text_above(
    blocks: Sequence[Block], at: int, own: Sequence[int], headings: Collection[int]
) -> list[int]:
    start = at
    while (
        start
        and blocks[start - 1].kind == "markdown"
        and not HEADING.search(blocks[start - 1].source)
    ):
        start -= 1
    places = range(own[0] if own else start, at)
    return [
        n
        for n in places
        if blocks[n].kind == "markdown" and (n in own or not HEADING.search(blocks[n].source))
    ]


def _only_shows(block: Block, later: Sequence[Block], exercises: Mapping[str, Exercise]) -> bool:
    """Whether it is a cell that tries an answer out, and leaves nothing that is used."""
    if block.kind != "code" or block.exercise or block.solution_of:
        return False
    return not _is_needed(parsed(block.source).binds, later, exercises)


def _made_by(exercise: Exercise) -> set[str]:
    return {*exercise.names, *(parsed(exercise.cell.source).binds if exercise.cell else ())}


def _is_needed(
    names: Collection[str],
    later: Sequence[Block],
    exercises: Mapping[str, Exercise],
    told: Collection[str] = (),
) -> bool:
    """`told` are those that a text may tell students to use."""
    live = set(names)
    for block in later:
        exercise = exercises.get(block.exercise or block.solution_of or "")
        if block.kind == "markdown":
            if words_of(*re.findall(r"`[^`]+`", block.source)) & live & {*told}:
                return True
            continue
        if exercise and not exercise.cell and asked_for(exercise) & live:
            return True
        source = parsed(exercise.cell.source if exercise and exercise.cell else block.source)
        if live & source.inputs:
            return True
        live -= source.binds
    return False


def _unnumbered(text: str) -> str:
    start = [*HEADING.finditer(text)][-1].start()
    heading, newline, rest = text[start:].partition("\n")
    title = NUMBERED.sub(r"\1", heading, 1)
    return text[:start] + (title + newline if title.strip("# ") else "") + rest


def _renumbered(blocks: Sequence[Block], before: Sequence[Block]) -> tuple[Block, ...]:
    gone = _titles(before, None).keys() - _titles(blocks, None).keys()

    def new(text: str) -> str:
        old = _number(text)
        earlier = (
            sum(g[:-1] == old[:level] and g[-1] < part for g in gone)
            for level, part in enumerate(old)
        )
        return ".".join(str(part - fewer) for part, fewer in zip(old, earlier, strict=True))

    def renumbered(block: Block) -> Block:
        titles, quote = _titles(before, block.language), wording(block.language or "en").say

        def cited(found: re.Match[str]) -> str:
            title = titles.get(number := _number(found[0]))
            return quote("quoted", text=title) if number in gone and title else new(found[0])

        text = CITED.sub(lambda found: found[1] + re.sub(NUMBER, cited, found[2]), block.source)
        text = NUMBERED.sub(lambda m: f"{m[1]}{m[2] or ''}{new(m[3])}{m[4]}", text)
        return replace(block, source=text)

    return tuple(renumbered(block) if block.kind == "markdown" else block for block in blocks)


def _titles(blocks: Sequence[Block], language: str | None) -> dict[Number, str]:
    texts = (b.source for b in blocks if b.kind == "markdown" and language in (None, b.language))
    found = (each for text in texts for each in NUMBERED.finditer(text))
    return {_number(m[3]): m.string[m.end() :].partition("\n")[0] for m in [*found][::-1]}


def _number(text: str) -> Number:
    return tuple(map(int, text.split(".")))
