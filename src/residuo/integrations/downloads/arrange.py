"""What one student's folder should hold, given the files that they handed in."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath

from ...messages.staff import translate
from ...text.names import Namer, is_notebook, safe_name
from ..submitted import MAX_STUDENT_BYTES, MB, TIMESTAMP
from .claims import Expected
from .files import UNREADABLE, Skipped, summarised
from .layouts import Claim


@dataclass(frozen=True, eq=False)
class _Read:
    label: str
    path: PurePosixPath
    content: bytes


Placed = list[tuple[PurePosixPath, _Read]]


def arrange(
    claims: Sequence[Claim], expected: Expected, blank: bytes | None
) -> tuple[dict[str, bytes], list[Skipped]]:
    """The folder's files by name, and remarks. `blank` is the notebook as it was released."""
    read = list(_read(claims))
    files = [item for item in read if isinstance(item, _Read)]
    if expected.notebooks:
        placed, remarks = _classic(files, expected.notebooks)
    elif expected.is_project:
        placed, remarks = _project(files), []
    else:
        placed, remarks = _single(files, expected.assignment, blank)
    unread = [item for item in read if isinstance(item, Skipped)]
    return _named_apart(placed), summarised(unread + remarks, 3)


def _read(claims: Sequence[Claim]) -> Iterator[_Read | Skipped]:
    room = MAX_STUDENT_BYTES
    for claim in sorted(claims, key=lambda c: (not is_notebook(c.path), len(c.path.parts), c.path)):
        file = claim.file
        if file.problem:
            yield Skipped(file.label, file.problem)
        elif claim.path.name.lower() == TIMESTAMP:
            yield Skipped(file.label, translate("skipped.own_time"), False)
        elif file.size > room:
            yield Skipped(file.label, translate("skipped.too_large", mb=MAX_STUDENT_BYTES // MB))
        else:
            room -= file.size
            try:
                yield _Read(file.label, claim.path, file.read())
            except UNREADABLE as error:
                yield Skipped(file.label, translate("skipped.unreadable", cause=error))


def _distinct(files: Sequence[_Read]) -> list[_Read]:
    return list({file.content: file for file in reversed(files)}.values())[::-1]


def _single(
    files: Sequence[_Read], assignment: str, blank: bytes | None
) -> tuple[Placed, list[Skipped]]:
    notebooks = _distinct([file for file in files if is_notebook(file.path)])
    kept = [file for file in notebooks if file.content != blank] or notebooks or files
    used = set(kept)
    remarks = [Skipped(f.label, _why_unused(f, blank), False) for f in files if f not in used]
    if notebooks and len(kept) == 1:
        return [(PurePosixPath(f"{assignment}.ipynb"), kept[0])], remarks
    reason = (
        translate("skipped.several", n=len(kept)) if notebooks else translate("skipped.no_notebook")
    )
    placed = [(PurePosixPath(file.path.name), file) for file in kept]
    return placed, remarks + [Skipped(file.label, reason) for file in kept]


def _project(files: Sequence[_Read]) -> Placed:
    """Every file may be data, and stays where it is within the folder that holds them all."""
    folder = posixpath.commonpath([file.path.parent for file in files]) if files else ""
    return [(file.path.relative_to(folder), file) for file in files]


def _why_unused(file: _Read, blank: bytes | None) -> str:
    if not is_notebook(file.path):
        return translate("skipped.not_graded")
    return translate("skipped.untouched" if file.content == blank else "skipped.copy")


def _classic(files: Sequence[_Read], expected: Sequence[str]) -> tuple[Placed, list[Skipped]]:
    """nbgrader finds its notebooks by name, and runs them beside the student's other files."""
    notebooks = [file for file in files if is_notebook(file.path)]
    names: dict[_Read, PurePosixPath] = {}
    root, remarks = PurePosixPath(), []
    for name in expected:
        found = [file for file in notebooks if _expected_name(file.path, expected) == name]
        found = found or (notebooks if len(expected) == 1 else [])
        if len(_distinct(found)) == 1:
            names[found[0]], root = PurePosixPath(name), found[0].path.parent
            continue
        names |= {file: PurePosixPath("undecided", file.path.name) for file in found}
        remarks += [Skipped(file.label, translate("skipped.versions", name=name)) for file in found]
        if files and not found:
            remarks.append(Skipped(files[0].label, translate("skipped.lacking", name=name)))
    support = [
        (file.path.relative_to(root) if root in file.path.parents else file.path, file)
        for file in files
        if file not in names
    ]
    return [(name, file) for file, name in names.items()] + support, remarks


def _expected_name(path: PurePosixPath, expected: Sequence[str]) -> str | None:
    by_stem = {PurePosixPath(name).stem.casefold(): name for name in expected}
    stem = path.stem.casefold()
    return by_stem.get(stem) or by_stem.get(re.sub(r"( ?\(\d+\)|-\d+)$", "", stem))


def _named_apart(placed: Placed) -> dict[str, bytes]:
    """Names that every file system accepts, and keeps apart even if it ignores case."""
    paths = [PurePosixPath(*map(safe_name, path.parts[-8:])) for path, _ in placed]
    taken = Namer([TIMESTAMP, *(str(folder) for path in paths for folder in path.parents)])
    return {
        taken.claim(str(path), partial(_numbered, path)): file.content
        for path, (_, file) in zip(paths, placed, strict=True)
    }


def _numbered(path: PurePosixPath, count: int) -> str:
    return str(path.with_stem(f"{path.stem} ({count})"))
