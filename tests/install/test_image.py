"""The container, used as docs/systems.md says."""

import os
import re
import socket
import subprocess

import pytest

from tests.courses import REPOSITORY
from tests.install.first_day import ASSIGNMENT, prepare, start_course, visit
from tests.waiting import until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not os.environ.get("RESIDUO_DOCKER"), reason="RESIDUO_DOCKER is not set"),
]


def compose(*arguments):
    command = ["docker", "compose", "--project-name", f"residuo-test-{os.getpid()}", *arguments]
    done = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def residuo(*arguments):
    return compose("run", "--rm", "-T", "residuo", *arguments)


def test_the_image_starts_a_course_and_grades_a_submission(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("RESIDUO_PORT", str(port))
    monkeypatch.setenv("RESIDUO_COURSE", str(tmp_path))
    try:
        compose("build")
        compose("up", "--detach")
        until(lambda: "/join/" in compose("logs"))
        assert compose("port", "residuo", str(port)).strip() == f"127.0.0.1:{port}"
        link = re.search(r"http://\S+/join/\w+", compose("logs"))[0]
        start_course(link)
        visit(tmp_path, link, prepare(tmp_path, residuo))
        assert '"ana"' in residuo("grade", ASSIGNMENT, "--json")
        compose("stop")
        assert compose("ps", "--all", "--format", "{{.ExitCode}}").strip() == "0"
    finally:
        compose("down", "--rmi", "local")
    assert {path.stat().st_uid for path in tmp_path.rglob("*")} == {os.getuid()}
