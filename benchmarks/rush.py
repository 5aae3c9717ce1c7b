"""Hand-ins on the site, idle and in a rush: python -m benchmarks.rush [--attempts N]"""

import json
import statistics
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import requests
import typer

from residuo.atomic import write_atomically
from residuo.course.folder import Course
from residuo.course.scaffold import make_course
from residuo.judge.autograder import SuiteAutograder
from residuo.lifecycle.demo.simulate import simulated_class

from .measure import memory_of, prepare, run
from .site import NAME, served

STUDENTS, MINUTE, IDLE = 300, 60, 30


@dataclass
class Student:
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


def _spread(seconds: Sequence[float]) -> str:
    high = sorted(seconds)[int(0.99 * (len(seconds) - 1))]
    return (
        f"median {statistics.median(seconds):.3f} s, 99% {high:.3f} s, worst {max(seconds):.3f} s"
    )


def rush(students: Sequence[Student], teacher: Student, notebooks: Sequence[bytes]) -> None:
    """Evenly over a minute. Each student asks for their feedback once a second."""
    start, pages, over = time.perf_counter(), list[float](), threading.Event()

    def one(number: int) -> tuple[float, float]:
        time.sleep(max(start + MINUTE * number / len(students) - time.perf_counter(), 0))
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
    print(f"{len(heard)} of {len(students)} graded. Acknowledged: {_spread(acknowledged)}")
    print(f"  Feedback: {_spread(heard)}\n  Pages: {_spread(pages)}")


def main(attempts: int = 3000) -> None:
    prepare()
    with tempfile.TemporaryDirectory() as scratch:
        course = make_course(Path(scratch) / "course", "en", seed=1)
        ids = [f"simulated-{number:03}" for number in range(STUDENTS)]
        write_atomically(course.root / "roster.csv", "\n".join(["student", *ids]))
        run(course.root, "residuo", "release", NAME)
        links = json.loads(run(course.root, "residuo", "invite", "--json").output)
        made = simulated_class(SuiteAutograder(course, NAME).assignment, 2 * (attempts + IDLE))
        notebooks = [content for _, content in made if content.rstrip().endswith(b"\n}")]
        with served(course.root) as (link, pid):
            site, _, token = link.partition("/join/")
            students = [Student(site, each["token"]) for each in links]
            time.sleep(20)  # an idle server has had time to load its graders
            idle = [students[n].hand_in(notebooks.pop(), 0.02)[1] for n in range(IDLE)]
            print(f"Feedback on an idle server: {_spread(idle)}", flush=True)
            for done in range(STUDENTS, attempts + 1, STUDENTS):
                rush(students, Student(site, token), notebooks[done - STUDENTS : done])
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
