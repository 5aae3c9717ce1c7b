"""A platform as we talk to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

import requests
from pylti1p3.exception import LtiServiceException
from pylti1p3.registration import Registration

from ...errors import UsageError
from ...messages.staff import translate
from ...text.hosts import is_loopback

TIMEOUT = 5, 20  # seconds to connect, and to answer
SPEC = "https://purl.imsglobal.org/spec"
SCORE, COLUMNS = (f"{SPEC}/lti-ags/scope/{name}" for name in ("score", "lineitem.readonly"))
ALL_COLUMNS = f"{SPEC}/lti-ags/scope/lineitem"
MEMBERS = f"{SPEC}/lti-nrps/scope/contextmembership.readonly"


class LtiFault(UsageError):
    """`status` is the platform's; 0 if it gave none."""

    def __init__(self, text: str, status: int = 0) -> None:
        super().__init__(text)
        self.status = status


@dataclass(frozen=True)
class Platform:
    id: int
    issuer: str
    client: str
    login_url: str
    token_url: str
    keys_url: str
    audience: str
    deployments: tuple[str, ...]
    keys: tuple[str, str] = field(repr=False)  # our own: the private one, and the public one

    def registration(self) -> Registration:
        made = Registration().set_issuer(self.issuer).set_client_id(self.client)
        made.set_auth_login_url(self.login_url).set_auth_token_url(self.token_url)
        made.set_key_set_url(self.keys_url).set_auth_audience(self.audience)
        return made.set_tool_private_key(self.keys[0]).set_tool_public_key(self.keys[1])


class SecureSession(requests.Session):
    """It never waits for ever, never goes in the clear, and takes no redirect for a success."""

    def __init__(self) -> None:
        super().__init__()
        self.headers["User-Agent"] = f"Residuo/{version('residuo')}"

    def request(self, method: Any, url: Any, *args: Any, **kwargs: Any) -> requests.Response:
        require_secure(url)
        kwargs.update(timeout=TIMEOUT, allow_redirects=False)
        reply = super().request(method, url, *args, **kwargs)
        if reply.is_redirect:
            raise LtiFault(
                translate("lti.redirect", url=url, to=reply.headers["Location"][:200]), 400
            )
        return reply


def require_secure(url: str) -> str:
    try:
        parts = urlsplit(url)
        fine = parts.scheme == "https" or (
            parts.scheme == "http" and is_loopback(parts.hostname or "")
        )
    except ValueError:
        fine = False
    if not fine or not parts.hostname:
        raise LtiFault(translate("lti.insecure", url=url[:200]), 400)
    return url


@contextmanager
def talking() -> Iterator[None]:
    """Whatever a platform does wrong becomes one kind of error."""
    try:
        yield
    except LtiServiceException as error:
        reply = error.response
        said = (
            " ".join(reply.text[:300].split())
            if "html" not in reply.headers.get("Content-Type", "")
            else ""
        )
        raise LtiFault(
            translate("lti.refused", status=reply.status_code, said=said).strip(), reply.status_code
        ) from error
    except (requests.Timeout, requests.ConnectionError) as error:
        raise LtiFault(translate("lti.silent", cause=type(error).__name__)) from error
    except LtiFault:
        raise
    except Exception as error:
        raise LtiFault(
            translate("lti.odd", cause=str(error)[:200] or type(error).__name__), 400
        ) from error
