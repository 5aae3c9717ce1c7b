"""Finding the files that a notebook reads, from the paths that its code spells out."""

import ast
import glob
import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from ...contents import Content, read_contents
from ...errors import UsageError
from ...text.names import is_litter
from ..code import parsed

MAX_MB = 50  # in all: every student's worker gets a copy
WRITES = re.compile(r"to_\w+|save\w*|dump|write\w*|\w*Writer")
CONVERTS = "to_datetime", "to_numeric", "to_numpy", "to_frame"
WRITING_MODES = "w", "wb", "a", "x"
FILE = re.compile(r"[^\n]*\.\w{1,8}(\?.*)?")
LONGEST_PATH = 250
MOST_LOOKUPS = 3  # of a variable that holds a path, through another variable, and so on
PICTURE = re.compile(r"""!\[[^\]]*\]\(<?([^)\s>]+)|<img[^>]+src=["']([^"']+)""")
SUBFOLDERS = "*/", "*/*/"  # where else a file is looked for, by its name alone

Variables = Mapping[str, ast.expr]  # those that may hold a path, with what they were assigned


def data_files(
    folder: Path, code: Sequence[str], text: Sequence[str], within: Path | None = None
) -> tuple[dict[str, bytes], dict[str, str]]:
    """The files, by the names that students get them under; and the paths that must change."""
    found: dict[str, Path] = {}
    moved: dict[str, str] = {}
    for path in _mentioned(code, text):
        for name, file in _files_meant(folder, path).items():
            if within and not file.resolve().is_relative_to(within.resolve()):
                continue
            if found.setdefault(name, file) != file:
                raise UsageError(f"The notebook reads two files called {name}. Rename one.")
            if "*" not in path and not _is_within(path):
                moved[path] = name
    if sum(file.stat().st_size for file in found.values()) > MAX_MB * 10**6:
        raise UsageError(f"The files that the notebook reads take more than {MAX_MB} MB.")
    return {name: file.read_bytes() for name, file in sorted(found.items())}, moved


class Audience(StrEnum):
    """Whom a file is for. Each value is the key of its list in the notebook's metadata."""

    STUDENTS = "files"
    SOLUTIONS = "kept_back"
    TESTS = "test_data"


def listed_files(
    document: Mapping[str, Any], root: Path, place: str
) -> dict[Audience, dict[str, Content]]:
    """Those that the course's copy of a notebook lists, which stand beside it."""
    lists = document["metadata"].get("residuo", {})
    files = {}
    for audience in Audience:
        paths = {name: _beside(root, place, name) for name in lists.get(audience, [])}
        files[audience] = read_contents(paths)
    return files


def _beside(root: Path, place: str, name: str) -> Path:
    # Each is also written under that name, into a worker's folder.
    if Path(name).anchor or ".." in Path(name).parts:
        raise UsageError(f"{place} lists the file {name}, which is not in its folder.")
    path = (root / place).parent / name
    if not path.is_file():
        raise UsageError(f"{place} reads {name}, which is no longer beside it.")
    return path


def _is_within(path: str) -> bool:
    """Whether the path stays within the notebook's folder."""
    return not re.search(r"^[/~]|:|\\|(^|/)\.\./", path)


def _mentioned(code: Sequence[str], text: Sequence[str]) -> Iterator[str]:
    """The paths of what the code reads and imports, and of the pictures that the text shows."""
    statements = [statement for cell in code for statement in parsed(cell).statements]
    yield from sorted(_paths_read(statements))
    for cell in text:
        for in_markdown, in_html in PICTURE.findall(cell):
            yield unquote(in_markdown or in_html)
    for module in sorted(_imported(statements)):
        yield f"{module}.py"


def _paths_read(statements: Sequence[ast.stmt]) -> set[str]:
    """Each has `*` for what code fills in. One that is first written is a result, and left out."""
    variables: dict[str, ast.expr] = {}
    written: set[str] = set()
    read: set[str] = set()
    for statement in statements:
        nodes = list(ast.walk(statement))
        for node in nodes:
            if isinstance(node, ast.Assign) and _only_keeps_a_path(node):
                target = node.targets[0]
                if isinstance(target, ast.Name):
                    variables[target.id] = node.value
        for node in nodes:
            if isinstance(node, ast.Call) and _writes(node):
                written.update(_paths_in(node, variables))
        if not _only_keeps_a_path(statement):
            read |= set(_paths_in(statement, variables)) - written
    return read


def _called(call: ast.Call) -> str:
    return getattr(call.func, "attr", getattr(call.func, "id", ""))


def _only_keeps_a_path(statement: ast.stmt) -> bool:
    """Whether it only builds or prints a path, so that later code says what that is for."""
    calls = {_called(node) for node in ast.walk(statement) if isinstance(node, ast.Call)}
    return calls <= {"Path", "join", "print"}


def _writes(call: ast.Call) -> bool:
    name = _called(call)
    if name == "open":
        arguments = *call.args, *(keyword.value for keyword in call.keywords)
        return any(getattr(argument, "value", "") in WRITING_MODES for argument in arguments)
    return bool(WRITES.fullmatch(name)) and name not in CONVERTS


def _paths_in(root: ast.AST, variables: Variables, lookups: int = 0) -> Iterator[str]:
    """Of a call that writes, only the arguments count: the rest is what it writes."""
    parts = root.args if isinstance(root, ast.Call) and _writes(root) else [root]
    for node in (node for part in parts for node in ast.walk(part)):
        text = _spelled(node)
        if len(text) < LONGEST_PATH and FILE.fullmatch(text):
            yield text
        elif isinstance(node, ast.Name) and node.id in variables and lookups < MOST_LOOKUPS:
            yield from _paths_in(variables[node.id], variables, lookups + 1)


def _spelled(node: ast.AST) -> str:
    """The text of a string, with `*` for each field of an f-string. Empty for other nodes."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    if isinstance(node, ast.JoinedStr):
        return "".join(_spelled(part) or "*" for part in node.values)
    return ""


def _imported(statements: Sequence[ast.stmt]) -> set[str]:
    modules: set[str] = set()
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.add(node.module)
    return modules


def _files_meant(folder: Path, path: str) -> dict[str, Path]:
    """By the names that students get them under."""
    return _files_within(folder, path) if _is_within(path) else _file_outside(folder, path)


def _file_outside(folder: Path, path: str) -> dict[str, Path]:
    """Students do not have such a path, so they get the file under its bare name."""
    name = unquote(re.split(r"[/\\]", path.partition("?")[0])[-1])
    candidates = [folder / name]
    if "://" not in path:
        candidates.insert(0, folder / Path(path.replace("\\", "/")).expanduser())
    return next(({name: file} for file in candidates if file.is_file()), {})


def _files_within(folder: Path, path: str) -> dict[str, Path]:
    escaped = glob.escape(str(PurePosixPath(path))).replace("[*]", "*")
    pattern = re.sub(r"\*+", "*", escaped)
    places = [""]
    if not pattern.endswith(".py") and not pattern.startswith("*"):
        places += SUBFOLDERS  # code may join a bare name to its folder
    for place in places:
        found = {}
        for file in sorted(folder.glob(place + pattern)):
            name = file.relative_to(folder)
            if file.is_file() and not is_litter(name) and name.suffix != ".ipynb":
                found[name.as_posix()] = file
        if found:
            return found
    return {}
