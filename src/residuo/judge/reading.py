"""Reading the cells of whatever a student submitted, or naming why that cannot be done.

nbformat is not used here: it refuses or warns over metadata and outputs that do no harm.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from ..messages.phrases import Message, say
from .pictures import picture_name

MAX_MB = 100
MAX_CONTAINERS = 2_000_000  # JSON lists and objects
MAX_CELLS = 2_000
MAX_CODE = 1_000_000  # characters
MAX_TEXT = 50_000  # characters kept of a text cell, besides its pictures
MAX_PICTURE_MB = 10  # of one text cell
OTHER_FORMATS = {"pdf": "%pdf", "zip": "pk\x03\x04", "html": "<"}  # how each starts
PICTURE = re.compile(r"data:image/(?:png|jpe?g|gif|webp);base64,[A-Za-z0-9+/=]+")


class Unreadable(Exception):
    """A submission that cannot be read. `code` is its message's key, after "unreadable-"."""

    def __init__(self, code: str, **details: object) -> None:
        super().__init__(code)  # so that it can be pickled for a cluster
        self.code, self.details = code, details

    @property
    def message(self) -> Message:
        return say(f"unreadable-{self.code}", **self.details)


Submission = Mapping[str, bytes] | Unreadable  # the files that grading reads, or why there are none
LEFT_OUT = ".left-out"  # among a project's files, it stands for those that did not fit


@dataclass(frozen=True)
class SavedOutput:
    """What the file says that a code cell gave on the student's machine. Anyone can forge it."""

    text: str = ""
    ran_cleanly: bool = False
    has_failed: bool = False
    count: int = 0  # Jupyter's number for its last run, or 0


@dataclass(frozen=True)
class SubmittedCell:
    """A cell of a student's notebook, as the file has it."""

    kind: str  # "code" or "markdown"
    source: str
    id: str = ""  # nbgrader's, or else Jupyter's
    pictures: tuple[str, ...] = ()  # pasted into a text cell, as data URLs
    cut: bool = False  # its text or its pictures were past the limit
    saved: SavedOutput = SavedOutput()
    is_python_2: bool = False
    # The `picture_name` of each attached picture, by the name of its file.
    attachments: Mapping[str, str] = field(default_factory=dict, compare=False)


def read_file(path: Path) -> bytes:
    """At most one byte more than `read_cells` accepts."""
    try:
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, MAX_MB * 10**6) + 1)
    except OSError as error:
        raise Unreadable("access", cause=error.strerror) from error


def read_cells(content: bytes) -> list[SubmittedCell]:
    """The cells of a notebook file. Raises `Unreadable` if there are none that can be graded."""
    document = _document(content)
    entries = _entries(document)
    if len(entries) > MAX_CELLS:
        raise Unreadable("cells", limit=MAX_CELLS)
    cells = [_cell(entry) for entry in entries if isinstance(entry, dict)]
    if not any(cell.source.strip() for cell in cells):
        raise Unreadable("empty")
    code = [cell.source for cell in cells if cell.kind == "code"]
    if sum(map(len, code)) > MAX_CODE:
        raise Unreadable("code", limit=MAX_CODE)
    if any(map(_has_merge_conflict, code)):
        raise Unreadable("conflict")
    if _is_python_2(document):
        return [replace(cell, is_python_2=cell.kind == "code") for cell in cells]
    return cells


def read_entries(content: bytes) -> list[dict[str, Any]]:
    """The cells that `read_cells` gives, as the file has them."""
    return [entry for entry in _entries(_document(content)) if isinstance(entry, dict)]


def _is_python_2(document: dict[str, Any]) -> bool:
    language = as_dict(as_dict(document.get("metadata")).get("language_info"))
    return "worksheets" in document or str(language.get("version")).startswith("2.")


def _entries(document: dict[str, Any]) -> list[Any]:
    sheets = document.get("worksheets")  # nbformat 3 keeps the cells in these
    if not isinstance(sheets, list):
        sheets = [document]
    lists = [sheet.get("cells") for sheet in sheets if isinstance(sheet, dict)]
    if not lists or not all(isinstance(entries, list) for entries in lists):
        raise Unreadable("other")
    return [entry for entries in lists for entry in entries or ()]


