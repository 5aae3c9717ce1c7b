"""`residuo serve` in a folder that holds no course."""

import errno
import os
import signal

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup

from residuo.cli import run
from residuo.course.folder import Course
from residuo.course.scaffold import make_course
from residuo.web import first_course
from residuo.web.address import Address
from residuo.web.first_course import Offer, create_start_app
from tests.simulated import write
from tests.waiting import until
from tests.web.served import Server, served, tab_of

TOKEN = "a1" * 20
CHOICES = {"language": "es", "zone": "Europe/Madrid", "assignments": "none"}


@pytest.fixture
def offer(tmp_path):
    return Offer(tmp_path, TOKEN)


@pytest.fixture
def stranger(offer):
    return create_start_app(offer, Address()).test_client()


@pytest.fixture
def teacher(stranger):
    client = stranger.application.test_client()
    client.get(f"/join/{TOKEN}")
    return client


def csrf_token(client):
    page = BeautifulSoup(client.get("/").text, "html.parser")
    return page.select_one("[name=csrf_token]")["value"]


def start(client, **changes):
    return client.post("/", data=CHOICES | {"csrf_token": csrf_token(client)} | changes)


def is_untouched(offer):
    return not offer.taken.is_set() and not any(offer.folder.iterdir())


@pytest.mark.parametrize(("assignments", "count"), [("none", 0), ("bundled", 7)])
def test_the_course_is_as_the_teacher_chose(offer, teacher, assignments, count):
    assert str(offer.folder) in teacher.get("/").text and is_untouched(offer)
    assert f"/join/{TOKEN}" in start(teacher, assignments=assignments).text
    course = Course.open(offer.folder)
    assert (course.settings.language, course.settings.timezone) == ("es", "Europe/Madrid")
    assert len(course.assignments) == count and offer.taken.is_set()


def test_only_the_printed_link_may_start_it(offer, stranger, teacher):
    assert stranger.get("/join/guess").status_code == 401
    refused = stranger.get("/")
    assert refused.status_code == 401 and str(offer.folder) not in refused.text
    form = CHOICES | {"csrf_token": csrf_token(teacher)}
    assert stranger.post("/", data=form).status_code == 401
    assert is_untouched(offer)


def test_it_has_the_guards_of_the_site(offer, teacher):
    assert start(teacher, csrf_token="forged").status_code == 400
    assert start(teacher, zone="x" * 2**21).status_code == 413
    assert teacher.get(f"/join/{TOKEN}", headers={"Host": "elsewhere.test"}).status_code == 400
    assert "frame-ancestors 'none'" in teacher.get("/").headers["Content-Security-Policy"]
    assert is_untouched(offer)


@pytest.mark.parametrize("wrong", [{"zone": ""}, {"zone": 'UTC"; 1/0 #'}, {"language": "fr"}])
def test_a_wrong_choice_writes_nothing(offer, teacher, wrong):
    assert start(teacher, **wrong).status_code in (400, 422)
    assert is_untouched(offer)


def test_it_speaks_the_language_of_the_browser_or_the_one_asked_for(teacher):
    spanish = {"Accept-Language": "es-MX,es;q=0.9,en;q=0.5"}
    assert "Empezar un curso" in teacher.get("/", headers=spanish).text
    assert "Start a course" in teacher.get("/?language=en", headers=spanish).text
    assert "Start a course" in teacher.get("/", headers={"Accept-Language": "de"}).text


def test_a_file_that_came_meanwhile_is_named_and_left_alone(offer, teacher):
    write(offer.folder / "notes.txt", "mine")
    assert "notes.txt" in start(teacher).text
    assert [file.name for file in offer.folder.iterdir()] == ["notes.txt"]
    assert not offer.taken.is_set()


def test_a_course_that_came_meanwhile_is_opened_as_it_is(offer, teacher):
    before = make_course(offer.folder, "en", names=[]).settings
    assert start(teacher).status_code == 200 and offer.taken.is_set()
    assert Course.open(offer.folder).settings == before


def test_what_the_system_leaves_in_a_new_volume_is_no_obstacle(offer, teacher):
    (offer.folder / "lost+found").mkdir()
    write(offer.folder / ".gitignore", "mine")
    assert start(teacher).status_code == 200
    assert (offer.folder / ".gitignore").read_text() == "mine"


def test_a_folder_that_cannot_be_written_is_explained(offer, teacher, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr(first_course, "make_course", refuse)
    assert "cannot write in this folder (Read-only" in start(teacher).text
    assert not offer.taken.is_set()


def test_a_folder_with_other_files_is_refused(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr("sys.setswitchinterval", lambda _: None)
    write(tmp_path / "thesis.ipynb", "mine")
    assert run(["serve", "--no-browser", "--port=0"]) == 2
    said = " ".join(capsys.readouterr().err.split())
    assert "thesis.ipynb" in said and "new, empty folder" in said
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.ipynb"]


def test_the_home_page_says_what_to_do_only_until_something_is_released(week):
    assert "What to do next" not in week.site.teacher.get("/")()


@pytest.mark.slow
def test_the_browser_goes_on_into_the_new_course(tmp_path, browser):
    root = tmp_path / "course"
    root.mkdir()
    visitor = {"locale": "es-CO", "timezone_id": "America/Bogota"}
    with served(root) as server, tab_of(browser, server.link, **visitor) as tab:
        assert Axe().run(tab).response["violations"] == []
        tab.get_by_role("button", name="Empezar el curso").click()
        tab.get_by_role("heading", name="Qué hacer ahora").wait_for()
        assert Axe().run(tab).response["violations"] == []
    assert Course.open(root).settings.timezone == "America/Bogota"


@pytest.mark.slow
@pytest.mark.parametrize("has_course", [False, True], ids=["empty", "course"])
def test_sigterm_ends_it_quietly_however_often_it_comes(tmp_path, has_course):
    root = tmp_path / "course"
    root.mkdir()
    if has_course:
        make_course(root, "en", names=[])
    server = Server(root)

    def has_ended():
        server.process.terminate()
        return server.process.poll() is not None

    try:
        server.start()
        until(has_ended)
    finally:
        server.process.kill()
    assert server.process.returncode == 0 and "Traceback" not in server.log.read_text()
    assert any(root.iterdir()) == has_course
