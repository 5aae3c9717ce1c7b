"""Names as people spell them, and as messages quote them."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import Any


def plain(label: Any) -> str:
    """A label without letter case, accents, separators, the bracket of "b)" or midnight."""
    text = str(label).removesuffix(" 00:00:00")
    return (_plain if len(text) < 100 else _plain.__wrapped__)(text)


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().strip().rstrip("."))
    return "".join(c for c in letters if c not in " _-()" and not unicodedata.combining(c))


def quoted(names: Iterable[Any]) -> str:
    first = list(islice(names, 9))
    return ", ".join(
        [f"`{as_code(str(name)[:60])}`" for name in first[:8]] + ["…"] * len(first[8:])
    )


def as_code(text: str) -> str:
    return text.replace("`", "'")
