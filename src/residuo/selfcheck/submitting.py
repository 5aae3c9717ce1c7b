"""Submitting a notebook from a student's own Jupyter or Colab. It ships in selfcheck.pyz."""

from __future__ import annotations

import getpass
import json
import os
import re
import sys
import time
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from ..messages.phrases import Wording
from .checking import RIGHT, UNKNOWN, WRONG, packed, packed_wording

LINK = re.compile(r"(https?://[^\s\"']+?)/join/([0-9a-f]{40})")
PATIENCE = 180  # seconds to wait for the verdicts
_known: list[tuple[str, str]] = []  # the site and the token, for as long as the kernel runs


class Stopped(Exception):
    """Submitting cannot go on. `text` says why, and `code` is the site's name for that."""

    def __init__(self, text: str, code: str = "") -> None:
        self.text, self.code = text, code


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: Any) -> None:
        """The token goes to no other address."""


def hand_in(notebook: str | None = None) -> None:
    """Hands in this notebook, and shows the verdicts. It asks for your link: type it in no cell."""
    words = packed_wording()
    try:
        _hand_in(notebook, sys._getframe(1).f_globals, words)
    except Stopped as stop:
        print(WRONG, stop.text)


def _hand_in(notebook: str | None, namespace: Mapping[str, Any], words: Wording) -> None:
    if notebook and LINK.search(str(notebook)):
        raise Stopped(words.say("hand-in.link-in-cell"))
    name, content = _from_colab() or _from_disk(notebook, namespace, words)
    site, token = _link(words)
    if token.encode() in content:
        raise Stopped(words.say("hand-in.link-in-cell"))
    attempt = _submit(site, name, content, words)
    print(UNKNOWN if attempt["repeated"] else RIGHT, attempt["said"])
    if result := _wait_for_result(f"{site}/api/attempts/{attempt['id']}", words):
        _show(result, words)
    print(words.say("hand-in.page", address=attempt["page"]))


def _submit(site: str, name: str, content: bytes, words: Wording) -> Any:
    """Asks first if it would spend one of a limited number of attempts, or be late."""
    address = f"{site}/api/assignments/{quote(packed()['assignment'])}"
    window = _request(address, words)
    if window.get("notice"):
        print(UNKNOWN, window["notice"])
    if window["attempts_left"]:
        _confirm(words.say("hand-in.limited", n=window["attempts_left"]), words)
    try:
        return _request(f"{address}/attempts", words, name, content)
    except Stopped as stop:
        if stop.code != "late":
            raise
        _confirm(stop.text, words)
        return _request(f"{address}/attempts?late=yes", words, name, content)


def _wait_for_result(address: str, words: Wording) -> Any:
    """None if the site is slow or stops answering. The submission stands either way."""
    start = time.monotonic()
    while (waited := time.monotonic() - start) < PATIENCE:
        try:
            reply = _request(address, words)
        except Stopped:
            break
        if reply["state"] == "done":
            return reply["result"]
        time.sleep(min(0.1 + waited / 5, 3))
    return None


def _from_colab() -> tuple[str, bytes] | None:
    """Colab keeps no file, and gives the notebook as it stands."""
    if "google.colab" not in sys.modules:
        return None
    from google.colab import _message

    found = _message.blocking_request("get_ipynb", timeout_sec=60)
    if not found:
        return None
    return f"{packed()['assignment']}.ipynb", json.dumps(found["ipynb"]).encode()


def _from_disk(
    given: str | None, namespace: Mapping[str, Any], words: Wording
) -> tuple[str, bytes]:
    """The notebook's name and content, as it was last saved."""
    files = _possible_files(given, namespace)
    if len(files) != 1:  # never a guess among several: an earlier copy would pass for the last
        raise Stopped(words.say("hand-in.which"))
    [file] = files
    content = file.read_bytes()
    seconds = max(time.time() - file.stat().st_mtime, 0)
    print(UNKNOWN, words.say("hand-in.saved", file=file.name, minutes=round(seconds / 60)))
    if _is_behind(content, namespace):
        _confirm(words.say("hand-in.unsaved"), words)
    return file.name, content


