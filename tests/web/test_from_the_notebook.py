"""`hand_in()` as a student calls it, against a site on the loopback."""

import getpass
import json
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from residuo.messages import wording
from residuo.selfcheck import submitting
from residuo.selfcheck.result_lines import result_lines
from residuo.selfcheck.saved_work import SNIPPET, named_files
from tests.courses import bare_notebook
from tests.quiz import BY_N, work
from tests.simulated import write
from tests.web.site import listening
from tests.web.test_projects import make_project
from tests.web.test_running import kernel
from tests.web.week import at


@pytest.fixture
def call(monkeypatch, tmp_path, capsys):
    """Calls it in this process, with a saved notebook, and returns what it printed."""
    monkeypatch.setattr(submitting, "packed", lambda: {"assignment": "quiz", "names": []})
    monkeypatch.setattr(submitting, "packed_wording", lambda: wording("en"))
    monkeypatch.setattr(submitting, "_known", [])
    monkeypatch.chdir(write(tmp_path / "student" / "mine.ipynb", bare_notebook("x = 1")).parent)

    def hand_in(**arguments):
        submitting.hand_in(**arguments)
        return capsys.readouterr().out

    return hand_in


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.slow
def test_a_late_student_in_a_fresh_kernel_spends_no_attempt_unawares(week, tmp_path):
    week.rules(due=at(hours=-30), attempts=3)
    ZipFile(week.course.stage("release") / "quiz.zip").extractall(tmp_path)
    file = write(tmp_path / "quiz" / "mine.ipynb", work(week.course, BY_N))
    with listening(week.site.service) as site, kernel(file.parent, sys.executable) as run:
        shown = run(SNIPPET, f"{site.address.url}/join/{week.ana.token}", "yes")
        before, after = shown.split("Receipt")
        assert "2 days late. That costs 20%" in before and "2 days late. That costs 20%" in after
        assert "as it was saved at" in before and "older than" not in before
        sums = "3 of 6.", "teacher: 4 points", "3 − 0.6 = 2.4", "So far: 2.4 of 10"
        assert all(line in after for line in sums)
        assert "no new attempt" in run(SNIPPET)

        run("print('a plot')")
        assert "the cell that starts with `print(" in run(SNIPPET, "no")
        # The cell is deleted, and the notebook saved with nothing new but the call and its output.
        saved = json.loads(file.read_bytes())
        saved["cells"].append({"cell_type": "code", "source": SNIPPET, "outputs": [{"text": "✔"}]})
        write(file, json.dumps(saved))
        shown = run(SNIPPET, "no")
        assert "same code and text as the last attempt" in shown and "older than" not in shown
        assert week.ana.api("assignments/quiz").json["attempts_left"] == 2


@pytest.mark.slow
def test_a_save_that_is_made_at_the_question_is_the_one_sent(week, call, monkeypatch):
    def save_and_agree(_):
        write(Path("mine.ipynb"), week.right)
        return "yes"

    week.rules(attempts=2)
    monkeypatch.setattr("builtins.input", save_and_agree)
    with listening(week.site.service) as site:
        monkeypatch.setenv("RESIDUO_LINK", f"{site.address.url}/join/{week.ana.token}")
        assert "So far: 6 of 10" in call()
        monkeypatch.setattr(submitting, "PATIENCE", 0)
        assert "you need not send it again" in call()


@pytest.mark.slow
def test_a_project_goes_with_the_files_that_its_code_names(teacher, open_site, tmp_path):
    teacher.enrol("id\nana\n")
    service = (site := open_site(teacher)).service
    make_project(site)
    ZipFile(teacher.course.stage("release") / "final.zip").extractall(tmp_path)
    write(tmp_path / "final/datos/año 1.csv", "1")
    write(tmp_path / "final/final.ipynb", bare_notebook("open('datos/año 1.csv').read()"))
    with listening(service) as site, kernel(tmp_path / "final", sys.executable) as run:
        link = f"{site.address.url}/join/{site.invite('ana', 'student').token}"
        naming_another = SNIPPET.replace("hand_in()", "hand_in(files=['gone.csv'])")
        assert "gone.csv cannot be read" in run(naming_another, link)
        assert "These files go with it: datos/año 1.csv" in run(SNIPPET, "yes")
    with service.course_state as course_state:
        [attempt] = course_state.grade_cache("final").records.attempts.values()
    assert set(attempt.files) == {"final.ipynb", "datos/año 1.csv"}