def _document(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_MB * 10**6:
        raise Unreadable("size", limit=MAX_MB)
    if content.count(b"[") + content.count(b"{") > MAX_CONTAINERS:
        raise Unreadable("nesting")
    text = content.decode(json.detect_encoding(content), errors="replace")
    try:
        document = json.loads(text, strict=False, parse_float=len, parse_int=_short_int)
    except RecursionError:
        raise Unreadable("nesting") from None
    except json.JSONDecodeError as error:
        raise Unreadable(_cause(text, error)) from None
    if not isinstance(document, dict):
        raise Unreadable("other")
    return document


def _short_int(digits: str) -> int:
    """Only execution counts are needed, and a very long number would be slow to convert."""
    return int(digits[:9])


def _cause(text: str, error: json.JSONDecodeError) -> str:
    """What a file that is not JSON seems to be, as the code of an `Unreadable`."""
    if _has_merge_conflict(text):
        return "conflict"
    start = text.lstrip(" \t\r\n\0")[:1000].lower()
    if start.startswith("{"):
        at_end = len(text.rstrip(" \t\r\n\0")) - error.pos < 8
        return "cut" if at_end or error.msg.startswith("Unterminated") else "other"
    for name, signature in OTHER_FORMATS.items():
        if start.startswith(signature):
            return name
    return "other" if start else "empty"


def _has_merge_conflict(text: str) -> bool:
    return all(re.search(f"^{sign * 7}", text, re.MULTILINE) for sign in "<=>")


def _cell(entry: dict[str, Any]) -> SubmittedCell:
    text = joined_text(entry.get("source", entry.get("input")))
    text = re.sub(r"\r\n?", "\n", text).replace("\0", "").encode(errors="replace").decode()
    grading = as_dict(as_dict(entry.get("metadata")).get("nbgrader"))
    id = grading.get("grade_id", entry.get("id"))
    id = id if isinstance(id, str) else ""
    if entry.get("cell_type") == "code":
        return SubmittedCell("code", text, id, saved=_saved_output(entry))
    return _text_cell(text, id, entry.get("attachments"))


def _text_cell(text: str, id: str, attachments: Any) -> SubmittedCell:
    attached = list(_attached(attachments))
    pictures = dict.fromkeys([*PICTURE.findall(text), *(url for _, url in attached)])
    # A digest stays in the text, so that an answer changes when its picture does.
    text = PICTURE.sub(lambda found: picture_name(found[0]), text)
    sizes = accumulate(map(len, pictures))
    kept = [url for url, size in zip(pictures, sizes, strict=True) if size < MAX_PICTURE_MB * 10**6]
    return SubmittedCell(
        kind="markdown",
        source=text[:MAX_TEXT],
        id=id,
        pictures=tuple(kept),
        cut=len(text) > MAX_TEXT or len(kept) < len(pictures),
        attachments={file: picture_name(url) for file, url in attached},
    )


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
    count = entry.get("execution_count", entry.get("prompt_number"))
    has_run = bool(outputs or count)
    has_failed = any(output.get("output_type") == "error" for output in outputs)
    return SavedOutput(
        text="".join(piece for piece in pieces if isinstance(piece, str))[:MAX_TEXT],
        ran_cleanly=has_run and not has_failed,
        has_failed=has_failed,
        count=count if isinstance(count, int) else 0,
    )


def _attached(attachments: Any) -> Iterator[tuple[str, str]]:
    """The pictures among a cell's attachments: each file's name and data URL."""
    for file, formats in as_dict(attachments).items():
        for kind, content in as_dict(formats).items():
            data = "".join(joined_text(content).split())
            if PICTURE.fullmatch(url := f"data:{kind};base64,{data}"):
                yield file, url


def joined_text(text: Any) -> str:
    """A notebook stores a text whole or as a list of lines. Anything else is left out."""
    lines = text if isinstance(text, list) else [text]
    return "".join(line for line in lines if isinstance(line, str))


def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
