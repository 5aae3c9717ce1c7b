"""The catalogue of all that students and pages say. A message says what happened and what to do.

Stored results hold its keys and details, so an entry is reworded freely but never renamed.
"""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, Literal, get_args

from ..compare.phrases import Wording

Language = Literal["es", "en"]
LANGUAGES = get_args(Language)


@cache
def wording(language: str) -> Wording:
    tables = tomllib.loads((files(__name__) / f"{language}.toml").read_text(encoding="utf-8"))
    return Wording(language, dict(_entries(tables, "")))


def _entries(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _entries(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