def test_colab_s_error_and_its_time_out_are_sentences_and_send_no_old_copy(call, monkeypatch):
    """Colab's `blocking_request` raises `MessageError`, or returns None when its time is up."""

    class MessageError(Exception):
        pass

    def fails(request_type, request="", timeout_sec=5, parent=None):
        raise MessageError("TypeError: Failed to fetch")

    monkeypatch.setenv("RESIDUO_LINK", "no link")
    for request, cause in (fails, "Failed to fetch"), (lambda *_, **__: None, "TimeoutError"):
        colab = SimpleNamespace(_message=SimpleNamespace(blocking_request=request))
        monkeypatch.setitem(sys.modules, "google", SimpleNamespace(colab=colab))
        monkeypatch.setitem(sys.modules, "google.colab", colab)
        shown = call()
        assert cause in shown and "Nothing was submitted" in shown and "mine.ipynb" not in shown
    assert "Sending mine.ipynb" in call(notebook="mine.ipynb")


def test_a_reply_that_is_not_the_site_s_and_an_interruption_are_sentences(call, monkeypatch):
    window = dict.fromkeys(["attempts_left", "notice", "late", "practice", "last", "takes_files"])
    opened = b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps(window | {"open": 1, "warning": ""}).encode()
    replies = []

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.wfile.write(replies.pop(0))

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("RESIDUO_LINK", f"http://127.0.0.1:{proxy.server_port}/join/{'0' * 40}")
        for reply in (
            b"HTTP/1.0 200 OK\r\n\r\n<html>Sign in</html>",
            b"HTTP/1.0 502 Bad Gateway\r\n\r\n<html>Down</html>",
            b"HTTP/1.0 403 Forbidden\r\n\r\n[]",
            b"HTTP/1.0 200 OK\r\n\r\n{}",
            b"HTTP/1.0 200 OK\r\nContent-Length: 99\r\n\r\ncut",
            b"not HTTP",
        ):
            replies[:] = reply, opened, reply
            assert call().endswith("browser. Nothing was submitted.\n")
            assert "may or may not have arrived" in call()
        proxy.shutdown()
    submitting._known.clear()
    monkeypatch.delenv("RESIDUO_LINK")
    monkeypatch.setattr(getpass, "getpass", interrupt)
    assert call().endswith("You interrupted it. Nothing was submitted.\n")


def test_every_point_is_in_one_line_of_the_sum():
    scores = (1.5, "partial"), (None, "withheld"), (None, "manual"), (None, "manual")
    exercises = [
        {"title": "Q", "score": score, "max_score": 2, "status": status, "message": ""}
        for score, status in scores
    ]
    result = {"notes": [], "exercises": exercises, "max_score": 8, "late_penalty": 0.15}
    assert list(result_lines(result | {"score": 1.35}, wording("en")))[4:] == [
        "Graded exercises: 1.5 of 2.",
        "Not shown until the grades are published: 2 points.",
        "Waiting for your teacher: 4 points.",
        "Late penalty: 1.5 − 0.15 = 1.35.",
        "So far: 1.35 of 8.",
    ]
    by_hand = result | {"score": 7, "late_penalty": 0}
    assert "whole assignment" in list(result_lines(by_hand, wording("en")))[-2]


def test_only_files_below_the_notebook_s_folder_are_taken_for_its_data(call, tmp_path):
    for name in "student/data/a.csv", "student/unused.csv", "elsewhere.csv":
        write(tmp_path / name, "1")
    code = "read('data/a.csv'), read('../elsewhere.csv'), read('data'), read('mine.ipynb')"
    assert [os.fspath(file) for file in named_files(bare_notebook(code))] == ["data/a.csv"]
