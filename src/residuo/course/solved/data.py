"""Finding the files that a notebook reads, from the paths that its code spells out."""

import ast
import glob
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from ...errors import UsageError
from ...text.names import is_litter
from ..code import parsed

MAX_MB = 50  # in all: every student's worker gets a copy
WRITES = re.compile(r"to_\w+|save\w*|dump|write\w*|\w*Writer")
FILE = re.compile(r"[^\n]*\.\w{1,8}(\?.*)?")
PICTURE = re.compile(r"""!\[[^\]]*\]\(<?([^)\s>]+)|<img[^>]+src=["']([^"']+)""")
DEPTH = "*/", "*/*/"  # where else a file is looked for, by its name alone


def data_files(
    folder: Path, code: Sequence[str], text: Sequence[str]
) -> tuple[dict[str, bytes], dict[str, str]]:
    """By the names that students get them under; and the paths that must change to those."""
    trees = [statement for cell in code for statement in parsed(cell).statements]
    pictures = (unquote(one or other) for cell in text for one, other in PICTURE.findall(cell))
    found: dict[str, Path] = {}
    moved: dict[str, str] = {}
    for path in (*_read(trees), *pictures, *(f"{module}.py" for module in _imported(trees))):
        for file, name in _meant(folder, path):
            if found.setdefault(name, file) != file:
                raise UsageError(f"The notebook reads two files called {name}. Rename one.")
            moved |= {path: name} if "*" not in path and not _is_within(path) else {}
    if sum(file.stat().st_size for file in found.values()) > MAX_MB * 10**6:
        raise UsageError(f"The files that the notebook reads take more than {MAX_MB} MB.")
    return {name: file.read_bytes() for name, file in sorted(found.items())}, moved


def _read(trees: Sequence[ast.stmt]) -> Iterator[str]:
    """Each path, with `*` for what is filled in. One that is first written is a result."""
    known: dict[str, ast.expr] = {}
    written: set[str] = set()
    read: set[str] = set()
    for tree in trees:
        for node in ast.walk(tree):
            if isinstance(node, ast.Assign) and isinstance(name := node.targets[0], ast.Name):
                known |= {name.id: node.value} if _only_names(node) else {}
        calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
        outputs = {path for call in calls if _writes(call) for path in _paths(call, known)}
        written |= outputs
        if not _only_names(tree):
            read |= set(_paths(tree, known)) - written
    return iter(sorted(read))


def _only_names(tree: ast.stmt) -> bool:
    """Whether it only keeps or prints a path, so that later code says what it is for."""
    calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    names = {getattr(call, "attr", getattr(call, "id", "")) for call in calls}
    return names <= {"Path", "join", "print"}


def _writes(call: ast.Call) -> bool:
    name = getattr(call.func, "attr", getattr(call.func, "id", ""))
    modes = (getattr(each, "value", "") for each in (*call.args, *(k.value for k in call.keywords)))
    is_output = WRITES.fullmatch(name) and name not in (
        "to_datetime",
        "to_numeric",
        "to_numpy",
        "to_frame",
    )
    return bool(is_output) or (
        name == "open" and any(mode in ("w", "wb", "a", "x") for mode in modes)
    )


def _paths(root: ast.AST, known: dict[str, ast.expr], depth: int = 0) -> Iterator[str]:
    inner = root.args if isinstance(root, ast.Call) and _writes(root) else [root]
    for node in (node for each in inner for node in ast.walk(each)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from [node.value] if len(node.value) < 250 and FILE.fullmatch(node.value) else ()
        elif isinstance(node, ast.JoinedStr):
            text = "".join(
                str(p.value) if isinstance(p, ast.Constant) else "*" for p in node.values
            )
            yield from [text] if FILE.fullmatch(text) else ()
        elif isinstance(node, ast.Name) and node.id in known and depth < 3:
            yield from _paths(known[node.id], known, depth + 1)


def _imported(trees: Sequence[ast.stmt]) -> set[str]:
    nodes = [node for tree in trees for node in ast.walk(tree)]
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    return modules | {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}


def _is_within(path: str) -> bool:
    return not re.search(r"^[/~]|:|\\|(^|/)\.\./", path)


def _meant(folder: Path, path: str) -> Iterator[tuple[Path, str]]:
    """A path that leads out of the notebook's folder is one that students do not have."""
    last = unquote(re.split(r"[/\\]", path.partition("?")[0])[-1])
    if not _is_within(path):
        own = [] if "://" in path else [folder / Path(path.replace("\\", "/")).expanduser()]
        files = [file for file in (*own, folder / last) if file.is_file()][:1]
        yield from ((file, last) for file in files)
        return
    path = re.sub(r"\*+", "*", glob.escape(str(PurePosixPath(path))).replace("[*]", "*"))
    # A bare name may be joined to its folder by code.
    places = ("", *DEPTH) if not path.endswith(".py") and not path.startswith("*") else ("",)
    for pattern in (place + path for place in places):
        found = (file.relative_to(folder) for file in sorted(folder.glob(pattern)))
        names = [name for name in found if not is_litter(name)]
        if files := [
            name for name in names if (folder / name).is_file() and name.suffix != ".ipynb"
        ]:
            yield from ((folder / name, name.as_posix()) for name in files)
            return
