"""The pages' own words, numbers and dates in one language."""

import tomllib
from datetime import datetime
from importlib.resources import files

from babel import Locale
from babel.dates import format_date
from babel.numbers import format_decimal, format_percent


class Wording:
    def __init__(self, language: str) -> None:
        source = files(__package__) / "languages" / f"{language}.toml"
        self._phrases = tomllib.loads(source.read_text(encoding="utf-8"))
        self._locale = Locale.parse(self._phrases["locale"])

    def say(self, key: str, **values: str | float) -> str:
        """The phrase `section.name`, filled in. The value `n` picks singular or plural."""
        section, name = key.split(".")
        phrase = self._phrases[section][name]
        if isinstance(phrase, dict):
            phrase = phrase["one" if values["n"] == 1 else "other"]
        return phrase.format_map(
            {k: v if isinstance(v, str) else self.number(v) for k, v in values.items()}
        )

    def number(self, value: float) -> str:
        return format_decimal(value, "#,##0.##", self._locale)

    def percent(self, share: float, pattern: str = "0%") -> str:
        return format_percent(share, pattern, self._locale)

    def moment(self, when: datetime) -> str:
        return f"{format_date(when.date(), 'long', self._locale)}, {when:%H:%M %Z}".strip()
