"""The assignments that ship with Residuo, which files make each, and a course's record of them."""

import codecs
import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.metadata import version
from pathlib import Path, PurePosixPath

from ..errors import UsageError
from ..messages.staff import translate
from ..text.names import is_litter, module_of
from .loader import FOLDERS

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the course as data; in a checkout it is the repository itself.
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
AUTHORED = ("assignments", *FOLDERS)
RECORD = ".bundled"  # in a course: each file as we gave it, which is the base of the next merge
STAMP = f"{RECORD}/release.txt"  # the last release whose files the course was offered
HANDOUT = re.compile(r"assignments/(?:([^/]+)\.md|([^/]+)/\2\.ipynb)")
IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import\b *(\([^)]*\)|.*)", re.MULTILINE)

Files = Mapping[str, bytes]  # by path within a course


def read_files(root: Path, wanted: Callable[[str], bool] = bool) -> dict[str, bytes]:
    """The files in a course's authored folders, by their paths within it."""
    found = {}
    for folder in AUTHORED:
        for file in _files_under(root / folder):
            path = file.relative_to(root).as_posix()
            if wanted(path) and file.is_file():
                found[path] = file.read_bytes()
    return dict(sorted(found.items()))


def _files_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not is_litter(Path(name))]
        yield from (Path(parent, name) for name in names if not is_litter(Path(name)))


def copy_folder(source: Path, target: Path) -> None:
    """Copies a folder, if there is one. Links are followed, so that none leads back."""
    if source.is_dir():
        shutil.copytree(
            source,
            target,
            ignore=lambda _, names: [name for name in names if is_litter(Path(name))],
            copy_function=shutil.copyfile,
            ignore_dangling_symlinks=True,
        )


def shipped() -> dict[str, bytes]:
    """The files of the bundled course."""
    # A checkout may hold real data, which is its owner's choice and not a course's.
    files = read_files(BUNDLED, lambda path: not re.fullmatch(r"datasets/[^/]+\.csv", path))
    return {path: normal(content) for path, content in files.items()}


def is_as_shipped(root: Path, paths: Iterable[str]) -> bool:
    """Whether each of these files of a course is ours, unedited, or absent as ours is."""

    def content(file: Path) -> bytes | None:
        return normal(file.read_bytes()) if file.is_file() else None

    return all(content(root / path) == content(BUNDLED / path) for path in paths)


def normal(content: bytes) -> bytes:
    """A text without what a checkout or an editor on Windows adds."""
    is_binary = b"\0" in content
    return content if is_binary else content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def digest(files: Files) -> str:
    listed = sorted((path, hashlib.sha256(content).hexdigest()) for path, content in files.items())
    return hashlib.sha256(repr(listed).encode()).hexdigest()[:32]


def stamp(files: Files) -> bytes:
    """What a course keeps at `STAMP` once it has been offered these files."""
    return f"{version('residuo')} {digest(files)}\n".encode()


def assignments_in(files: Iterable[str]) -> list[str]:
    return sorted({found[1] or found[2] for found in map(HANDOUT.fullmatch, files) if found})


def require_shipped(files: Files, names: Iterable[str]) -> None:
    known = assignments_in(files)
    for name in names:
        if name not in known:
            raise UsageError(
                translate("course.not_bundled", name=repr(name), known=", ".join(known))
            )


def own_files(files: Iterable[str], *names: str) -> set[str]:
    """The handouts and the suites of these assignments."""
    stems = [f"graders/{module_of(name)}" for name in names]
    stems += [f"assignments/{name}" for name in names]
    single_files = {stem + suffix for stem in stems for suffix in (".md", ".py")}
    folders = tuple(f"{stem}/" for stem in stems)
    return {path for path in files if path in single_files or path.startswith(folders)}


def with_needs(files: Files, paths: Iterable[str]) -> set[str]:
    """Those, and all of `files` that they use, directly or not."""
    found, waiting = set[str](), set(paths)
    while waiting:
        found |= waiting
        waiting = {need for path in waiting for need in needs(files, path)} - found
    return found


def needs(files: Files, path: str) -> set[str]:
    """The files that one seems to use. It need not parse, and one too many does no harm."""
    is_handout = HANDOUT.fullmatch(path)
    if path not in files or not (is_handout or path.endswith(".py")):
        return set()
    text = normal(files[path]).decode(errors="replace")
    found = {each for each in files if _is_data(each) and PurePosixPath(each).name in text}
    if is_handout:  # a table that it lists may have a synthetic stand-in
        found |= {f"datasets/{stem}.py" for stem in re.findall(r"(\w+)\.csv", text)}
    else:
        for module in _imports(path, text):
            found |= {f"{module}.py", f"{module}/__init__.py"}
        for folder in PurePosixPath(path).parents:
            found |= {f"{folder}/__init__.py", f"{folder}/README.md"}
    return (files.keys() & found) - {path}


def _is_data(path: str) -> bool:
    return path.startswith("datasets/") and not path.endswith(".py")


def _imports(path: str, text: str) -> Iterator[str]:
    """The modules that the file at `path` may import, as paths with no suffix."""
    for origin, members in IMPORT.findall(text):
        dots = len(origin) - len(origin.lstrip("."))
        package = path.split("/")[:-dots] if dots else []
        package += [name for name in origin.split(".") if name]
        yield "/".join(package)
        for member in re.findall(r"[\w.]+", members):
            yield "/".join([*package, *member.split(".")])
