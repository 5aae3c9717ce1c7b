"""nbgrader's formgrader, as `residuo formgrader` serves it, in a real browser."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import quote

import pytest

from tests.courses import grade
from tests.quiz import page, quiz_course, submit
from tests.simulated import import_roster, write
from tests.teacher import Teacher

pytestmark = pytest.mark.slow

SCRIPT = "<script>window.ran=1</script><img src=x onerror=window.ran=1>"


@pytest.fixture
def course(tmp_path):
    return quiz_course(tmp_path / "why? p%20x")


@contextmanager
def formgrader(course):
    """Yields the address that the command prints."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    home = str(course.root.parent / "jupyter")
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "residuo", "formgrader", "--no-browser", f"--port={port}"],
        cwd=course.root,
        env=os.environ | {"JUPYTER_CONFIG_DIR": home, "JUPYTER_DATA_DIR": home},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            url = server.stdout.readline().removeprefix("Formgrader: ").strip()
            assert url.startswith(f"http://127.0.0.1:{port}/")
            yield url
            server.send_signal(signal.SIGINT)
            assert server.wait(120) == 0
        finally:
            server.kill()


@pytest.fixture
def tab(browser):
    """Formgrader asks a public server for MathJax, which a test must not."""
    tab = browser.new_page()
    tab.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())
    yield tab
    tab.close()


def open_submissions(tab, url):
    tab.goto(url)
    for _ in "assignment", "notebook":
        tab.locator("#main-table").get_by_role("link", name="quiz").click()
    return tab.get_by_role("link", name="Submission #")


def saved(response):
    return response.request.method == "PUT" and response.ok


def test_a_score_typed_behind_the_token_reaches_the_export(course, launcher, tab, tmp_path):
    submit(course, "ana")
    grade(course, launcher)
    with formgrader(course) as url:
        origin = url.partition("/formgrader")[0]
        for path in "formgrader/gradebook", "formgrader/api/students", "files/graders/quiz.py":
            for query in "", "?token=wrong":
                answer = tab.request.get(f"{origin}/{path}{query}", max_redirects=0)
                assert answer.status == 403 or "/login" in answer.headers["location"]
        open_submissions(tab, url).click()
        tab.wait_for_load_state("networkidle")
        assert "Because of the mean." in tab.inner_text("body")
        for field, text in ("input#why", "3"), ("#why-comment", "Say which mean."):
            with tab.expect_response(saved):
                tab.fill(field, text)
                tab.locator(field).blur()
    assert "Say which mean." in page(course, "ana")
    ana = Teacher(course, launcher).table("quiz", status=0)["ana"]
    assert (ana["why"], ana["score"]) == ("3", "9")


def test_what_students_wrote_stays_text(course, launcher, tab, tmp_path):
    folder = '"><img src=x onerror=window.ran=1>'
    import_roster(course, write(tmp_path / "list.csv", f"ID,Name\nana,{SCRIPT}\n"))
    code = (
        f"from IPython.display import HTML, display\nprint({SCRIPT!r})\n"
        f"display(HTML({SCRIPT!r}))\nraise ValueError({SCRIPT!r})"
    )
    for student in "ana", folder:
        submit(course, student, mean=code, why=f"{SCRIPT}\n\n</pre>{SCRIPT} $${SCRIPT}$$")
    grade(course, launcher)

    def assert_inert(text):
        tab.get_by_text(text).first.wait_for(state="attached")
        tab.wait_for_load_state("networkidle")
        assert tab.evaluate("window.ran") is None, tab.url
        assert tab.locator("[onerror]").count() == 0, tab.url

    with formgrader(course) as url:
        links = open_submissions(tab, url)
        assert_inert("Submission #")
        base = url.partition("/gradebook")[0]
        paths = [link.get_attribute("href").partition("/formgrader/")[2] for link in links.all()]
        assert len(paths) == 2
        for path, text in [
            *((path, SCRIPT) for path in paths),
            ("manage_students", folder),
            ("manage_submissions/quiz", folder),
            (f"manage_students/{quote(folder)}", "quiz"),
            (f"manage_students/{quote(folder)}/quiz", "quiz"),
        ]:
            tab.goto(f"{base}/{path}")
            assert_inert(text)
