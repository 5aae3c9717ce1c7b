"""Serving nbgrader's formgrader on loopback, behind a token."""

import logging
import os
import secrets
import socket
import sysconfig
from collections.abc import Callable, Iterable
from contextlib import chdir
from html import escape
from typing import Any

from jupyter_server.serverapp import ServerApp

from ...course.folder import Course
from ...errors import UsageError
from .book import gradebook_url, open_book

HOST = "127.0.0.1"


def serve_formgrader(
    course: Course, graded: Iterable[str], port: int, browser: bool, announce: Callable[[str], None]
) -> None:
    """Runs until Ctrl-C."""
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        raise UsageError(f"Port {port} is not free. Choose another with --port.") from None
    with open_book(course, ""):
        pass  # so that a gradebook that cannot be opened is reported here, in one line
    # Formgrader lists the folders of source/, which only a release would have made.
    for name in graded:
        (course.stage("source") / name).mkdir(parents=True, exist_ok=True)
    logging.disable(logging.WARNING)
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.getenv("PATH", "")])
    token = secrets.token_urlsafe(24)
    options = {
        "ip": HOST,
        "port": port,
        "port_retries": 0,
        "root_dir": course.root,
        "default_url": "/formgrader/gradebook",
        "open_browser": browser,
        "allow_root": True,
        "answer_yes": True,
        "terminals_enabled": False,
    }
    # Given as arguments, these outrank the user's own Jupyter settings.
    arguments = [f"--ServerApp.{name}={value}" for name, value in options.items()]
    with chdir(course.root):
        server = ServerApp.instance()
        server.initialize([*arguments, f"--IdentityProvider.token={token}"])
        folders = server.web_app.settings["nbgrader_formgrader"].coursedir
        folders.db_url = gradebook_url(course).render_as_string(hide_password=False)
        # Each page complains of a missing exchange, which grading does not need.
        server.log.addFilter(lambda entry: "Unwritable directory" not in entry.getMessage())
        # Formgrader's templates print a student's id and name as they are.
        server.web_app.settings["nbgrader_jinja2_env"].autoescape = True
        server.web_app.settings["nbgrader_exporter"].register_preprocessor(_escape_names, True)
        url = f"http://{HOST}:{port}{options['default_url']}?token={token}"
        server.io_loop.add_callback(announce, url)
        server.start()


def _escape_names(notebook: Any, resources: Any) -> tuple[Any, Any]:
    for key in "student", "first_name", "last_name", "notebook_path":
        resources[key] = escape(resources.get(key) or "")
    return notebook, resources
