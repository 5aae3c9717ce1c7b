"""Putting what a teacher drops on the site where her notebook will find it."""

import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from ...atomic import write_atomically
from ...course.solved.data import MAX_MB
from ...course.solved.written_cells import source_of
from ...errors import UsageError
from ...integrations.downloads.files import UNREADABLE, unpack
from ...messages.staff import translate
from ...text.names import is_litter, is_notebook, safe_name
from .draft import DraftFolder

NOTEBOOK_MB = 50
MOST_FOLDERS = 12  # one inside another
QUOTED = re.compile(r"""["'(]([^"'()\n]{1,250}\.\w{1,8})["')]""")
FOLDER = re.compile(r"""(?<=["'(/])[^"'()/\\\n]+(?=["'/\\])""")


@dataclass(frozen=True)
class Dropped:
    """One file of an upload."""

    path: PurePosixPath
    size: int
    read: Callable[[], bytes]
    archive: str = ""  # the name of the zip that it is, or is in

    @classmethod
    def at(cls, name: str, file: Path) -> "Dropped":
        """The file that a browser sent under that name, which may hold folders."""
        return cls(path=_inside(name), size=file.stat().st_size, read=file.read_bytes)


@dataclass(frozen=True)
class Staged:
    """An upload that has been checked, and laid out in a folder as a draft has it."""

    folder: Path
    solved: str  # the notebooks' names, or nothing for one that did not come
    handout: str


def stage(
    draft: DraftFolder, notebooks: Mapping[str, Path], data: Mapping[str, Path], folder: Path
) -> Staged:
    """Lays an upload out in `folder`, or raises `UsageError`. The draft does not change.

    `notebooks` may hold "solved" and "handout". `data` goes by the names that the browser sent.
    """
    given = {role: Dropped.at(file.name, file) for role, file in notebooks.items()}
    try:
        with ExitStack() as archives:
            dropped = list(_unpacked(data, archives))
            home = _choose_solved(given, dropped, is_first=not draft.exists)
            solved = _stage_notebooks(draft, given, folder)
            text = _text_of(solved, draft.read().solved)
            files = _laid_out(_data_among(dropped, text), home, text, draft.data_files())
            _require_room(draft, files)
            for path, file in files.items():
                write_atomically(folder / draft.files.name / path, file.read())
    except UNREADABLE as error:
        raise UsageError(translate("upload.unreadable")) from error
    names = {role: file.path.name for role, file in given.items()}
    return Staged(folder, solved=names.get("solved", ""), handout=names.get("handout", ""))


def take_in(draft: DraftFolder, staged: Staged, drops_handout: bool) -> None:
    """Adds the files to the draft. Those that she did not send again stay, as do her edits."""
    for file in [file for file in staged.folder.rglob("*") if file.is_file()]:
        target = draft.root / file.relative_to(staged.folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file, target)
    state = draft.read()
    state.solved = staged.solved or state.solved
    state.handout = staged.handout or ("" if drops_handout else state.handout)
    state.uploaded = state.revision = state.revision + 1
    draft.save(state)


def _inside(name: str) -> PurePosixPath:
    """The name as a path that any file system takes. One that leads elsewhere is refused."""
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or not 0 < len(path.parts) <= MOST_FOLDERS:
        raise UsageError(translate("upload.outside", file=name[:200]))
    if is_litter(path):  # it is left out later, by this very name
        return path
    return PurePosixPath(*map(safe_name, path.parts))


def _unpacked(data: Mapping[str, Path], archives: ExitStack) -> Iterator[Dropped]:
    """The files, and those in each zip that was dropped by itself."""
    for name, file in data.items():
        dropped = Dropped.at(name, file)
        if is_litter(dropped.path):
            continue
        if dropped.path.suffix.lower() != ".zip" or len(dropped.path.parts) > 1:
            yield dropped
            continue
        yield replace(dropped, archive=dropped.path.name)
        members, _ = archives.enter_context(unpack(file))
        for member in members:
            if member.problem:
                raise UsageError(f"{member.label}: {member.problem}.")
            path = _inside(str(member.path))
            yield Dropped(path=path, size=member.size, read=member.read, archive=dropped.path.name)


