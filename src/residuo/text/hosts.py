"""Telling this machine from others."""

from contextlib import suppress
from ipaddress import ip_address

DEFAULT_PORT = 8899  # of the site


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
