"""Comparing names as people write them, and making names that any file system accepts."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import PurePath

from pathvalidate import FileNameSanitizer
from pathvalidate.handler import ReservedNameHandler

_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "site-packages", "node_modules"}
_SANITIZER = FileNameSanitizer(reserved_name_handler=ReservedNameHandler.add_leading_underscore)


@cache
def plain(text: str) -> str:
    """The words of a text, without case, accents or punctuation."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", "".join(letters).casefold()))


def natural_order(name: str) -> str:
    """A key by which "Lab 2" comes before "Lab 10", whatever their case and accents."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), plain(name))


def section_key(name: str) -> str:
    """Equal for two ways of typing one section. Spreadsheets drop leading zeros."""
    typed = "".join(name.casefold().split())
    return typed.lstrip("0") or typed[:1]


@cache
def spellings(name: str) -> frozenset[str]:
    """Forms that `Ana Paz Ruiz` shares with `PAZ RUIZ, ANA` and Canvas's `pazruizana`.

    Words rotate but never swap, because `Ana Ruiz Paz` is someone else.
    """
    words = plain(name).split()
    if re.search(r"\d", name):
        return frozenset({" ".join(words)})
    return frozenset("".join(words[i:] + words[:i]) for i in range(len(words)))


def squashed(name: str) -> str:
    """What is left of a name when Canvas has put it in a file's."""
    return plain(name).replace(" ", "")


def is_titled(title: str, names: Iterable[str]) -> bool:
    """Whether an LMS's title is one of `names`, perhaps after a prefix such as `Homework 3:`."""
    return bool({plain(title), re.sub(r"^[a-z]* ?\d+ ", "", plain(title))} & set(map(plain, names)))


def safe_name(name: str) -> str:
    """For a file or a folder. A long name keeps its ending."""
    tail = name.encode(errors="replace")[-200:].decode(errors="ignore").strip(". ")
    return _SANITIZER.sanitize(tail, "_") or "_"


def safe_id(text: str) -> str:
    """The text, changed only as far as folder names and nbgrader's patterns require."""
    kept = re.sub(r"[^\w .@()-]+", "-", unicodedata.normalize("NFC", text))
    return safe_name(kept[:60].strip(" .@-") or "student")


class Namer:
    """Gives out names that stay apart even where letter case is ignored."""

    def __init__(self, taken: Iterable[str]) -> None:
        self.taken = set(map(str.casefold, taken))
        self.counts: Counter[str] = Counter()

    def claim(self, wanted: str, numbered: Callable[[int], str]) -> str:
        name = wanted
        while name.casefold() in self.taken:
            self.counts[wanted.casefold()] += 1
            name = numbered(self.counts[wanted.casefold()] + 1)
        self.taken.add(name.casefold())
        return name


def decoded_name(name: str) -> str:
    """A file's name as text, whether it is in UTF-8 or in Latin-1."""
    if name.isascii():
        return name
    from bs4 import UnicodeDammit

    return UnicodeDammit(os.fsencode(name), ["utf-8", "cp1252"]).unicode_markup or ""


def is_notebook(path: PurePath) -> bool:
    return path.suffix.lower() == ".ipynb"


def is_litter(path: PurePath) -> bool:
    """Whether a tool left the file: checkpoints, `._` files, a virtual environment and so on."""
    return any(part.startswith(".") or part.lower() in _LITTER for part in path.parts)


def module_of(assignment: str) -> str:
    """The name of its grader and of its reference."""
    return assignment.replace("-", "_")
