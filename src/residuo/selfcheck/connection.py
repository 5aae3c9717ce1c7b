"""Talking to the course's site from a student's kernel, with the standard library alone."""

from __future__ import annotations

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

TIMEOUT = 120  # seconds


class Refused(Exception):
    """The site said no, and recorded nothing. `code` is its name for the reason, if it has one."""

    def __init__(self, text: str, status: int, code: str) -> None:
        self.text, self.code = text, code
        self.is_bad_link = status in (401, 403) and not code


class NoAnswer(Exception):
    """Nothing came back that the site itself said, so what was sent may or may not be there."""


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: Any) -> None:
        """The token goes to no other address."""


@dataclass(frozen=True)
class Connection:
    """One student's calls to the API. Each raises `Refused` or `NoAnswer` if it fails.

    `key` is one that the site's reply always has, and that a proxy's would lack.
    """

    site: str
    token: str = field(repr=False)
    language: str

    def get(self, path: str, key: str) -> Any:
        return self._call(path, key, None, {})

    def post(self, path: str, key: str, files: Mapping[str, bytes]) -> Any:
        boundary = uuid.uuid4().hex
        headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        return self._call(path, key, _as_form(files, boundary), headers)

    def _call(self, path: str, key: str, body: bytes | None, headers: dict[str, str]) -> Any:
        headers = {"Authorization": f"Bearer {self.token}", **headers}
        headers["Accept-Language"] = self.language
        try:
            status, content = _exchange(Request(f"{self.site}/api/{path}", body, headers))
        except (OSError, HTTPException, ValueError) as error:
            cause = str(getattr(error, "reason", error)).strip()[:200]
            raise NoAnswer(cause or type(error).__name__) from None
        reply = _as_object(content)
        if status < 300 and key in reply:
            return reply
        if isinstance(reply.get("error"), str) and (400 <= status < 500 or status == 503):
            raise Refused(reply["error"], status, reply.get("code", ""))
        raise NoAnswer(f"HTTP {status}")


def _exchange(request: Request) -> tuple[int, bytes]:
    try:
        with build_opener(_NoRedirects).open(request, timeout=TIMEOUT) as reply:
            return reply.status, reply.read()
    except HTTPError as refusal:
        with refusal:
            return refusal.code, refusal.read()


def _as_object(content: bytes) -> dict[str, Any]:
    """Empty for anything but a JSON object, such as a proxy's page."""
    try:
        reply = json.loads(content)
    except ValueError:
        return {}
    return reply if isinstance(reply, dict) else {}


def _as_form(files: Mapping[str, bytes], boundary: str) -> bytes:
    parts = []
    for path, content in files.items():
        name = "notebook" if path.endswith(".ipynb") else "data"
        quoted = json.dumps(path, ensure_ascii=False)
        header = f'Content-Disposition: form-data; name="{name}"; filename={quoted}'
        parts.append(f"--{boundary}\r\n{header}\r\n\r\n".encode(errors="replace") + content)
    return b"\r\n".join([*parts, f"--{boundary}--\r\n".encode()])
