"""Each guard stops something, and the same attempt gets through when that guard is off."""

import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import residuo
from residuo.course import confinement
from residuo.course.confinement import launcher_for
from residuo.errors import UsageError
from residuo.protocol import encoding
from residuo.protocol.records import Script
from residuo.sandbox import worker
from residuo.sandbox.guards import GUARDS
from residuo.sandbox.inside.file_rules import readable
from residuo.sandbox.launcher import Launcher
from residuo.sandbox.session import Session
from tests.courses import hand_in
from tests.safety.misbehaviour import SEARCH_MEMORY, forbidden
from tests.toy import make_toy_course

pytestmark = pytest.mark.slow

STOPPED_BY_SECCOMP = """changes-a-mode starts-a-process forks opens-a-socket sends-a-datagram
    signals-another"""
STOPPED_BY_RLIMITS = {
    "makes-a-huge-file": "open('huge', 'wb').truncate(200_000_000)",
    "opens-many-files": "import os\n[os.dup(0) for _ in range(400)]",
    "reserves-memory": "import mmap\nmmap.mmap(-1, 6 * 2**30, prot=0)",
}
# These first switch off the worker's own look at its usage.
BLIND = "import residuo.sandbox.inside.usage as u, time\nu.Usage.beyond = lambda *_: None\n"
STOPPED_BY_WATCHING = {
    "memory": "kept = np.ones(40_000_000)",
    "disk": "for i in range(6): open(f'f{i}', 'wb').truncate(90_000_000)",
    "files": "for i in range(3000): open(f'f{i}', 'w').close()",
    "threads": "import threading\n"
    "for _ in range(90): threading.Thread(target=time.sleep, args=[9]).start()",
}


def gets_through(started, deed, timeout=20):
    """In a worker of its own, or in a fork of the first cell where the launcher makes those."""
    given = "import numpy as np"
    for prefix in [(given,), ()] if started.prefixes else [()]:
        script = Script((given, deed), like_jupyter=True, prefix=prefix)
        with Session(started, script, {}, timeout) as session:
            if not session.runs[1].failures:
                return True
    return False


@pytest.fixture(scope="module")
def deeds(tmp_path_factory):
    course = make_toy_course(tmp_path_factory.mktemp("guarded") / "course")
    hand_in(course, "honest-1", "toy", b"{}")
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        waits = [sys.executable, "-c", "import sys; sys.stdin.read()"]
        bystander = stack.enter_context(subprocess.Popen(waits, stdin=subprocess.PIPE))
        every = forbidden(course, listener.getsockname()[1], bystander.pid)
        del every["follows-a-symlink"], every["writes-a-library"]  # two guards stop each
        by_seccomp = {name: every.pop(name) for name in STOPPED_BY_SECCOMP.split()}
        yield {"landlock": every, "seccomp": by_seccomp, "rlimits": STOPPED_BY_RLIMITS}


@pytest.mark.parametrize("guard", GUARDS)
def test_a_guard_stops_what_gets_through_without_it(guard, deeds, subtests):
    # Landlock would refuse a new program on its own, so seccomp is shown without it.
    rest = {"landlock": ["seccomp", "rlimits"], "seccomp": ["rlimits"], "rlimits": GUARDS[:2]}
    with Launcher(rest[guard], [], 256) as unguarded, Launcher(GUARDS, [], 256) as guarded:
        for name, deed in deeds[guard].items():
            with subtests.test(name):
                assert not gets_through(guarded, deed)
                assert gets_through(unguarded, deed)


def test_a_folder_among_the_libraries_is_hidden_only_when_told():
    inside = Path(pytest.__file__).parent
    deed = f"open({pytest.__file__!r}).read()"
    with Launcher(GUARDS, [inside], 256) as hiding, Launcher(GUARDS, [], 256) as showing:
        assert not gets_through(hiding, deed)
        assert gets_through(hiding, "import scipy.signal, wave")
        assert gets_through(showing, deed)
        assert not gets_through(showing, f"open({residuo.__file__!r}).read()")


def test_the_environment_is_scrubbed(monkeypatch):
    monkeypatch.setenv("COURSE_SEED", "987654321")
    with Launcher(GUARDS, [], 256) as scrubbed:
        monkeypatch.setattr("residuo.sandbox.launcher.INHERITED", ("COURSE_SEED",))
        with Launcher(GUARDS, [], 256) as leaky:
            assert not gets_through(scrubbed, SEARCH_MEMORY)
            assert gets_through(leaky, SEARCH_MEMORY)


