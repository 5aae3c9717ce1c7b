"""Submitting a notebook from a student's own Jupyter or Colab. It ships in selfcheck.pyz."""

from __future__ import annotations

import getpass
import hashlib
import json
import os
import re
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..messages.phrases import Wording
from .checking import RIGHT, UNKNOWN, WRONG, packed, packed_wording
from .connection import Connection, NoAnswer, Refused
from .result_lines import result_lines
from .saved_work import named_files, unsaved_code, work_digest

LINK = re.compile(r"(https?://[^\s\"']+?)/join/([0-9a-f]{40})")
PRIVATE_SITE = re.compile(r"https://.+|http://(127\.0\.0\.1|localhost|\[::1\])(:\d+)?(/.*)?")
PATIENCE = 180  # seconds to wait for the verdicts
_known: list[Connection] = []  # the link that last worked, for as long as the kernel runs


class Stopped(Exception):
    """Submitting cannot go on. Its text says why, and whether anything was sent."""


@dataclass(frozen=True)
class Save:
    """The notebook at one moment."""

    content: bytes
    description: str  # tells the student which save it is
    time: float | None = None  # None in Colab, which gives what is on screen


def hand_in(notebook: str | None = None, files: Sequence[str] | None = None) -> None:
    """Hands in this notebook, and shows the verdicts. It asks for your link: type it in no cell.

    A project goes with the data files that its code names, or else with `files`.
    """
    words = packed_wording()
    listed = [files] if isinstance(files, (str, Path)) else files
    submission = _Submission(notebook, listed, sys._getframe(1).f_globals, words)
    try:
        connection, attempt = submission.send()
    except Stopped as stop:
        print(WRONG, stop)
    except KeyboardInterrupt:
        print(WRONG, words.say("hand-in.interrupted"), submission.outcome)
    except NoAnswer as failure:
        print(WRONG, words.say("hand-in.unreachable", cause=failure), submission.outcome)
    except Refused as refusal:
        print(WRONG, refusal.text, words.say("hand-in.not-sent"))
    else:
        print(UNKNOWN if attempt["repeated"] else RIGHT, attempt["said"])
        if not attempt["feedback"]:
            return
        result = _wait_for_result(connection, attempt["id"])
        print("\n".join(result_lines(result, words)) if result else words.say("hand-in.not-ready"))
        print(words.say("hand-in.page", address=attempt["page"]))


