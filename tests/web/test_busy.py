"""The real server among slow clients, strangers, slow pages and a disk that takes no more."""

import errno
import io
import json
import socket
import sqlite3
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from http.client import HTTPResponse

import pytest
import requests

from residuo.pages import document
from residuo.server import health
from residuo.server.links import digest_of
from residuo.store.database import database_file
from residuo.submissions import on_site
from residuo.web import replies, submitting
from residuo.web.guards.sizes import STRANGERS_FORM
from residuo.web.serving import http_server
from tests.waiting import until
from tests.web.site import listening
from tests.web.week import ATTEMPTS, OWN

SUBMIT = f"/api/{ATTEMPTS}"
CAPACITY = 20


class Network:
    """Clients of the week's site, which send their requests piece by piece."""

    def __init__(self, site, stack):
        self.address, self.server, self._stack = site.address, site.server, stack

    def send(self, data):
        client = self._stack.enter_context(socket.create_connection(self.address.bound, 60))
        client.sendall(data)
        return client

    def connections(self):
        return list(self.server.active_channels.values())

    def until_arrived(self, count):
        until(lambda: sum(bool(each.requests) for each in self.connections()) == count)


@pytest.fixture
def network(week, monkeypatch):
    monkeypatch.setattr(http_server, "MOST_CONNECTIONS", CAPACITY)
    monkeypatch.setattr(http_server, "TICK", 0.02)
    with ExitStack() as stack:
        yield Network(stack.enter_context(listening(week.site.service)), stack)


def head(path, *headers, method="POST"):
    return "\r\n".join([f"{method} {path} HTTP/1.1", "Host: 127.0.0.1", *headers, "", ""]).encode()


def submission(token, notebook):
    """The request's bytes. It is padded to more than a stranger may send."""
    files = {"notebook": notebook + b" " * 2 * STRANGERS_FORM}
    form = requests.Request("POST", "http://127.0.0.1", files=files).prepare()
    headers = [f"{name}: {value}" for name, value in form.headers.items()]
    return head(SUBMIT, f"Authorization: Bearer {token}", *headers) + form.body


def reply_to(client):
    reply = HTTPResponse(client)
    reply.begin()
    return reply


def received_at(client):
    reply = reply_to(client)
    assert reply.status == 202
    return datetime.fromisoformat(json.load(reply)["received"])


def test_a_submission_is_stamped_at_its_last_byte_and_before_any_lock(week, network):
    request = submission(week.ana.token, week.right)
    client = network.send(request[:-1])
    until(lambda: any(each.admission for each in network.connections()))
    with week.site.service.course_state:
        before = datetime.now(UTC)
        client.sendall(request[-1:])
        network.until_arrived(1)
        after = datetime.now(UTC)
    assert before <= received_at(client) <= after


def submitted_at(arrived, visitor, notebook):
    """The reply to a submission that arrived then, and has waited until now."""
    return visitor.client.post(
        SUBMIT,
        data={"notebook": (io.BytesIO(notebook), "quiz.ipynb")},
        headers={"Authorization": f"Bearer {visitor.token}"},
        environ_base={submitting.ARRIVED: arrived},
    )


@pytest.mark.slow
def test_closing_and_publication_go_by_the_arrival(week):
    closes = datetime.now(UTC) - timedelta(hours=1)
    week.rules(closes=f"{closes:%Y-%m-%d %H:%M:%S} UTC")
    assert submitted_at(closes + timedelta(minutes=2), week.ana, week.wrong).status_code == 403
    assert submitted_at(closes - timedelta(seconds=2), week.ana, week.wrong).json["counts"]
    week.site.wait()
    week.teacher("publish", "quiz", status=0)
    assert submitted_at(closes - timedelta(seconds=1), week.ana, week.right).json["counts"]


def test_the_last_to_arrive_counts_though_an_earlier_one_is_slower_to_read(
    week, network, monkeypatch
):
    has_arrived = threading.Event()

    def read_slowly(course, name, files):
        if files["quiz.ipynb"].startswith(week.wrong):
            has_arrived.wait(60)
        return on_site.read_notebooks(course, name, files)

    monkeypatch.setattr(submitting, "read_notebooks", read_slowly)
    first = network.send(submission(week.ana.token, week.wrong))
    network.until_arrived(1)
    second = network.send(submission(week.ana.token, week.right))
    network.until_arrived(2)
    has_arrived.set()
    assert [json.load(reply_to(client))["id"] for client in (first, second)] == [1, 2]


