"""The files of a folder or a zip, and of the zips inside it, within fixed limits."""

import io
import os
import re
import stat
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ...errors import UsageError
from ...messages.staff import translate
from ...text.names import decoded_name, is_litter, is_notebook
from ..submitted import MAX_STUDENT_BYTES, MB

MAX_FILES = 20_000
MAX_BYTES = 2000 * MB
MAX_NESTING = 3
MAX_EXPANSION = 20  # of an inner zip that holds more than one student may hand in
UNREADABLE = (OSError, EOFError, BadZipFile, zlib.error, NotImplementedError, ValueError)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


@dataclass(frozen=True)
class Skipped:
    """A file that was left out, or that needs a remark."""

    file: str
    reason: str
    attention: bool = True


def summarised(remarks: Iterable[Skipped], most: int) -> list[Skipped]:
    """One line stands for any reason that more than `most` files share."""
    alike = defaultdict(list)
    for remark in remarks:
        alike[remark.reason].append(remark)
    lines = []
    for first, *others in alike.values():
        label = translate("skipped.and_more", file=first.file, n=f"{len(others):,}")
        summary = replace(first, file=label)
        attention = any(remark.attention for remark in (first, *others))
        lines += [first, *others] if len(others) < most else [replace(summary, attention=attention)]
    return lines


@dataclass(frozen=True)
class File:
    label: str  # how the instructor finds it in the download
    path: PurePosixPath  # an inner zip counts as a folder
    size: int
    modified: float | None  # may tell which of two downloads is older, never who was late
    read: Callable[[], bytes]
    problem: str = ""  # why it cannot be read
    nested: bool = False


@contextmanager
def unpack(source: Path) -> Iterator[tuple[list[File], list[Skipped]]]:
    """Nothing is extracted: a file is read when it is known whose it is and where it goes."""
    with ExitStack() as stack:
        listing = _Listing()
        try:
            if source.is_dir():
                files = _folder(source)
            elif source.suffix.lower() == ".zip":
                files = zip_members(stack.enter_context(ZipFile(source)))
            elif is_notebook(source):
                files = [_on_disk(source.resolve(strict=True), source.name)]
            else:
                source.stat()
                raise UsageError(translate("file.unknown_format", path=source, file=source.name))
        except UNREADABLE as error:
            cause = getattr(error, "strerror", None) or translate("file.damaged")
            raise UsageError(
                translate("file.unreadable", path=source, file=source.name, cause=cause)
            ) from error
        if not _Allowance(MAX_BYTES).admits(files):
            raise UsageError(
                translate(
                    "file.too_large", path=source, n=f"{MAX_FILES:,}", mb=f"{MAX_BYTES // MB:,}"
                )
            )
        listing.add(files, 0, None)
        yield listing.files, listing.skipped


@dataclass
class _Allowance:
    """What is left for a download, or for one zip in it with the zips that that one holds."""

    size: int
    count: int = 0

    def admits(self, files: list[File]) -> bool:
        counted = [file for file in files if not is_litter(file.path)]
        self.count += len(counted)
        self.size -= sum(file.size for file in counted)
        return self.count <= MAX_FILES and self.size >= 0


@dataclass
class _Listing:
    files: list[File] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def add(self, files: list[File], depth: int, allowance: _Allowance | None) -> None:
        for file in files:
            if leaves_its_folder(file.path):
                self.skipped.append(Skipped(file.label, translate("skipped.outside")))
            elif is_litter(file.path):
                self.skipped.append(Skipped(file.label, translate("skipped.hidden"), False))
            elif file.path.suffix.lower() == ".zip" and not file.problem:
                size = min(MAX_BYTES, max(MAX_STUDENT_BYTES, MAX_EXPANSION * file.size))
                self._add_zip(file, depth + 1, allowance or _Allowance(size))
            else:
                self.files.append(file)

    def _add_zip(self, file: File, depth: int, allowance: _Allowance) -> None:
        try:
            members = zip_members(ZipFile(io.BytesIO(file.read())))
        except UNREADABLE:
            return self._leave_closed(file, translate("zip.damaged"))
        if not any(is_notebook(m.path) or m.path.suffix.lower() == ".zip" for m in members):
            return self.files.append(file)  # data, which a notebook may want as it is
        if depth > MAX_NESTING:
            return self._leave_closed(file, translate("zip.nested", n=MAX_NESTING))
        if not allowance.admits(members):
            return self._leave_closed(file, translate("zip.too_large"))
        folder = file.path.with_suffix("")
        inner = [
            replace(m, label=f"{file.label}/{m.label}", path=folder / m.path, nested=True)
            for m in members
        ]
        return self.add(inner, depth, allowance)

    def _leave_closed(self, file: File, cause: str) -> None:
        self.skipped.append(Skipped(file.label, translate("zip.closed", cause=cause)))
        self.files.append(file)


