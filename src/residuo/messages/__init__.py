"""What students read, in each language. A message says what happened and what to do next."""

import tomllib
from functools import cache
from importlib.resources import files

LANGUAGES = ("es", "en")


@cache
def catalogue(language: str) -> dict[str, str]:
    return tomllib.loads((files(__name__) / f"{language}.toml").read_text(encoding="utf-8"))
