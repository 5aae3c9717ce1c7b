"""Recognising the lines of a handout in a student's notebook, though they may be reworded."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

Words = tuple[str, ...]

LONGEST_LINE = 600  # characters that are read of one line
STEM = 6  # letters that are kept of a word, so that "calculating" may stand for "calculate"
ALIKE = 0.55  # the least similarity, from 0 to 1, of a line to its rewording
CLOSEST = 4  # how many landmarks one reworded line is tried as
FEWEST_WORDS = 3  # a shorter line is recognised only as it was written
HTML_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
# As in "3.", "## 3) Fit it", "#3", "Q3" and "# working on question 3".
TASK_WORD = r"q|question|exercise|ex|task|problem|part|answer|pregunta|ejercicio|problema|parte"
TASK_NUMBER = re.compile(
    rf"(?i)[\s#*_(]*(?:(?:[a-z]+ ){{0,2}}(?:{TASK_WORD})[\s.#]*(\d\d?(?:\.\d\d?)*)"
    r"|(\d\d?(?:\.\d\d?)*)(?=[.):]|\s*$))"
)


@dataclass(frozen=True)
class Line:
    """A line of a cell, reduced to what survives small edits."""

    words: Words
    is_prose: bool  # text or a comment, as against code
    number: str = ""  # of the task that it seems to start


@dataclass(frozen=True)
class Landmark:
    """A line of the handout."""

    line: Line
    place: int  # the position of its cell in the release
    weight: float  # how much its words tell


def lines_in(kind: str, source: str) -> list[Line]:
    """The lines of a cell that have any words."""
    lines = (_line(text[:LONGEST_LINE], kind != "code") for text in source.split("\n"))
    return [line for line in lines if line.words]


@lru_cache(maxsize=8192)  # most of a notebook is the handout
def _line(text: str, is_text: bool) -> Line:
    if not is_text and not text.lstrip().startswith("#"):
        code = text.partition(" #")[0]
        return Line(words=tuple(re.findall(r"\w+|[^\w\s'\"]", code)), is_prose=False)
    text = HTML_TAG.sub(" ", text)
    numbered = TASK_NUMBER.match(text)
    if not numbered:
        return Line(words=_words(text), is_prose=True)
    # A task is the same under another number, or none.
    words = _words(text[numbered.end() :]) or _words(text)
    return Line(words=words, is_prose=True, number=numbered[1] or numbered[2])


def _words(text: str) -> Words:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
    return tuple(word[:STEM] for word in re.findall(r"[^\W_]+", unaccented))


class Landmarks:
    """The handout's lines in order, with an index of their words. A rare word tells more."""

    def __init__(self, lines: Sequence[tuple[int, Line]]) -> None:
        """Each line comes with its place."""
        counts = Counter(word for _, line in lines for word in set(line.words))
        self._rarity = {word: math.log(1 + len(lines) / count) for word, count in counts.items()}
        self._unknown_rarity = math.log(1 + len(lines)) / 2
        self.all = [Landmark(line, place, self._weight(line.words)) for place, line in lines]
        self._with_words: dict[Words, list[int]] = defaultdict(list)
        self._with_word: dict[str, list[int]] = defaultdict(list)
        self._with_number: dict[str, list[int]] = defaultdict(list)
        for index, (_, line) in enumerate(lines):
            self._with_words[line.words].append(index)
            if line.number:
                self._with_number[line.number].append(index)
            if line.is_prose:
                for word in set(line.words):
                    self._with_word[word].append(index)

    def like(self, line: Line) -> dict[int, float]:
        """The indices of the landmarks that the line may be, each with its similarity."""
        if line.words in self._with_words:
            return dict.fromkeys(self._with_words[line.words], 1.0)
        if not line.is_prose or len(line.words) < FEWEST_WORDS:
            return {}
        alike = sorted(self._similarities(line.words), key=lambda pair: -pair[1])
        return {index: similarity for index, similarity in alike[:CLOSEST] if similarity >= ALIKE}

    def numbered(self, line: Line) -> list[int]:
        """The indices of the landmarks that start a task with the same number."""
        return self._with_number.get(line.number, [])

    def _similarities(self, words: Words) -> Iterator[tuple[int, float]]:
        shared: dict[int, float] = defaultdict(float)
        for word in dict.fromkeys(words):
            for index in self._with_word.get(word, ()):
                shared[index] += self._rarity[word]
        weight = self._weight(words)
        for index, common in shared.items():
            yield index, common / math.sqrt(weight * self.all[index].weight)

    def _weight(self, words: Words) -> float:
        return sum(self._rarity.get(word, self._unknown_rarity) for word in dict.fromkeys(words))
