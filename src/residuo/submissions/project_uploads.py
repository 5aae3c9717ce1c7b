"""The files of a project as a student uploads them: one notebook and its data, loose or in zips."""

import io
import unicodedata
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile

from ..integrations.downloads.files import UNREADABLE, leaves_its_folder, zip_members
from ..integrations.submitted import TIMESTAMP
from ..messages.staff import translate
from ..text.names import is_litter, is_notebook, safe_name
from .on_site import Refusal

MAX_PROJECT_FILES, MAX_UNZIPPED_MB = 200, 100
LONGEST_PATH = 250  # bytes
LISTED = 10  # files, in a message


class Upload(NamedTuple):
    path: PurePosixPath
    content: bytes


def project_files(assignment: str, uploads: Sequence[tuple[str, bytes]]) -> dict[str, bytes]:
    """Each file by its relative path. The notebook takes the assignment's name, not its author's.

    Raises `Refusal` rather than leave out anything that the notebook may need.
    """
    files: list[Upload] = []
    for name, content in uploads:
        path = PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))
        if _is_wanted(path):
            upload = Upload(path, content)
            files += _unzipped(upload, files) if path.suffix.lower() == ".zip" else [upload]
    _require_room(len(files), sum(len(file.content) for file in files))
    notebook = _only_notebook(files)
    files.remove(notebook)
    files.append(Upload(notebook.path.with_name(f"{assignment}.ipynb"), notebook.content))
    return _by_safe_path(_without_common_folder(files))


def _is_wanted(path: PurePosixPath) -> bool:
    """Whether a file is the student's work, and not something that a tool left."""
    if leaves_its_folder(path):
        raise _refusal(translate("project_upload.path", file=str(path)))
    return not is_litter(path)


def _unzipped(archive: Upload, others: Sequence[Upload]) -> list[Upload]:
    """A zip with no notebook is also kept whole, since a notebook may read it either way."""
    try:
        members = [
            m for m in zip_members(ZipFile(io.BytesIO(archive.content))) if _is_wanted(m.path)
        ]
        size = sum(member.size for member in members) + sum(len(f.content) for f in others)
        _require_room(len(members) + len(others), size)
        for member in members:
            if member.problem:
                raise _refusal(
                    translate("project_upload.member", file=member.label, cause=member.problem)
                )
        files = [Upload(member.path, member.read()) for member in members]
    except UNREADABLE:
        raise _refusal(translate("project_upload.zip", file=archive.path.name)) from None
    if any(is_notebook(file.path) for file in files):
        return _without_common_folder(files)
    return [archive, *(Upload(archive.path.parent / f.path, f.content) for f in files)]


def _require_room(count: int, size: int) -> None:
    if count > MAX_PROJECT_FILES or size > MAX_UNZIPPED_MB * 10**6:
        raise _refusal(
            translate("project_upload.too_much", files=MAX_PROJECT_FILES, mb=MAX_UNZIPPED_MB)
        )


def _only_notebook(files: Sequence[Upload]) -> Upload:
    notebooks = [file for file in files if is_notebook(file.path)]
    if len(notebooks) == 1:
        return notebooks[0]
    names = ", ".join(str(file.path) for file in (notebooks or files)[:LISTED])
    if notebooks:
        raise _refusal(translate("project_upload.several", files=names))
    raise _refusal(translate("project_upload.none", files=names or "—"))


def _without_common_folder(files: list[Upload]) -> list[Upload]:
    """Zipping or dropping a folder puts its name before every path."""
    for folder in files[0].path.parents:
        if all(folder in file.path.parents for file in files):
            return [Upload(file.path.relative_to(folder), file.content) for file in files]
    return files


def _by_safe_path(files: Sequence[Upload]) -> dict[str, bytes]:
    """They must read back the same from `submitted/`, even where letter case is ignored."""
    found: dict[str, bytes] = {}
    taken: dict[str, tuple[PurePosixPath, bytes | None]] = {}  # a folder has no content
    for file in files:
        path = PurePosixPath(*map(safe_name, file.path.parts))
        is_reserved = is_litter(path) or TIMESTAMP in map(str.casefold, path.parts)
        if is_reserved or len(str(path).encode()) > LONGEST_PATH:
            raise _refusal(translate("project_upload.path", file=str(path)))
        for entry in (path, file.content), *((folder, None) for folder in path.parents):
            if taken.setdefault(str(entry[0]).casefold(), entry) != entry:
                raise _refusal(translate("project_upload.namesakes", file=str(entry[0])))
        found[str(path)] = file.content
    return found


def _refusal(text: str) -> Refusal:
    return Refusal("unreadable", text)
