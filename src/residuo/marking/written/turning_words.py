"""The words on which a claim turns, in English and Spanish: negations, directions and numbers.

Each pattern matches a whole word, in lower case and without accents.
"""

import re
from functools import lru_cache
from typing import NamedTuple


class Sense(NamedTuple):
    """What a word speaks of, and which of its two sides it takes, if it has sides."""

    topic: str
    side: int = 0

    @property
    def opposite(self) -> "Sense":
        return Sense(self.topic, -self.side)


NOT = Sense("not")
NEGATIONS = (
    r"no|not|non|never|neither|nor|none|nothing|without|cannot|fail(s|ed)?|lacks?|hardly"
    r"|(do|does|did|is|are|was|were|ca|wo|has|have|could|would|should)nt"
    r"|ni|nunca|jamas|tampoco|nada|ningun[oa]?|sin|carecen?|apenas"
)
OPPOSITES = {
    "size": (
        r">|≥|geq?|gt|more|greater|(high|larg|bigg)(er|est)?|above|exceed\w*|max\w*"
        r"|mas|mayor(es)?|alt[oa]s?|grandes?|superior(es)?|superan?|encima",
        r"<|≤|leq?|lt|less|fewer|(low|small)(er|est)?|below|min|minim\w*"
        r"|menos|menor(es)?|baj[oa]s?|pequen[oa]s?|inferior(es)?|debajo",
    ),
    "change": (
        r"increas\w*|rises?|grows?|up|aument\w*|increment\w*|suben?|crec\w*|arriba",
        r"decreas\w*|reduc\w*|falls?|drops?|down|disminu\w*|decrec\w*|caen?|bajan|abajo",
    ),
    "sign": (r"positiv\w*|direct(a|amente)?", r"negativ\w*|invers\w*|minus"),
    "side": (r"right|derech[oa]", r"left|izquierd[oa]"),
    "strength": (r"strong\w*|fuerte\w*", r"weak\w*|debil\w*"),
    "quality": (
        r"better|best|good|mejor\w*|buen[oa]?s?",
        r"wors[et]\w*|bad|poor|peor(es)?|empeor\w*|mal[oa]?s?",
    ),
    "truth": (
        r"yes|si|true|verdader[oa]|ciert[oa]|correct[oa]?",
        r"fals[eoa]|incorrect[oa]?|wrong",
    ),
    "equality": (
        r"equals?|same|igual(es)?|mism[oa]s?",
        r"≠|!=|neq?|unequal|differ\w*|difer\w*|difieren?|distint[oa]s?|desigual(es)?",
    ),
    "decision": (r"reject\w*|rechaz\w*", r"accept\w*|retain\w*|acept\w*"),
    "hypothesis": (r"null|nula", r"alternativ[ea]|alterna"),
    "variety": (r"homo\w+", r"hetero\w+"),
    "excess": (r"(over|sobre)(fit|ajust|estim)\w*", r"(under|sub|infra)(fit|ajust|estim)\w*"),
}
PATTERNS = {NOT: re.compile(NEGATIONS)} | {
    Sense(topic, side): re.compile(words)
    for topic, sides in OPPOSITES.items()
    for side, words in zip((1, -1), sides, strict=True)
}
REVERSED_BY_PREFIX = re.compile(
    r"(?P<prefix>in|im|un|non|ab|a|des)?(?P<stem>signific|depend|normal|bias|sesgad|correl|relat"
    r"|relacion|s[iy]mm?etr|linea|valid|suff?icien|likely|probable|consisten)\w*"
)
SPELLED_NUMBER = re.compile(
    r"zero|one|two|three|four|five|six|seven|eight|nine|ten|half|twice|ii|iii"
    r"|cero|uno|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|mitad|doble"
)


@lru_cache(maxsize=2**14)
def turn_of(word: str) -> Sense | None:
    """The negation, direction, number or sign that a word expresses, if any."""
    for turn, pattern in PATTERNS.items():
        if pattern.fullmatch(word):
            return turn
    if match := REVERSED_BY_PREFIX.fullmatch(word):
        return Sense(match["stem"], -1 if match["prefix"] else 1)
    is_number_or_sign = not word.isalpha() and word not in "()[]{}/"
    return Sense(word) if is_number_or_sign or SPELLED_NUMBER.fullmatch(word) else None
