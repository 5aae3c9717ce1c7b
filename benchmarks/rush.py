"""Submissions on the site, idle and in a rush: python -m benchmarks.rush [--attempts N]

During each rush, 500 connections stall and a student keeps reloading a page full of formulas.
`--calm` leaves those out, and `--attempts 30` makes a short run.
"""

import json
import socket
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlsplit

import requests
import typer

from residuo.atomic import write_atomically
from residuo.course.folder import Course
from residuo.course.scaffold import make_course
from residuo.judge.autograder import SuiteAutograder
from residuo.lifecycle.demo.simulate import simulated_class

from .measure import memory_of, prepare, run
from .site import NAME, served

STUDENTS, IDLE, STALLED = 300, 30, 500
BETWEEN_SUBMISSIONS = 0.2  # seconds, so the whole class takes a minute
HEAVY_CELLS, FORMULAS_IN_A_CELL = 70, 550  # about 1.2 MB
UNFINISHED_REQUESTS = (
    b"",
    b"GET / HTTP/1.1\r\nHost: 127.0",
    b"POST /lti/launch HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 5000\r\n\r\nstate=",
)


@dataclass
class Student:
    """A simulated student, or the teacher, who calls the site with a link's token."""

    site: str
    token: str

    def ask(self, path: str, notebook: bytes | None = None) -> requests.Response:
        method, files = ("POST", {"notebook": notebook}) if notebook else ("GET", None)
        bearer = {"Authorization": f"Bearer {self.token}"}
        reply = requests.request(method, self.site + path, files=files, headers=bearer)
        reply.raise_for_status()
        return reply

    def hand_in(self, notebook: bytes, pause: float) -> tuple[float, float]:
        """The seconds until it is acknowledged, and until its feedback has come."""
        start = time.perf_counter()
        id = self.ask(f"/api/assignments/{NAME}/attempts", notebook).json()["id"]
        acknowledged = time.perf_counter() - start
        while (reply := self.ask(f"/api/attempts/{id}").json())["state"] != "done":
            time.sleep(pause)
        assert all(each["status"] != "grader_error" for each in reply["result"]["exercises"])
        return acknowledged, time.perf_counter() - start


def spread(seconds: Sequence[float]) -> str:
    high = sorted(seconds)[int(0.99 * (len(seconds) - 1))]
    return (
        f"median {statistics.median(seconds):.3f} s, 99% {high:.3f} s, worst {max(seconds):.3f} s"
    )


@contextmanager
def stalled_connections(site: str) -> Iterator[None]:
    """Strangers who begin a request, and never finish it."""
    address = urlsplit(site)
    with ExitStack() as stack:
        for beginning in islice(cycle(UNFINISHED_REQUESTS), STALLED):
            stranger = socket.create_connection((address.hostname, address.port or 80))
            stack.enter_context(stranger).sendall(beginning)
        yield


def submit_heavy_notebook(student: Student, notebook: bytes) -> str:
    """Adds formulas that all differ, so that no cache helps. Returns the feedback page's path."""
    document = json.loads(notebook)
    for cell in range(HEAVY_CELLS):
        formulas = (rf"$\frac{{x_{{{cell}}}}}{{{n}}} + \beta$" for n in range(FORMULAS_IN_A_CELL))
        document["cells"].append({"cell_type": "markdown", "source": " and ".join(formulas)})
    content = json.dumps(document).encode()
    student.hand_in(content, 0.2)
    repeated = student.ask(f"/api/assignments/{NAME}/attempts", content).json()
    return str(repeated["page"]).removeprefix(student.site)


@contextmanager
def reloading(student: Student, path: str) -> Iterator[None]:
    """Asks for the page again as soon as it has come."""
    over = threading.Event()

    def reload() -> list[requests.Response]:
        replies = [student.ask(path)]
        while not over.is_set():
            replies.append(student.ask(path))
        return replies

    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(reload)
        try:
            yield
        finally:
            over.set()
    replies = running.result()
    seconds = [reply.elapsed.total_seconds() for reply in replies]
    print(f"  A heavy page of {len(replies[0].content) / 10**6:.1f} MB: {spread(seconds)}")


