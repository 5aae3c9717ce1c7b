"""Registration by pasting one address into the platform."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from pylti1p3.dynamic_registration import DynamicRegistration

from .members import CANVAS_PARAMETERS
from .platform import SPEC, Scope, SecureSession, require_secure, talking

TOOL = f"{SPEC}/lti-tool-configuration"


@dataclass
class Registering(DynamicRegistration):
    """One exchange in which a platform learns our addresses and gives us its own."""

    site: str
    name: str
    configuration_url: str
    token: str

    def run(self) -> dict[str, Any]:
        """The fields of a `PlatformRegistration`."""
        with talking():
            return self.register()

    def get_request_session(self) -> SecureSession:
        return SecureSession()

    def get_openid_configuration_endpoint(self) -> str:
        return self.configuration_url

    def get_registration_token(self) -> Any:
        return self.token or None

    def get_openid_configuration(self) -> dict[str, Any]:
        """Canvas serves it from each school's own host, so that need not be the issuer's."""
        with SecureSession() as session:
            bearer = {"Authorization": f"Bearer {self.token}"} if self.token else {}
            reply = session.get(self.configuration_url, headers=bearer)
        reply.raise_for_status()
        self.offered: dict[str, Any] = reply.json()
        return self.offered

    def lti_registration_data(self) -> dict[str, Any]:
        launch, offered = f"{self.site}/lti/launch", self.offered.get("scopes_supported")
        wanted = [scope for scope in Scope if not offered or scope in offered]
        picking = {"type": "LtiDeepLinkingRequest", "target_link_uri": launch}
        is_canvas = _is_canvas(self.offered)
        places = {"placements": ["assignment_selection", "link_selection"]} if is_canvas else {}
        tool = {
            "domain": urlsplit(self.site).netloc,
            "target_link_uri": launch,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [picking | places],
        }
        if is_canvas:
            tool["https://canvas.instructure.com/lti/privacy_level"] = "public"
            tool["custom_parameters"] = CANVAS_PARAMETERS  # type: ignore[assignment]
        return {
            "application_type": "web",
            "response_types": ["id_token"],
            "grant_types": ["implicit", "client_credentials"],
            "client_name": self.name,
            "initiate_login_uri": f"{self.site}/lti/login",
            "redirect_uris": [launch],
            "jwks_uri": f"{self.site}/lti/keys",
            "token_endpoint_auth_method": "private_key_jwt",
            "scope": " ".join(wanted),
            TOOL: tool,
        }

    def complete_registration(self, offered: dict[str, Any], given: dict[str, Any]) -> Any:
        return {
            "issuer": str(offered["issuer"]),
            "client": str(given["client_id"]),
            "login_url": require_secure(offered["authorization_endpoint"]),
            "token_url": require_secure(offered["token_endpoint"]),
            "keys_url": require_secure(offered["jwks_uri"]),
            "audience": ""
            if _is_canvas(offered)
            else str(offered.get("authorization_server") or ""),
        }


def _is_canvas(offered: dict[str, Any]) -> bool:
    """It has settings of its own, and takes its token address as the audience."""
    return "canvas" in str(offered.get(f"{SPEC}/lti-platform-configuration"))
