"""Hiding whose a notebook is from the person who grades it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..judge.results import Cell, OutputKind, ProjectOutput
from ..messages.phrases import Message, Phrase
from ..store.people import Person
from ..text.names import plain

MASK = "▒▒▒"
SHORTEST_WORD, SHORTEST_NUMBER = 3, 5  # shorter ones are as likely to be code or data
PARTICLES = {
    "de",
    "la",
    "y",
    "da",
    "del",
    "las",
    "los",
    "das",
    "dos",
    "van",
    "von",
    "der",
    "den",
    "the",
}
GAP = "[ ,._-]{0,2}"
IN_FILE_NAME = r"""(?=[\w-]{1,80}\.\w{2,7}["'`])"""
START, END = r"(?<![^\W_])(?<!\d\.)", r"(?![^\W_]|\.\d)"


class NameMask:
    """Covers some people's names, ids and addresses in a text, whatever their accents.

    One word of a name is covered only with a capital or in a file's name, so that the variable
    `price` can still be read in the notebook of someone called Price.
    """

    def __init__(self, people: Iterable[Person]) -> None:
        patterns = [pattern for person in people for pattern in _patterns(person)]
        patterns.sort(key=len, reverse=True)
        self._pattern = re.compile(f"{START}(?:{'|'.join(patterns) or '(?!)'}){END}")

    def text(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        pieces, end = [], 0
        for found in self._pattern.finditer(_unaccented(text)):
            pieces.append(text[end : found.start()])
            end = found.end()
        return MASK.join([*pieces, text[end:]])

    def cell(self, cell: Cell) -> Cell:
        """All of it but its pictures, and the comment that staff wrote."""
        return replace(
            cell,
            source=self.text(cell.source),
            output=self.text(cell.output),
            errors=tuple(map(self._message, cell.errors)),
            saved=tuple(map(self._output, cell.saved)),
        )

    def _message(self, message: Message) -> Message:
        return tuple(
            Phrase(code, tuple((name, self.text(value)) for name, value in details))
            for code, details in message
        )

    def _output(self, output: ProjectOutput) -> ProjectOutput:
        if output.kind is OutputKind.PICTURE:
            return output
        rows = (tuple(c._replace(text=self.text(c.text)) for c in row) for row in output.rows)
        text, shown = self.text(output.text), self.text(output.shown)
        return replace(output, text=text, shown=shown, rows=tuple(rows))


def _patterns(person: Person) -> Iterator[str]:
    words = plain(person.name).split()
    names = [word for word in words if word not in PARTICLES] or words
    if names:
        name, word = (f"(?i:{'|'.join(map(re.escape, each))})" for each in (names, words))
        yield rf"{name}(?:{GAP}{word}){{0,8}}{GAP}{name}"
    for each in names:
        if len(each) >= SHORTEST_WORD and not each.isdigit():
            yield rf"(?:(?![a-z])|(?<=[/\\])|{IN_FILE_NAME})(?i:{re.escape(each)})"
    addresses = person.values("email")
    mailboxes = [address.partition("@")[0] for address in addresses]
    for id in {*person.ids, person.shown_id, *person.values("id"), *addresses, *mailboxes}:
        is_telling = len(id) >= (SHORTEST_NUMBER if id.isdigit() else SHORTEST_WORD)
        if is_telling:
            yield f"(?i:{re.escape(_unaccented(id))})"


def _unaccented(text: str) -> str:
    """Of the same length, so that a place in it is the same place in the text."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize("NFD", character)[0] for character in text)
