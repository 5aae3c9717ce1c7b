"""What a teacher is told: in English at the terminal, and on the site in their language."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from . import wording
from .phrases import Message

_site_language: ContextVar[str | None] = ContextVar("site_language", default=None)


@contextmanager
def on_site(language: str) -> Iterator[None]:
    token = _site_language.set(language)
    try:
        yield
    finally:
        _site_language.reset(token)


def translate(code: str, /, **details: object) -> str:
    """An entry that names a command or an option has a twin under `site`, which names a button."""
    language = _site_language.get()
    words = wording(language or "en", "staff")
    twin = f"site.{code}"
    has_twin = twin in words.catalogue or f"{twin}.other" in words.catalogue
    return words.say(twin if language and has_twin else code, **details)


def worded(message: Message) -> str:
    """What a student is told, in the language in which the teacher is being told things."""
    return wording(_site_language.get() or "en")(message)
