"""The real server: killed in a rush, asked from a real kernel, and beside a cluster."""

import json
import os
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from zipfile import ZipFile

import pytest
import requests
from jupyter_client.manager import KernelManager

from residuo.course.folder import Course
from residuo.store.database import database_file
from tests.cluster.conftest import running  # noqa: F401
from tests.quiz import BY_N, DUE, final, quiz_course, released
from tests.release.environments import linked_environment
from tests.simulated import write
from tests.teacher import Teacher
from tests.waiting import until
from tests.web.served import served

pytestmark = pytest.mark.slow


@pytest.fixture
def teacher(tmp_path, launcher):
    made = Teacher(quiz_course(tmp_path / "course"), launcher)
    made.enrol("id\n" + "".join(f"s{number}\n" for number in range(30)))
    released(made.course, "quiz")
    return made


def invited(teacher):
    return json.loads(teacher("invite", "--json").out)


def hand_in(server, who, notebook):
    """The attempt's id, if it was acknowledged."""
    address = f"{server.url}/api/assignments/quiz/attempts"
    with suppress(requests.RequestException):
        reply = requests.post(address, files={"notebook": notebook}, headers=bearer(who))
        return reply.json()["id"] if reply.status_code == 202 else pytest.fail(reply.text)
    return None


def bearer(who):
    return {"Authorization": f"Bearer {who['token']}"}


def result(server, who, id):
    return requests.get(f"{server.url}/api/attempts/{id}", headers=bearer(who)).json()["result"]


def test_after_a_kill_in_a_rush_each_acknowledged_attempt_is_graded_once(
    teacher, launcher, tmp_path
):
    people, course, acknowledged = invited(teacher), teacher.course, []
    notebooks = final(course, BY_N), final(course), final(course, BY_N, mean="mean = 1")

    def student(who):
        for notebook, score in zip(notebooks, (3, 6, 1), strict=True):
            if id := hand_in(server, who, notebook):
                acknowledged.append((who, id, score))

    with served(course.root) as server:
        first = hand_in(server, people[0], final(course, mean="x = 1"))
        until(lambda: result(server, people[0], first))
        with ThreadPoolExecutor(6) as students:
            rush = students.map(student, people)
            until(lambda: len(acknowledged) > 10)
            before = list(acknowledged)
            teacher("backup", tmp_path / "copy.zip", status=0)
            until(lambda: len(acknowledged) > 40)
            server.stop(signal.SIGKILL)
            list(rush)
        server.start()
        for who, id, score in acknowledged:
            until(lambda: result(server, who, id))  # noqa: B023
            assert result(server, who, id)["score"] == score
    with closing(sqlite3.connect(database_file(course))) as store:
        runs = dict(store.execute("select attempt, count(engine) from runs group by attempt"))
    assert {runs[id] for _, id, _ in acknowledged} == {1}
    ZipFile(tmp_path / "copy.zip").extractall(tmp_path / "other" / "course")
    restored = Teacher(Course.open(tmp_path / "other" / "course"), launcher)
    invited_again = {who["person"]: who for who in invited(restored)}  # a backup holds no links
    with served(restored.root) as server:
        for earlier, id, score in before:
            who = invited_again[earlier["person"]]
            until(lambda: result(server, who, id))  # noqa: B023
            assert result(server, who, id)["score"] == score


def test_students_who_loop_for_ever_keep_nobody_else_from_their_feedback(teacher):
    teacher.configure("c.Residuo.timeout = 600")
    released(teacher.course, "quiz")
    *loopers, honest = invited(teacher)[:4]
    with served(teacher.root, "--jobs=1") as server:
        endless = final(teacher.course, mean="import time\ntime.sleep(10**6)")
        ids = [hand_in(server, who, endless) for who in loopers]
        id = hand_in(server, honest, final(teacher.course))
        until(lambda: result(server, honest, id))
        assert not any(result(server, who, id) for who, id in zip(loopers, ids, strict=True))


def test_hand_ins_are_graded_on_a_cluster(teacher, running):  # noqa: F811
    who = invited(teacher)[0]
    with served(teacher.root, "--scheduler", running.address) as server:
        id = hand_in(server, who, final(teacher.course, BY_N))
        until(lambda: result(server, who, id))
        assert result(server, who, id)["score"] == 3


@contextmanager
def kernel(folder, python):
    """Yields a function that runs a cell, types the replies, and returns all that it showed."""
    manager = KernelManager(ip="127.0.0.1")
    manager.kernel_spec.argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    home = {"IPYTHONDIR": str(folder / ".ipython"), "JPY_SESSION_NAME": str(folder / "mine.ipynb")}
    manager.start_kernel(cwd=folder, env=os.environ | home)
    client = manager.blocking_client()
    client.start_channels()

    def run(code, *replies):
        shown, typed = [], list(replies)

        def ask(message):
            assert message["content"]["password"] == ("/join/" in typed[0])
            client.input(typed.pop(0))

        client.execute_interactive(
            code, output_hook=lambda m: shown.append(str(m["content"])), stdin_hook=ask, timeout=120
        )
        assert not typed
        return "".join(shown)

    try:
        client.wait_for_ready(120)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_a_real_kernel_without_residuo_hands_in_and_shows_the_verdicts(teacher, tmp_path):
    python = linked_environment(tmp_path / "venv", ["ipykernel", "numpy", "pandas"])
    ZipFile(teacher.course.stage("release") / "quiz.zip").extractall(tmp_path)
    folder, call = tmp_path / "quiz", "from selfcheck import hand_in\nhand_in()"
    notebook = final(teacher.course, BY_N)
    with served(teacher.root), kernel(folder, python) as run:
        who = invited(teacher)[0]
        assert "ModuleNotFoundError" in run("import residuo")
        for cell in json.loads(write(folder / "mine.ipynb", notebook).read_bytes())["cells"]:
            run(cell["source"] * (cell["cell_type"] == "code"))
        assert "Nothing was submitted" in run(call, who["link"][:-40] + "0" * 40)
        shown = run(call, who["link"])
        assert all(words in shown for words in ("Receipt: 1-", "You divided by n.", "3 of 10"))
        assert who["token"] not in shown
        run("def variance(v):\n    return v.var(ddof=1)")
        assert "older than what is on screen" in run(call, "no")
        write(folder / "mine.ipynb", final(teacher.course, mean=f"# {who['link']}"))
        assert "must not be in the notebook" in run(call, "yes")
        teacher.configure(DUE)
        # A stand-in for Colab, which gives the notebook as it is on screen.
        colab = (
            "import sys, types\nsys.modules['google.colab'] = colab = types.ModuleType('colab')\n"
        )
        course_state = {"ipynb": json.loads(final(teacher.course))}
        run(
            colab + "colab._message = types.SimpleNamespace"
            f"(blocking_request=lambda *a, **k: {course_state})"
        )
        assert "Nothing was submitted" in run(call, "")
        assert "Receipt: 2-" in run(call, "sí")
