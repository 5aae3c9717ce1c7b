"""What an answer's words say, apart from how they are typed.

Texts that look alike can mean opposite things: "we reject" and "we do not reject" share nearly all
their letters. This module tells such pairs from those that differ only in their typing.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from functools import cached_property

from .turning_words import NOT, Sense, turn_of

SHORT = 25  # words; an answer this short makes one claim, and any turning word can reverse it
CLOSE = 0.7  # of their words in common, from which two answers are variants of one text
NEGATED = 4  # words after a negation that it reverses
SWAPPED = 2  # so few words in place of others are a choice, such as "mean" for "median"
MISTYPED_LENGTHS = range(7, 30)  # in shorter words, one letter more often makes another word

NEGATING_PREFIX = re.compile(r"(?:in|im|ir|il|un|non|dis|des|mis)(?P<stem>\w{4,})")
ARTICLES = frozenset({"the", "an", "el", "la", "los", "las"})  # "a" may name an option
ACCENTS = re.compile("[\u0300\u0301\u0303\u0308]")  # bars and hats are notation, and stay
HYPHEN = r"(?<=[^\W\d])-"
BULLET = r"^ *([-+]|\d[.)]) +"
LAYOUT = re.compile(rf"({HYPHEN}|{BULLET})(?=[^\W\d]{{2}})", re.MULTILINE)
DECIMAL_COMMA = re.compile(r"(?<=\b0),(?=\d)|(?<=\d),(?=\d\d?\b)")
BARE_POINT = re.compile(r"(?<![\w.])\.(?=\d)")
# "No, se rechaza" is the opposite of "No se rechaza": this "no" is a reply, and negates nothing.
REPLY_NO = re.compile(r"\bno[ *_]*([.,;:!\n]|$)")
WORD = re.compile(r"""\d+(?:[.,]\d+)*|[^\W\d_]+|!=|[^\s.,;:¿?¡!'"“”«»*_`$#•\\]""")


def words_of(text: str) -> list[str]:
    """A text's words, numbers and signs, without case, accents, punctuation or articles."""
    text = unicodedata.normalize("NFKD", text.replace("´", "'").casefold())
    text = unicodedata.normalize("NFC", ACCENTS.sub("", text))
    text = re.sub("n['’]t", "nt", re.sub("[−–—]", "-", text)).replace("’", "'")
    text = BARE_POINT.sub("0.", DECIMAL_COMMA.sub(".", LAYOUT.sub(" ", text)))
    text = REPLY_NO.sub("false ", text)
    return [word for word in WORD.findall(text) if word not in ARTICLES]


class AnswerWords:
    """One answer's words, which are worked out when they are first needed."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def words(self) -> list[str]:
        return words_of(self._text)

    @cached_property
    def turns(self) -> list[Sense]:
        """The answer's negations, directions, numbers and signs, in order."""
        return [turn for word in self.words if (turn := turn_of(word))]

    @cached_property
    def sides(self) -> set[Sense]:
        """The sides that the answer takes: "not significant" takes that of "insignificant"."""
        sides = set()
        negated_until = -1
        for place, turn in enumerate(map(turn_of, self.words)):
            if turn == NOT:
                negated_until = place + NEGATED
            elif turn and turn.side:
                sides.add(turn.opposite if place <= negated_until else turn)
        return sides

    def is_near_identical(self, other: "AnswerWords") -> bool:
        """Whether the two have the same words in the same order, apart from slips of typing."""
        if self.words == other.words:
            return True
        if len(self.words) != len(other.words):
            return False
        pairs = zip(self.words, other.words, strict=True)
        return all(one == another or _is_mistyped(one, another) for one, another in pairs)

    def may_contradict(self, other: "AnswerWords") -> bool:
        """Whether the two differ in a way that their likeness hides, and that may be decisive."""
        if self.is_near_identical(other):
            return False
        if any(side.opposite in other.sides - self.sides for side in self.sides - other.sides):
            return True
        own, others = Counter(self.words), Counter(other.words)
        added, dropped = (own - others).total(), (others - own).total()
        if _are_opposed_by_prefix(own - others, others - own):
            return True
        is_reordered = added == dropped == 0
        if is_reordered or (0 < added <= SWAPPED and 0 < dropped <= SWAPPED):
            return True
        if added + dropped <= (1 - CLOSE) * (own.total() + others.total()):
            # No list has every opposite, so in a variant any word in another's place may be one.
            return bool(added and dropped) or self.turns != other.turns
        is_short = min(own.total(), others.total()) <= SHORT
        return is_short and set(self.turns) != set(other.turns)


def _are_opposed_by_prefix(own: Collection[str], others: Collection[str]) -> bool:
    """Whether one has a word that the other has with a negating prefix, as "incumplen" is."""
    return any(
        (found := NEGATING_PREFIX.fullmatch(word)) and found["stem"] in rest
        for words, rest in ((own, others), (others, own))
        for word in words
    )


def _is_mistyped(one: str, other: str) -> bool:
    """Whether a word is another with one letter left out, or with two neighbours exchanged."""
    shorter, longer = sorted((one, other), key=len)
    is_word = len(longer) in MISTYPED_LENGTHS and (one + other).isalpha()
    if not is_word or one[:2] != other[:2]:
        return False
    for at in range(len(longer)):
        left_out = longer[:at] + longer[at + 1 :]
        exchanged = longer[:at] + longer[at : at + 2][::-1] + longer[at + 2 :]
        if shorter in (left_out, exchanged):
            return True
    return False