def test_stalled_strangers_displace_only_each_other(week, network):
    request = submission(week.ana.token, week.right)
    slow_student = network.send(request[:1000])
    until(lambda: any(each.visitor for each in network.connections()))
    beginnings = b"", b"GET / HT", head("/lti/launch", "Content-Length: 900") + b"a"
    for beginning in beginnings * CAPACITY:
        network.send(beginning)
    assert reply_to(network.send(submission(week.bea.token, week.right))).status == 202
    assert len(network.connections()) <= CAPACITY
    slow_student.sendall(request[1000:])
    assert reply_to(slow_student).status == 202


@pytest.mark.slow
def test_silent_connections_and_one_persons_surplus_are_dropped(week, network, monkeypatch):
    monkeypatch.setattr(http_server, "MOST_OF_ONE_PERSON", 2)
    clients = [network.send(submission(week.ana.token, week.right)[:1000]) for _ in range(3)]
    assert clients[0].recv(1) == b""
    until(lambda: len(network.connections()) == 2)
    monkeypatch.setattr(http_server, "LONGEST_SILENCE", 0)
    assert [client.recv(1) for client in clients] == [b""] * 3


@pytest.mark.slow
def test_what_may_not_be_sent_is_refused_without_being_kept(week, network, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", None)  # nothing may reach the disk
    large, student = "Content-Length: 20000000", f"Authorization: Bearer {week.ana.token}"
    chunks = b"400\r\n" + b"a" * 0x400 + b"\r\n"
    expected = {
        head(SUBMIT, large): 401,
        head(SUBMIT, large, "Authorization: Bearer unknown", "Expect: 100-continue"): 401,
        head("/lti/launch", large): 413,
        head("/lti/launch", "Transfer-Encoding: chunked") + chunks * 1000: 413,
        head("/assignments/quiz/handins", large, student): 403,
        head(SUBMIT, "Content-Length: 2000000000", student): 413,
        head("/", *(f"X-{number}: a" for number in range(200))): 400,
        submission("expired", week.right * 100): 401,  # it is told why, though it sends it all
    }
    statuses = [reply_to(network.send(request)).status for request in expected]
    assert statuses == list(expected.values())


@pytest.mark.slow
def test_a_connection_is_answered_once(network):
    client = network.send(head("/healthz", method="GET") * 50)
    assert client.makefile("rb").read().count(b"HTTP/1.1 200") == 1


@pytest.mark.slow
def test_a_busy_store_turns_away_no_new_link_and_delays_no_known_one(week, network):
    database = database_file(week.course)
    with ThreadPoolExecutor(1) as threads:
        with closing(sqlite3.connect(database)) as command:
            command.execute("begin exclusive")
            command.execute(
                "insert into links (digest, person, role, made) "
                "select ?, person, role, made from links where person = 'bea'",
                [digest_of("new")],
            )
            known = network.send(submission(week.ana.token, week.right))
            network.until_arrived(1)
            new = threads.submit(network.send, submission("new", week.right))
            until(lambda: any(each.is_paused for each in network.connections()))
            command.commit()
        assert reply_to(known).status == reply_to(new.result()).status == 202


def test_a_page_that_is_being_rendered_keeps_nobody_waiting(week, monkeypatch):
    has_begun, may_end = threading.Event(), threading.Event()

    def fill_slowly(*arguments):
        has_begun.set()
        assert may_end.wait(60)
        return document.filled(*arguments)

    monkeypatch.setattr(replies, "filled", fill_slowly)
    with ThreadPoolExecutor(1) as threads:
        page = threads.submit(week.bea.get, OWN)
        assert has_begun.wait(60)
        assert week.ana.api(ATTEMPTS, week.right).status_code == 202
        may_end.set()
        assert page.result().status == 200


def test_health_follows_whether_submissions_can_be_stored(week, monkeypatch):
    def full_disk(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def status():
        return week.site.app.test_client().get("/healthz").status_code

    monkeypatch.setattr(health, "ANSWER_LASTS", 0)
    database = database_file(week.course)
    before, files = database.read_bytes(), set(database.parent.rglob("*"))
    assert status() == 200
    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "TemporaryFile", full_disk)
        assert status() == 503
    with closing(sqlite3.connect(database)) as command:
        command.execute("begin exclusive")
        assert status() == 200
    assert database.read_bytes() == before
    assert set(database.parent.rglob("*")) == files
    with week.site.service.course_state:
        moved = database.rename(database.with_name("moved.db"))
        assert status() == 503
        moved.rename(database)
    monkeypatch.setattr(health, "ANSWER_LASTS", 60)
    assert status() == 200
    monkeypatch.setattr(tempfile, "TemporaryFile", None)  # asking again writes nothing
    assert status() == 200