def rush(students: Sequence[Student], teacher: Student, notebooks: Sequence[bytes]) -> None:
    """The students submit at a steady rate, and each asks for their feedback once a second."""
    start, pages, over = time.perf_counter(), list[float](), threading.Event()

    def one(number: int) -> tuple[float, float]:
        time.sleep(max(start + number * BETWEEN_SUBMISSIONS - time.perf_counter(), 0))
        return students[number].hand_in(notebooks[number], 1)

    def browse() -> None:
        while not over.wait(0.5):
            for who, path in (teacher, f"/assignments/{NAME}"), (students[0], f"/work/{NAME}"):
                pages.append(who.ask(path).elapsed.total_seconds())

    with ThreadPoolExecutor(len(students) + 1) as threads:
        browsing = threads.submit(browse)
        try:
            acknowledged, heard = zip(*threads.map(one, range(len(students))), strict=True)
        finally:
            over.set()
        browsing.result()
    print(f"{len(heard)} of {len(students)} graded. Acknowledged: {spread(acknowledged)}")
    print(f"  Feedback: {spread(heard)}\n  Pages: {spread(pages)}")


def main(attempts: int = 3000, calm: bool = False) -> None:
    class_size = min(STUDENTS, attempts)
    idle_count = min(IDLE, class_size)
    prepare()
    with tempfile.TemporaryDirectory() as scratch:
        course = make_course(Path(scratch) / "course", "en", seed=1)
        ids = [f"simulated-{number:03}" for number in range(class_size + 1)]
        write_atomically(course.root / "roster.csv", "\n".join(["student", *ids]))
        run(course.root, "residuo", "release", NAME)
        links = json.loads(run(course.root, "residuo", "invite", "--json").output)
        assignment = SuiteAutograder(course, NAME).assignment
        made = simulated_class(assignment, 2 * (attempts + idle_count))
        notebooks = [content for _, content in made if content.rstrip().endswith(b"\n}")]
        with served(course.root) as (link, pid):
            site, _, token = link.partition("/join/")
            *students, heavy_student = [Student(site, each["token"]) for each in links]
            time.sleep(20)  # an idle server has had time to load its graders
            idle = [student.hand_in(notebooks.pop(), 0.02)[1] for student in students[:idle_count]]
            print(f"Feedback on an idle server: {spread(idle)}", flush=True)
            heavy_page = submit_heavy_notebook(heavy_student, notebooks[0])
            for done in range(class_size, attempts + 1, class_size):
                with ExitStack() as hindrances:
                    if not calm:
                        hindrances.enter_context(stalled_connections(site))
                        hindrances.enter_context(reloading(heavy_student, heavy_page))
                    rush(students, Student(site, token), notebooks[done - class_size : done])
                alone, whole = memory_of(pid, False), memory_of(pid)
                print(
                    f"  {done}: {whole / 10**6:.0f} MB, the site itself {alone / 10**6:.0f}",
                    flush=True,
                )
        print(
            f"nbgrader on one such notebook: {_nbgrader(Path(scratch), course, notebooks[0]):.1f} s"
        )


def _nbgrader(scratch: Path, course: Course, notebook: bytes) -> float:
    """With its own kernel, and the self-check's cells as its tests: the median of three."""
    folder = scratch / "plain"
    write_atomically(folder / "nbgrader_config.py", "c = get_config()\n")
    for file in (course.stage("release") / NAME).iterdir():
        write_atomically(folder / "source" / NAME / file.name, file.read_bytes())
    run(folder, "nbgrader", "generate_assignment", NAME)
    write_atomically(folder / "submitted" / "simulated" / NAME / f"{NAME}.ipynb", notebook)
    return statistics.median(
        run(folder, "nbgrader", "autograde", NAME, "--force").seconds for _ in range(3)
    )


if __name__ == "__main__":
    typer.run(main)
