"""Handing in from a student's own Jupyter or Colab. It ships in selfcheck.pyz."""

from __future__ import annotations

import getpass
import json
import os
import re
import sys
import time
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from ..messages.phrases import Wording
from .checking import RIGHT, UNKNOWN, WRONG, packed

LINK = re.compile(r"(https?://[^\s\"']+?)/join/([0-9a-f]{40})")
PATIENCE = 180  # seconds to wait for the verdicts
_known: list[tuple[str, str]] = []  # the site and the token, for as long as the kernel runs


class Stopped(Exception):
    def __init__(self, text: str, code: str = "") -> None:
        self.text, self.code = text, code


class _Stay(HTTPRedirectHandler):
    def redirect_request(self, *_: Any) -> None:
        """The token goes to no other address."""


def hand_in(notebook: str | None = None) -> None:
    """Hands in this notebook, and shows the verdicts. It asks for your link: type it in no cell."""
    words = Wording(packed()["language"], packed()["catalogue"])
    try:
        _hand_in(notebook, sys._getframe(1).f_globals, words)
    except Stopped as stop:
        print(WRONG, stop.text)


def _hand_in(notebook: str | None, namespace: Mapping[str, Any], words: Wording) -> None:
    if notebook and LINK.search(str(notebook)):
        raise Stopped(words.say("hand-in.link-in-cell"))
    name, content = _on_screen() or _saved(notebook, namespace, words)
    site, token = _link(words)
    if token.encode() in content:
        raise Stopped(words.say("hand-in.link-in-cell"))
    address = f"{site}/api/assignments/{quote(packed()['assignment'])}"
    state = _ask(address, words)
    if state["attempts_left"]:
        _confirm(words.say("hand-in.limited", n=state["attempts_left"]), words)
    try:
        attempt = _ask(f"{address}/attempts", words, name, content)
    except Stopped as stop:
        if stop.code != "late":
            raise
        _confirm(stop.text, words)
        attempt = _ask(f"{address}/attempts?late=yes", words, name, content)
    print(UNKNOWN if attempt["repeated"] else RIGHT, attempt["said"])
    start = time.monotonic()
    while (waited := time.monotonic() - start) < PATIENCE:
        try:
            reply = _ask(f"{site}/api/attempts/{attempt['id']}", words)
        except Stopped:
            break
        if reply["state"] == "done":
            _show(reply["result"], words)
            break
        time.sleep(min(0.1 + waited / 5, 3))
    print(words.say("hand-in.page", address=attempt["page"]))


def _on_screen() -> tuple[str, bytes] | None:
    """Colab keeps no file, and gives the notebook as it stands."""
    if "google.colab" not in sys.modules:
        return None
    from google.colab import _message

    found = _message.blocking_request("get_ipynb", timeout_sec=60)
    return found and (f"{packed()['assignment']}.ipynb", json.dumps(found["ipynb"]).encode())


def _saved(given: str | None, namespace: Mapping[str, Any], words: Wording) -> tuple[str, bytes]:
    """Never a guess among several: an earlier copy would pass for the last."""
    told = namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME") or "-"
    known = [Path(given)] if given else [Path(told), Path(Path(told).name)]
    found = [file for file in known if file.suffix == ".ipynb" and file.is_file()][:1]
    found = found or ([] if given else sorted(Path().glob("*.ipynb")))
    if len(found) != 1:
        raise Stopped(words.say("hand-in.which"))
    content, age = found[0].read_bytes(), max(time.time() - found[0].stat().st_mtime, 0)
    print(UNKNOWN, words.say("hand-in.saved", file=found[0].name, minutes=round(age / 60)))
    if _is_behind(content, namespace):
        _confirm(words.say("hand-in.unsaved"), words)
    return found[0].name, content


def _is_behind(content: bytes, namespace: Mapping[str, Any]) -> bool:
    """Whether the code that last gave some answer its value is not in the file."""
    try:
        sources = ["".join(cell["source"]) for cell in json.loads(content)["cells"]]
        run = namespace["get_ipython"]().history_manager.input_hist_raw
    except Exception:
        return False
    saved = {"".join(source.split()) for source in sources}
    for name in packed()["names"]:
        defines = re.compile(rf"(?m)^(def +{name}\b|[\w, ]*\b{name}\b[\w, ]*=[^=])")
        last = next((cell for cell in reversed(run) if defines.search(cell)), None)
        if last and "".join(last.split()) not in saved:
            return True
    return False


def _link(words: Wording) -> tuple[str, str]:
    if not _known:
        typed = os.environ.get("RESIDUO_LINK") or _typed(getpass.getpass, "hand-in.link", words)
        if not (found := LINK.search(typed)):
            raise Stopped(words.say("hand-in.no-link"))
        parts = urlsplit(found[1])
        if parts.scheme != "https" and parts.hostname not in ("127.0.0.1", "localhost", "::1"):
            raise Stopped(words.say("hand-in.no-link"))
        _known.append((found[1], found[2]))
    return _known[0]


def _typed(ask: Any, code: str, words: Wording) -> str:
    try:
        return str(ask(words.say(code) + " "))
    except (EOFError, NotImplementedError):  # nobody is at the keyboard
        return ""


def _confirm(text: str, words: Wording) -> None:
    print(UNKNOWN, text)
    if _typed(input, "hand-in.confirm", words).strip().lower()[:1] not in ("y", "s"):
        raise Stopped(words.say("hand-in.not-sent"))


def _ask(address: str, words: Wording, name: str = "", content: bytes | None = None) -> Any:
    headers = {"Authorization": f"Bearer {_known[0][1]}", "Accept-Language": words.language}
    if content is not None:
        edge, plain = uuid.uuid4().hex, re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
        part = f'Content-Disposition: form-data; name="notebook"; filename="{plain}"'
        content = f"--{edge}\r\n{part}\r\n\r\n".encode() + content + f"\r\n--{edge}--\r\n".encode()
        headers["Content-Type"] = f"multipart/form-data; boundary={edge}"
    try:
        try:
            with build_opener(_Stay).open(Request(address, content, headers), timeout=120) as reply:
                return json.load(reply)
        except HTTPError as refusal:
            said = json.load(refusal)
            if refusal.code in (401, 403) and "code" not in said:
                _known.clear()
            code = said.get("code", "")
            outcome = "" if code == "late" else words.say("hand-in.not-sent")
            raise Stopped(f"{said['error']} {outcome}", code) from None
    except (OSError, ValueError, KeyError):
        raise Stopped(words.say("hand-in.no-answer")) from None


def _show(result: Mapping[str, Any], words: Wording) -> None:
    for note in result["notes"]:
        print(UNKNOWN, note)
    for each in result["exercises"]:
        score = each["score"]
        sign = UNKNOWN if score is None else RIGHT if score >= each["max_score"] else WRONG
        points = f"{'–' if score is None else format(score, 'g')}/{each['max_score']:g}"
        print(sign, f"{each['title']} ({points})", "" if sign == RIGHT else each["message"])
    if result["score"] is not None:
        print(
            words.say(
                "hand-in.total", points=f"{result['score']:g}", most=f"{result['max_score']:g}"
            )
        )
