"""Which confinement this system offers."""

import os
import platform
import sys
from enum import StrEnum, auto
from functools import cache
from pathlib import Path

GUARDS = ("landlock", "seccomp", "rlimits")
CONTAINER_FILES = "/.dockerenv", "/run/.containerenv"
CONTAINER_VARIABLES = "container", "KUBERNETES_SERVICE_HOST"


class Lack(StrEnum):
    """Where confinement is missing. Each has its own way out."""

    WINDOWS = auto()
    MACOS = auto()
    OTHER_SYSTEM = auto()
    CONTAINER = auto()
    WSL = auto()
    KERNEL = auto()
    LIBSECCOMP = auto()


@cache
def missing_confinement() -> Lack | None:
    """Why notebooks cannot be confined here, or None if they can."""
    if sys.platform != "linux":
        return {"win32": Lack.WINDOWS, "darwin": Lack.MACOS}.get(sys.platform, Lack.OTHER_SYSTEM)
    try:
        import py_landlock

        py_landlock.get_abi_version()
    except Exception:
        if in_container():
            return Lack.CONTAINER
        return Lack.WSL if "microsoft" in platform.release().lower() else Lack.KERNEL
    try:
        import pyseccomp  # noqa: F401
    except Exception:
        return Lack.LIBSECCOMP
    return None


def in_container() -> bool:
    named = any(map(os.environ.get, CONTAINER_VARIABLES))
    return named or any(Path(file).exists() for file in CONTAINER_FILES)
