"""What a saved notebook holds, and what its kernel can tell that it lacks.

A kernel hears only of the cells that are run. It never sees text, nor code that was only typed.
"""

from __future__ import annotations

import hashlib
import json
import math
import re
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

SNIPPET = """\
import sys
sys.path.append("selfcheck.pyz")
from selfcheck import hand_in
hand_in()"""
CALL = re.compile(r"(selfcheck\.)?hand_in\(.*\)")
STRING = re.compile(r"""(["'])([^"'\n]{1,200})\1""")

_finished: dict[int, float] = {}  # when each cell ended, by its place in the kernel's history


def watch_runs() -> None:
    """From now on, notes when each cell is run. IPython's history has no times."""

    def note_time(*_: object) -> None:
        _finished.setdefault(len(_history()) - 1, time.time())

    if shell := _shell():
        shell.events.register("post_run_cell", note_time)


def unsaved_code(content: bytes, saved_at: float, names: Iterable[str]) -> list[str]:
    """The cells that were run and are not in the file, the oldest first.

    They are those run since the save, and the last to give each of the answers' `names` a value.
    """
    history = [without_snippet(code) for code in _history()]
    saved = {source for _, source, _ in _written(content)}
    # Cells that ran before this package was imported have no times. Those up to the last one that
    # is in the file are taken for earlier drafts, and the rest as running just before the import.
    imported = min(_finished, default=len(history))
    start = max((n for n, code in enumerate(history[: imported + 1]) if code in saved), default=0)
    ended = {n: _finished.get(max(n, imported), math.inf) for n in range(start, len(history))}
    suspects = {n for n in ended if ended[n] > saved_at}
    for name in names:
        defines = re.compile(rf"(?m)^(def +{name}\b|[\w, ]*\b{name}\b[\w, ]*=[^=])")
        suspects.update([n for n, code in enumerate(history) if defines.search(code)][-1:])
    return [history[n] for n in sorted(suspects) if history[n] and history[n] not in saved]


def work_digest(content: bytes) -> str:
    """Equal for notebooks with the same code, text and pasted pictures, whatever their outputs."""
    return hashlib.sha256(json.dumps(_written(content), sort_keys=True).encode()).hexdigest()


def named_files(content: bytes) -> list[Path]:
    """The files in or below the working folder whose paths the notebook's code spells out."""
    code = "\n".join(source for kind, source, _ in _written(content) if kind == "code")
    found = []
    for text in dict.fromkeys(text for _, text in STRING.findall(code)):
        try:
            path = Path(text).resolve().relative_to(Path().resolve())
            if path.is_file() and path.suffix not in (".ipynb", ".pyz"):
                found.append(path)
        except (OSError, ValueError):  # it is no path, or it leads elsewhere
            continue
    return found


def _written(content: bytes) -> list[tuple[str, str, Any]]:
    """The kind, source and attachments of each cell that has some work in it."""
    try:
        cells = [
            (cell["cell_type"], without_snippet("".join(cell["source"])), cell.get("attachments"))
            for cell in json.loads(content)["cells"]
        ]
    except (ValueError, KeyError, TypeError, RecursionError):  # the site will say what is wrong
        return []
    return [(kind, source, pictures or None) for kind, source, pictures in cells if source]


def without_snippet(source: str) -> str:
    """Also without blank lines and trailing spaces, which editors add and drop."""
    lines = (line.rstrip() for line in source.splitlines())
    ours = {"", *SNIPPET.splitlines()}
    return "\n".join(line for line in lines if line not in ours and not CALL.fullmatch(line))


def _history() -> list[str]:
    history = getattr(_shell(), "history_manager", None)
    return history.input_hist_raw if history else []


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
