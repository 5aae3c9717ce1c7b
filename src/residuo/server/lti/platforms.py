"""Registered platforms, our own key, and the secrets by which a teacher vouches for either."""

import secrets
import time
from typing import Any, Literal

from pylti1p3.dynamic_registration import generate_key_pair
from sqlalchemy import select

from ...integrations.lti.platform import Platform
from ...store.database import Store
from ...store.lms import Context, PlatformRegistration
from ..links import digest_of

KEY = "lti key"
SECRET_LASTS = 14 * 24 * 3600  # seconds: an LMS's administrator may take some days
Purpose = Literal["register", "link"]


def own_keys(store: Store) -> tuple[str, str]:
    both = store.recall(KEY) or store.remember(KEY, "|".join(generate_key_pair(2048)))
    private, public = both.split("|")
    return private, public


def registered(store: Store) -> list[Platform]:
    query = select(PlatformRegistration).order_by(PlatformRegistration.id)
    return [_platform(store, registration) for registration in store.session.scalars(query).all()]


def platform_of(store: Store, context: Context) -> Platform:
    return _platform(store, store.session.get_one(PlatformRegistration, context.platform))


def _platform(store: Store, registration: PlatformRegistration) -> Platform:
    return Platform(
        id=registration.id,
        issuer=registration.issuer,
        client=registration.client,
        login_url=registration.login_url,
        token_url=registration.token_url,
        keys_url=registration.keys_url,
        audience=registration.audience,
        keys=own_keys(store),
    )


def save_platform(store: Store, **fields: Any) -> None:
    """In the place of one with the same issuer and client, whose courses stay linked."""
    same = select(PlatformRegistration).filter_by(issuer=fields["issuer"], client=fields["client"])
    if known := store.session.scalar(same):
        for name, value in fields.items():
            setattr(known, name, value)
    else:
        store.session.add(PlatformRegistration(**fields))
    store.commit()


def new_secret(store: Store, purpose: Purpose) -> str:
    """It takes the place of the last one."""
    secret = secrets.token_hex(16)
    store.remember(f"lti {purpose}", f"{digest_of(secret)} {time.time() + SECRET_LASTS}")
    return secret


def is_secret(store: Store, purpose: Purpose, text: str) -> bool:
    digest, _, until = (store.recall(f"lti {purpose}") or "").partition(" ")
    return digest == digest_of(text.strip()) and time.time() < float(until)


def spend_secret(store: Store, purpose: Purpose) -> None:
    store.remember(f"lti {purpose}", "")