def _choose_solved(
    given: dict[str, Dropped], dropped: Sequence[Dropped], is_first: bool
) -> PurePosixPath | None:
    """Takes the solved notebook from the data, if need be. Returns its folder there, if any."""
    notebooks = [file for file in dropped if is_notebook(file.path)]
    names = {role: file.path.name for role, file in given.items()}
    if "solved" in given:
        same = [file for file in notebooks if file.path.name == names["solved"]]
        return same[0].path.parent if same else None
    notebooks = [file for file in notebooks if file.path.name != names.get("handout")]
    if len(notebooks) > 1:
        listed = ", ".join(file.path.name for file in notebooks[:5])
        raise UsageError(translate("upload.several", files=listed))
    if notebooks:
        given["solved"] = notebooks[0]
        return notebooks[0].path.parent
    if is_first:
        raise UsageError(translate("upload.no_notebook"))
    return None


def _stage_notebooks(draft: DraftFolder, given: Mapping[str, Dropped], folder: Path) -> Path:
    """Returns the solved notebook that the draft will have."""
    places = {"solved": draft.solved, "handout": draft.handout}
    for role, file in given.items():
        if file.size > NOTEBOOK_MB * 10**6:
            raise UsageError(translate("upload.large_notebook", file=file.path, mb=NOTEBOOK_MB))
        places[role] = folder / places[role].relative_to(draft.root)
        write_atomically(places[role], file.read())
        _text_of(places[role], file.path.name)  # which refuses what is no notebook
    return places["solved"]


def _text_of(notebook: Path, name: str) -> str:
    """All its code and text."""
    from ...course.solved.notebook import read_document  # it would slow the site's start

    try:
        return "\n".join(map(source_of, read_document(notebook, name)["cells"]))
    except UsageError as error:
        raise UsageError(translate("upload.not_a_notebook", file=name)) from error


def _data_among(dropped: Iterable[Dropped], text: str) -> Iterator[Dropped]:
    """All but notebooks. A zip stays closed if the notebook's `text` names it."""
    for file in dropped:
        is_archive = str(file.path) == file.archive
        is_wanted = not file.archive or is_archive == (file.archive in text)
        if is_wanted and not is_notebook(file.path):
            yield file


def _laid_out(
    data: Iterable[Dropped], home: PurePosixPath | None, text: str, earlier: Iterable[str]
) -> dict[str, Dropped]:
    """The data by its paths from the notebook's folder, which is `home` if it came with the data.

    A browser sends a single file without its folder. It goes where the notebook's `text` looks for
    it, or else takes the place of the `earlier` file of its name.
    """
    places = _by_name(earlier) | _by_name(_paths_in(text))
    names = set(FOLDER.findall(text))
    files: dict[str, Dropped] = {}
    for file in data:
        path = _from_home(file.path, home, names)
        if len(places.get(path, ())) == 1 and home is None:
            [path] = places[path]
        if files.setdefault(path, file) is not file:
            raise UsageError(translate("upload.namesakes", file=path))
    return files


def _from_home(path: PurePosixPath, home: PurePosixPath | None, named: set[str]) -> str:
    """With no `home`, an outer folder that the notebook has not `named` is the one it runs in."""
    if home is not None:
        return str(path.relative_to(home)) if path.is_relative_to(home) else path.name
    outer, *inner = path.parts
    return "/".join(inner) if inner and outer not in named else str(path)


def _paths_in(text: str) -> Iterator[str]:
    """The paths into its own subfolders that a notebook spells out."""
    for path in map(PurePosixPath, QUOTED.findall(text)):
        is_plain = all(part == safe_name(part) for part in path.parts)
        if is_plain and 1 < len(path.parts) <= MOST_FOLDERS:
            yield str(path)


def _by_name(paths: Iterable[str]) -> dict[str, set[str]]:
    found = defaultdict(set)
    for path in paths:
        found[PurePosixPath(path).name].add(path)
    return found


def _require_room(draft: DraftFolder, files: Mapping[str, Dropped]) -> None:
    """Stops before anything is unpacked, if the draft's data would be too much."""
    kept = set(draft.data_files()) - files.keys()
    size = sum((draft.files / path).stat().st_size for path in kept)
    if size + sum(file.size for file in files.values()) > MAX_MB * 10**6:
        raise UsageError(translate("upload.too_large", mb=MAX_MB))
    paths = {*kept, *files, draft.solved.name}
    folders = {str(folder) for path in paths for folder in PurePosixPath(path).parents}
    if both := paths & folders:
        raise UsageError(translate("upload.namesakes", file=min(both)))
