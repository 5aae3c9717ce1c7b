"""The files in a worker's folder that are not plainly its own: shared ones, and kept-back ones."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..limits import links_in


def copy_before_writing(scratch: Path) -> None:
    """From now on, a shared file that is about to be written first becomes the worker's own."""
    shared = {str(link) for link in links_in(scratch) if link.is_file()}

    def audit(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR):
            keeps_content = not details[2] & os.O_TRUNC
        elif event == "sqlite3.connect":  # whether it will write cannot be known yet
            keeps_content = True
        else:
            return
        path = full_path(details[0])
        if path in shared:
            shared.remove(path)
            _make_own(Path(path), keeps_content)

    if shared:
        sys.addaudithook(audit)


def full_path(file: Any) -> str:
    """Of the argument of an audit event, with links left as they are. Empty for an open handle."""
    is_path = isinstance(file, str | bytes | os.PathLike)
    return os.path.abspath(os.fsdecode(file)) if is_path else ""  # noqa: PTH100


def _make_own(link: Path, keeps_content: bool) -> None:
    if not link.is_symlink():  # the notebook has removed or replaced it
        return
    if keeps_content:
        draft = link.with_name(f".{link.name}.part")
        shutil.copyfile(link.readlink(), draft)
        draft.replace(link)
    else:
        link.unlink()


def remove_kept_back(scratch: Path, names: Iterable[str]) -> None:
    """Removes the files that only the teacher's solutions may use, and forgets such modules."""
    paths = {str(scratch / name) for name in names}
    if not paths:
        return
    for path in paths:
        Path(path).unlink(missing_ok=True)
    for compiled in list(scratch.rglob("__pycache__")):
        shutil.rmtree(compiled)
    for name, module in list(sys.modules.items()):
        if getattr(module, "__dict__", {}).get("__file__") in paths:
            del sys.modules[name]