@pytest.mark.parametrize("resource", STOPPED_BY_WATCHING)
def test_the_trusted_side_holds_a_worker_that_does_not_hold_itself(resource, launcher, monkeypatch):
    monkeypatch.setattr(launcher, "memory_mb", 200)
    deed = f"{BLIND}{STOPPED_BY_WATCHING[resource]}\ntime.sleep(1)"
    assert not gets_through(launcher, deed)
    monkeypatch.setattr(worker, "SLACK", 1000)
    assert gets_through(launcher, deed)


def test_files_that_are_deleted_but_open_count_as_disk(launcher, monkeypatch):
    deed = (
        "import os, time\nfile = open('f', 'wb')\nos.remove('f')\n"
        "file.write(bytes(30_000_000))\ntime.sleep(1)"
    )
    assert gets_through(launcher, deed)
    monkeypatch.setattr(worker, "MAX_WRITTEN", 10_000_000)
    assert not gets_through(launcher, deed)


def test_time_is_limited(launcher):
    assert not gets_through(launcher, "import time\ntime.sleep(1.5)", timeout=0.3)
    assert gets_through(launcher, "import time\ntime.sleep(1.5)", timeout=20)


def test_the_trusted_side_refuses_a_deep_value_whatever_the_worker_sends(monkeypatch):
    deep = '["list",' * 50 + "1" + "]" * 50
    with pytest.raises(encoding.Malformed):
        encoding.decode(deep)
    monkeypatch.setattr("residuo.protocol.limits.MAX_DEPTH", 100)
    assert encoding.decode(deep)


def test_without_confinement_only_our_own_code_runs_until_the_instructor_opts_out(
    course, monkeypatch
):
    monkeypatch.setattr(confinement, "missing_confinement", lambda: "windows")
    with pytest.raises(UsageError, match=r"WSL 2.*allow_unconfined"):
        launcher_for(course)
    with launcher_for(course, own_code=True) as own:
        assert own.confinement == "none"
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.Residuo.allow_unconfined = True\n")
    with launcher_for(course.open(course.root)) as allowed:
        assert gets_through(allowed, f"open({str(course.root / 'nbgrader_config.py')!r}).read()")


def test_linked_libraries_are_readable_unless_they_lie_in_the_course(tmp_path, monkeypatch):
    libraries, store, course = (tmp_path / name for name in ("libraries", "store", "course"))
    for folder in libraries / "files.dist-info", store / "files" / "files.dist-info":
        folder.mkdir(parents=True)
    for folder in store / "folder", course / "reference":
        folder.mkdir(parents=True)
        (libraries / folder.name).symlink_to(folder)
    (libraries / "files.dist-info/METADATA").symlink_to(store / "files/files.dist-info/METADATA")
    (store / "files/files.dist-info/METADATA").touch()
    monkeypatch.setattr("site.getsitepackages", lambda: [libraries])
    granted = {path for path, _ in readable({course}) if path.is_relative_to(tmp_path)}
    assert granted == {libraries, store / "files", store / "folder"}


MANY_LIBRARIES = """
import pathlib, resource, site, sys
from residuo.sandbox.inside.confine import Confinement
libraries, scratch = map(pathlib.Path, sys.argv[1:])
site.getsitepackages = lambda: [str(libraries)]
resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))
Confinement(["landlock"], [libraries / "residuo"], scratch).apply(scratch, 256, forks=False)
print((libraries / "library1099.py").read_text())
"""


def test_more_libraries_than_descriptors_can_be_confined(tmp_path):
    (libraries := tmp_path / "libraries").mkdir()
    for number in range(1100):
        (libraries / f"library{number}.py").write_text(str(number))
    (scratch := tmp_path / "scratch").mkdir()
    command = [sys.executable, "-c", MANY_LIBRARIES, libraries, scratch]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "1099\n"


UPGRADED = """
import pathlib, shutil, site, sys
from residuo.sandbox.inside.confine import Confinement
libraries, scratch = map(pathlib.Path, sys.argv[1:])
site.getsitepackages = lambda: [str(libraries)]
confinement = Confinement(["landlock"], [libraries / "residuo", scratch], scratch)
(libraries / "library").rename(libraries / "old")
shutil.copytree(libraries / "old", libraries / "library")
confinement.renew()
confinement.apply(scratch / "own", 256, forks=False)
for file in "library/file", "residuo/file", "../scratch/own/file", "../scratch/other/file":
    try:
        print((libraries / file).read_text())
    except PermissionError:
        print("refused")
"""


def test_a_library_upgraded_while_the_template_waits_is_readable_and_no_more(tmp_path):
    for folder in "libraries/library", "libraries/residuo", "scratch/own", "scratch/other":
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "file").write_text("read")
    command = [sys.executable, "-c", UPGRADED, tmp_path / "libraries", tmp_path / "scratch"]
    said = subprocess.run(command, capture_output=True, text=True).stdout
    assert said.split() == ["read", "refused", "read", "refused"]
