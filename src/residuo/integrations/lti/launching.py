"""The two steps by which a platform sends someone here: the login, and then the launch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qs, urlsplit

from pylti1p3.deep_link import DeepLink
from pylti1p3.lineitem import LineItem

from . import library
from .members import Member
from .platform import SPEC, Platform, SecureSession, require_secure, talking
from .tickets import Tickets

TAG = "residuo"  # of the line items that we ask for


@dataclass(frozen=True)
class Launch:
    peer: Platform
    deployment: str
    context: str
    title: str
    member: Member
    assignment: str  # if the link is to one
    members_url: str
    columns_url: str
    column_url: str
    picking: Mapping[str, Any] | None  # its settings, if it asks us to choose an assignment

    def picked(self, assignment: str, title: str, maximum: float, url: str) -> tuple[str, str]:
        """Where the browser takes the choice, and its signed message."""
        assert self.picking
        column = LineItem().set_tag(TAG).set_resource_id(assignment).set_label(title)
        link = (
            library.Link()
            .set_url(url)
            .set_title(title)
            .set_custom_params({"assignment": assignment})
        )
        link.set_lineitem(column.set_score_maximum(maximum))
        signer = DeepLink(self.peer.registration(), self.deployment, self.picking)  # type: ignore[arg-type]
        return require_secure(self.picking["deep_link_return_url"]), signer.get_response_jwt([link])


def login(
    peers: Sequence[Platform], given: Mapping[str, str], tickets: Tickets, launch_url: str
) -> tuple[str, dict[str, str]]:
    """The platform's address to go to, and the cookies that must come back with the launch."""
    jar = library.Jar({})
    with talking():
        step = library.Login(
            request := library.Given(given),
            library.Platforms(peers),
            session_service=library.session(request, tickets),
            cookie_service=jar,
        )
        return step.get_redirect_object(launch_url), jar.cookies  # type: ignore[return-value]


def launch(
    peers: Sequence[Platform],
    given: Mapping[str, str],
    cookies: Mapping[str, str],
    tickets: Tickets,
) -> Launch:
    """Raises `LtiFault` unless the state, nonce, signature, audience, time and deployment hold."""
    known, request = library.Platforms(peers), library.Given(given)
    with talking(), SecureSession() as line:
        message = library.Message(
            request,
            known,
            session_service=library.session(request, tickets),
            cookie_service=library.Jar(cookies),
            requests_session=line,
        )
        message.tickets = tickets
        # A platform's clock may be a little ahead of ours; the nonce already proves it fresh.
        message.set_jwt_verify_options(
            {"verify_aud": False, "verify_iat": False, "require": ["exp"]}
        )
        claims: Mapping[str, Any] = message.validate().get_launch_data()
        peer = known.peer(message.get_iss(), message.get_client_id())
        if claims.get("azp", peer.client) != peer.client:
            raise ValueError("the launch is meant for another client")
        if not (message.is_resource_launch() or message.is_deep_link_launch()):
            raise ValueError("this kind of message is not supported")
        return _read(peer, claims, message.is_deep_link_launch())


def _read(peer: Platform, claims: Mapping[str, Any], picking: bool) -> Launch:
    def claim(name: str, family: str = "lti") -> Any:
        return claims.get(f"{SPEC}/{family}/claim/{name}") or {}

    ids = claim("lis").get("person_sourcedid"), claim("ext").get("user_username")
    member = Member.read(claims.get("sub"), claims, claim("roles"), *ids)
    number, columns = str(claim("custom").get("canvas_user", "")), claim("endpoint", "lti-ags")
    in_address = parse_qs(urlsplit(claim("target_link_uri") or "").query).get("assignment", [""])
    return Launch(
        peer,
        str(claim("deployment_id")),
        str(claim("context")["id"]),
        str(claim("context").get("title") or claim("context")["id"])[:200],
        replace(member, canvas=number if number.isdigit() else ""),
        str(claim("custom").get("assignment") or in_address[0]),
        claim("namesroleservice", "lti-nrps").get("context_memberships_url") or "",
        columns.get("lineitems") or "",
        columns.get("lineitem") or "",
        claim("deep_linking_settings", "lti-dl") if picking else None,
    )
