"""Where the site listens, and by which address people reach it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from ..errors import UsageError
from ..messages.staff import translate
from ..sandbox.guards import in_container
from ..text.hosts import is_loopback


@dataclass(frozen=True)
class Address:
    """The host and port that the site is given, and the public address of a proxy before it."""

    host: str = "127.0.0.1"
    port: int = 0
    public: str = ""
    forwarded: bool = False  # a container's engine brings us what reaches `host` outside

    @classmethod
    def checked(cls, host: str, port: int, public: str | None, forwarded: bool = False) -> Self:
        """Links and grades never cross a network in the clear."""
        if forwarded and not in_container():
            raise UsageError(translate("terminal.serve.no_container"))
        made = cls(host, port, (public or "").rstrip("/"), forwarded)
        if public and not _is_site_address(made.public):
            raise UsageError(translate("terminal.serve.bad_url", text=repr(public)))
        is_local = is_loopback(host) and is_loopback(urlsplit(made.public).hostname or host)
        if not made.is_secure and not is_local:
            raise UsageError(translate("terminal.serve.https"))
        return made

    @property
    def bound(self) -> tuple[str, int]:
        """A published port does not lead to the container's own loopback."""
        return "0.0.0.0" if self.forwarded else self.host, self.port

    @property
    def is_secure(self) -> bool:
        return urlsplit(self.public).scheme == "https"

    @property
    def prefix(self) -> str:
        return urlsplit(self.public).path

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return self.public or f"http://{host}:{self.port}"

    def answers_to(self, host: str) -> bool:
        """A page elsewhere could point its own name at this machine."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return is_loopback(name) or name == urlsplit(self.public).hostname
        return False


def _is_site_address(url: str) -> bool:
    """Whether it has a scheme and a host, perhaps a port and a path, and nothing else."""
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    has_more = parts.query or parts.fragment or "@" in parts.netloc
    return is_whole and not has_more