def _possible_files(given: str | None, namespace: Mapping[str, Any]) -> list[Path]:
    """The one that the student or the editor names, or else all the notebooks in this folder."""
    editors = Path(namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME") or "-")
    named = [Path(given)] if given else [editors, Path(editors.name)]
    for file in named:
        if file.suffix == ".ipynb" and file.is_file():
            return [file]
    return [] if given else sorted(Path().glob("*.ipynb"))


def _is_behind(content: bytes, namespace: Mapping[str, Any]) -> bool:
    """Whether the code that last gave some answer its value is not in the file."""
    try:
        sources = ["".join(cell["source"]) for cell in json.loads(content)["cells"]]
        history = namespace["get_ipython"]().history_manager.input_hist_raw
    except Exception:  # there is no kernel, or the file is one that the site will refuse
        return False
    saved = {"".join(source.split()) for source in sources}
    for name in packed()["names"]:
        defines = re.compile(rf"(?m)^(def +{name}\b|[\w, ]*\b{name}\b[\w, ]*=[^=])")
        last = next((cell for cell in reversed(history) if defines.search(cell)), None)
        if last and "".join(last.split()) not in saved:
            return True
    return False


def _link(words: Wording) -> tuple[str, str]:
    """The site and the token in the student's link, which is asked for once."""
    if not _known:
        typed = os.environ.get("RESIDUO_LINK") or _typed(getpass.getpass, "hand-in.link", words)
        if not (found := LINK.search(typed)):
            raise Stopped(words.say("hand-in.no-link"))
        parts = urlsplit(found[1])
        if parts.scheme != "https" and parts.hostname not in ("127.0.0.1", "localhost", "::1"):
            raise Stopped(words.say("hand-in.no-link"))
        _known.append((found[1], found[2]))
    return _known[0]


def _typed(ask: Callable[[str], str], code: str, words: Wording) -> str:
    try:
        return str(ask(words.say(code) + " "))
    except (EOFError, NotImplementedError):  # nobody is at the keyboard
        return ""


def _confirm(text: str, words: Wording) -> None:
    print(UNKNOWN, text)
    if _typed(input, "hand-in.confirm", words).strip().lower()[:1] not in ("y", "s"):
        raise Stopped(words.say("hand-in.not-sent"))


def _request(address: str, words: Wording, name: str = "", content: bytes | None = None) -> Any:
    """The site's reply. With `content`, it posts that as a file of this name."""
    _, token = _known[0]
    headers = {"Authorization": f"Bearer {token}", "Accept-Language": words.language}
    body = None
    if content is not None:
        headers["Content-Type"], body = _as_form(name, content)
    try:
        return _reply_to(Request(address, body, headers), words)
    except (OSError, ValueError, KeyError):
        raise Stopped(words.say("hand-in.no-answer")) from None


def _as_form(name: str, content: bytes) -> tuple[str, bytes]:
    """The content type and the body of a form that uploads one file."""
    boundary = uuid.uuid4().hex
    plain_name = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    header = f'Content-Disposition: form-data; name="notebook"; filename="{plain_name}"'
    opening, closing = f"--{boundary}\r\n{header}\r\n\r\n", f"\r\n--{boundary}--\r\n"
    body = opening.encode() + content + closing.encode()
    return f"multipart/form-data; boundary={boundary}", body


def _reply_to(request: Request, words: Wording) -> Any:
    try:
        with build_opener(_NoRedirects).open(request, timeout=120) as reply:
            return json.load(reply)
    except HTTPError as refusal:
        said = json.load(refusal)
        if refusal.code in (401, 403) and "code" not in said:
            _known.clear()  # the link is bad, so the next try asks for it again
        code = said.get("code", "")
        outcome = "" if code == "late" else words.say("hand-in.not-sent")
        raise Stopped(f"{said['error']} {outcome}", code) from None


def _show(result: Mapping[str, Any], words: Wording) -> None:
    for note in result["notes"]:
        print(UNKNOWN, note)
    for exercise in result["exercises"]:
        score, most = exercise["score"], exercise["max_score"]
        if score is None:
            sign, points = UNKNOWN, "–"
        else:
            sign, points = RIGHT if score >= most else WRONG, f"{score:g}"
        message = "" if sign == RIGHT else exercise["message"]
        print(sign, f"{exercise['title']} ({points}/{most:g})", message)
    if result["score"] is not None:
        total, most = f"{result['score']:g}", f"{result['max_score']:g}"
        print(words.say("hand-in.total", points=total, most=most))
