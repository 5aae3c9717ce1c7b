"""Reading a number as people and spreadsheets write it, and rounding points."""

import re
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Literal

from ..messages.staff import translate

CENT = Decimal("0.01")
_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,3})?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")


def read_number(text: str, doubt: Literal["decimals", "thousands"] | None = None) -> Decimal:
    """Or a ValueError with the cause. `doubt` says how to take 1,250, which is either."""
    bare = " ".join(text.split()).replace("−", "-")
    if grouped := _GROUPED.fullmatch(bare):
        either = bool(_PLAIN.fullmatch(bare))
        if either and not doubt:
            raise ValueError(translate("number.ambiguous", text=repr(text)))
        if not either or doubt == "thousands":
            bare = bare.replace(grouped[1], "")
    if not _PLAIN.fullmatch(bare):
        raise ValueError(translate("number.unreadable", text=repr(text[:40])))
    return Decimal(bare.replace(",", "."))


def read_points(text: str, least: float, most: float) -> float | None:
    """None unless it is a number in that range, once rounded."""
    with suppress(ValueError):
        number = read_number(text, "decimals")
        if least <= number <= most + 1 and cents(number) <= most:
            return cents(number)
    return None


def exact(number: float) -> Decimal:
    """The decimal that a float stands for: 0.1, not its nearest binary fraction."""
    return Decimal(f"{number:.12g}")


@lru_cache(maxsize=4096, typed=True)
def cents(number: float | Decimal) -> float:
    """To two decimals, with a half rounded up. All points are rounded here and nowhere else."""
    decimal = number if isinstance(number, Decimal) else exact(number)
    return float(decimal.quantize(CENT, ROUND_HALF_UP)) + 0  # never -0.0
