"""Changing a course's files so that it can be undone, also after a kill midway.

An entry is a zip of each file before and after. It is whole on disk before any file changes, and
gets its number once all have.
"""

import io
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from ...atomic import write_atomically
from ...course.bundled import RECORD, normal
from ...errors import UsageError
from ...messages.staff import translate
from .merging import merged
from .plan import Contents

UNDO = f"{RECORD}/undo"
PENDING = f"{UNDO}/pending.zip"
EARLIER = f"{UNDO}/earlier"  # the version that an undo could not put back


@dataclass(frozen=True)
class Undone:
    restored: list[str]
    merged: list[str]  # went back around what the teacher has edited since
    left: dict[str, str | None]  # not put back; where its earlier version is, if it had one


def is_cut_short(root: Path) -> bool:
    return (root / PENDING).is_file()


def apply(root: Path, contents: Contents) -> None:
    """In the order given."""
    before = {path: _read(root / path) for path in contents}
    after = {path: content for path, content in contents.items() if content != before[path]}
    if not after:
        return
    with ZipFile(entry := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for path in after:
            for side, content in ("before", before[path]), ("after", after[path]):
                if content is not None:
                    archive.writestr(f"{side}/{path}", content)
    write_atomically(root / UNDO / ".gitignore", "*\n")
    write_atomically(root / PENDING, entry.getvalue(), durable=True)
    put(root, after, durable=True)
    number = max((int(file.stem) for file in _entries(root)), default=0) + 1
    (root / PENDING).rename(root / UNDO / f"{number:04}.zip")


def undo(root: Path) -> Undone:
    """Of the last entry, which is deleted only at the end, so that this too can be run again."""
    entries = [root / PENDING] if is_cut_short(root) else _entries(root)
    if not entries:
        raise UsageError(translate("terminal.upgrade.nothing_to_undo"))
    try:
        with ZipFile(entries[-1]) as archive:
            kept = {name: archive.read(name) for name in archive.namelist()}
    except BadZipFile as error:
        raise UsageError(translate("terminal.upgrade.damaged", file=entries[-1])) from error
    done, contents = Undone([], [], {}), dict[str, bytes | None]()
    for path in dict.fromkeys(name.partition("/")[2] for name in reversed(kept)):
        before, after = kept.get(f"before/{path}"), kept.get(f"after/{path}")
        now = _read(root / path)
        if path.startswith(RECORD):
            contents[path] = before
        elif _same(now, after):
            contents[path] = before
            done.restored.append(path)
        elif _same(now, before) or now is None:  # a file deleted since stays deleted
            continue
        elif before and after and (content := merged(after, now, before)):
            contents[path] = content
            done.merged.append(path)
        else:
            contents[f"{EARLIER}/{path}"] = before
            done.left[path] = None if before is None else f"{EARLIER}/{path}"
    put(root, contents, durable=True)
    entries[-1].unlink()
    return done


def put(root: Path, contents: Contents, durable: bool = False) -> None:
    for path, content in contents.items():
        if content is not None:
            write_atomically((root / path).resolve(), content, durable)
            continue
        (root / path).unlink(missing_ok=True)
        # An empty graders/NAME/ would be loaded in the place of graders/NAME.py.
        with suppress(OSError):
            for folder in Path(path).parents[:-2]:
                (root / folder).rmdir()


def _entries(root: Path) -> list[Path]:
    return sorted((root / UNDO).glob("[0-9][0-9][0-9][0-9].zip"))


def _read(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


def _same(one: bytes | None, other: bytes | None) -> bool:
    return (one and normal(one)) == (other and normal(other))
