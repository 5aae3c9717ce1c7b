"""Where notebooks cannot be confined, the refusal names the way out. The systems are simulated."""

import platform
import sys
from types import SimpleNamespace

import pytest

from residuo.course import confinement
from residuo.errors import UsageError
from residuo.messages.staff import on_site
from residuo.sandbox import guards


def no_landlock():
    raise OSError("Function not implemented")


@pytest.mark.parametrize(
    ("system", "release", "contained", "landlock", "advice"),
    [
        ("win32", "11", False, no_landlock, "in WSL 2"),
        ("darwin", "25.0.0", False, no_landlock, "macOS.*Docker Desktop"),
        ("freebsd14", "14.1", False, no_landlock, "Linux 5.13"),
        ("linux", "4.4.0", True, no_landlock, "gVisor"),
        ("linux", "5.10.16.3-microsoft-standard-WSL2", True, no_landlock, "gVisor"),
        ("linux", "4.4.0-19041-Microsoft", False, no_landlock, "wsl --update"),
        ("linux", "5.4.0-generic", False, no_landlock, "lsm="),
        ("linux", "6.8.0-generic", True, lambda: 4, "apt install libseccomp2"),
    ],
)
def test_each_system_is_told_its_own_way_out(
    system, release, contained, landlock, advice, shared_course, monkeypatch
):
    monkeypatch.setattr(guards, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(platform, "release", lambda: release)
    monkeypatch.setattr(guards, "in_container", lambda: contained)
    monkeypatch.setitem(sys.modules, "py_landlock", SimpleNamespace(get_abi_version=landlock))
    monkeypatch.setitem(sys.modules, "pyseccomp", None)
    monkeypatch.setattr(confinement, "missing_confinement", guards.missing_confinement.__wrapped__)
    with pytest.raises(UsageError, match=f"{advice}.*docs/systems.md"):
        confinement.launcher_for(shared_course)
    with on_site("es"), pytest.raises(UsageError, match="Los pasos están en"):
        confinement.launcher_for(shared_course)
