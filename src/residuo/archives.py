"""Making zip files. The same files always give the same bytes."""

import io
import shutil
import zipfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

from .contents import Content, open_content


def zipped(files: Mapping[str, Content]) -> bytes:
    buffer = io.BytesIO()
    write_zip(buffer, files)
    return buffer.getvalue()


def write_zip(target: BinaryIO, files: Mapping[str, Content]) -> None:
    """A large file is packed in pieces, and quickly rather than tightly."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        _write_members(archive, files)


def _write_members(archive: zipfile.ZipFile, files: Mapping[str, Content]) -> None:
    for name, content in files.items():
        if isinstance(content, bytes):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        else:
            with open_content(content) as source, archive.open(name, "w") as member:
                shutil.copyfileobj(source, member)
        archive.getinfo(name).external_attr = 0o644 << 16


def with_member_edited(
    path: Path, name: str, edit: Callable[[bytes], bytes | None]
) -> Path | BinaryIO:
    """The zip with one of its last members edited, or its path if `edit` gives None.

    The members before it are read from disk as they are, so their size costs no time or memory.
    """
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        with zipfile.ZipFile(file) as old:
            if name not in old.namelist() or (content := edit(old.read(name))) is None:
                return path
            cut = old.getinfo(name).header_offset
            kept = [member for member in old.infolist() if member.header_offset < cut]
            later = {member.filename: old.read(member) for member in old.infolist()[len(kept) :]}
        edited = _NewEnding(file, cut)
        with zipfile.ZipFile(edited, "w") as new:
            new.filelist += kept
            _write_members(new, later | {name: content})
        stack.pop_all()  # the reader closes it
    edited.seek(0)
    return io.BufferedReader(edited)


class _NewEnding(io.RawIOBase):
    """A file that is cut short, and goes on in memory. It starts out at the cut, for writing."""

    def __init__(self, file: BinaryIO, cut: int) -> None:
        self._file, self._cut, self._position = file, cut, cut
        self._ending = io.BytesIO()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        size = self._cut + len(self._ending.getvalue())
        starts = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: size}
        self._position = starts[whence] + offset
        return self._position

    def write(self, data: Any) -> int:
        self._ending.seek(self._position - self._cut)
        self._position += len(data)
        return self._ending.write(data)

    def readinto(self, buffer: Any) -> int:
        if self._position < self._cut:
            self._file.seek(self._position)
            data = self._file.read(min(len(buffer), self._cut - self._position))
        else:
            self._ending.seek(self._position - self._cut)
            data = self._ending.read(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def close(self) -> None:
        self._file.close()
        super().close()
