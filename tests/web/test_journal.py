"""Under systemd, what `serve` prints is kept where others can read it."""

import os
import subprocess
import sys

import pytest


@pytest.mark.slow
@pytest.mark.parametrize("is_journal", [True, False], ids=["its-own-output", "only-inherited"])
def test_the_teachers_link_stays_out_of_the_journal(teacher, is_journal):
    reading, writing = os.pipe()
    pipe = os.fstat(writing)
    stream = {"JOURNAL_STREAM": f"{pipe.st_dev}:{pipe.st_ino + (not is_journal)}"}
    command = [sys.executable, "-P", "-m", "residuo", "serve", "--no-browser", "--port=0"]
    root, environment = teacher.course.root, os.environ | stream
    with subprocess.Popen(command, cwd=root, env=environment, stdout=writing) as server:
        os.close(writing)
        with os.fdopen(reading) as output:
            line = output.readline()
            server.terminate()
    assert ("residuo invite" in line, "/join/" in line) == (is_journal, not is_journal)