def leaves_its_folder(path: PurePosixPath) -> bool:
    drive = any(re.fullmatch("[A-Za-z]:", part) for part in path.parts)
    return path.is_absolute() or ".." in path.parts or drive or not path.parts


def _folder(source: Path) -> list[File]:
    def note(error: OSError) -> None:
        if Path(error.filename) == source:
            raise error
        # Stands for what the folder may hold, so that its student is known.
        name = decoded_name(f"{Path(error.filename).relative_to(source).as_posix()}/?.ipynb")
        files.append(_file(name, 0, None, bytes, translate("skipped.folder", cause=error.strerror)))

    files: list[File] = []
    for parent, folders, names in os.walk(source, onerror=note):
        # A link or a hidden folder is listed as one file, and not entered.
        closed = [f for f in folders if os.path.islink(Path(parent, f)) or is_litter(Path(f))]  # noqa: PTH114
        folders[:] = sorted(set(folders) - set(closed))
        for path in (Path(parent, name) for name in sorted(names + closed)):
            files.append(_on_disk(path, path.relative_to(source).as_posix()))
        if len(files) > MAX_FILES and not _Allowance(MAX_BYTES).admits(files):
            break
    return files


def _on_disk(path: Path, name: str) -> File:
    try:
        status = path.lstat()
    except OSError as error:
        problem = translate("skipped.unreadable", cause=error.strerror)
        return _file(decoded_name(name), 0, None, bytes, problem)
    problem = "" if stat.S_ISREG(status.st_mode) else translate("skipped.special")
    return _file(decoded_name(name), status.st_size, status.st_mtime, path.read_bytes, problem)


def zip_members(archive: ZipFile) -> list[File]:
    files = []
    for info in archive.infolist():
        name = _name(info).replace("\\", "/")
        problem = ""
        if stat.S_ISLNK(info.external_attr >> 16):
            problem = translate("skipped.link")
        elif info.flag_bits & _ENCRYPTED:
            problem = translate("skipped.password")
        elif info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            # Python does not bound what the other methods expand to.
            problem = translate("skipped.compression")
        if not name.endswith("/"):
            read = partial(_read, archive, info)
            files.append(_file(name, info.file_size, _modified(info), read, problem))
    return files


def _file(
    name: str, size: int, modified: float | None, read: Callable[[], bytes], problem: str
) -> File:
    name = unicodedata.normalize("NFC", name)
    return File(name, PurePosixPath(name), size, modified, read, problem)


def _name(info: ZipInfo) -> str:
    if info.flag_bits & _UTF8_NAME or info.filename.isascii():
        return info.filename
    from charset_normalizer import from_bytes

    # Without the flag, macOS and Linux still mean UTF-8, and Windows its own code page.
    # Being valid UTF-8 settles nothing here: so is Íñigo in cp850.
    raw = info.filename.encode("cp437", errors="replace")
    return str(from_bytes(raw, cp_isolation=["utf_8", "cp850"], threshold=100).best())


def _modified(info: ZipInfo) -> float | None:
    try:
        return datetime(*info.date_time).timestamp() if info.date_time[0] > 1980 else None
    except ValueError:
        return None


def _read(archive: ZipFile, info: ZipInfo) -> bytes:
    with archive.open(info) as member:
        return member.read(info.file_size + 1)  # the header may understate the size
