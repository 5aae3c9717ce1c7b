"""How much one encoded value may hold. Both sides count alike, so what is written can be read."""

from __future__ import annotations

from typing import Any

MAX_BYTES = 16_000_000
MAX_DEPTH = 20
MAX_ITEMS = 250_000  # Python objects; the numbers of an array count as one
MAX_COLUMNS = 2_000
MAX_NUMBERS = 1_000_000  # in one array or table
MAX_AXES = 8  # of an array
MAX_LEVELS = 32  # of an index
MAX_INTEGER_BITS = 1023  # so that a float can hold it
MAX_SAME_HASH = 64  # among the keys of one dict or set, which would take quadratic time to build


class TooBig(Exception):
    """The value is past the limits of size or nesting."""


class Budget:
    """Counts the objects of one value as it is encoded or decoded."""

    def __init__(self) -> None:
        self.left = MAX_ITEMS

    def spend(self, depth: int, items: int = 1) -> None:
        self.left -= items
        if self.left < 0 or depth > MAX_DEPTH:
            raise TooBig

    def spend_on_building(self, tag: str, parts: list[Any]) -> None:
        """What takes far more time or memory than its bytes suggest counts as many objects."""
        if tag == "series":
            self.spend(depth=0, items=25)
        elif tag == "table":
            self.spend(depth=0, items=50 + 10 * len(parts))
        elif tag == "array" and parts[1] == "b":  # each bool becomes a float when it is compared
            self.spend(depth=0, items=len(parts[2]) // 10)
