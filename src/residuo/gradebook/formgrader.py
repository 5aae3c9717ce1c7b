"""Serving nbgrader's formgrader on loopback, behind a token."""

import os
import secrets
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress

from ..course.folder import Course


def serve_formgrader(
    course: Course, port: int, browser: bool, announce: Callable[[str], None]
) -> int:
    """Runs until Ctrl-C, and returns the server's exit status."""
    token = secrets.token_urlsafe(24)
    options = {
        "ip": "127.0.0.1",
        "port": port,
        "port_retries": 0,
        "root_dir": course.root,
        "default_url": "/formgrader",
        "open_browser": browser,
        "allow_root": True,
        "terminals_enabled": False,
        "log_level": "ERROR",
    }
    command = [sys.executable, "-P", "-m", "jupyter_server"]
    command += [f"--ServerApp.{name}={value}" for name, value in options.items()]
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    # In the environment, since any user of the machine can read a command line.
    environment = os.environ | {"JUPYTER_TOKEN": token, "PATH": path}
    announce(f"http://127.0.0.1:{port}/formgrader?token={token}")
    with subprocess.Popen(
        command, cwd=course.root, env=environment, stdin=subprocess.DEVNULL
    ) as server:
        try:
            with suppress(KeyboardInterrupt):
                return server.wait()
            return 0
        finally:
            server.terminate()
