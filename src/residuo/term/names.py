"""Comparing names as people write them, and making student ids from them."""

import re
import unicodedata
from functools import cache

_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@cache
def plain(text: str) -> str:
    """The words of a text, without case, accents or punctuation."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", "".join(letters).casefold()))


@cache
def spellings(name: str) -> frozenset[str]:
    """Forms that `Ana Paz Ruiz` shares with `PAZ RUIZ, ANA` and Canvas's `pazruizana`.

    Words rotate but never swap, because `Ana Ruiz Paz` is someone else.
    """
    words = plain(name).split()
    if re.search(r"\d", name):
        return frozenset({" ".join(words)})
    return frozenset("".join(words[i:] + words[:i]) for i in range(len(words)))


def safe_id(text: str) -> str:
    """The text, changed only as far as folder names and nbgrader's patterns require."""
    kept = re.sub(r"[^\w .@()-]+", "-", unicodedata.normalize("NFC", text))
    kept = kept[:60].strip(" .@-") or "student"
    return f"_{kept}" if _WINDOWS_DEVICE.fullmatch(kept) else kept
