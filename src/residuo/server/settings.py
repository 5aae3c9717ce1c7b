"""Changing a setting in the settings file, which stays its only source and keeps its comments."""

import ast
import copy
import json
import re
import shutil
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..course.folder import CONFIG, LAST_SETTINGS, Course, Settings
from ..errors import UsageError
from ..messages.staff import translate
from ..store.policy import Policy

Place = tuple[str, ...]  # a setting's name, and the keys within it


def change_settings(folder: Path, changes: Mapping[Place, object]) -> None:
    """None removes one. Nothing is written unless the new file gives just what was asked for."""
    file = (folder / CONFIG).resolve()
    source = file.read_bytes() if file.exists() else b"c = get_config()\n"
    wanted = copy.deepcopy(dict(Course.open(folder).config.Residuo))
    refusal = UsageError(translate("settings.computed", file=CONFIG))
    for place, value in changes.items():
        if (edited := _edited(source, place, value, place[0] in wanted)) is None:
            raise refusal
        source = edited
        _put(wanted, place, value)
    draft = folder / f".{uuid.uuid4().hex}.py"
    try:
        draft.write_bytes(source)
        course = Course.open(folder, draft.name)
        if course.settings != Settings(**wanted):
            raise refusal
        Policy.read(course, "")
        if file.exists():
            shutil.copymode(file, draft)
        if not course.source:  # the teacher has removed the last setting, so none is lost
            (course.root / LAST_SETTINGS).unlink(missing_ok=True)
        shutil.move(draft, file)
    finally:
        draft.unlink(missing_ok=True)


def _put(settings: dict[str, Any], place: Place, value: object) -> None:
    if place[1:] and (value is not None or place[0] in settings):
        _put(settings.setdefault(place[0], {}), place[1:], value)
    elif value is None:
        settings.pop(place[0], None)
    else:
        settings[place[0]] = value


def _edited(source: bytes, place: Place, value: object, is_set: bool) -> bytes | None:
    """None if code computes the setting."""
    name = f"c.Residuo.{place[0]}"
    targets = {name + "".join(f"[{k!r}]" for k in place[1:n]): n for n in range(1, len(place) + 1)}
    for statement in ast.parse(source).body[::-1]:
        if isinstance(statement, ast.Assign) and (
            n := targets.get(ast.unparse(statement.targets[0]))
        ):
            if value is None and not place[n:]:
                return _spliced(source, statement, statement, "")
            return _within(source, statement.value, place[n:], value)
    if value is None or is_set:
        return None if is_set else source
    return source.rstrip() + f"\n{name} = {_literal(place[1:], value)}\n".encode()


def _within(source: bytes, node: ast.expr, keys: Place, value: object) -> bytes | None:
    if not keys:
        is_plain = isinstance(node, ast.Constant)
        return _spliced(source, node, node, _literal((), value)) if is_plain else None
    if not isinstance(node, ast.Dict):
        return None
    for key, entry in zip(node.keys, node.values, strict=True):
        if isinstance(key, ast.Constant) and key.value == keys[0]:
            if value is None and not keys[1:]:
                return _spliced(source, key, entry, "")
            return _within(source, entry, keys[1:], value)
    if value is None:
        return source
    at = _offset(source, node.lineno, node.col_offset) + 1
    indent = re.match(rb"\s*", source[at:])[0]  # type: ignore[index]
    comma = b"" if not node.keys else b"," if indent else b", "
    return source[:at] + indent + _literal(keys, value)[1:-1].encode() + comma + source[at:]


def _spliced(source: bytes, first: Any, last: Any, text: str) -> bytes:
    """With no text, a comma that follows goes too."""
    rest = source[_offset(source, last.end_lineno, last.end_col_offset) :]
    rest = rest if text else re.sub(rb"\A[ \t]*,[ \t]*", b"", rest)
    return source[: _offset(source, first.lineno, first.col_offset)] + text.encode() + rest


def _offset(source: bytes, line: int, column: int) -> int:
    return sum(map(len, source.splitlines(keepends=True)[: line - 1])) + column


def _literal(keys: Place, value: object) -> str:
    if keys:
        return f"{{{_literal((), keys[0])}: {_literal(keys[1:], value)}}}"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)
