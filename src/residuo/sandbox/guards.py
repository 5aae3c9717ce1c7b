"""Which confinement this system offers."""

import sys
from functools import cache

GUARDS = ("landlock", "seccomp", "rlimits")


@cache
def missing_confinement() -> str | None:
    """Why notebooks cannot be confined here, or None if they can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    try:
        import py_landlock

        py_landlock.get_abi_version()
    except Exception:
        return "this kernel or container offers no Landlock (Linux 5.13 or later does)"
    try:
        import pyseccomp  # noqa: F401
    except Exception:
        return "the system library libseccomp is not installed"
    return None
