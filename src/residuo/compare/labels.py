"""Names as people spell them, and as messages quote them."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from ..messages.phrases import as_code

MOST_QUOTED = 8
LONGEST_RESPELT = 200_000  # characters; a longer text is forgiven only its letter case
DASHES = str.maketrans("−–—‐‑", "-----")
ACCENT = re.compile("[\u0300-\u0337\u0339-\u036f]")  # all but the stroke that makes "≠" of "="
EXPONENT = re.compile(r"(?<=[0-9])(?=[⁰¹²³⁴⁵⁶⁷⁸⁹⁻])")
# A hyphen joins words if one of them has two letters or more: "t-test", but not "n-1" or "1-2".
HYPHEN = re.compile(r"(?<=[^\W\d_]{2})(?:-| - )(?=[^\W_])|(?<=[^\W_])(?:-| - )(?=[^\W\d_]{2})")
ASIDE = re.compile(r"\(([\w %]*)\)")  # "weight (kg)" or "(b)", but not "(a + b) * c"
LETTERED = re.compile(r"^(\w+)\)$")  # "b)"
SEPARATOR = re.compile(r"(?<![0-9]) | (?![0-9])")  # "1 2" is not "12"
BARE_POINT = re.compile(r"(?<![\w.])\.(?=[0-9])")  # ".8"
WHOLE_DECIMAL = re.compile(r"^(-?[0-9]+)\.0+$")  # "2.0"
P_VALUE = re.compile(r"(?i)(?<![a-z])(p|p[-_ .]?val(ue|or)?(e?s)?|pr\(>\w+\))(?![a-z])")


def written(label: Any) -> str:
    """A label as text, the same whichever type holds a number, a date or a group of labels."""
    if isinstance(label, str):
        return label
    if isinstance(label, (float, np.floating)):
        is_whole = float(label).is_integer() and abs(float(label)) < 2**64
        return str(int(label)) if is_whole else f"{label:.12g}"
    if isinstance(label, (tuple, list)):
        return ", ".join(map(written, label))
    if isinstance(label, (set, frozenset)):
        return ", ".join(sorted(map(written, label)))
    return str(label).removesuffix(" 00:00:00")


def plain(label: Any) -> str:
    """What a label says, without its letter case, accents and separators.

    Signs, decimal points and brackets that group a formula are kept.
    """
    text = written(label)
    if len(text) > LONGEST_RESPELT:
        return text.casefold()
    return _plain_cached(text) if len(text) < 100 else _plain(text)


def _plain(text: str) -> str:
    return _without_separators(ACCENT.sub("", _decomposed(text).casefold()))


_plain_cached = lru_cache(maxsize=4096)(_plain)


def _decomposed(text: str) -> str:
    """With accents apart from their letters, and one kind of dash."""
    text = EXPONENT.sub("^", text)
    # In pieces, because normalising a long run of accents takes quadratic time.
    pieces = (text[start : start + 100] for start in range(0, len(text), 100))
    return "".join(unicodedata.normalize("NFKD", piece) for piece in pieces).translate(DASHES)


def _without_separators(text: str) -> str:
    text = " ".join(text.split()).removesuffix(" 00:00:00").rstrip(".")
    text = BARE_POINT.sub("0.", WHOLE_DECIMAL.sub(r"\1", text))
    text = LETTERED.sub(r"\1", ASIDE.sub(r" \1 ", HYPHEN.sub(" ", text)))
    return SEPARATOR.sub("", " ".join(text.replace("_", " ").split()))


def _with_accents(label: Any) -> str:
    return _without_separators(_decomposed(written(label)).casefold())


def _with_case(label: Any) -> str:
    return _without_separators(_decomposed(written(label)))


class Spelling:
    """Reduces labels as far as it can without merging two of the expected ones.

    Letter case is usually forgiven, but not among the genotypes "AA", "Aa" and "aa".
    """

    def __init__(self, expected: Iterable[Any]) -> None:
        alike = defaultdict(set)
        for text in set(map(written, expected)):
            alike[plain(text)].add(text)
        self._stricter = {
            key: _telling_apart(texts) for key, texts in alike.items() if len(texts) > 1
        }
        self._known = set(alike)
        self._figures = _by_value(alike)

    def __call__(self, label: Any) -> str:
        key = plain(label)
        if key in self._stricter:
            return self._stricter[key](label)
        if key not in self._known and is_number(label):
            return self._figures.get(label, key)  # 0.8 for the option "0.80"
        return key


def _telling_apart(texts: set[str]) -> Callable[[Any], str]:
    """The most forgiving spelling under which these texts all differ."""
    for spell in _with_accents, _with_case:
        if len(set(map(spell, texts))) == len(texts):
            return spell
    return written


def _by_value(texts: Iterable[str]) -> Mapping[float, str]:
    figures = {text: as_figure(text) for text in texts}
    return {number: text for text, number in figures.items() if number is not None}


def is_number(value: Any) -> bool:
    return isinstance(value, (int, float, np.integer, np.floating, np.bool_))


def as_figure(value: Any) -> float | None:
    """The number that a value is or that a text spells, if any."""
    if is_number(value):
        return value
    if isinstance(value, str) and len(value) < 100:
        for read in int, float:
            try:
                return read(value)
            except ValueError:
                continue
    return None


def places_of(wanted: Iterable[Any], found: Iterable[Any]) -> list[int | None]:
    """Where each wanted label stands among those found. The very same spelling is preferred."""
    wanted, found = list(wanted), list(found)
    exact = {written(label): place for place, label in enumerate(found)}
    places = [exact.get(written(label)) for label in wanted]
    if None not in places:
        return places
    spell = Spelling(wanted)
    alike = {spell(label): place for place, label in enumerate(found)}
    return [exact.get(written(label), alike.get(spell(label))) for label in wanted]


def not_among(labels: Iterable[Any], others: Iterable[Any], spell: Spelling) -> list[Any]:
    known = set(map(spell, others))
    return [label for label in labels if spell(label) not in known]


def names_p_value(label: Any) -> bool:
    return isinstance(label, str) and bool(P_VALUE.search(label))


def quoted(names: Iterable[Any]) -> str:
    """The first few names, each as code."""
    first = list(islice(names, MOST_QUOTED + 1))
    texts = [f"`{as_code(str(name)[:60])}`" for name in first[:MOST_QUOTED]]
    if len(first) > MOST_QUOTED:
        texts.append("…")
    return ", ".join(texts)
