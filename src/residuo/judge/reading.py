"""Reading the cells of whatever a student handed in, or naming why that cannot be done.

nbformat is not used here: it refuses or warns over metadata and outputs that do no harm.
"""

import json
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from ..messages.phrases import Message, say

MAX_MB = 100
MAX_CONTAINERS = 2_000_000  # JSON lists and objects
MAX_CELLS = 2_000
MAX_CODE = 1_000_000  # characters
MAX_TEXT = 50_000  # characters kept of a text cell, besides its pictures
MAX_PICTURE_MB = 10  # of one text cell
PICTURE = re.compile(r"data:image/(?:png|jpe?g|gif|webp);base64,[A-Za-z0-9+/=]+")


class Unreadable(Exception):
    """`code` is a key of the message catalogue, after "unreadable-"."""

    def __init__(self, code: str, **details: object) -> None:
        super().__init__(code)  # so that it can be pickled for a cluster
        self.code, self.details = code, details

    @property
    def message(self) -> Message:
        return say(f"unreadable-{self.code}", **self.details)


Submission = Mapping[str, bytes] | Unreadable  # the files that grading reads, or why there are none


@dataclass(frozen=True)
class SavedOutput:
    """What the file says that a code cell gave on the student's machine. Anyone can forge it."""

    text: str = ""
    ran_cleanly: bool = False


@dataclass(frozen=True)
class SubmittedCell:
    kind: str  # "code" or "markdown"
    source: str
    id: str = ""  # nbgrader's, or else Jupyter's
    pictures: tuple[str, ...] = ()  # pasted into a text cell, as data URLs
    cut: bool = False  # its text or its pictures were past the limit
    saved: SavedOutput = SavedOutput()


def read_file(path: Path) -> bytes:
    """At most one byte more than `read_cells` accepts."""
    try:
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, MAX_MB * 10**6) + 1)
    except OSError as error:
        raise Unreadable("access", cause=error.strerror) from error


def read_cells(content: bytes) -> list[SubmittedCell]:
    document = _document(content)
    sheets = document.get("worksheets")  # nbformat 3
    found = [document] if not isinstance(sheets, list) else sheets
    lists = [sheet.get("cells") for sheet in found if isinstance(sheet, dict)]
    if not lists or not all(isinstance(cells, list) for cells in lists):
        raise Unreadable("other")
    entries = [cell for cells in lists for cell in cells or ()]
    if len(entries) > MAX_CELLS:
        raise Unreadable("cells", limit=MAX_CELLS)
    cells = [_cell(entry) for entry in entries if isinstance(entry, dict)]
    if not any(cell.source.strip() for cell in cells):
        raise Unreadable("empty")
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > MAX_CODE:
        raise Unreadable("code", limit=MAX_CODE)
    if any(_conflicted(cell.source) for cell in cells if cell.kind == "code"):
        raise Unreadable("conflict")
    return cells


def _document(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_MB * 10**6:
        raise Unreadable("size", limit=MAX_MB)
    if content.count(b"[") + content.count(b"{") > MAX_CONTAINERS:
        raise Unreadable("nesting")
    text = content.decode(json.detect_encoding(content), errors="replace")
    try:
        document = json.loads(text, strict=False, parse_float=len, parse_int=len)
    except RecursionError:
        raise Unreadable("nesting") from None
    except json.JSONDecodeError as error:
        raise Unreadable(_cause(text, error)) from None
    if not isinstance(document, dict):
        raise Unreadable("other")
    return document


def _cause(text: str, error: json.JSONDecodeError) -> str:
    start = text.lstrip(" \t\r\n\0")[:1000].lower()
    if _conflicted(text):
        return "conflict"
    if start.startswith("{"):
        at_end = len(text.rstrip(" \t\r\n\0")) - error.pos < 8
        return "cut" if at_end or error.msg.startswith("Unterminated") else "other"
    signs = {"pdf": "%pdf", "zip": "pk\x03\x04", "html": "<"}
    return next(
        (kind for kind, sign in signs.items() if start.startswith(sign)),
        "other" if start else "empty",
    )


def _conflicted(text: str) -> bool:
    return all(re.search(f"^{mark * 7}", text, re.MULTILINE) for mark in "<=>")


def _cell(entry: dict[str, Any]) -> SubmittedCell:
    source = entry.get("source", entry.get("input"))
    lines = source if isinstance(source, list) else [source]
    text = "".join(line for line in lines if isinstance(line, str))
    text = re.sub(r"\r\n?", "\n", text).replace("\0", "").encode(errors="replace").decode()
    marks = entry
    for key in "metadata", "nbgrader":
        marks = marks[key] if isinstance(marks.get(key), dict) else {}
    id = marks.get("grade_id", entry.get("id"))
    id = id if isinstance(id, str) else ""
    if entry.get("cell_type") == "code":
        return SubmittedCell("code", text, id, saved=_saved_output(entry))
    pictures = dict.fromkeys([*PICTURE.findall(text), *_attached(entry.get("attachments"))])
    # A digest stays in the text, so that an answer changes when its picture does.
    text = PICTURE.sub(lambda found: f"picture-{zlib.crc32(found[0].encode()):x}", text)
    sizes = accumulate(map(len, pictures))
    kept = [url for url, size in zip(pictures, sizes, strict=True) if size < MAX_PICTURE_MB * 10**6]
    cut = len(text) > MAX_TEXT or len(kept) < len(pictures)
    return SubmittedCell("markdown", text[:MAX_TEXT], id, tuple(kept), cut)


def _saved_output(entry: dict[str, Any]) -> SavedOutput:
    listed = entry.get("outputs")
    if not isinstance(listed, list):
        return SavedOutput()
    outputs = [output for output in listed if isinstance(output, dict)]
    pieces: list[Any] = []
    for output in outputs:
        data = output.get("data")
        text = data.get("text/plain") if isinstance(data, dict) else output.get("text")
        pieces += text if isinstance(text, list) else [text]
        pieces.append("\n")
    has_run = bool(outputs or entry.get("execution_count"))
    has_failed = any(output.get("output_type") == "error" for output in outputs)
    return SavedOutput(
        text="".join(piece for piece in pieces if isinstance(piece, str))[:MAX_TEXT],
        ran_cleanly=has_run and not has_failed,
    )


def _attached(attachments: Any) -> Iterator[str]:
    for formats in attachments.values() if isinstance(attachments, dict) else ():
        for kind, content in formats.items() if isinstance(formats, dict) else ():
            lines = content if isinstance(content, list) else [content]
            data = "".join("".join(line.split()) for line in lines if isinstance(line, str))
            if PICTURE.fullmatch(url := f"data:{kind};base64,{data}"):
                yield url
