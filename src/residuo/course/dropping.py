"""A handout without some of its exercises, in which numbers and later cells stay right."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ..authoring import Exercise
from ..messages import LANGUAGES
from .code import parsed, words_of
from .given import asked_for
from .handout import HEADING, Block
from .numbering import is_cited, last_heading_start, renumbered, unnumbered


def without(
    blocks: Sequence[Block], exercises: Mapping[str, Exercise], dropped: Collection[str]
) -> tuple[Block, ...]:
    """Drops those exercises. One that the rest relies on stays, solved; any other goes whole."""
    handout = _Handout(blocks, exercises, dropped)
    # From the end, since an exercise is not needed by one that has gone itself.
    for at in reversed(range(len(blocks))):
        if blocks[at].exercise in dropped:
            handout.drop(at)
    left = [block for block in handout.edited if block.source or _holds_an_answer(block)]
    return renumbered(left, blocks)


class _Handout:
    """A handout that is being edited. A block that goes is emptied, so that none moves."""

    def __init__(
        self, blocks: Sequence[Block], exercises: Mapping[str, Exercise], dropped: Collection[str]
    ) -> None:
        self.original, self.exercises, self.dropped = blocks, exercises, dropped
        self.edited = list(blocks)
        used = {block.language for block in blocks}
        self.languages: list[str | None] = [name for name in LANGUAGES if name in used]

    def drop(self, at: int) -> None:
        exercise = self.exercises[str(self.original[at].exercise)]
        end = at + 1
        while end < len(self.edited) and self._only_shows(end):
            end += 1
        later = self.edited[end:]
        headings = self._own_headings(at)
        is_needed = self._is_needed(_made_by(exercise), later, named=exercise.names)
        if is_needed or is_cited([self.original[place] for place in headings], later):
            self.edited[at] = replace(self.original[at], exercise=None, solution_of=exercise.id)
            for place in headings:
                self._rewrite(place, unnumbered(self.edited[place].source))
        else:
            self._remove(at, end, headings)
        self._give_parts(exercise.id)

    def _give_parts(self, id: str) -> None:
        """An exercise's earlier cells become given code, or go if nothing relies on them."""
        for place, block in enumerate(self.edited):
            if block.part_of == id:
                is_used = self._is_needed(parsed(block.solved).changes(), self.edited[place + 1 :])
                source = block.solved if is_used else ""
                self.edited[place] = replace(block, source=source, part_of=None)

    def _remove(self, at: int, end: int, headings: Sequence[int]) -> None:
        """The exercise's text above it, and its cells up to `end`."""
        id = self.original[at].exercise
        for place in range(at, end):
            self.edited[place] = replace(self.edited[place], source="", exercise=None)
        start = headings[0] if headings else at
        while not headings and start and self.original[start - 1].part_of == id:
            start -= 1
        while not headings and start and _is_plain_text(self.original[start - 1]):
            start -= 1
        for place in range(start, at):
            text = self.edited[place].source
            if place in headings:
                self._rewrite(place, text[: last_heading_start(text)].rstrip())
            elif _is_plain_text(self.original[place]):
                self._rewrite(place, "")

    def _rewrite(self, place: int, source: str) -> None:
        self.edited[place] = replace(self.edited[place], source=source)

    def _own_headings(self, at: int) -> list[int]:
        """The blocks that head this exercise, by language, unless one that stays shares them."""
        for block in self.original[at + 1 :]:
            if block.kind == "markdown" and HEADING.search(block.source):
                break
            if block.exercise and block.exercise not in self.dropped:
                return []
        places = {self._heading(at, language) for language in self.languages or [None]}
        return sorted(place for place in places if place is not None)

    def _heading(self, at: int, language: str | None) -> int | None:
        """The last above, unless it is the assignment's title or heads an earlier exercise."""
        places = [
            place
            for place, block in enumerate(self.original[:at])
            if block.kind == "markdown" and block.language in (None, language)
            for _ in HEADING.finditer(block.source)
        ]
        if len(places) < 2 or any(block.exercise for block in self.original[places[-1] : at]):
            return None
        return places[-1]

    def _only_shows(self, place: int) -> bool:
        """Whether it is a cell that tries an answer out, and leaves nothing that is used."""
        block = self.edited[place]
        if block.kind != "code" or _holds_an_answer(block):
            return False
        return not self._is_needed(parsed(block.source).binds, self.edited[place + 1 :])

    def _is_needed(
        self, names: Collection[str], later: Sequence[Block], named: Collection[str] = ()
    ) -> bool:
        """Whether a later block uses one of the names. A text counts only for the `named` ones."""
        live = set(names)
        for block in later:
            if block.kind == "markdown":
                quoted = words_of(*re.findall(r"`[^`]+`", block.source))
                if live.intersection(quoted, named):
                    return True
                continue
            exercise = self.exercises.get(block.exercise or block.solution_of or "")
            if exercise and not exercise.cell and asked_for(exercise) & live:
                return True
            code = parsed(exercise.cell.source if exercise and exercise.cell else block.as_solved)
            if live & code.inputs:
                return True
            live -= code.binds
        return False


def _holds_an_answer(block: Block) -> bool:
    return bool(block.exercise or block.solution_of or block.part_of)


def _is_plain_text(block: Block) -> bool:
    return block.kind == "markdown" and not HEADING.search(block.source)


def _made_by(exercise: Exercise) -> set[str]:
    names = set(exercise.names)
    if exercise.cell:
        names |= parsed(exercise.cell.source).binds
    return names