class _Submission:
    """One call of `hand_in`, up to the receipt."""

    def __init__(
        self,
        notebook: str | None,
        files: Sequence[str] | None,
        namespace: Mapping[str, Any],
        words: Wording,
    ) -> None:
        self.notebook, self.files, self.namespace, self.words = notebook, files, namespace, words
        self.address = f"assignments/{quote(packed()['assignment'])}"
        self.outcome = words.say("hand-in.not-sent")  # if it should end now

    def send(self) -> tuple[Connection, Any]:
        """The connection and the site's reply. It asks once, about all that may cost something."""
        if LINK.search(f"{self.notebook} {self.files}"):
            raise Stopped(self.words.say("hand-in.link-in-cell"))
        save = self._read()
        print(UNKNOWN, save.description)
        connection, window = self._connect()
        for notice in filter(None, (window["notice"], window["late"], window["practice"])):
            print(UNKNOWN, notice)
        uploads = self._uploads(save, window)
        questions = self._questions(save, uploads, window)
        if questions:
            self._confirm(questions, self.words.say("hand-in.save-now") if save.time else "")
            # The question is their chance to save.
            if save.time and (newer := self._read()).content != save.content:
                print(UNKNOWN, newer.description)
                uploads = self._uploads(newer, window)
        if any(connection.token.encode() in content for content in uploads.values()):
            raise Stopped(self.words.say("hand-in.link-in-cell"))
        try:
            return connection, self._post(connection, uploads, window["warning"] in questions)
        except Refused as refusal:
            if refusal.code != "late":
                raise
            self.outcome = self.words.say("hand-in.not-sent")
            self._confirm([refusal.text])  # the due date has only just passed
            return connection, self._post(connection, uploads, agrees_to_be_late=True)

    def _connect(self) -> tuple[Connection, Any]:
        """With what the site says of submitting now. A link is kept only while it works."""
        connection = _known[0] if _known else self._ask_for_link()
        try:
            window = connection.get(self.address, "attempts_left")
        except Refused as refusal:
            if refusal.is_bad_link:
                _known.clear()
            raise
        _known[:] = [connection]
        return connection, window

    def _ask_for_link(self) -> Connection:
        typed = os.environ.get("RESIDUO_LINK") or self._typed(getpass.getpass, "hand-in.link")
        found = LINK.search(typed)
        if not found or not PRIVATE_SITE.fullmatch(found[1]):
            raise Stopped(self.words.say("hand-in.no-link"))
        return Connection(site=found[1], token=found[2], language=self.words.language)

    def _questions(self, save: Save, uploads: Mapping[str, bytes], window: Any) -> list[str]:
        """What the student must agree to first."""
        if not window["open"]:
            return []  # the site will say why it takes no attempt
        questions = []
        if save.time and (missing := unsaved_code(save.content, save.time, packed()["names"])):
            line = missing[-1].splitlines()[0][:60]
            questions.append(self.words.say("hand-in.unsaved", line=line))
        last = window["last"]
        digests = sorted(hashlib.sha256(content).hexdigest() for content in uploads.values())
        if last and last["stands"] and last["files"] == digests:
            return questions  # it would be no new attempt
        if last and last["work"] == work_digest(save.content):
            questions.append(self.words.say("hand-in.unchanged", when=last["received"]))
        if self.files is None and len(uploads) > 1:
            questions.append(self.words.say("hand-in.files-found"))
        if window["warning"]:
            questions.append(window["warning"])
        if window["attempts_left"]:
            questions.append(self.words.say("hand-in.limited", n=window["attempts_left"]))
        return questions

    def _confirm(self, questions: Sequence[str], advice: str = "") -> None:
        for text in filter(None, (*questions, advice)):
            print(UNKNOWN, text)
        if self._typed(input, "hand-in.confirm").strip().lower()[:1] not in ("y", "s"):
            raise Stopped(self.words.say("hand-in.not-sent"))

    def _typed(self, ask: Callable[[str], str], code: str) -> str:
        try:
            return str(ask(self.words.say(code) + " "))
        except (EOFError, NotImplementedError):  # nobody is at the keyboard
            return ""

    def _post(
        self, connection: Connection, uploads: Mapping[str, bytes], agrees_to_be_late: bool
    ) -> Any:
        self.outcome = self.words.say("hand-in.may-be-sent")
        query = "?late=yes" if agrees_to_be_late else ""
        return connection.post(f"{self.address}/attempts{query}", "receipt", uploads)

    def _uploads(self, save: Save, window: Any) -> dict[str, bytes]:
        """The notebook and, for a project, its data files, each by its relative path."""
        uploads = {f"{packed()['assignment']}.ipynb": save.content}
        if not window["takes_files"]:
            if self.files:
                print(UNKNOWN, self.words.say("hand-in.files-not-taken"))
            return uploads
        paths = named_files(save.content) if self.files is None else map(Path, self.files)
        data = {_relative(path): self._content(path) for path in paths}
        code = "hand-in.files" if data else "hand-in.no-files"
        print(UNKNOWN, self.words.say(code, files=", ".join(data)))
        return {**data, **uploads}

    def _read(self) -> Save:
        """In Colab a file is only an earlier copy, so it is used only if the student names it."""
        if "google.colab" in sys.modules:
            try:
                return Save(_from_colab(), self.words.say("hand-in.on-screen"))
            except Exception as error:  # the request is not a public API, and may fail in any way
                if not self.notebook:
                    cause = str(error)[:200] or type(error).__name__
                    raise Stopped(self.words.say("hand-in.colab", cause=cause)) from None
        files = _possible_files(self.notebook, self.namespace)
        if len(files) != 1:  # never a guess among several: an earlier copy would pass for the last
            raise Stopped(self.words.say("hand-in.which"))
        [file] = files
        content, saved_at = self._content(file), file.stat().st_mtime
        when = time.strftime("%Y-%m-%d %H:%M:%S %Z", time.localtime(saved_at))
        minutes = int(max(time.time() - saved_at, 0) // 60)
        description = self.words.say("hand-in.saved", file=file.name, when=when, minutes=minutes)
        return Save(content, description, saved_at)

    def _content(self, file: Path) -> bytes:
        try:
            return file.read_bytes()
        except OSError as error:
            text = self.words.say("hand-in.unreadable", file=file, cause=error.strerror)
            raise Stopped(text) from None


def _from_colab() -> bytes:
    """The notebook as it is on screen."""
    from google.colab import _message

    reply = _message.blocking_request("get_ipynb", timeout_sec=60)
    if reply is None:
        raise TimeoutError
    return json.dumps(reply["ipynb"]).encode()


def _possible_files(given: str | None, namespace: Mapping[str, Any]) -> list[Path]:
    """The one that the student or the editor names, or else all the notebooks in this folder."""
    editors = Path(namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME") or "-")
    named = [Path(given)] if given else [editors, Path(editors.name)]
    for file in named:
        if file.suffix == ".ipynb" and file.is_file():
            return [file]
    return [] if given else sorted(Path().glob("*.ipynb"))


def _relative(file: Path) -> str:
    """Its path from the working folder. One that is elsewhere goes beside the notebook."""
    try:
        return (file.parent.resolve() / file.name).relative_to(Path().resolve()).as_posix()
    except ValueError:
        return file.name


def _wait_for_result(connection: Connection, attempt: int) -> Any:
    """None if the site is slow or the student stops waiting. The submission stands either way."""
    start = time.monotonic()
    try:
        while (waited := time.monotonic() - start) < PATIENCE:
            reply = connection.get(f"attempts/{attempt}", "state")
            if reply["state"] == "done":
                return reply["result"]
            time.sleep(min(0.1 + waited / 5, 3))
    except (NoAnswer, Refused, KeyboardInterrupt):
        pass
    return None
