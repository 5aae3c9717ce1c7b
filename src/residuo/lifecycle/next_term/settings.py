"""The next term's settings file, with no date, student or secret, and no way back to this term.

The file is a program. A statement is kept, with its comments, if neither it nor the code that it
needs holds any of those. The new file is then run, and each setting that it lacks is written out
as the value that it had.
"""

import ast
import importlib
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from pprint import pformat
from typing import Any

from traitlets.config import Config

from ...atomic import write_atomically
from ...course.folder import CONFIG, Course
from ...course.scaffold import new_seed
from ...errors import UsageError
from ...integrations.nbgrader.book import gradebook_url
from ...messages.staff import translate
from ...store.people import Person
from .statements import Key, Statement, local_modules, read_statements, with_support

SEED, DUE, ASSIGNMENTS = (("Residuo", name) for name in ("seed", "due", "assignments"))
ROOT, COURSE_ID = (("CourseDirectory", name) for name in ("root", "course_id"))
DATES = {"opens", "closes", "sections"}
OF_THE_TERM = re.compile(r"duedate|^db_assignments$|student|token|secret|password")
DATE = r"\d{4}[-/]\d\d?[-/]\d\d?|\d\d?/\d\d?/\d{4}|\bdate(?:time)?\("


def carry_settings(
    old: Course, home: Path, draft: Path, people: Iterable[Person], course_id: str
) -> list[str]:
    """Writes the file, with the modules that it needs. Returns the settings that it lacks."""
    had, private = dict(_flat(old.config)), private_words(old, people)
    places = {key for key, value in had.items() if _is_place(old, key, value)}
    wanted = {k: v for k, v in had.items() if k not in places and not _is_private(k, v, private)}
    banned, left = {SEED, ROOT} | (had.keys() - wanted.keys() - places), []
    if course_id != old.course_id:
        wanted[COURSE_ID] = course_id
        banned.add(COURSE_ID)
    entries = old.settings.model_dump(exclude_unset=True).get("assignments", {})
    if any(DATES & entry.keys() for entry in entries.values()):
        undated = {n: {k: v for k, v in e.items() if k not in DATES} for n, e in entries.items()}
        wanted[ASSIGNMENTS] = {name: entry for name, entry in undated.items() if entry}
        banned.add(ASSIGNMENTS)
        left.append(translate("terminal.next_term.dates"))

    for kept in _candidates(read_statements(home / CONFIG), banned, home, private):
        text, has = _text(kept, private), {}
        modules = local_modules(home, "\n".join(each.code for each in kept))
        if new := _tried(draft, {**modules, Path(CONFIG): text.encode()}):
            has = dict(_flat(new.config))
            wrong = {key for key in has if not _is_right(old, new, key, has[key], wanted)}
            if not wrong:
                break
            banned |= wrong
    missing = {key: value for key, value in wanted.items() if key not in has and _is_plain(value)}
    lines = [f"{_name(key)} = {pformat(value, sort_dicts=False)}" for key, value in missing.items()]
    lines += ["# Hidden inputs are drawn from this seed. Keep it from students."]
    write_atomically(draft / CONFIG, "\n".join([text, *lines, f"{_name(SEED)} = {new_seed()}\n"]))
    return [*map(_name, sorted(had.keys() - {*has, *missing, SEED})), *left]


def _tried(draft: Path, files: dict[Path, bytes]) -> Course | None:
    """None if they do not run there, as when they read a file that stays behind."""
    shutil.rmtree(draft)
    for path, content in files.items():
        write_atomically(draft / path, content)
    importlib.invalidate_caches()
    with suppress(UsageError):
        return Course.open(draft)
    return None


def _candidates(
    every: list[Statement], banned: set[Key], home: Path, private: re.Pattern[str]
) -> Iterator[list[Statement]]:
    """Ever fewer statements, and at last none. `banned` grows with what each try gets wrong."""

    def is_clean(each: Statement) -> bool:
        modules = (m.decode(errors="replace") for m in local_modules(home, each.code).values())
        is_vague = any(not key or key[-1][0].isupper() for key in each.keys)
        return not (
            is_vague or each.keys & banned or any(map(private.search, [each.code, *modules]))
        )

    groups = [with_support(each, every) for each in every if each.keys or each.is_literal]
    for literal_only in False, False, True:
        clean = (g for g in groups if all(is_clean(s) and s.is_literal >= literal_only for s in g))
        yield sorted({each for group in clean for each in group}, key=every.index)
    yield []


def _text(kept: list[Statement], private: re.Pattern[str]) -> str:
    parts = [
        "\n".join([*(line for line in each.above if not private.search(line)), each.code])
        for each in kept
    ]
    first = next((n for n, each in enumerate(kept) if each.keys), len(kept))
    parts.insert(first, "\nc = get_config()  # noqa: F821")
    return "\n".join(parts).strip() + "\n"


def private_words(old: Course, people: Iterable[Person]) -> re.Pattern[str]:
    """Finds dates, the class, the old seed and the old folder in a text."""
    words = {str(old.settings.seed), str(old.root)}
    for person in people:
        words |= {*person.ids, *person.name.replace(",", " ").split(), *person.values("email")}
    # Short numbers and particles are too common to say anything of a student.
    telling = (w for w in words if len(w) > (4 if w.isdigit() else 2 if w != w.lower() else 3))
    return re.compile("|".join([DATE, *(rf"(?<!\w){re.escape(word)}(?!\w)" for word in telling)]))


def _is_private(key: Key, value: Any, private: re.Pattern[str]) -> bool:
    if key[0] == "Residuo":  # the course cannot do without the others, whatever they look like
        return key in (SEED, DUE)
    is_name = key[-1] == "course_id"
    return bool(OF_THE_TERM.search(key[-1]) or (not is_name and private.search(repr(value))))


def _is_place(course: Course, key: Key, value: Any) -> bool:
    """Whether it says where this course is, or leads out of it."""
    within = str(course.root) in repr(value)
    return key == ROOT or within or key[-1] == "db_url" or _leads_out(course, key, value)


def _leads_out(course: Course, key: Key, value: Any) -> bool:
    if key == ("CourseDirectory", "db_url"):
        url = gradebook_url(course)
        value = url.database if url.get_backend_name() == "sqlite" else ".."
    elif key[0] != "CourseDirectory" or not key[-1].endswith("_directory"):
        return False
    return ".." in Path(value).parts or not (course.root / value).is_relative_to(course.root)


def _is_right(old: Course, new: Course, key: Key, value: Any, wanted: dict[Key, Any]) -> bool:
    """A place is right if the code has worked it out anew, within the new course."""
    if key in wanted:
        return value == wanted[key] or not _is_plain(wanted[key])
    is_own = str(old.root) not in repr(value).replace(str(new.root), "")
    return _is_place(new, key, value) and is_own and not _leads_out(new, key, value)


def _is_plain(value: Any) -> bool:
    with suppress(ValueError, SyntaxError):
        return bool(ast.literal_eval(repr(value)) == value)
    return False


def _flat(config: Config, section: Key = ()) -> Iterator[tuple[Key, Any]]:
    for name, value in config.items():
        key = (*section, name)
        yield from _flat(value, key) if isinstance(value, Config) else [(key, value)]


def _name(key: Key) -> str:
    return ".".join(["c", *key])
