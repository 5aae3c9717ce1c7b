"""A platform as we talk to it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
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


class Scope(StrEnum):
    """What we ask a platform to let us do."""

    SCORE = f"{SPEC}/lti-ags/scope/score"
    RESULTS = f"{SPEC}/lti-ags/scope/result.readonly"
    READ_LINE_ITEMS = f"{SPEC}/lti-ags/scope/lineitem.readonly"
    LINE_ITEMS = f"{SPEC}/lti-ags/scope/lineitem"
    MEMBERS = f"{SPEC}/lti-nrps/scope/contextmembership.readonly"


class LtiFault(UsageError):
    """A platform failed or refused. `status` is that of its answer, or 0 if it gave none."""

    def __init__(self, text: str, status: int = 0) -> None:
        super().__init__(text)
        self.status = status

    @property
    def is_outage(self) -> bool:
        """Whether the platform is out of service, as opposed to refusing this one request."""
        return self.status in (0, 429) or self.status >= 500


@dataclass(frozen=True)
class Platform:
    """A registered LMS, with the keys by which we sign our messages to it."""

    id: int
    issuer: str
    client: str
    login_url: str
    token_url: str
    keys_url: str
    audience: str
    keys: tuple[str, str] = field(repr=False)  # our own: the private one, and the public one

    def registration(self) -> Registration:
        made = Registration().set_issuer(self.issuer).set_client_id(self.client)
        made.set_auth_login_url(self.login_url).set_auth_token_url(self.token_url)
        made.set_key_set_url(self.keys_url).set_auth_audience(self.audience)
        return made.set_tool_private_key(self.keys[0]).set_tool_public_key(self.keys[1])


class SecureSession(requests.Session):
    """An HTTP client that never waits for ever, never goes in the clear and follows no redirect."""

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
        is_page = "html" in reply.headers.get("Content-Type", "")
        body = "" if is_page else " ".join(reply.text[:300].split())
        text = translate("lti.refused", status=reply.status_code, said=body.removeprefix("[]"))
        raise LtiFault(text.strip(), reply.status_code) from error
    except (requests.Timeout, requests.ConnectionError) as error:
        raise LtiFault(translate("lti.silent", cause=type(error).__name__)) from error
    except LtiFault:
        raise
    except Exception as error:
        logging.getLogger("residuo").info("An LMS's message is not valid", exc_info=True)
        raise LtiFault(
            translate("lti.odd", cause=str(error)[:200] or type(error).__name__), 400
        ) from error
